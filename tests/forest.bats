#!/usr/bin/env bats
# c45-train --model small, rules and boost, and what the other tools make of their models.

load helper

MODELS=(small rules boost)

summary() {
    adit-print --no-header --format csv --table summary --columns "$1"
}

text() {
    adit-print --format text --no-header "$@"
}

# table ROWS HEADER AWK: a line for each i. r(n) is a whole number below n, the same in any awk.
table() {
    awk -v OFS=, "function r(n) { s = (s * 16807 + ${SEED:-1}) % 2147483647; return int(s / 7) % n }
        BEGIN { s = 1; print \"$2\"; for (i = 0; i < $1; i++) { $3 } }"
}

# Risk is bad where debt > 70, where it is unknown, or on plan c.
risks() {
    table "${1:-600}" town,debt,plan,risk 'debt = r(10) ? r(100) : ""; plan = substr("abcde", r(5) + 1, 1)
        print "t" r(8), debt, plan, (debt == "" || debt > 70 || plan == "c" ? "bad" : "good")'
}

# below LIMIT: the number on standard input is.
below() {
    awk -v limit="$1" '{ print } $1 == "" || $1 >= limit { failed = 1 } END { exit failed || NR != 1 }'
}

@test "the kernels agree with their definitions" {
    "$ADIT_BUILD/tests/unit/binned_kernels"
}

@test "a small tree and rules have the probabilities that their formulas give" {
    table 40 x,y 'print i * i, (i < 10 ? "low" : "high")' > in.csv
    printf '%s\n' n,x 1,81 2,82 3, > new.csv
    c45-train --model small in.csv > small.adit
    text small.adit | gives 'x <= 81: low (0.970, 10 cases)' 'x > 81: high (0.982, 30 cases)'
    awk -v OFMT=%.15g 'BEGIN { print p = 10.5 / 41 + 0.75 * 40 / 42; print p = 10.5 / 41 - 0.25 * 40 / 42; print p }' > wanted
    adit-predict -p small.adit new.csv | csv low | near wanted -

    c45-train --model rules in.csv > rules.adit
    text rules.adit | gives 'if x <= 81 then low (0.876, 10 cases)' 'else high (0.999, 30 cases)'
    awk -v OFMT=%.15g 'BEGIN { print (10 + 2 * 10.5 / 41) / 12; print p = 2 * 0.5 / 31 / 32; print p }' > wanted
    adit-predict -p rules.adit new.csv | csv low | near wanted -
}

@test "each model finds gaps, categories and thresholds, and says so" {
    risks > in.csv
    printf '%s\n' town,debt,plan t1,90,a t1,,a t1,20,c t1,20,a t1,20,new > new.csv
    for model in "${MODELS[@]}"; do
        c45-train --model "$model" --test in.csv --folds 3 in.csv > "$model.adit"
        summary train_errors,test_errors,train_rows,folds < "$model.adit" | gives 0,0,600,3
        summary cv_log_loss < "$model.adit" | below 0.12
        summary cv_auc < "$model.adit" | grep -E '^(1|0\.99)'
        adit-print -t importance --no-header -c attribute "$model.adit" | sed -n 1,2p | gives debt plan
        warns 'never saw, taken as missing' adit-predict --explain "$model.adit" new.csv
        csv predicted < out | gives bad bad bad good good
        adit-print --no-header -c reason out > "$model.reasons"
        adit-print -f text "$model.adit" | grep '^Cross-validation AUC'
    done
    text small.adit | sed 's/ (0.*//' | gives 'debt <= 70:' '|   plan = c: bad' '|   plan in {b,a,d,e}: good' '(debt > 70 or missing): bad'
    sed -n '1p;3p' small.reasons | gives '(debt > 70 or missing)' 'debt <= 70 and plan = c'
    adit-print -f rules small.adit | grep -Fc 'if debt <= 70 and plan' | gives 2
    sed 's/ (.*//' boost.reasons | head -n 3 | gives 'debt = 90' 'debt is missing' 'plan = c'
    grep -cE '^[^;]*\(\+[0-9.]+\)(;[^;]*){1,2}$' boost.reasons | gives 5
    text boost.adit | sed -n 1p | grep '%  debt$'
    fails 1 'make no rules' adit-print -f rules boost.adit
}

@test "SQL gives what adit-predict does" {
    table 300 "it's,when,a b,y" 'x = r(5) ? r(50) : ""; day = r(28) + 1; k = r(4)
        print x, sprintf("2024-02-%02d", day), (k ? "o\047" k : ""), (x == "" ? "p" : day > 20 ? "q" : k == 1 || x > 40 ? "r" : "s")' > four.csv
    sed 's/,[qr]$/,p/' four.csv > two.csv
    { sed -n 1,40p four.csv; echo 3,,new,p; } > new.csv
    for classes in two four; do
        for model in "${MODELS[@]}"; do
            c45-train --model "$model" $classes.csv > model.adit
            { echo SELECT; adit-print -f sql model.adit; echo 'FROM t;'; } > query.sql
            sqlite3 -csv :memory: "CREATE TABLE t (\"it's\" REAL, \"when\", \"a b\", y)" '.import --skip 1 new.csv t' \
                "UPDATE t SET \"it's\" = nullif(\"it's\", ''), \"when\" = nullif(\"when\", ''), \"a b\" = nullif(\"a b\", '')" \
                '.read query.sql' | tr -d '\r' > found
            adit-predict -q -p model.adit new.csv | csv "$(adit-print -t classes --no-header model.adit | paste -sd ,)" | near - found
        done
    done
    c45-train --model small four.csv | text | grep -F 'when > 2024-02-20'
}

@test "on noise every model is the base rate" {
    for SEED in 1 2; do
        table 500 a,b,c,y 'print r(1000), "t" r(30), r(3), (r(5) ? "no" : "yes")' > in.csv
        yes=$(grep -c yes in.csv)
        for model in "${MODELS[@]}"; do
            c45-train --model "$model" in.csv > model.adit
            adit-predict -p --explain model.adit in.csv | csv yes,reason | sort -u > answers
            cut -d, -f2 answers | gives 'all cases'
            awk -v yes="$yes" -F, '{ print ($1 * 500 - yes) ^ 2 }' answers | below 0.25
        done
    done
    text model.adit | gives 'every case gets the base rate'
    table 400 "$(seq -s , -f c%g 60),y" 'for (c = 0; c < 60; c++) printf "%d,", r(1000); print "k" r(2)' > wide.csv
    table 1500 a,b,y 'print r(1000), r(1000), "k" r(200)' > classes.csv
    for model in small rules; do
        for data in wide classes; do
            c45-train --model $model $data.csv | summary leaves | gives 1
        done
    done
}

@test "copies of a row are held out with it, but rows that match by chance are not" {
    table 200 a,b,c,y 'print r(1000), r(1000), r(1000), "k" r(2)' | awk '1; NR > 1 { print; print }' > in.csv
    for model in c45 small; do
        c45-train --model $model --folds 3 in.csv | summary cv_auc | below 0.6
    done
    c45-train --model boost in.csv | text | gives 'every case gets the base rate'
    table 600 x,y 'print i % 60, "k" i % 2' | c45-train --type x=nominal --folds 3 | summary cv_errors | gives 0
}

@test "a value with a comma is quoted among others" {
    table 60 town,y 'print (i % 4 ? "t" i % 4 : "\"a, b\""), "k" (i % 4 < 2)' | c45-train --model small | text |
        grep -F 'town in {"a, b",t1}'
}

@test "a tree with too many classes to tabulate gives each row the same probability, however asked" {
    table 9000 x,y 'print i + 0.5, "c" int(i / 3)' > in.csv
    c45-train in.csv > model.adit
    awk 'NR % 500 == 1' in.csv > new.csv
    adit-predict model.adit new.csv | csv predicted,probability > found
    adit-predict -p model.adit new.csv | csv predicted,probability | same - found
    sed -n 1p found | cut -c 1-14 | gives c166,0.3279131
}

@test "--leaves caps a small tree and rules" {
    adit-synth classes --rows 2000 --cols 6 -n 3 > in.adit
    for model in small rules; do
        for most in 1 5; do
            c45-train --model $model --leaves $most in.adit > model.adit
            summary leaves < model.adit | gives $most
            adit-print -f rules model.adit | wc -l | gives $most
        done
    done
}

@test "--leaves keeps tests that gain only together, though more of them would gain more" {
    adit-synth classes --rows 2000 --cols 2 --seed 2 | c45-train --model small --leaves 4 > model.adit
    summary leaves < model.adit | gives 4
    summary train_errors < model.adit | below 700
}

@test "weights count as cases, whatever their scale" {
    table 400 x,y,w 'print r(2), (i % 2 ? "a" : "b"), (i % 2 ? 3 : 1)' > in.csv
    for model in "${MODELS[@]}"; do
        c45-train --model "$model" --weight w --folds 2 in.csv > model.adit
        adit-predict -p model.adit in.csv | csv a | cut -c 1-5 | sort -u | gives 0.749
        summary cv_log_loss < model.adit | cut -c 1-4 | gives 0.56
    done
    { sed '2,$s/$/e300/' in.csv; echo 1,c,0; } | c45-train --model boost --weight w | csv | same - <(csv < model.adit)
    fails 1 'row 401 has the weight -1' c45-train --model small --weight w <(cat in.csv; echo 1,a,-1)
    fails 1 'the weight inf' c45-train --model small --weight w <(cat in.csv; echo 1,a,Inf)
    fails 1 'row 401 has no weight' c45-train --model rules --weight w <(cat in.csv; echo 1,a,)
    fails 1 'a weight above 0' c45-train --model boost --weight w <(sed '2,$s/.$/0/' in.csv)
    fails 2 'both the target and the weight' c45-train --model small --weight w --target w in.csv
    fails 2 'holds dates' c45-train --model small --weight w <(sed '2,$s/.$/2024-01-31/' in.csv)
}

@test "an option is refused for a model that does not take it, and stays out of its provenance" {
    risks 50 > in.csv
    fails 2 '--confidence is for --model c45, not boost' c45-train --model boost -c 10 in.csv
    fails 2 '--leaves is for --model small or rules, not c45' c45-train --leaves 3 in.csv
    fails 2 '--leaves is for' c45-train --model boost --leaves 3 in.csv
    fails 2 '--weight is for' c45-train --weight debt in.csv
    c45-train --model rules in.csv | adit-info | grep c45-train | grep -v confidence | grep model=rules
}

@test "the default tree has leaves and the folds' scores, and one leaf is pointed out" {
    risks | c45-train --folds 3 | adit-print -f text | grep '^Cross-validation AUC: '
    risks | c45-train --folds 3 | summary cv_log_loss | below 0.3
    table 8 x,y 'print i % 2, (i % 2 ? "a" : "b")' | c45-train | summary leaves,cv_auc | gives 2,
    table 40 x,y 'print i % 2, (i % 5 ? "a" : "b")' > flat.csv
    warns '--model small' c45-train flat.csv
    sed 's/b$/a/' flat.csv | c45-train --target y 2>&1 > out | gives
}

@test "one class, a rare class, one row and no input all work" {
    { risks 200; echo t1,5,a,rare; echo t2,6,a,rare; echo t2,7,b,lone; } > rare.csv
    printf '%s\n' x,y 4,a 9,a > one.csv
    for model in "${MODELS[@]}"; do
        c45-train --model "$model" --folds 5 rare.csv | summary train_errors | below 10
        c45-train --model "$model" --target y --folds 2 one.csv > model.adit
        adit-predict model.adit one.csv | csv predicted,probability | gives a,1 a,1
        sqlite3 :memory: "SELECT $(adit-print -f sql model.adit)" | gives 1.0
        printf '%s\n' x,y 4,a | c45-train --model "$model" --target y | summary train_errors | gives 0
        printf '%s\n' y a b a | c45-train -q --model "$model" --folds 3 | summary train_errors | gives 1
    done
}

@test "thousands of classes suit a small tree and rules, and boosting says that they do not" {
    table 6000 x,kind,y 'print i % 2000 + 0.5, "k" i % 4, "c" i % 2000' > in.csv
    for model in small rules; do
        c45-train --model $model --leaves 9 in.csv | adit-predict - in.csv | csv predicted | sort -u | wc -l | gives 9
    done
    fails 1 '2000 classes, and --model boost takes 500' c45-train --model boost in.csv
}

@test "a category keeps its commonest values, and the others are missing" {
    table 3000 town,y 'print (i < 1000 ? "rare" i : "t" i % 254), (i < 1000 ? "far" : "near")' > in.csv
    c45-train --model small in.csv > model.adit
    adit-print -t values --no-header model.adit | grep -c '^t' | gives 254
    printf '%s\n' n,town 1,t7 2,rare1 3,new 4, | adit-predict -q model.adit | csv predicted | gives near far far far
    fails 2 "no column 'town'" adit-predict model.adit <(printf '%s\n' n,city 1,t7)
}

@test "infinite numbers and those that differ in their last digit are told apart" {
    table 90 x,y 'print (i % 3 ? i % 3 > 1 ? "Inf" : 0.5 : "-Inf"), "c" i % 3' > wide.csv
    table 90 x,y 'print "1700000000.00000" (i % 3 + 1), "c" i % 3' > close.csv
    for model in "${MODELS[@]}"; do
        for data in wide close; do
            c45-train --model "$model" $data.csv | adit-predict - $data.csv | adit-eval | csv errors | gives 0
        done
    done
}

@test "sparse vectors give what their dense table does" {
    table 400 a,b,c,y 'a = r(3) ? 0 : r(3) - 1; b = r(2) * 2; print a, b, !r(4), (a < 0 ? "p" : a + b > 2 || !r(9) ? "q" : "r")' > dense.csv
    { echo 400 3 "$(sed 1d dense.csv | cut -d, -f1-3 | tr , '\n' | grep -vc '^0$')"
      awk -F, 'NR > 1 { line = ""; for (c = 1; c < 4; c++) if ($c) line = line " " c " " $c; print line }' dense.csv; } > in.mat
    printf '%s\n' a b c > in.mat.clabel
    sed 1d dense.csv | cut -d, -f4 > in.mat.rclass
    adit-import in.mat > sparse.adit
    adit-info sparse.adit | grep -w sparse
    for model in "${MODELS[@]}"; do
        c45-train --model "$model" --target label sparse.adit > model.adit
        c45-train --model "$model" dense.csv | adit-predict -p - dense.csv | csv p,q,r > wanted
        adit-predict -p model.adit sparse.adit | csv p,q,r | near wanted -
        adit-predict -p model.adit dense.csv | csv p,q,r | near wanted -
    done
}

@test "large tables are boosted alike on any threads and instructions" {
    for shape in '24100 2' '6700 3' '3400 6'; do
        adit-synth classes --rows "${shape% *}" --cols 3 -n "${shape#* }" --noise 0.2 > in.adit
        c45-train -j 1 --model boost in.adit > one.adit
        ADIT_SIMD=scalar c45-train -j 3 --model boost in.adit | same - one.adit
        adit-predict one.adit in.adit | adit-eval > scores.adit
        csv errors < scores.adit | gives "$(summary train_errors < one.adit)"
        summary train_errors < one.adit | below $((${shape% *} / 4))
    done
    same_at_any_thread_count 'c45-train --model small --folds 2 in.adit'
    same_at_any_thread_count 'c45-train --model rules in.adit'
}

@test "numbers that do not fit the memory set aside for them come back in order" {
    adit-synth classes --rows 47000 --cols 90 --noise 0 > in.adit
    c45-train --model small --leaves 2 in.adit > model.adit
    adit-predict model.adit in.adit | adit-eval | csv errors | gives "$(summary train_errors < model.adit)"
    adit-print -t planted in.adit | grep -x "$(csv attribute < model.adit | sed -n 1p)"
    TMPDIR=absent fails 1 'absent' c45-train --model small in.adit
}

@test "stored models predict as they did" {
    printf '%s\n' town,debt,plan t1,90,a t1,,a t1,20,c t1,20,a > new.csv
    for model in "${MODELS[@]}"; do
        adit-predict "$ROOT/tests/streams/1.1-$model.adit" new.csv | csv probability | cut -c 1-5 | paste -sd ' '
    done | gives '0.925 0.925 0.947 0.968' '0.876 0.729 0.799 0.999' '0.510 0.507 0.534 0.588'
}

@test "a model that was changed is refused" {
    risks > in.csv
    for model in "${MODELS[@]}"; do
        stored=$ROOT/tests/streams/1.1-$model.adit
        fails 1 'record 2: nodes were dropped' adit-predict <(adit-filter 'row != 2' "$stored") in.csv
        fails 1 'nodes were dropped' adit-predict <(adit-filter 'row < 5' "$stored") in.csv
        fails 1 'not a whole model' adit-predict <(cat "$stored" "$stored") in.csv
        fails 1 'columns were changed' adit-predict <(adit-filter -c tree,node 'row > 0' "$stored") in.csv
    done
}
