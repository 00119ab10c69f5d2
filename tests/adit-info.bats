#!/usr/bin/env bats

load helper

@test "it describes a stream" {
    printf '1,2,9\n2,1,8\n1,1,7\n' | binarize | bibit-gen -c 1 | msr-score --top 5 | adit-info |
        sed 's/hash .*//' | sed -n '1,4p;9,13p;$p' | gives 'kind: biclusters' 'records: 1' \
        'ranked by: msr (smallest first)' \
        'in order of: msr (smallest first), then id (smallest first)' \
        '  set      data        rows (over table matrix, as seed pairs)' \
        '  set      data        cols (over table columns, as seed pairs)' \
        '  float    annotation  msr' 'table columns: 3 records, ' '  string   identifier  name' \
        "  $(msr-score --version | cut -d ' ' -f 1,2) --top=5"
}

@test "--count adds up its files" {
    seq 7 | adit-import > seven
    adit-info --count seven - seven < <(cat seven) | gives 21
}

@test "it prints nothing for a faulty stream" {
    seq 7 | adit-import | head -c -1 > short
    fails 1 'cut short' adit-info short
    [ -z "$output" ]
    fails 1 'stated size' adit-info <("$ADIT_BUILD/tests/craft" false-seed)
}
