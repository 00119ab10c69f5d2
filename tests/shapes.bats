#!/usr/bin/env bats
# The default search of gria-fit, over bends, steps, logs, groups and their products.

load helper
load regression

KIND='substr("abcdef", k = int(6 * d) + 1, 1)'

# planted ROWS TARGET: x, z and idle lie from 1 to 11, and kind is the k-th of a to f.
planted() {
    table "$1" x,z,idle,kind,y "x = 1 + 10 * a, z = 1 + 10 * b, 1 + 10 * c, $KIND, $2"
}

# predicts LINE...: to four digits.
predicts() {
    printf '%s\n' "$@" | adit-predict model.adit | csv predicted | awk '{ printf "%.4g\n", $1 }'
}

@test "the kernels of shapes keep to their definitions" {
    "$ADIT_BUILD/tests/unit/shapes"
}

@test "each shape is found, with a round knot, and grouped by input" {
    planted 600 '3 * (x > 5 ? x - 5 : 0) - z + e / 9' | gria-fit | terms | gives '1 max(x-5,0) z'
    planted 600 '8 * log(x) - 2 * z + e / 9' | gria-fit | terms | gives '1 log(x) z'
    planted 600 'x * z - 9 * (k == 3) + e / 9' | gria-fit | terms | gives '1 kind=c x*z'
    planted 900 '20 * (x > 6) * (k == 2 || k == 5) - z + e / 9' | gria-fit | terms | gives '1 z (x>6)*(kind=b|e)'
    table 600 hour,x,y 'h = int(12 * a), b, b - 5 * (h == 3 || h == 8) + e / 9' | gria-fit | terms | gives '1 hour=3|8 x'
    table 600 x,y 'x = 10 * a - 9, 2 * (x > -5 ? x + 5 : 0) - 1' | gria-fit | rounded | gives '1:-1 max(x+5,0):2'
}

@test "linear data keep their line, and noise or an outlier gives nothing" {
    planted 500 '50 + 2 * x - 3 * z + 9 * (k == 3) + e' | gria-fit | terms | gives '1 x z kind=c'
    planted 500 '1 / (e + 0.02)' | gria-fit | terms | gives 1
    planted 500 'x + e + 90 * (i == 77)' | gria-fit | terms | gives '1 x'
    planted 6 'x * x + e' | gria-fit -q | summary link | gives identity
}

@test "--max-terms limits a formula, and a line only if it is given" {
    planted 800 'x * z + 9 * (x > 4) + 20 * log(z) + 4 * k + e' > in.csv
    gria-fit --max-terms 2 in.csv | summary terms | gives 2
    adit-synth regression --rows 400 --cols 40 -n 40 --noise 0.1 > wide.adit
    gria-fit wide.adit | summary terms | gives 40
    gria-fit --degree 1 --max-terms 4 wide.adit | summary terms | gives 4
    planted 800 '(x > 6) * z * (k == 2) + e / 9' | gria-fit --max-terms 30 | terms | gives '1 (x>6)*z*(kind=b)'
}

@test "a power law gets the log link, and goes on" {
    planted 500 '3 * x ^ 1.5 / z ^ 0.5' | gria-fit > model.adit
    summary link < model.adit | gives log
    adit-print -f text --no-header model.adit | gives 'log(y) = 1.09861228867 + 1.5 * log(x) - 0.5 * log(z)'
    warns 'outside the fitted range: x (1)' predicts x,z 100,4
    gives 1500 < out
}

@test "products are held within limits, and lines go on" {
    table 400 x,z,y 'x = int(9 * a), z = 4 + int(9 * b), x * z - 7' | gria-fit > model.adit
    adit-print -f text model.adit | grep -Fx 'Held within limits: x 0 to 10, z 2 to 14, y -31 to 113.'
    adit-print -f text model.adit | grep -Fx 'A gap counts as the median: x 4, z 8.'
    predicts x,z 1e6,5 -3,5 1,-8 99,99 ,5 2> err | gives 43 -7 -5 113 13
    table 400 x,y 'a, 5 + 2 * a + (e - 0.5) / 1e6' | gria-fit > model.adit
    predicts x 100 -100 2> err | gives 205 -195
}

@test "the holdout error is that of the predictions, with gaps, limits and the log link" {
    table 700 x,z,kind,y "(i % 9 ? x = 1 + 10 * a : \"\"), z = (i == 5 ? 900 : 1 + 10 * b), (i == 10 ? \"new\" : $KIND), exp(x / 4 + k / 5 + e / 5) * (i == 5 ? 3 : z)" > in.csv
    gria-fit -q in.csv > model.adit
    summary link < model.adit | gives log
    adit-filter 'row % 5 == 0' in.csv | adit-predict -q model.adit | adit-eval | csv rmse,r2 > found
    summary holdout_rmse,holdout_r2 < model.adit > wanted
    near wanted found
}

