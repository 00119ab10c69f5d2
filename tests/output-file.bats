#!/usr/bin/env bats
# The file of -o: what it may replace, what its name promises, and who may read it.

load helper

small_table() {
    seq 40 | awk 'BEGIN { print "x,y" } { print $1 % 9 "," 3 * ($1 % 9) }' > in.csv
}

# kept FILE COMMAND...: the command is refused, and the file is as it was.
kept() {
    cp "$1" before
    fails 2 '--output would replace this input' "${@:2}"
    same "$1" before
    run -1 has_temporary_file
}

# as_nobody COMMAND...: in this folder, which it could not reach by its path.
as_nobody() {
    setpriv --reuid 65534 --regid 65534 --clear-groups "$@"
}

needs_nobody() {
    without_sanitizers 'they must write their reports'
    as_nobody true || skip 'only root can act as another user'
    cp "$ADIT_BUILD/bin/adit-print" .
    chmod 755 adit-print
}

@test "-o never replaces an input, however that is named" {
    small_table
    ln -s in.csv soft.csv
    ln in.csv hard.csv
    kept in.csv gria-fit in.csv -o ./in.csv
    kept in.csv adit-print in.csv -o soft.csv
    kept in.csv adit-print soft.csv -o in.csv
    kept in.csv adit-import hard.csv -o in.csv
    kept in.csv bash -c 'topn --by x -o in.csv < in.csv'
    cp in.csv first.csv
    kept in.csv adit-import first.csv in.csv -o in.csv
    mkdir notes
    echo some words | tee notes/one > notes/two
    kept notes/two vectorize notes -o notes/two
}

@test "nor a model, or a file that an option names" {
    small_table
    cp in.csv other.csv
    gria-fit in.csv -o model
    kept model adit-predict model in.csv -o model
    kept other.csv c45-train in.csv --test other.csv -o other.csv
    printf '%s\n' 1,2 2,3 > edges
    kept edges itemize --wide in.csv --edges edges -o edges
    echo '1,2;1,2' > found
    kept in.csv msr-score --matrix in.csv found -o in.csv
    adit-synth corpus --documents 30 -o texts.csv
    vectorize texts.csv -o vectors
    kept vectors vectorize --like vectors texts.csv -o vectors
    echo the > words
    kept words vectorize --stop-words words texts.csv -o words
    printf 'a,b.\nx: continuous.\n' > s.names
    printf '%s\n' 1,a 2,a 3,b 4,b > s.data
    kept s.names c45-train --stem s -o s.names
}

@test "the ending of -o picks the format" {
    printf 'a,b\nx,1\n' > in.csv
    for name in t.tsv t.TAB t.csv t.jsonl t.ndjson t.adit t.adit.zst t.model; do
        adit-import in.csv -o $name
    done
    cat t.tsv t.csv t.jsonl | gives $'a\tb' $'x\t1' a,b x,1 '{"a":"x","b":1}'
    same t.tsv t.TAB
    same t.jsonl t.ndjson
    zstd -qt t.adit t.adit.zst t.model
    adit-print in.csv -o t.txt
    same t.tsv t.txt
    adit-synth biclusters -o t.gmt
    grep -c '^bicluster_' t.gmt | gives 5
    small_table
    c45-train -q in.csv | adit-print -o t.dot
    head -n 1 t.dot | gives 'digraph tree {'
    c45-train -q in.csv | adit-print -o t.sql
    c45-train -q in.csv | adit-print -f sql | same - t.sql
}

