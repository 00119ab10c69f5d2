#!/usr/bin/env bats
# A formula's intervals and forecasts, and its export.

load helper
load regression

# y halves its distance from 10 in each row, and gets an error from -0.5 to 0.5.
series() {
    table "$1" u,y 'a, y = 5 + 0.5 * (i > 1 ? y : 10) + e - 0.5'
}

# The share of the records whose y lies in their interval.
covered() {
    csv y,lower,upper | awk -F , '{ n += $2 <= $1 && $1 <= $3 } END { printf "%.1f\n", n / NR }'
}

@test "intervals hold their share where errors are small and where they are large" {
    table 4000 x,y 'a, 10 * a + (e - 0.5) * (0.1 + 3 * a)' > in.csv
    head -n 2001 in.csv | gria-fit > model.adit
    adit-filter 'row > 2000' in.csv | adit-predict -q --interval 0.8 model.adit > new.adit
    adit-filter 'x < 0.4' new.adit | covered | gives 0.8
    adit-filter 'x > 0.6' new.adit | covered | gives 0.8
    adit-filter 'row > 2000' in.csv | csv y | sed '1i x,y' | sed '2,$s/^/,/' |
        adit-predict -q --interval 0.8 model.adit | covered | grep -x '0.[78]'
    fails 2 'the most it may be' adit-predict --interval 90 model.adit in.csv
    fails 1 'stores no errors' adit-predict --interval 0.9 "$ROOT/tests/streams/1.1-dated-formula.adit" <(printf '%s\n' when 2023-02-15)
}

@test "--ahead feeds predictions back, and its intervals widen by the responses to an error" {
    series 900 > in.csv
    gria-fit --lags 2 in.csv > model.adit
    terms < model.adit | gives '1 y[t-1]'
    adit-predict -q --ahead 30 --interval 0.9 model.adit in.csv | adit-filter 'row > 900' | csv predicted,lower,upper > ahead
    csv coefficient < model.adit | cat - ahead | awk -F , -v y="$(tail -n 1 in.csv | cut -d , -f 2)" '
        NR == 1 { c = $1 } NR == 2 { b = $1 }
        NR > 2 { y = c + b * y; if ((y - $1) ^ 2 > 1e-18) exit 1; width[NR - 2] = $3 - $2 }
        END { ratio = width[30] / width[1] * sqrt(1 - b * b); exit NR != 32 || ratio < 0.93 || ratio > 1.07 }'
    { cat in.csv; yes 0.5, | head -n 20 || true; } > blank.csv
    adit-predict -q --ahead 10 --interval 0.9 model.adit blank.csv | adit-filter 'row > 900' | csv predicted,lower,upper | same - ahead
    warns 'no prediction for 19 records whose earlier targets are blank too; to forecast, use --ahead' adit-predict model.adit blank.csv
    adit-predict -q --ahead 12 --interval 0.9 model.adit in.csv | adit-plot --format html > report.html
    grep -E 'The forecast of y is [0-9.]+ \([0-9.]+ to [0-9.]+\) for the next row.* at 12 rows ahead. The bounds hold 90' report.html
    adit-predict -q --ahead 0 model.adit in.csv | adit-plot | grep -F 'nothing to forecast'
    gria-fit in.csv > plain.adit
    fails 2 'no lagged term' adit-predict --ahead 3 plain.adit in.csv
}

# follows VALUE...: the three that --ahead puts after those.
follows() {
    { echo when,y; printf '%s,10\n' "$@"; } | adit-predict -q --ahead 3 model.adit | csv when | tail -n 3 | paste -sd ' '
}

@test "the rows of --ahead carry on evenly spaced dates and numbers" {
    series 200 | gria-fit --lags 1 > model.adit
    follows 2023-09 2023-10 2023-11 | gives '2023-12-01 2024-01-01 2024-02-01'
    follows 2023-09-30 2023-10-31 2023-11-30 | gives '2023-12-31 2024-01-31 2024-02-29'
    follows 2021-03-15 2022-03-15 2023-03-15 | gives '2024-03-15 2025-03-15 2026-03-15'
    follows 2023-03-20 2023-04-19 2023-05-19 | gives '2023-06-18 2023-07-18 2023-08-17'
    follows 2024-02-{05,12,19} | gives '2024-02-26 2024-03-04 2024-03-11'
    follows 2024-12-{19,20,23,24,26} | gives '2024-12-27 2024-12-30 2024-12-31'
    follows 2024-12-{20,21,22,23,24,25,26} | gives '2024-12-27 2024-12-28 2024-12-29'
    follows 2024-01-31T{20,21,22}:00:00 | gives '2024-01-31T23:00:00 2024-02-01T00:00:00 2024-02-01T01:00:00'
    follows 9999-{09,10,11}-01 | gives '9999-12-01  '
    follows 7 {1990..2005} | gives '2006 2007 2008'
    follows 1 0.75 0.5 | gives '0.25 0 -0.25'
    follows 1 2 3 4 5 7 | gives '  '
    printf '%s\n' when,y 2024-01-03,1 2024-01-04,2 2024-03-09,3 > uneven.csv
    warns "the added rows get no 'when'" adit-predict --ahead 1 model.adit uneven.csv
    csv when,y < out | tail -n 1 | gives ,
}

