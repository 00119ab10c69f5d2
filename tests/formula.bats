#!/usr/bin/env bats
# A regression, as adit-print shows it and adit-predict applies it.

load helper

# table HEADER ROWS PROGRAM: the awk program prints row i, and may use the uniform numbers u and v.
table() {
    awk -v OFS=, -v OFMT=%.17g "BEGIN { print \"$1\"; for (i = 1; i <= $2; i++) {
        u = i * 7919 % 1009 / 1009; v = i * i % 997 / 997; $3 } }"
}

equation() {
    adit-print --format text --no-header "$@"
}

# predict LINE...: to six digits.
predict() {
    printf '%s\n' "$@" > new.csv
    adit-predict model.adit new.csv | adit-print -c predicted --no-header |
        awk '{ print $1 == "" ? "none" : $1 + 0 }'
}

@test "a formula survives its side tables, and spoilt ones are refused" {
    "$ADIT_BUILD/tests/unit/formula"
}

@test "a short equation takes a line, and a long one a line for each term" {
    table 'a,wind speed,y' 200 'print u, v, -1.5 + 2 * u - 0.25 * v' | gria-fit > model.adit
    equation model.adit | gives 'y = -1.5 + 2 * a - 0.25 * wind speed'
    adit-print -f text model.adit | tail -n 1 |
        grep -Ex '2 terms chosen; RMSE: training [^ ]+, validation [^ ]+, holdout [^ ]+'
    adit-synth regression --cols 20 | gria-fit --all-terms --split 100:0:0 | adit-print -f text > shown
    head -n 2 shown | gives 'y =' '    6.29447'
    grep -Ex '  - 8.04919 +\* x3' shown
    tail -n 1 shown | grep -Ex '20 terms chosen; RMSE: training [^ ]+'
}

@test "a terminal gets the equation, or its start" {
    script -qec 'adit-synth regression --cols 9 -n 1 | gria-fit' /dev/null < /dev/null |
        grep -F 'y = 6.29447 + 9.37736 * x1'
    script -qec 'adit-synth regression --cols 120 -n 120 | gria-fit --all-terms' /dev/null < /dev/null |
        grep -F '... and 21 more terms'
}

@test "the printed equation has the digits that its cancelling terms need" {
    table x,y 500 'print 2000 + u, 5 * u ^ 3 - u + v / 100' > t.csv
    gria-fit --degree 3 --all-terms t.csv > model.adit
    adit-predict model.adit t.csv | csv x,predicted |
        awk -F , "{ x = \$1; $(equation model.adit | tr -d '\n'); if ((y - \$2) ^ 2 > 1e-4 ^ 2) exit 1 }"
    adit-print -f text model.adit > shown
    run -1 grep cancel shown
}

@test "predictions keep their digits where the equation cannot" {
    table x,y 500 'x = 1e8 + int(1000 * u); print x, (x - 1e8) ^ 4 / 1e12' > t.csv
    gria-fit --degree 4 --all-terms t.csv > model.adit
    adit-print -f text model.adit | grep -F 'The terms cancel'
    predict x 100000500 | gives 0.0625
}

@test "a column that is called by a number is told from the intercept" {
    table '' 100 'print u, v, 1 + 2 * u' | tail -n +2 | gria-fit | equation | gives "3 = 1 + 2 * \`1\`"
}

@test "columns are matched by name, a gap is filled, and what is infinite gives no prediction" {
    table a,unused,b,y 200 'print u, i % 7, v, 1 + 2 * u * v' | gria-fit --degree 2 > model.adit
    warns 'no prediction for 2 records' predict b,a 3,4 ,0 Inf,1 1e200,1e200 0.5,-4
    gives 25 1 none none -3 < out
    grep -F 'filled the gaps in 1 column from the fitted rows: b (1)' err
    grep -F '2 columns with values outside the fitted range: ' err
    adit-predict -q model.adit new.csv > once.adit
    adit-predict -q model.adit once.adit | csv | same - <(csv < once.adit)
    fails 2 "no column 'b'" adit-predict model.adit <(printf 'a,c\n1,2\n')
    fails 1 ":3: 'big' in column 'a'" adit-predict model.adit <(printf 'a,b\n1,2\nbig,2\n')
    fails 2 'leave out --probabilities' adit-predict -p model.adit new.csv
}

