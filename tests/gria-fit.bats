#!/usr/bin/env bats
# tests/real holds the results on NIST's and other public data.

load helper
load regression

TRUE_TERMS='1 x1 x2 x3 x4 x5 x6 x7 x8 x9 x10'

@test "the paper's experiment gives its formula, by either step and by the paper's rule" {
    adit-synth regression > in.adit
    wanted='1:6.29447 x1:9.37736 x2:8.26752 x3:-8.04919 x4:8.11584 x5:-7.46026 x6:-7.29046 x7:6.70017 x8:-5.57932 x9:-3.83666 x10:2.64719'
    gria-fit in.adit | rounded | gives "$wanted"
    gria-fit --step refit in.adit | rounded | gives "$wanted"
    gria-fit --paper --split 3000:500:500 --ordered in.adit > model.adit
    adit-filter 'coefficient > 1e-6 or coefficient < -1e-6' model.adit | rounded | gives "$wanted"
    summary train_rows,validation_rows,holdout_rows,iterations < model.adit | gives 3000,500,500,50
}

@test "with noise it finds just the ten true variables, in at least 9 of 10 seeds" {
    without_sanitizers 'it is too slow'
    for noise in 0.1 1 5; do
        for seed in $(seq 10); do
            adit-synth regression --noise $noise --seed "$seed" | gria-fit | terms
        done > found
        [ "$(grep -cx "$TRUE_TERMS" found)" -ge 9 ]
    done
}

@test "in pure noise it finds nothing" {
    without_sanitizers 'it is too slow'
    for seed in $(seq 10); do
        adit-synth regression -n 0 --noise 1 --seed "$seed" | gria-fit | terms | gives 1
    done
}

@test "the output is the same at any thread count, and near on the portable path" {
    adit-synth regression --rows 1500 --cols 130 --noise 1 > in.adit
    for options in '' '--paper' '--step refit --iterations 12' '--degree 2 --generator directed --freedom 20' --all-terms; do
        same_at_any_thread_count "gria-fit --models all $options in.adit"
        csv < out1 > fast
        # shellcheck disable=SC2086
        ADIT_SIMD=avx2 gria-fit --models all $options in.adit | same - out1
        # shellcheck disable=SC2086
        ADIT_SIMD=scalar gria-fit $options in.adit | csv > portable
        near fast portable
    done
}

@test "products are found, and written in the data's own units" {
    table 300 a,b,c,y '10 * a, b - 3, c, 4 + 20 * a * (b - 3) - 5 * c * c' > in.csv
    gria-fit --degree 2 in.csv > model.adit
    rounded < model.adit | gives '1:4 a*b:2 c^2:-5'
    summary terms,candidates < model.adit | gives 5,9
    gria-fit --degree 3 --generator directed in.csv | rounded | gives '1:4 a*b:2 c^2:-5'
}

@test "the directed generator reaches a degree that the exhaustive one cannot" {
    adit-synth regression --rows 600 --cols 200 -n 0 | csv | awk -F , -v OFS=, '{ $201 = sprintf("%.17g", 3 * $7 ^ 4 + $9); print }' > in.csv
    adit-import --no-header in.csv > in.adit
    fails 1 'terms need' gria-fit --degree 4 in.adit
    gria-fit --degree 4 --generator directed in.adit | csv coefficient | awk '$1 ^ 2 > 1e-18 { printf "%.6g\n", $1 }' | gives 1 3
}

@test "the summary's errors are those of the predictions, and the holdout is left alone" {
    table 500 a,b,y 'a, b, a * a - b + e / 5' > in.csv
    gria-fit --degree 2 in.csv > model.adit
    adit-predict model.adit in.csv | csv y,predicted | awk -F , '
        { part = NR % 5 == 0 ? 3 : NR % 5 == 4 ? 2 : 1; e = $1 - $2; n[part]++; s[part] += e * e; m[part] += e < 0 ? -e : e }
        END { printf "%.17g,%.17g,%.17g,%.17g\n", sqrt(s[1] / n[1]), sqrt(s[2] / n[2]), sqrt(s[3] / n[3]), m[3] / n[3] }' > measured
    summary train_rmse,validation_rmse,holdout_rmse,holdout_mae < model.adit > reported
    near measured reported
    awk 'NR % 5 == 1 && NR > 1 { $0 = "1e9,-7,12" } 1' in.csv | gria-fit --degree 2 | csv | same - <(csv < model.adit)
}