@test "a forecast by the date goes on with its trend, and its report has the dates" {
    table 96 month,y 'sprintf("%d-%02d", 2000 + (i - 1) / 12, (i - 1) % 12 + 1), 100 + i + e - 0.5' > in.csv
    gria-fit --ordered in.csv > model.adit
    adit-predict -q --ahead 12 model.adit in.csv > ahead.adit
    csv predicted < ahead.adit | tail -n 1 | xargs printf '%.0f\n' | gives 208
    adit-plot --format html ahead.adit | grep -E 'is 19[67][0-9.]* for 2008-01-01, and 20[78][0-9.]* for 2008-12-01'
    "$ROOT/pipelines/regression.sh" in.csv --lags 1 --ignore y --target y
    grep -F 'for 2008-12-01' regression-forecast.html
}

@test "dates that do not show their order go on in that of the fit" {
    table 96 month,y 'sprintf("01/%02d/%d", (i - 1) % 12 + 1, 2000 + (i - 1) / 12), 100 + i + e - 0.5' > in.csv
    gria-fit --date-order dmy in.csv | adit-predict -q --ahead 2 - in.csv | csv month | tail -n 1 | gives 2008-02-01
    table 99 month,y 'sprintf("01/%02d/%d", (i - 1) % 12 + 1, 2000 + (i - 1) / 12), i % 3' | sed '1i a title' > in.csv
    for order in --date-order=dmy '--date-order dmy'; do
        read -ra options <<< "$order"
        "$ROOT/pipelines/regression.sh" in.csv --skip 1 "${options[@]}" --lags 3 --lagged y
        grep -F 'for 2009-03-01' regression-forecast.html
    done
}

@test "intervals widen faster where the latest errors lean to one side" {
    table 300 y 'y += e - 0.5' > in.csv
    gria-fit --lags 1 in.csv > model.adit
    table 30 y 'i % 2 / 4' > level.csv
    table 30 y 'i / 4' > drifting.csv
    growth() {
        adit-predict -q --ahead 9 --interval 0.9 model.adit "$1" | csv lower,upper | tail -n 9 |
            awk -F , 'NR == 1 { first = $2 - $1 } END { printf "%.0f\n", ($2 - $1) / first }'
    }
    growth level.csv | gives 3
    growth drifting.csv | grep -x '[89]'
}

@test "a trend goes on past the fitted range, and a prediction that a limit holds is counted" {
    table 200 t,y 'i, 100 * exp(i / 30 + e / 50)' > in.csv
    gria-fit --ordered --type t=float in.csv > ordered.adit
    printf '%s\n' t 210 > next.csv
    adit-predict -q ordered.adit next.csv | csv predicted | awk '{ printf "%.2f\n", log($1 / 100) }' | gives 7.01
    gria-fit --type t=float in.csv > plain.adit
    warns "held 1 prediction at the formula's limits" adit-predict plain.adit <(printf '%s\n' t 100 240)
}

@test "a series whose errors have grown gets intervals that fit its latest rows" {
    table 1500 y 'y = 5 + 0.5 * (i > 1 ? y : 10) + (e - 0.5) * (i > 800 ? 3 : 1)' > in.csv
    head -n 1001 in.csv | gria-fit --lags 1 > model.adit
    adit-predict -q --interval 0.8 model.adit in.csv | adit-filter 'row > 1000' | covered | grep -x '0.[89]'
}

@test "a gap among the earlier targets is counted" {
    series 200 | gria-fit --lags 1 > model.adit
    warns 'from the fitted rows: y (1)' adit-predict model.adit <(printf '%s\n' u,y 0,10 0, 0,10 0,10)
}

@test "--lagged gives lags only to the columns that it names" {
    series 200 > in.csv
    gria-fit --lags 2 --lagged y --all-terms in.csv | terms | gives '1 y[t-1] y[t-2] u'
    gria-fit --lags 1 --lagged u --all-terms in.csv | terms | gives '1 u u[t-1]'
}

