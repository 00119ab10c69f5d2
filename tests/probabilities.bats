#!/usr/bin/env bats
# Probabilities of classes: from a tree, with costs and reasons, and as scored and drawn.

load helper

# rows COUNT ROW: so many copies.
rows() {
    yes "$2" | head -n "$1" || true
}

# tree.adit: of 200 cases, plan c has 40 bad; and the others have 30 bad in 40 where debt is over 5.
risks() {
    { echo plan,debt,risk; rows 20 c,1,bad; rows 20 c,9,bad
        for plan in a b; do rows 60 $plan,5,good; rows 15 $plan,9,bad; rows 5 $plan,9,good; done
    } > risks.csv
    c45-train --subsets risks.csv > tree.adit
}

# predict [OPTION]...: for the rows of plan,debt on standard input.
predict() {
    { echo plan,debt; cat; } | adit-predict -q "$@" tree.adit -
}

@test "a leaf is shrunk towards its ancestors, and --frequencies gives its own shares" {
    risks
    # The root has 70.5 / 201. It tests the plan, and then the debt. The strength is 10.
    awk -v OFMT=%.15g 'BEGIN {
        root = 70.5 / 201
        ab = root + (30 / 160 - 70 / 200) / (1 + 10 / 200)
        print low = ab + (0 - 30 / 160) / (1 + 10 / 160)
        print c = root + (1 - 70 / 200) / (1 + 10 / 200)
        print ab + (30 / 40 - 30 / 160) / (1 + 10 / 160)
        print 0.8 * low + 0.2 * c
    }' > wanted
    printf '%s\n' a,5 c,5 a,9 ,5 > new
    predict -p < new | csv bad > found
    near wanted found
    predict -p --frequencies < new | csv bad | head -n 2 | gives 0 1
}

@test "a tree that the first release stored keeps its classes, and gets shrunk probabilities" {
    adit-print -t attributes "$ROOT/tests/streams/1.0-tree.adit" | tail -n +2 | cut -f 1 | paste -sd , > new.csv
    head -n 1 new.csv | sed 's/[^,]*/?/g' > unknown
    cat unknown >> new.csv
    adit-predict -p "$ROOT/tests/streams/1.0-tree.adit" new.csv > shrunk
    adit-predict -p --frequencies "$ROOT/tests/streams/1.0-tree.adit" new.csv > own
    same <(csv predicted < shrunk) <(csv predicted < own)
    different <(csv probability < shrunk) <(csv probability < own)
}

@test "thousands of classes get the same probability with -p as without" {
    seq 6000 | awk 'BEGIN { print "x,y" } { x = $1 * 7 % 3000; print x ",c" x }' > t.csv
    c45-train -q t.csv > tree.adit
    printf '%s\n' n,x 1,5 2,5 3, 4,2999 > new.csv
    same <(adit-predict tree.adit new.csv | csv predicted,probability) <(adit-predict -p tree.adit new.csv | csv predicted,probability)
    fails 1 'too large for SQL' adit-print -f sql tree.adit
}

@test "costs change the class, and no probability" {
    risks
    printf '%s\n' a,5 a,9 ,5 > new
    predict < new | csv predicted | gives good bad good
    predict --cost bad=7 < new | csv predicted | gives good bad bad
    predict --cost bad=7 --cost good=70 < new | csv predicted | gives good good good
    same <(predict -p < new | csv bad,good) <(predict -p --cost bad=7 < new | csv bad,good)
    same <(predict -p --cost bad=1e9 < new | csv bad) <(predict --cost bad=1e9 < new | csv probability)
    fails 2 "no class 'baad'; did you mean 'bad'" predict --cost baad=2 < new
    fails 2 "two costs for 'bad'" predict --cost bad=2 --cost bad=3 < new
    for cost in bad bad= bad=0 bad=-1 bad=Inf bad=x; do
        fails 2 'takes CLASS=C' predict --cost "$cost" < new
    done
}

@test "a reason is the way to the leaf, merged by column" {
    risks
    printf '%s\n' a,5 c,2 b,1 ,5 z,5 a, a,5 | predict --explain | adit-print --no-header -c reason | gives \
        'plan in {a,b} and debt <= 5' 'plan = c' 'plan in {a,b} and debt <= 5' \
        'plan is unknown and debt <= 5' 'plan is unknown and debt <= 5' \
        'plan in {a,b} and debt is unknown' 'plan in {a,b} and debt <= 5'
    { echo x,y; rows 9 1,a; rows 9 4,b; rows 9 9,a; } | c45-train > tree.adit
    printf 'x\n3\n' | adit-predict --explain tree.adit | csv reason | gives '1 < x <= 4'
    { echo x,y; rows 9 1,a; rows 2 1,b; } | c45-train -q > tree.adit
    printf 'x\n3\n' | adit-predict --explain tree.adit | csv reason | gives 'all cases'
}

@test "a formula has no classes, and no reasons" {
    printf '%s\n' x,y 1,2 > new.csv
    for option in --cost=a=2 --explain --frequencies; do
        fails 2 "leave out ${option%%=*}" adit-predict "$option" "$ROOT/tests/streams/1.0-formula.adit" new.csv
    done
}