@test "the models are ranked, and the paper's rule takes the first" {
    adit-synth regression --rows 300 --cols 20 --noise 2 > in.adit
    gria-fit --paper --freedom 10 --iterations 6 --models all in.adit > model.adit
    adit-print --table models --no-header --columns validation_rmse model.adit > errors
    [ "$(wc -l < errors)" -eq 61 ]
    sort -gc errors
    adit-print --table models --no-header --format csv --columns terms,train_rmse,validation_rmse,holdout_rmse,holdout_mae model.adit | sed -n 1p > first
    summary terms,train_rmse,validation_rmse,holdout_rmse,holdout_mae < model.adit > chosen
    near first chosen
    adit-print --table models --no-header --columns uses model.adit | sed -n '1s/ + / /gp' | gives "$(terms < model.adit | cut -c3-)"
}

@test "--all-terms is least squares, with or without an intercept" {
    printf '%s\n' x,y 1,1 2,3 3,2 4,6 > in.csv
    gria-fit --all-terms --split 1:0:0 in.csv > model.adit
    rounded < model.adit | gives '1:-0.5 x:1.4'
    summary validation_rmse,holdout_rmse,iterations < model.adit | gives ,,0
    gria-fit --all-terms --split 1:1:0 --no-intercept in.csv | rounded | gives x:1.23333
    table 100 a,b,y 'a, b, 2 * b' | gria-fit --no-intercept | rounded | gives b:2
    fails 1 'has 5 coefficients to fit, and 4' gria-fit --all-terms --split 1:0:0 --degree 4 in.csv
}

weekdays() {
    table 200 a,day,y 'a, substr("FriMonTueWedThu", i % 5 * 3 + 1, 3), a + (i - 1) % 5 * 3'
}

@test "--all-terms judges the columns in all of the rows that it fits" {
    weekdays > in.csv
    gria-fit --all-terms --split 80:20:0 in.csv 2> err | adit-filter 'term != "1"' | rounded |
        gives 'a:1 day=Tue:3 day=Wed:6 day=Thu:9 day=Fri:12'
    [ ! -s err ]
    table 100 a,twin,late,y 'a, (i % 5 ? a : b), (i % 5 ? 7 : c), d' > in.csv
    gria-fit --all-terms --split 80:20:0 in.csv | csv > parted
    gria-fit --all-terms --split 100:0:0 in.csv | csv > whole
    near parted whole
    [ "$(wc -l < parted)" -eq 4 ]
}

@test "--all-terms reports every term that it leaves out, and its baseline is a fitted value" {
    table 100 t,a,y '1.7e9 + i, a, b' > in.csv
    warns '2 duplicate terms in the fitted rows, units aside: t^2 (of t), t*a (of a)' gria-fit --all-terms --no-intercept --degree 2 in.csv
    table 100 s,y 'i % 2, b' > in.csv
    warns '1 term as constant in the fitted rows: s^2' gria-fit --all-terms --split 1:0:0 --degree 2 in.csv
    table 100 a,kind,y 'a, (i == 1 ? "p" : i % 2 ? "q" : "r"), (i == 1 ? "" : b)' > in.csv
    warns 'left out 1 of 100 rows' gria-fit --all-terms in.csv
    run -1 grep duplicate err
    terms < out | gives '1 a kind=q'
}

@test "a split that would hide a value is rotated" {
    weekdays > in.csv
    for how in '' --degree=1 --all-terms; do
        warns "would keep a common value of 'day' from the training rows" gria-fit $how in.csv
        summary train_rows,validation_rows,holdout_rows < out | gives 120,40,40
        adit-predict -q out in.csv | adit-eval | adit-filter 'rmse < 1e-9' | csv records | gives 200
    done
    gria-fit --ordered in.csv 2> err | summary holdout_rmse | awk '{ exit $1 > 1e-9 }'
    [ ! -s err ]
}