# A model with every shape, the log link, limits and a blank value, and rows that test them.
fit_all_shapes() {
    table 400 'idle,x,n,"k""ind",y' 'c, (i % 7 ? x = 1 + 10 * a : ""), n = int(6 * b), (d < 0.2 ? "" : d < 0.5 ? "it\047s" : d < 0.8 ? "b" : "c"), exp(x / 3 + n / 4 + e / 9)' > in.csv
    gria-fit --force 'log(x)' --force 'missing(x)' --force 'max(x-4,0)*(n<=2)' --force 'max(3-n,0)' --force 'n=1|4' \
        --force '(x>5)*(k"ind=``|it'\''s)' in.csv > model.adit
    summary link < model.adit | gives log
    { head -n 30 in.csv; printf '%s\n' 0,-1,2,b,1 0,900,40,new,1 0,6,,,1 0,6,1,new,1; } > new.csv
    adit-predict -q model.adit new.csv | csv predicted > wanted
}

@test "SQL gives what adit-predict does" {
    fit_all_shapes
    adit-print --format sql model.adit | sed 's/LEAST(/MIN(/g; s/GREATEST(/MAX(/g' > expression
    sqlite3 :memory: '.import --csv new.csv t' "UPDATE t SET x = NULLIF(x, ''), n = NULLIF(n, '')" \
        "SELECT printf('%!.17g', $(cat expression)) FROM t" > found
    near wanted found
    series 99 | gria-fit --lags 1 > lagged.adit
    fails 1 "reads 'y' from earlier rows" adit-print --format sql lagged.adit
    fails 1 "reads 'y' from earlier rows" adit-print --format spreadsheet lagged.adit
}

# by_cell MODEL: computes the spreadsheet's formula for each row of new.csv, in awk.
by_cell() {
    local cell
    cell=$(adit-print -q --format spreadsheet "$1" | sed -E 's/^=//; s/([^<>])=/\1==/g; s/\b([A-Z])2\b/cell["\1"]/g')
    tail -n +2 new.csv | awk -F , '
        function IF(test, yes, no) { return test ? yes : no }
        function OR(a, b, c, d) { return a || b || c || d }
        function MAX(a, b) { return a + 0 > b + 0 ? a + 0 : b + 0 }
        function MIN(a, b) { return -MAX(-a, -b) }
        function EXACT(a, b) { return a "" == b "" }
        function ISNUMBER(a) { return a != "" }
        function LN(a) { return log(a) }
        function EXP(a) { return exp(a) }
        { for (i = 1; i <= NF; i++) cell[sprintf("%c", 64 + i)] = $i; printf "%.17g\n", '"$cell"' }'
}

@test "a spreadsheet's cell gives what adit-predict does" {
    fit_all_shapes
    by_cell model.adit > found
    near wanted found
    adit-synth regression --rows 400 --cols 130 -n 130 | gria-fit --all-terms > long.adit
    warns 'Excel takes 8192' adit-print --format spreadsheet long.adit
    grep -F 'ISNUMBER(DZ2)' out
}

@test "a cell knows true and false as a spreadsheet spells them" {
    table 99 x,paid,y 'a, (b < 0.5 ? "true" : "false"), a + 5 * (b < 0.5)' | gria-fit > model.adit
    printf '%s\n' x,paid 1,TRUE 1,FALSE 1,true 1,false > new.csv
    by_cell model.adit | awk '{ printf "%.6g\n", $1 }' | gives 6 1 6 1
}

@test "the stored formula with every shape predicts as it did" {
    printf '%s\n' 'x,n,"k""ind"' 6,1,b ,4, 900,40,new > new.csv
    adit-predict -q --interval 0.9 "$ROOT/tests/streams/1.1-shapes.adit" new.csv | csv predicted,upper |
        awk -F , '{ printf "%.5g,%.5g\n", $1, $2 }' | gives 9.9827,10.6 52.642,467.14 171.58,182.2
}

@test "a formula that an earlier release stored is exported too" {
    stored=$ROOT/tests/streams/1.1-dated-formula.adit
    warns "does not say where its columns stood, so the formula has A for 'when'" adit-print --format spreadsheet "$stored"
    printf '%s\n' when 44972 > new.csv
    by_cell "$stored" | near - <(echo 90)
    sqlite3 :memory: "SELECT $(adit-print --format sql "$stored") FROM (SELECT '2023-02-15' AS \"when\")" | near - <(echo 90)
}