@test "a name that promises what the tool will not write is refused before any work" {
    fails 2 'r.html: this tool does not write .html files; pipe to adit-plot' c45-train absent -o r.html
    fails 2 'does not write .txt files; pipe to adit-print' gria-fit absent -o r.txt
    fails 2 'does not write .sql files; pipe a model to adit-print' c45-train absent -o r.sql
    fails 2 'does not write .XLSX files; write FILE.csv' adit-print absent -o r.XLSX
    fails 2 'does not write .json files; write JSON Lines' adit-print -f jsonl absent -o r.json
    fails 2 'does not write .gz files' adit-import absent -o r.tsv.gz
    fails 2 'does not write .zst files' adit-import absent -o r.csv.zst
    fails 2 'does not write .adit files' adit-print absent -o r.adit
    fails 2 'does not write .csv files' adit-info absent -o r.csv
    fails 2 'does not write .png files; write FILE.svg' adit-plot -f svg absent -o r.png
    fails 2 '--format csv does not go in a .tsv file' adit-print -f csv absent -o r.tsv
    fails 2 '--format html does not go in a .svg file' adit-plot -f html absent -o r.svg
    find . -mindepth 1 | gives
}

@test "-o follows links, and keeps the mode" {
    mkdir real
    ln -s real/target link
    (umask 027 && seq 5 | adit-import -o link)
    stat -c %a real/target | gives 640
    chmod 604 real/target
    seq 2 | adit-import -o link
    [ -L link ]
    stat -c %a real/target | gives 604
    csv < real/target | gives 1 2
}

@test "a new file gets its folder's default ACL, and a replaced one keeps its own" {
    small_table
    mkdir lab
    touch lab/plain lab/shared
    setfacl -d -m u:4321:rw,o::- lab || skip 'the file system has no ACLs'
    setfacl -m u:1234:r,g::-,o::- lab/shared
    getfacl -n lab/plain lab/shared > before
    for name in plain shared new; do
        adit-print in.csv -o lab/$name
    done
    getfacl -n lab/plain lab/shared | same - before
    : > lab/redirected
    same <(getfacl -nc lab/new) <(getfacl -nc lab/redirected)
}

@test "a replaced file keeps its owner and group, or else lets no other group in" {
    needs_nobody
    small_table
    chmod 777 .
    install -m 640 -o 1234 -g 4321 /dev/null theirs
    adit-print in.csv -o theirs
    stat -c '%u %g %a' theirs | gives '1234 4321 640'
    install -m 660 -o 65534 -g 4321 /dev/null own
    as_nobody ./adit-print -o own < in.csv
    stat -c '%u %g %a' own | gives '65534 65534 600'
}

@test "a file that can be written and not replaced is written in place" {
    needs_nobody
    small_table
    chmod 1777 .
    seq 1000 | install -m 666 /dev/stdin theirs.csv
    as_nobody ./adit-print -o theirs.csv < in.csv
    same theirs.csv in.csv
    stat -c %u theirs.csv | gives 0
    run -1 has_temporary_file
}

@test "-o writes to a FIFO and to an open descriptor directly" {
    mkfifo fifo
    adit-info --count fifo > count &
    seq 5 | adit-import -o fifo
    wait $!
    seq 3 | adit-info --count -o /dev/stdout >> count
    seq 4 | adit-info --count -o /dev/stderr 2>> count
    gives 5 3 4 < count

    exec 7> nameless
    rm nameless
    seq 6 | adit-info --count -o /dev/fd/7
    gives 6 < /dev/fd/7
    find . -type f | gives ./count
}

@test "the output reaches the disk before it gets its name" {
    without_sanitizers 'they cannot run under strace'
    strace -o calls true || skip 'strace cannot run here'
    seq 3 | strace -o calls -e trace='/^(fsync|rename.*)$' adit-import -o out
    grep -oE '^(fsync|rename)' calls | gives fsync rename
}

@test "no failure replaces an -o file or leaves anything behind" {
    adit-synth biclusters -n 20000 > whole
    head -c -5 whole > short
    printf 'g,a,b\nx,1,2\ny,oops,3\nz,2,3\n' > bad
    echo precious > kept
    fails 1 'cut short' msr-score short -o kept
    fails 1 "bad:3: 'oops'" binarize bad -o kept
    fails 1 'absent: cannot open' topn absent -o kept
    fails 2 'the nearest' topn whole --by nrows -o kept
    fails 1 'kept: cannot write' bash -c 'ulimit -f 64; exec msr-score whole -o kept'
    fails 1 'nowhere/kept: cannot create' msr-score whole -o nowhere/kept
    gives precious < kept
    run -1 has_temporary_file
}
