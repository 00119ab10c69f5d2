# shellcheck shell=bash
# c45-train --model boost beside LightGBM at its defaults, on 1,000,000 rows of 50 numbers.

# shellcheck source=tests/bench/classes-common
source "$BENCH/classes-common"

adit-synth classes --rows 1100000 --cols 50 | adit-print --format csv |
    awk 'NR <= 1000001 { print > "numbers.train" } NR == 1 || NR > 1000001 { print > "numbers.test" }'
race_boosting numbers 1 1
rm numbers.*