@test "categories match by their spelling, and a new one gets each value's share" {
    table x,code,y 300 'c = i % 3; print u, c ? c == 1 ? "007" : "blue" : "red", 2 * u + 10 * (c == 1)' |
        gria-fit > model.adit
    equation model.adit | grep -F ' + 10 * (code=007)'
    warns "column 'code' has 1 value that the model never saw" predict x,code 1,007 1,7 1,red 1,
    gives 12 5.33333 2 5.33333 < out
}

@test "the entries of vectors are columns, and one that a vocabulary lacks is 0" {
    table text,n 100 'print i % 2 ? "crude leaf leaf leaf leaf leaf" : "leaf leaf", i' |
        vectorize --text text --min-df 1 --max-df 1.0 --weight count > words.adit
    gria-fit --target crude words.adit > model.adit
    adit-predict model.adit words.adit | adit-eval -t crude | adit-filter 'rmse < 1e-9' | csv records | gives 100
    printf 'apples\npears\n' | vectorize -l --min-df 1 > new.adit
    warns 'vocabulary lacks 1 term' adit-predict model.adit new.adit
    csv predicted < out | uniq > found
    adit-filter 'term == "1"' model.adit | csv coefficient > wanted
    near wanted found
}

@test "lags reach across batches" {
    table x,y 200000 'print u, 3 * older + 1; older = old; old = u' > t.csv
    head -n 500 t.csv | gria-fit --lags 2 > model.adit
    equation model.adit | gives 'y = 1 + 3 * x[t-2]'
    same_at_any_thread_count 'adit-predict -q model.adit t.csv'
    adit-filter 'not (abs(y - predicted) < 1e-9) or missing(predicted)' out1 | adit-info --count | gives 2
    warns 'the first 2 records' predict x,n 1,1 2,2 ,3 4,4 5,5 6,6
    gives none none 4 7 2.51338 13 < out
}

@test "only a whole formula is applied, or shown as an equation" {
    adit-synth regression --cols 3 > t.adit
    gria-fit t.adit > model.adit
    adit-filter 'coefficient > 0' model.adit > part.adit
    fails 1 'it has 3 of its 4 terms' adit-predict part.adit t.adit
    adit-print -f text part.adit | grep -Fx 'term: x1'
    fails 1 'one model at a time' adit-predict <(cat model.adit model.adit | adit-filter 'row > 4') t.adit
    fails 1 'columns were changed' adit-predict <(adit-filter 'row > 0' --columns term model.adit) t.adit
    topn -n all --by coefficient --smallest model.adit > sorted.adit
    equation sorted.adit | gives 'y = -8.04919 * x3 + 6.29447 + 8.26752 * x2 + 9.37736 * x1'
    adit-predict sorted.adit t.adit | csv | same - <(adit-predict model.adit t.adit | csv)
}

@test "adit-eval takes the model's target for the truth, or asks for one" {
    table label,x,y 100 'print v, u, 2 * u' > t.csv
    gria-fit t.csv > model.adit
    adit-predict model.adit t.csv | adit-eval | csv r2 | gives 1
    adit-predict model.adit t.csv | adit-eval -t label | adit-filter 'r2 < 0' | csv records | gives 100
    cut -d , -f 2 t.csv | adit-predict model.adit > new.adit
    fails 2 "no column 'y'" adit-eval new.adit
    fails 2 'name the true values with --truth' adit-eval --as numbers <(printf 'y,predicted\n1,2\n')
}

@test "adit-eval finds the holdout error that the fit reported" {
    adit-synth regression --cols 12 --noise 1 > t.adit
    gria-fit --degree 2 t.adit > model.adit
    adit-filter 'row % 5 == 0' t.adit | adit-predict model.adit | adit-eval | csv rmse > found
    adit-print -t summary -c holdout_rmse --no-header model.adit > wanted
    near wanted found
}
