#!/usr/bin/env bats
# The format of adit(5).

load helper

craft() {
    "$ADIT_BUILD/tests/craft" "$@"
}

# patch FILE OFFSET BYTE
patch_byte() {
    printf '%b' "\\$(printf '0%o' "$3")" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

@test "every stored stream still reads, and still passes through a filter" {
    for stored in "$ROOT"/tests/streams/*.adit; do
        json "$stored" | same "${stored%.adit}.jsonl" -
        adit-filter 'row > 0' "$stored" | json | same "${stored%.adit}.jsonl" -
    done
}

@test "stored streams keep their tables and their identity" {
    adit-print --table summary "$ROOT/tests/streams/1.0-types.adit" | gives name first
    adit-info "$ROOT/tests/streams/1.0-types.adit" | grep -Fx 'shard: 2/3 of run 0000000000abcdef'
    msr-score "$ROOT/tests/streams/1.0-seeded.adit" | csv > rescored
    csv < "$ROOT/tests/streams/1.0-scored.adit" > stored
    near stored rescored
}

@test "a stored stream still names the word among its numbers" {
    fails 1 "'n.d.' in column 'dose' is not a number" gria-fit "$ROOT/tests/streams/1.1-word.adit"
    adit-filter -c dose,y 'row > 0' "$ROOT/tests/streams/1.1-word.adit" > moved
    fails 1 "'n.d.' in column 'dose' is not a number" c45-train moved
}

@test "a stream is zstd, and reads however it is packed" {
    craft > s.adit
    json s.adit > wanted
    zstd -qt < s.adit
    zstd -dc < s.adit | json | same - wanted
    zstd -dc < s.adit | zstd -19 | json | same - wanted
    gzip < s.adit | json | same - wanted
    { printf '\120\052\115\030\2\0\0\0hi'; cat s.adit; } | json | same - wanted
}

@test "joined streams merge their nominal values and keep their own tables" {
    craft > a.adit
    craft other > b.adit
    cat a.adit b.adit | adit-filter 'not missing(int)' | csv nominal | gives high low new high
    adit-print --table summary a.adit b.adit a.adit | gives name first second
    adit-import a.adit b.adit | adit-info | grep -F 'nominal (4 values)'
}

@test "streams that disagree are not joined" {
    craft > a.adit
    fails 1 "different table 'items'" adit-info a.adit <(craft relabelled)
    fails 1 'shard 2/3' adit-info a.adit <(craft shard)
    fails 1 'has 1 column, not 7' adit-info a.adit <(adit-filter -c int 'row > 0' a.adit)
    fails 1 'followed by something else' adit-info a.adit <(echo a,b)
    fails 1 'a record stream, which cannot follow a table' adit-info <(echo a,b) a.adit
}

@test "joining loses the claim to an order" {
    craft | topn --by int > sorted.adit
    adit-info sorted.adit | grep -F 'in order of: int (largest first)'
    adit-filter 'row > 0' sorted.adit sorted.adit | adit-info > info
    run -1 grep 'in order of' info
}

@test "filters pass on unknown chunks, later tables and the shard" {
    craft shard | adit-filter 'int > 0' | topn --by int > passed.adit
    zstd -dc < passed.adit | grep -ao '[a-z]* cargo' | gives 'early cargo' 'late cargo'
    adit-print --table summary passed.adit | gives name first
    adit-info passed.adit | grep -F 'shard: 2/3'
}

@test "a vital unknown chunk and a newer version are refused by name" {
    fails 1 "'NEXT' chunk" adit-info <(craft vital)
    craft | zstd -dc > newer
    patch_byte newer 21 9
    adit-info --count newer | gives 3
    patch_byte newer 20 2
    fails 1 'format version 2.9' adit-info newer
}

@test "an index outside its table is refused" {
    fails 1 "column 'set' has index 6, outside table 'items' of 3" adit-print <(craft outside)
}

@test "a stream cut anywhere is refused" {
    craft > whole.adit
    size=$(wc -c < whole.adit)
    for cut in $(seq 0 13 $((size - 1))) 1 $((size - 1)) \
        $(grep -abo $'\x28\xb5\x2f\xfd' whole.adit | cut -d: -f1); do
        head -c "$cut" whole.adit > cut.adit
        fails 1 'cut.adit: ' adit-info cut.adit
    done
}

@test "a changed byte never changes the records" {
    craft > whole.adit
    json whole.adit > wanted
    for offset in $(seq 0 11 $(($(wc -c < whole.adit) - 1))); do
        cp whole.adit changed.adit
        patch_byte changed.adit "$offset" $(($(od -An -tu1 -j "$offset" -N1 whole.adit) ^ 16))
        if json changed.adit > got 2> err; then
            same wanted got
        else
            [ $? -eq 1 ]
        fi
    done
}

@test "large chunks read alike on any thread, however they are packed" {
    seq 250000 | sed 's/$/,some words/' > long.csv
    adit-import --no-header long.csv > long.adit
    zstd -dc < long.adit > plain
    tar cf long.tar plain
    split -b 100000 --filter 'zstd -1' plain > reframed
    for file in long.adit long.tar reframed; do
        adit-print -j 3 -f csv --no-header $file | same long.csv -
    done
    cat long.adit long.adit | adit-filter 'row % 250000 == 200000' | adit-print --no-header -c 1 | gives 200000 200000
}

@test "a large chunk that is cut, changed or lost is refused" {
    seq 250000 | sed 's/$/,some words/' | adit-import --no-header > long.adit
    mapfile -t frames < <(grep -abo $'\x28\xb5\x2f\xfd' long.adit | cut -d: -f1)
    last=${frames[-2]} end=${frames[-1]}
    head -c $((end - 9)) long.adit > cut.adit
    fails 1 'cut.adit: cut short' adit-info cut.adit
    { head -c "${frames[-3]}" long.adit; tail -c +$((last + 1)) long.adit; } > gap.adit
    fails 1 'missing or out of order' adit-info gap.adit
    for offset in $(seq $((last + 5)) 3 $((last + 35))) $((end - 1)); do
        cp long.adit changed.adit
        patch_byte changed.adit "$offset" $(($(od -An -tu1 -j "$offset" -N1 long.adit) ^ 1))
        fails 1 'changed.adit: ' adit-info changed.adit
    done
}

@test "a lost chunk is noticed" {
    craft > whole.adit
    mapfile -t frames < <(grep -abo $'\x28\xb5\x2f\xfd' whole.adit | cut -d: -f1)
    { head -c "${frames[6]}" whole.adit; tail -c +$((frames[7] + 1)) whole.adit; } > gap.adit
    fails 1 'missing or out of order' adit-info gap.adit
}

@test "a failure upstream reaches the end of a pipeline without pipefail" {
    adit-synth biclusters -n 20000 | head -c -9 > cut.adit
    run -1 bash -c 'msr-score cut.adit | adit-filter "msr > 0" | topn | adit-info'
    [[ ${#lines[@]} -eq 4 && ${lines[0]} == 'msr-score: cut.adit: cut short'* ]]
}

@test "a tool whose input never came says that the one before it may have failed" {
    printf 'a\n1\n' > in.csv
    run -1 bash -c 'topn --by b in.csv | adit-print'
    [[ ${#lines[@]} -eq 2 && ${lines[0]} == "topn: no column 'b'"* ]]
    [[ ${lines[1]} == 'adit-print: standard input: '*tool*failed* ]]
}

@test "no records is fine, and no bytes is not" {
    craft | adit-filter 'row < 0' | topn --by int | adit-info --count | gives 0
    fails 1 'it is empty' adit-info < /dev/null
}
