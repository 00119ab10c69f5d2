#!/usr/bin/env bats
# Streams that are well-formed, but not what a tool expects.

load helper

@test "every tool takes a stream of any kind, sound or distorted, or refuses it in one line" {
    timeout 900 "$ROOT/tests/ordeal" 1 62
}

@test "a histogram is merged in a time that the size of its shapes does not change" {
    "$ADIT_BUILD/tests/craft" vast-histogram 2000000000 > vast.adit
    timeout 10 adit-merge vast.adit | csv | gives 2,2000000000,3,3 2000000000,2,4,4
    "$ADIT_BUILD/tests/craft" vast-histogram 3000000000 > vast.adit
    fails 1 'a histogram has 3000000000 for its n_rows' adit-merge vast.adit
}