@test "a column that varies only in validation rows is used, and a value only in the holdout is new" {
    table 100 a,late,kind,y 'a, (i == 4 || i == 9), (i == 5 ? "rare" : i % 2 ? "p" : "q"), 1 + a + 7 * (i == 4 || i == 9) + i % 2' > in.csv
    warns 'constant in the fitted rows: kind=rare; holdout rows differ' gria-fit in.csv
    rounded < out | gives '1:2 a:1 late:7 kind=q:-1'
    summary holdout_max_error < out | near - <(echo 0.5)
    fails 1 "'kind=rare' is constant" gria-fit -q --force kind=rare in.csv
}

@test "columns that are only nearly alike are called so" {
    table 300 t0,t1,y 't = 1.7e9 + 86400 * i, t + int(15 * a), int(15 * a) / 2' > in.csv
    warns 't1 (nearly, of t0); if the small difference matters, subtract' gria-fit in.csv
    table 300 t0,t1,y 't = 1.7e9 + 86400 * i, t + int(99 * a), int(99 * a) / 2' > in.csv
    warns 't1 (nearly, with t0); if the small difference matters, subtract' gria-fit in.csv
}

@test "each set of terms is listed once, by its best model" {
    table 200 a,b,c,y 'a, a + b / 9, c, a + b + c + e' > in.csv
    for how in --step=relax --step=refit; do
        gria-fit $how --models all in.csv | adit-print -t models -c uses,validation_rmse |
            awk -F '\t' '!seen[$1]++' > wanted
        gria-fit $how in.csv | adit-print -t models -c uses,validation_rmse | same - wanted
        gria-fit $how --models 3 in.csv | adit-print -t models -c uses,validation_rmse | same - <(head -n 4 wanted)
    done
}

@test "numbers such as 1e3 are quantities, and a forced identifier is refused" {
    table 50 a,R,y 'a, i "e3", i + a' | gria-fit | adit-filter 'term != "1"' | rounded | gives 'a:1 R:0.001'
    table 50 a,R,y 'a, i % 4, b' | adit-import --type R=nominal | gria-fit > out 2> err
    table 50 name,a,y '"row " i, a, b' | gria-fit > out 2>> err
    table 50 '"",a,y' '"\"" i "\"", a, b' | gria-fit > out 2>> err
    [ ! -s err ]
    fails 2 "'id' is an identifier, and so no input; to use it" gria-fit --force id <(table 50 id,a,y 'i, a, i')
    table 50 a,id,y 'a, i, 1 + i' | gria-fit --type id=float --force id | terms | gives '1 id'
}

@test "an ill-conditioned polynomial keeps its digits" {
    table 21 x,y 'x = i - 1, 1 + x + x ^ 2 + x ^ 3 + x ^ 4 + x ^ 5 + x ^ 6 + x ^ 7' |
        gria-fit --all-terms --split 1:0:0 --degree 7 | csv coefficient | uniq -c | grep -x ' *8 1'
}

@test "forced terms stay" {
    table 400 'a,b,c d,kind,y' 'a, b, c, (d < 0.3 ? "p" : d < 0.6 ? "q" : "r"), 3 * a + e / 10' > in.csv
    gria-fit in.csv | terms | gives '1 a'
    for how in --step=relax --step=refit; do
        gria-fit $how --degree 1 --force 'c d' --force 'b^2' in.csv | terms | gives '1 a b c d b^2'
    done
    gria-fit --force kind in.csv | terms | grep -o kind= | gives kind= kind=
    gria-fit --degree 1 --force '(kind=q)*b' in.csv | terms | gives '1 a kind=q b*(kind=q)'
    gria-fit --force '(kind=q)*b' in.csv | terms | gives '1 a b*(kind=q)'
    gria-fit --paper --iterations 1 --force b in.csv | terms | gives '1 a b'
    fails 2 "the nearest is 'c d'" gria-fit --force 'a*cd' in.csv
    fails 2 'expected a term' gria-fit --force 'a^0' in.csv
    fails 2 'only one indicator' gria-fit --force 'kind=p*kind=q' in.csv
    fails 1 "cannot force 'kind=r'" gria-fit --force kind=p --force kind=q --force kind=r in.csv
}

