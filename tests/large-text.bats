#!/usr/bin/env bats
# Tables of many passages, which several threads read at once.

load helper

# rows COUNT: numbered rows of 60 bytes or so, every tenth with a cell of two lines.
rows() {
    awk -v count="$1" 'BEGIN {
        print "n,half,note,pad"
        for (n = 1; n <= count; n++)
            printf "%d,%.1f,%s,%040d\n", n, n / 2, n % 10 ? "plain" : "\"two,\nlines \"\"" n "\"\"\"", n
    }'
}

@test "every row arrives once and in order, whatever ends the lines" {
    rows 60000 > lf.csv
    sed 's/$/\r/' lf.csv > crlf.csv
    tr '\n' '\r' < lf.csv > cr.csv
    adit-import lf.csv | adit-print --format csv --columns n,note,pad | same - <(sed -E 's/^([0-9n]+),[^,]*,/\1,/' lf.csv)
    for file in crlf.csv cr.csv; do
        adit-filter 'n = row and half = n / 2' $file | adit-info --count | gives 60000
    done
    same_at_any_thread_count 'adit-import lf.csv'
    same_at_any_thread_count 'gzip -c lf.csv | adit-import --type note=nominal'
}

@test "UTF-16 and each compression give the same records" {
    rows 30000 | sed 's/plain/é€𝄞/' > in.csv
    adit-import in.csv > wanted
    for pack in 'iconv -f UTF-8 -t UTF-16' gzip 'bzip2 -1' 'xz -0' zstd; do
        $pack < in.csv > packed
        adit-import packed | same - wanted
    done
}

@test "a compressed file is unpacked again if its text cannot be kept" {
    { echo n,x; seq -f '7,word%0200.0f' 100000; echo 8,last; } | gzip -1 > in.gz
    for folder in "$PWD" /nowhere; do
        TMPDIR=$folder adit-filter 'row > 100000' in.gz | adit-print --format csv | gives n,x 8,last
    done
}

@test "records that a filter keeps are whole, and those that it drops are still checked" {
    rows 30000 > in.csv
    adit-import -q in.csv > in.adit
    for test in 'n % 1000 = 0' "note has 'lines' and half > 14000" 'n > 0'; do
        adit-filter -q "$test" in.csv | json | same - <(adit-filter "$test" in.adit | json)
    done
    adit-filter -q --columns half 'n = 29999' in.csv | json | gives '{"half":14999.5}'
    printf 'a,b,c\n1,2,3\n4,5,x\n7,y,9\n' > bad.csv
    fails 1 "bad.csv:3: 'x' in column 'c'" adit-filter --type b=int --type c=int -c a 'a = 1' bad.csv
}

@test "a mark of a missing value may look like a number with a decimal comma" {
    printf 'a;b\n1;0,5\n2;1,000\n3;1,0\n4;2,25\n' | adit-print --na 1,000 --format csv |
        gives a,b 1,0.5 2, 3,1 4,2.25
}

@test "a column that is not used still tells what NA means in one that is" {
    printf '"id","item","n"\n"1","milk",1\n"1","NA",2\n"2","milk",NA\n' > in.csv
    itemize -b id -i item in.csv | adit-print | gives $'name\titems' $'1\tNA,milk' $'2\tmilk'
}

@test "the first fault is reported, with its line" {
    rows 60000 | sed '50000s/.*/1,2/; 65000s/.*/1,2,3,4,5/' > bad.csv
    echo '1,"open' >> bad.csv
    fails 1 'bad.csv:50000: 2 fields' adit-import -j 5 bad.csv -o out.adit
    rows 60000 | sed '50000s/,[0-9.]*,/,early,/; 65000s/,[0-9.]*,/,late,/' > stray.csv
    fails 1 "stray.csv:50000: 'early'" topn -j 5 --by half stray.csv
    fails 1 "stray.csv:50000: 'early'" adit-import -j 5 --type half=float stray.csv -o out.adit
    [ ! -e out.adit ]
}

@test "a fault just above a quote that never closes comes first" {
    printf 'a,b\n1,2\n3,4\n5,6\n7\n8,"open\n9,9\n' > bad.csv
    fails 1 'bad.csv:5: 1 field' adit-import bad.csv
}

@test "passages of nothing but comments are passed over" {
    { printf 'a,b\n1,2\n3,4\n'; yes '# nothing to see in this line' | head -n 90000 || true; echo 5,6; } > in.csv
    adit-import in.csv | csv | gives 1,2 3,4 5,6
}

@test "a number that stands for a missing value is missing in every row" {
    { echo a,b; seq 200000 | sed 's/$/,-999/'; echo 1,2.5; } > in.csv
    adit-import --na -999 in.csv | adit-filter 'b < 3' | csv | gives 1,2.5
}

@test "damage to packed text is named, and not the row that it garbled" {
    { echo a,b; seq 400000 | sed 's/$/,1/; 100000s/,1/,1,1/'; } > in.csv
    gzip -k in.csv
    fails 1 'in.csv.gz:100001: 3 fields' adit-import in.csv.gz
    { head -c -8 in.csv.gz; printf 'XXXX'; tail -c 4 in.csv.gz; } > bad.gz
    for threads in 1 2; do
        fails 1 'bad.gz: damaged gzip data' adit-import -j $threads bad.gz
        fails 1 'standard input: damaged gzip data' adit-import -j $threads < <(cat bad.gz)
    done
}
