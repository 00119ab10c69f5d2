#!/usr/bin/env bats

load helper

scores() {
    printf 'id,team,score\n5,a,2\n3,b,\n4,a,7\n1,b,2\n2,a,-1\n'
}

# The ids that topn keeps, on one line.
ids() {
    topn "$@" | csv id | paste -sd ' '
}

# Biclusters that are ranked in the order given.
biclusters() {
    seq 8 | sed 's/$/,1,2,3/' > matrix.csv
    printf '%s\n' "$@" | msr-score --matrix matrix.csv | topn -n all --by id --smallest
}

@test "either direction, ties by id, and missing scores last" {
    scores | ids --by score | gives '4 1 5 2 3'
    scores | ids --by score --smallest -n 3 | gives '2 1 5'
    scores | ids --by score -n 0 | gives ''
}

@test "ties go by a text id, or else by input order" {
    printf 'id,x\nb,1\nc,1\na,1\n' | ids --by x -n 2 | gives 'a b'
    printf 'name,x\nb,0\nc,-0.0\na,0\n' | topn --by x -n 2 | csv name | gives b c
}

@test "scores that differ only in their last bits are told apart among far ones" {
    printf 'id,x\n1,1.0000000000000002\n2,-1e300\n3,1\n4,\n5,1.0000000000000004\n6,1e300\n' > in.csv
    ids --by x in.csv | gives '6 5 1 3 2 4'
    ids --by x --smallest in.csv | gives '2 3 1 5 6 4'
}

@test "a late record with a lower id displaces a tie in a full group" {
    seq 100000 -1 1 | awk 'BEGIN { print "id,team,x" } { printf "r%06d,t%d,1\n", $1, $1 % 2 }' > in.csv
    ids --by x --per team -n 1 in.csv | gives 'r000001 r000002'
    tr -d r < in.csv | sed 's/^0*//' | ids --by x -n 2 | gives '1 2'
}

@test "large integers rank exactly" {
    printf 'id,x\n1,9007199254740992\n2,9007199254740993\n' | ids --by x | gives '2 1'
}

@test "a stream's own ranking is the default" {
    scores | topn --by score --smallest > ranked.adit
    ids -n 1 ranked.adit | gives 2
    ids -n 1 --by score ranked.adit | gives 2
    ids -n 1 --largest ranked.adit | gives 4
}

@test "--per keeps the best of each group" {
    scores | ids --by score --per team -n 1 | gives '4 1'
    biclusters '1,2;1,2' '3,4;1,2' '1,2;1,3' | ids --per cols -n 1 | gives '1 3'
}

@test "it agrees with sort on more than it keeps in memory" {
    awk 'BEGIN { srand(1); print "n,group,x"; for (i = 0; i < 1200000; i++) print i "," i % 7 "," int(rand() * 5000) }' > in.csv
    adit-import in.csv > in.adit
    tail -n +2 in.csv | sort -s -t, -k3,3nr > sorted
    topn -n all --by x in.adit | csv | same - sorted
    topn -n 700 --by x in.adit | csv | same - <(head -n 700 sorted)
    topn -n 300 --by x --per group in.adit | csv | same - <(awk -F, '++taken[$2] <= 300' sorted)
}

@test "--max-overlap measures against the smaller bicluster" {
    biclusters '1,2,3,4;1,2,3,4' '1,2;1,2' '4,5;1,2' '4,5,6,7;3,4' '7,8;1,2' > in.adit
    ids --max-overlap 0 in.adit | gives '1 5'
    ids --max-overlap 0.25 in.adit | gives '1 4 5'
    ids --max-overlap 0.5 in.adit | gives '1 3 4 5'
    ids --max-overlap 0.5 -n 2 in.adit | gives '1 3'
    ids --max-overlap 1 in.adit | gives '1 2 3 4 5'
}

@test "--max-overlap warns when a top list runs out, and refuses a shard" {
    biclusters '1,2;1,2' '1,2;1,2,3' '7,8;1,2' > in.adit
    topn --max-overlap 0 in.adit 2>&1 > /dev/null | gives
    topn -n 2 in.adit | adit-filter 'id > 0' > top.adit
    warns 'ran out after 1 record;' topn --max-overlap 0 top.adit
    fails 1 'one shard' topn --by int --max-overlap 0 <("$ADIT_BUILD/tests/craft" shard)
    fails 1 'needs biclusters' topn --by score --max-overlap 0 <(scores)
}

@test "threads change no byte" {
    adit-synth matrix --rows 400 | binarize | bibit-gen | msr-score > in.adit
    same_at_any_thread_count 'topn -n 300 --max-overlap 0.2 in.adit'
}

@test "what cannot be ranked is refused" {
    fails 2 'name a column with --by' topn <(scores)
    fails 2 'run msr-score first' topn <(adit-synth biclusters)
    fails 2 'exclude each other' topn --by score --smallest --largest <(scores)
    fails 1 'numbers are needed' topn --by team <(scores)
}