# shellcheck disable=SC2016
@test "names that could be misread are quoted, and can be forced" {
    table 99 'a-b,a + b,flow (m/s),x.1_b [kg],o`k,y' 'a, b, c, d, e, 1 + a' > in.csv
    gria-fit --all-terms in.csv | csv term | gives 1 '`a-b`' '`a + b`' 'flow (m/s)' 'x.1_b [kg]' '`o``k`'
    gria-fit --force a-b --force '`a + b`^2' --force '`o``k`' in.csv | terms | gives '1 `a-b` `a + b`^2 `o``k`'
    table 99 'x[t-1],x,c=s,c,y' 'a, b, c, (i == 1 ? "r+" : d < 0.3 ? "r+" : d < 0.6 ? "s" : "t-u"), e' > in.csv
    for name in 'x[t-1]' '`x[t-1]`' '`x[t-1]`[t-1]' c=s '`c=s`' 'c=`r+`' c=t-u; do
        gria-fit --lags 1 --force "$name" in.csv | csv term | gives 1 "$name"
    done
}

@test "text columns become indicators, unless they have too many values" {
    table 300 colour,when,x,y '(i % 3 == 0 ? "red" : i % 3 == 1 ? "blue" : "grey"), "day " i % 290, a, 1 + 2 * a + 5 * (i % 3 == 0)' > in.csv
    warns '1 text column with too many different values: when' gria-fit in.csv
    rounded < out | gives '1:1 colour=red:5 x:2'
    gria-fit --ignore when --all-terms in.csv 2> err | terms | gives '1 colour=grey colour=red x'
    [ ! -s err ]
}

@test "lags reach back over pages, and a gap in them is filled" {
    table 140000 u,y 'a, (i == 70000 ? "" : y = 0.5 * y + 2 * before) substr(before = a, 1, 0)' > in.csv
    warns 'left out 1 of 140000 rows' gria-fit --lags 2 --iterations 5 --force 'y[t-1]' in.csv
    adit-filter 'coefficient > 1e-9 and term != "missing(y[t-1])"' out | rounded | gives 'y[t-1]:0.5 u[t-1]:2'
    summary unused_rows,holdout_rows < out | gives 3,27999
    gria-fit -q --lags 1 --degree 1 --iterations 2 --ignore y --target y in.csv | terms | gives '1 u[t-1]'
}

@test "a vector's entries are columns" {
    table 60 name,a,b,c '"r" i, a, b, 3 * a - 1' | binarize > in.adit
    gria-fit -q --target c --ignore b in.adit | rounded | gives '1:-1 a:3'
    fails 2 'name one with --target' gria-fit in.adit
}

@test "there may be more columns than rows, even far more" {
    adit-synth regression --rows 150 --cols 600 -n 4 --noise 0.1 | gria-fit | terms | gives '1 x1 x2 x3 x4'
    adit-synth regression --rows 100 --cols 60000 -n 3 --noise 0.1 > in.adit
    same_at_any_thread_count 'gria-fit --freedom 40 --iterations 15 in.adit'
    terms < out1 | gives '1 x1 x2 x3'
    gria-fit --freedom 10 --iterations 6 --step refit --force x9 in.adit | terms | gives '1 x1 x2 x3 x9'
}

@test "products of many indicators are held as sparse rows, and give what whole matrices do" {
    table 1500 'a,p,q,y' 'a, "p" (j = int(45 * b)), "q" int(45 * c), 1 + 2 * a + 5 * a * (j == 7) + e / 99' > in.csv
    same_at_any_thread_count 'gria-fit --degree 2 --freedom 10 --iterations 8 in.csv'
    terms < out1 | gives '1 a p=p7 a*(p=p7)'
    near <(csv < out1) <(gria-fit --degree 2 --generator directed --freedom 10 --iterations 8 in.csv | csv)
}