@test "AUC, its error and the tenths agree with their definitions" {
    "$ADIT_BUILD/tests/unit/forecasts"
}

@test "probabilities are scored, and a class that the model lacks has none" {
    risks
    printf '%s\n' plan,debt,risk c,1,bad a,9,bad a,9,good a,1,good a,1,lost a,1, > new.csv
    adit-predict -p --frequencies tree.adit new.csv | adit-eval -q > scores.adit
    csv baseline,auc,log_loss < scores.adit > found
    awk -v OFS=, -v OFMT=%.15g 'BEGIN { print 0.4, (5.5 / 6 + 4 / 6) / 2, -log(3 / 16 * 1e-6) / 5 }' > wanted
    near wanted found
    adit-print -t calibration -f csv -c class,count,observed scores.adit |
        gives class,count,observed bad,1,1 bad,2,0.5 bad,2,0 good,2,0.5 good,2,0.5 good,1,0
    adit-predict tree.adit new.csv | adit-eval -q | adit-print | sed -n 's/.*macro_f1//p' | gives $'\tbaseline'
    adit-predict -p tree.adit new.csv | adit-eval -q --as classes -p plan | json | grep -v auc
    head -n 3 new.csv | adit-predict -p tree.adit | adit-eval | csv auc | gives ''
}

@test "the scores open with what they come to" {
    risks
    adit-predict -p tree.adit risks.csv | adit-eval | adit-print -f text > report
    head -n 5 report | paste -sd ' ' > finding
    grep -F 'The top 20.0% of records by probability of bad hold 57.1% of that class, 2.9 times' finding
    grep -F 'right for 95.0% of 200 records (95% interval 91.0% to 97.3%), which is better than always saying good (65.0%)' finding
    grep -Fx '       40       0.725     0.750    100%' report
    printf '%s\n' label,predicted a,a a,b b,b | adit-eval --as classes | adit-print -f text | paste -sd ' ' |
        grep -F 'no different, beyond chance, from always saying a'
    { echo label,predicted; rows 30 a,b; echo b,b; } | adit-eval --as classes | adit-print -f text | paste -sd ' ' |
        grep -F 'worse than always saying a'
}

@test "the gains, the ROC curve and the calibration are drawn" {
    risks
    adit-predict -p tree.adit risks.csv > predicted.adit
    adit-plot predicted.adit -o out.svg
    xmllint --noout out.svg
    grep -F ">bad: AUC $(printf %.3f "$(adit-eval predicted.adit | csv auc)")<" out.svg
    grep -F '>the top 20% hold 57%<' out.svg
    grep -F 'bad: 72.5% predicted and 75.0% observed, in 40 records' out.svg
    run -1 grep -F 'good: AUC' out.svg
    adit-eval predicted.adit | adit-plot -f html > out.html
    grep -F '<strong>The top 20.0% of records' out.html
    grep -F '>log_loss<' out.html | grep -F '<text'
    grep -F '>the top 20% hold 57%<' out.html
}

@test "of many classes the commonest are drawn, at any thread count" {
    seq 3000 | awk 'BEGIN { print "x,y" } { print $1 % 50 ",c" ($1 % 50 + $1 % 3) % 9 }' > t.csv
    c45-train t.csv > tree.adit
    same_at_any_thread_count 'adit-predict -p --explain tree.adit t.csv | adit-eval'
    adit-predict -p tree.adit t.csv | adit-plot -f html > out.html
    grep -c ': AUC 0\.' out.html | gives 7
    grep -F 'Shows the commonest 7 of 9 classes' out.html
}

@test "a small tree's leaves are drawn by falling risk, and rules in their order" {
    risks
    c45-train --model small --folds 4 risks.csv | adit-plot -f html > out.html
    xmllint --noout out.html
    grep -E 'risk is most likely to be bad where plan = c: 9[0-9.]+%, against 3[0-9.]+% on average' out.html
    grep -E '100% comes from (plan and debt|debt and plan)\. 4-fold cross-validation: 10 errors .* an AUC of 0\.9' out.html
    sed -n 's/^<text x="916".*>\([0-9]*\)<.*/\1/p' out.html | gives 40 40 120
    c45-train --model rules risks.csv > rules.adit
    adit-plot -f html rules.adit > out.html
    grep -F '>all other cases<' out.html
    grep -F 'has not been tried on new cases' out.html
    adit-plot -n 1 -f html rules.adit | grep -E 'Shows the first of [2-4] rules'
}

@test "boosted trees are drawn by importance, and a model that found nothing says so" {
    seq 300 | awk 'BEGIN { print "<x>,z,y" } { print $1 * 7 % 30 "," $1 % 7 ",c" int($1 * 7 % 30 / 10) }' > t.csv
    c45-train --model boost t.csv | adit-plot > out.svg
    xmllint --noout out.svg
    grep -F '>&#60;x&#62;<' out.svg
    grep -F '>Importance<' out.svg
    c45-train --model small t.csv | adit-plot | grep -cE '>9[0-9.]+% c[012]<' | gives 3
    c45-train -q --model small --ignore '<x>' t.csv | adit-plot -f html | grep -F 'every case gets the base rate'
}
