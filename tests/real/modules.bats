#!/usr/bin/env bats
# Modules of public expression data, against what is known of the samples.

load ../helper

DATA=$ADIT_DATA/expression

# pure NAME COUNT: a module has COUNT samples or more with NAME in theirs, and at most one other.
pure() {
    adit-print --no-header --columns cols | awk -F , -v name="$1" -v count="$2" '
        { named = gsub(name, name) }
        named >= count && named >= NF - 1 { found = 1 }
        END { exit !found }'
}

@test "Armstrong: each of three leukaemias is a module" {
    bibit-grow -q --top 10 "$DATA/armstrong-2002-v2.tsv.zst" -o modules
    pure ALL 18 < modules
    pure AML 22 < modules
    pure MLL 12 < modules
}

@test "Golub: the T-cell leukaemias are a module" {
    bibit-grow -q --top 10 "$DATA/all_aml_train.gct.zst" | pure T-cell 7
}