@test "a column of many values gives each its own mean" {
    table 2000 'a,p,y' 'a, "p" (j = int(80 * b)), 1 + 2 * a + 5 * (j == 7) - 3 * (j == 70)' > in.csv
    same_at_any_thread_count 'gria-fit --freedom 10 --iterations 8 in.csv'
    adit-filter 'coefficient > 1e-9 or coefficient < -1e-9' out1 | rounded | gives '1:1 a:2 p=p70:-3 p=p7:5'
}

@test "constant, duplicate and collinear columns are named and counted" {
    table 200 a,five,b,fahrenheit,sum,nil,y 'a, 5, b, 32 + 1.8 * a, a + b, "", 2 * a + 2 * b' > in.csv
    warns 'left out 1 column as constant in the fitted rows: five' gria-fit in.csv
    grep -F '1 duplicate column in the training rows, units aside: fahrenheit (of a)' err
    grep -F 'found 1 column collinear with earlier ones: sum (with a, b)' err
    grep -F '1 column with no values: nil' err
    adit-filter 'coefficient > 1e-9' out | rounded | gives sum:2
    warns 'left out 1 term collinear with earlier ones: sum (with a, b)' gria-fit --all-terms in.csv
    terms < out | gives '1 a b'
}

# shellcheck disable=SC2016
@test "only rows with no target are left out, and gaps cost the others no digits" {
    table 100 a,b,y '(i % 10 == 1 ? "NA" : a), (i < 3 ? "" : b), (i == 50 ? "" : a - b + 1)' > in.csv
    for how in '' --degree=2 --all-terms; do
        warns "left out 1 of 100 rows that have no value of the target 'y'" gria-fit $how in.csv
        adit-filter 'term == "1" or term == "a" or term == "b"' out | rounded | gives '1:1 a:1 b:-1'
        summary unused_rows < out | gives 1
    done
    table 200 a,y '(b < 0.2 ? "" : a), (b < 0.2 ? 9 : a) + e / 100' | gria-fit | terms | gives '1 a missing(a)'
    table 200 a,note,y 'a, (b < 0.3 ? "late" : b < 0.6 ? "lost" : ""), 1 + a + 2 * (b >= 0.6)' | gria-fit | rounded | gives '1:1 a:1 note=``:2'
}

@test "one column, a constant target and few rows" {
    table 50 y 'i % 5 ? 7 + i % 2 : 0' > one.csv
    warns "no column to explain 'y'" gria-fit one.csv
    rounded < out | gives 1:7.5
    table 50 a,y 'a, 0.1' > flat.csv
    for how in --paper --all-terms --force=a --degree=3; do
        warns "the target 'y' is constant" gria-fit --target y $how flat.csv
        adit-filter 'coefficient != 0' out | csv | gives 1,0.1
    done
    table 5 x,y 'i, 2 * i + 1' | gria-fit | rounded | gives '1:1 x:2'
    warns 'no row is left for the holdout' gria-fit <(table 4 x,y 'i, i')
    fails 1 'too few rows: 3 for training and 0 for validation' gria-fit <(table 3 x,y 'i, i')
    fails 1 'too few rows' gria-fit --lags 60 flat.csv
    fails 1 'no rows' gria-fit <(adit-filter 'a > 9' flat.csv)
}

