#!/usr/bin/env bats

load helper

@test "numbers are read and written exactly" {
    "$ADIT_BUILD/tests/unit/number"
}

@test "a pipeline keeps its order, and its earliest error" {
    "$ADIT_BUILD/tests/unit/pipeline"
}

@test "batches of every type survive encoding, and damaged ones are safe" {
    "$ADIT_BUILD/tests/unit/rows"
}

@test "each form of the cover kernel agrees with brute force" {
    "$ADIT_BUILD/tests/unit/cover"
}

@test "the set of seen patterns agrees with brute force" {
    "$ADIT_BUILD/tests/unit/seen"
}

@test "each form of the MSR kernel agrees with the definition" {
    "$ADIT_BUILD/tests/unit/msr"
}

@test "the sorts agree with qsort" {
    "$ADIT_BUILD/tests/unit/sort"
}

@test "a team's loops run each index once" {
    "$ADIT_BUILD/tests/unit/team"
}

@test "baskets are selected and tallied as a plain loop would" {
    "$ADIT_BUILD/tests/unit/tally"
}

@test "the exact search and the swarm agree with brute force" {
    "$ADIT_BUILD/tests/unit/rules"
}

@test "the paper's regions change the digits that it says" {
    "$ADIT_BUILD/tests/unit/regions"
}

@test "cluster sums, products and local search agree with their definitions" {
    "$ADIT_BUILD/tests/unit/centroids"
}

@test "CH and DB agree with their definitions" {
    "$ADIT_BUILD/tests/unit/validity"
}

@test "NSGA-II and SPEA2 rank as defined" {
    "$ADIT_BUILD/tests/unit/pareto"
}

@test "the search for a cut agrees with weighing every one" {
    "$ADIT_BUILD/tests/unit/cuts"
}

@test "each form of the regression's kernels agrees with its definition" {
    "$ADIT_BUILD/tests/unit/regression_kernels"
}

@test "GRIA's recurrences keep the models that fitting each one to the rows would" {
    "$ADIT_BUILD/tests/unit/gria"
}

@test "quick decimals and passages of text agree with the plain ways" {
    "$ADIT_BUILD/tests/unit/text_cells"
}