@test "every shape can be forced, with any knot" {
    table 300 x,n,kind,y "(i % 7 ? 1 + 10 * a : \"\"), int(9 * b) - 4, $KIND, e" > in.csv
    for term in 'log(x)' 'missing(x)' 'max(x-2.25,0)' 'max(n+1.5,0)' 'max(n,0)' 'max(-n,0)' 'max(-1-n,0)' \
        'x>3.3' 'n<=-2' 'n=-1|3' 'kind=b|e' 'x^2' 'max(4-x,0)*(n>0)*(kind=a|c)'; do
        gria-fit --force "$term" in.csv | terms | gives "1 $term"
    done
    fails 1 "'n' has no logarithm" gria-fit --force 'log(n)' in.csv
    fails 1 "cannot force 'x>99'" gria-fit --force 'x>99' in.csv
    fails 2 'a value twice' gria-fit --force 'kind=a|a' in.csv
    fails 2 "no input 'kind=a|z'" gria-fit --force 'kind=a|z' in.csv
    planted 600 '3 * (x > 5 ? x - 5 : 0) + e / 9' | gria-fit --force idle | terms | gives '1 max(x-5,0) idle'
}

@test "a date bends at a day" {
    table 336 when,y 'sprintf("2023-%02d-%02d", m = int((i - 1) / 28) + 1, n = (i - 1) % 28 + 1), 9 * (m > 6) + e / 9' > in.csv
    gria-fit in.csv | terms | grep -Ex '1 when>2023-06-(2[89]|30)'
    gria-fit --force 'max(when-2023-03-01,0)' --max-terms 1 in.csv | terms | gives '1 max(days(when since 2023-03-01),0)'
}

@test "among many columns, one that only bends is found" {
    adit-synth regression --rows 500 --cols 150 -n 0 | csv |
        awk -F , -v OFS=, '{ $151 = 2 * $3 + 9 * ($140 > 0.5 ? $140 - 0.5 : 0.5 - $140) + NR % 7 / 70; print }' |
        gria-fit --no-header --freedom 20 > model.adit
    summary holdout_rmse < model.adit | awk '{ exit $1 > 0.05 }'
}

@test "a tall table gives one result at any thread count, and a near one on the portable path" {
    planted 21000 'x * z + 9 * (x > 4) * (k == 2) + e' | adit-import > in.adit
    same_at_any_thread_count 'gria-fit --freedom 5 --iterations 5 in.adit'
    terms < out1 | gives '1 x*z (x>4)*(kind=b)'
    ADIT_SIMD=scalar gria-fit --freedom 5 --iterations 5 in.adit | csv > portable
    near <(csv < out1) portable
}

@test "standard errors are the textbook's" {
    printf '%s\n' x,y 1,1 2,3 3,2 4,6 | gria-fit --all-terms --split 1:0:0 |
        adit-print --no-header -f csv -t coefficients -c std_error > found
    near found <(awk 'BEGIN { printf "%.17g\n%.17g\n", sqrt(2.1 * (1 / 4 + 6.25 / 5)), sqrt(2.1 / 5) }')
    planted 50 'x + e' | gria-fit --paper | adit-print --no-header -t coefficients -c std_error | uniq | gives ''
}

@test "the report has a finding, and a curve for each input" {
    planted 600 '3 * (x > 5 ? x - 5 : 0) + 4 * (k == 2) + e / 9' | gria-fit > model.adit
    adit-print -t effects model.adit > effects.tsv
    adit-filter 'input == "x" and rows == 0 and (at == 5 or at > 10.9)' effects.tsv | csv at,effect |
        awk -F , 'NR == 1 { at = $1; low = $2 } END { printf "%.1f\n", ($2 - low) / ($1 - at) }' | gives 3.0
    adit-filter 'rows > 0 and (rows < 5 or abs(observed - effect) > 0.3)' effects.tsv | adit-info --count | gives 0
    adit-plot --format html model.adit > report.html
    grep -F 'A formula of 2 terms predicts y with a typical error (RMSE) of 0.03' report.html
    grep -F 'on 120 rows that the search never saw' report.html
    grep -F 'Shows both inputs, on one scale' report.html
    planted 100 e | gria-fit --split 3:1:0 | adit-plot | grep -F 'No column explains y better than a constant'
}
