#!/usr/bin/env bats

load helper

unit() {
    ${ADIT_EMULATOR:+"$ADIT_EMULATOR"} "$ADIT_BUILD/tests/unit/$1"
}

@test "numbers are read and written exactly" {
    unit number
}

@test "dates are read in each spelling, and written so that they read back" {
    unit date
}

@test "a dictionary tells texts apart by any one byte" {
    unit dictionary
}

@test "the sort by rows of keys agrees with qsort" {
    unit key_sort
}

@test "a pipeline keeps its order, and its earliest error" {
    unit pipeline
}

@test "batches of every type survive encoding, and damaged ones are safe" {
    unit rows
}

@test "text is escaped in blocks as it would be character by character" {
    unit escapes
}

@test "each form of the planes kernels agrees with its definition" {
    unit planes
}

@test "streams of every type read back as they were written, at any thread count" {
    unit round_trip
}

@test "each form of the cover kernel agrees with brute force" {
    unit cover
}

@test "each form of the dense product gives the bits of its definition" {
    unit product
}

@test "the kernels of the search for modules agree with brute force, and sparse z with dense" {
    unit modules
}

@test "the set of seen patterns agrees with brute force" {
    unit seen
}

@test "each form of the MSR kernel agrees with the definition" {
    unit msr
}

@test "each parser of Matrix Market's lines agrees with the plain one, and rows with their entries" {
    unit market
}

@test "the sorts agree with qsort" {
    unit sort
}

@test "a team's loops run each index once" {
    unit team
}

@test "baskets are selected and counted as a plain loop would" {
    unit selection
}

@test "the exact search and the swarm agree with brute force" {
    unit rules
}

@test "the paper's regions change the digits that it says" {
    unit regions
}

@test "cluster sums, products and local search agree with their definitions" {
    unit centroids
}

@test "each form of the search of dense rows finds planted clusters, afresh and from a parent" {
    unit refine_dense
}

@test "dense local search, neighbours and leading directions agree with their definitions" {
    unit dense
}

@test "CH and DB agree with their definitions" {
    unit validity
}

@test "NSGA-II and SPEA2 rank as defined" {
    unit pareto
}

@test "the search for a cut agrees with weighing every one" {
    unit cuts
}

@test "the shortlist of mergers gives the subsets that measuring every pair gives" {
    unit subsets
}

@test "each form of the regression's kernels agrees with its definition" {
    unit regression_kernels
}

@test "sparse terms have the products of dense ones" {
    unit sparse_terms
}

@test "GRIA's recurrences keep the models that fitting each one to the rows would" {
    unit gria
}

@test "quick decimals and passages of text agree with the plain ways" {
    unit text_cells
}

# defined NM-ARGUMENT...
defined() {
    nm --defined-only --extern-only "$@" | awk '$2 == "T" { sub(/@.*/, "", $3); print $3 }'
}

@test "no function takes the place of another of its name, ours or a library's" {
    [ -z "${ADIT_EMULATOR:-}" ] || skip "ldd knows only this machine's programs"
    mapfile -t libraries < <(ldd "$ADIT_BUILD/bin/arm-bso" | awk '$2 == "=>" { print $3 }')
    defined --dynamic "${libraries[@]}" | sort -u > theirs
    defined "$ADIT_BUILD/libadit.a" > ours
    grep -qx archive_read_new theirs
    grep -qx stream_writer_open ours
    sort ours theirs | uniq -d | gives
}

@test "frequent, closed and maximal itemsets agree with brute force" {
    unit itemsets
}