@test "extreme numbers give a result or an error, and never NaN" {
    table 100 a,b,y 'a * 1e300, b * 1e-5, (a + b) * 1e300' | gria-fit --degree 3 | adit-filter 'term != "1"' | rounded | gives 'a:1 b:1e+305'
    table 100 a,y 'a * 1e-300, (1 + a) * 1e-300' | gria-fit | rounded | gives '1:1e-300 a:1'
    fails 1 "coefficient of 'a^2' is beyond the range" gria-fit --degree 2 <(table 100 a,y 'a * 1e300, a * a')
    fails 1 "coefficient of 'a' is beyond the range" gria-fit <(table 100 a,y 'a * 1e-300, a * 1e300')
    fails 1 "row 7 is infinite in column 'a'" gria-fit <(table 20 a,y '(i == 7 ? "-Inf" : a), a')
    fails 1 "row 7 is beyond 1e307 in column 'y'" gria-fit <(table 20 a,y 'a, (i == 7 ? 1.7e308 : a)')
    warns 'dwarfs the training rows: b' gria-fit --degree 2 <(table 100 a,b,y 'a, (i == 4 ? 1e300 : b), 1 + a')
    rounded < out | gives '1:1 a:1'
    warns 'the error overflows' gria-fit --degree 3 <(table 100 a,y '(i == 5 ? 1e300 : a), a ^ 3 - a')
    summary holdout_rmse < out | gives Inf
    for row in 1 4 5; do
        for cells in "(i == $row ? 1e300 : a), b, a + b" "a, b, (i == $row ? -1e300 : a)" "(i == $row ? 1e40 : a), b, a * b"; do
            for how in --step=relax --step=refit --paper --all-terms; do
                table 60 a,b,y "$cells" | gria-fit -q --degree 2 $how > out 2> err || { grep 'beyond the range' err; continue; }
                # JSON has null for an infinite error too, so NaN is sought as an empty cell.
                { csv < out; adit-print -f csv --table summary out | cut -d , -f 1-14; adit-print -f csv --table models out; } > all
                test -s all
                run -1 grep -iE 'nan|,,' <(grep -v ',$' all)
            done
        done
    done
}

@test "a degree that cannot fit is refused before the rows are read" {
    adit-synth regression --rows 2000 | head -c 3000000 > cut.adit || true
    fails 1 '167668500 terms need' gria-fit --degree 3 cut.adit
    fails 1 'lower --degree' gria-fit --degree 900 cut.adit
    fails 1 'lower --freedom' gria-fit --freedom 1000000000 --iterations 1 cut.adit
}

@test "a large input is spooled, or read again if it cannot be, and both give the same" {
    without_sanitizers 'it is too slow'
    adit-synth regression --rows 400000 --cols 99 --noise 1 > in.adit
    TMPDIR=/nonexistent command time -f %M -o peak gria-fit --freedom 5 --iterations 12 in.adit > file.adit
    [ "$(cat peak)" -lt 190000 ]
    terms < file.adit | gives "$TRUE_TERMS"
    gria-fit -j 1 --freedom 5 --iterations 12 < in.adit | same - file.adit
    gria-fit -v --freedom 5 --iterations 12 in.adit 2> err | same - file.adit
    grep -F 'each pass reads a temporary file' err
    TMPDIR=/nonexistent fails 1 'set TMPDIR' gria-fit - < in.adit
}

@test "faulty options and columns" {
    table 20 a,word,y 'a, "w" i % 2, b' > in.csv
    fails 2 'three shares' gria-fit --split 80:20 in.csv
    fails 2 'three shares' gria-fit --split 1:1:1:1 in.csv
    fails 2 'cannot be 0' gria-fit --split 0:1:1 in.csv
    fails 2 'needs validation rows' gria-fit --split 80:0:20 in.csv
    fails 2 'does not search' gria-fit --all-terms --paper in.csv
    fails 2 'exclude --max-terms' gria-fit --max-terms 3 --paper in.csv
    fails 2 'needs --lags' gria-fit --lagged a in.csv
    fails 2 "'word' is neither" gria-fit --lags 1 --lagged word in.csv
    fails 2 "the nearest is 'word'" gria-fit --lags 1 --lagged wrd in.csv
    fails 2 "the nearest is 'word'" gria-fit --ignore wrd in.csv
    fails 1 'numbers are needed' gria-fit --target word in.csv
    fails 2 'cannot be the target' gria-fit <(cut -d , -f 1,2 in.csv)
}
