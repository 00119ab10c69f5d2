#!/usr/bin/env bats
# The README against the tools.

load helper

@test "the README's picture is what its command draws" {
    adit-synth matrix --rows 300 --cols 36 -n 1 --height 14 --width 12 --noise 0.1 | binarize |
        bibit-gen -q --min-rows 10 --min-cols 10 | msr-score | topn -n 1 | adit-plot |
        same - "$ROOT/docs/bicluster.svg"
}
