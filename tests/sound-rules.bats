#!/usr/bin/env bats
# arm-bso's test against chance, and its other ways of choosing and measuring rules.
# tests/unit/rules.c holds the sound rules against brute force.

load helper

rules() {
    arm-bso "$@" | adit-print --no-header --columns antecedent,consequent | tr '\t' '>'
}

# repeat COUNT BASKET [COUNT BASKET]...
repeat() {
    for (( ; $#; )); do
        seq "$1" | sed "s/.*/$2/"
        shift 2
    done
}

# noise BASKETS ITEMS PERCENT: each item is in so many of the baskets, at random.
noise() {
    awk -v baskets="$1" -v items="$2" -v share="$3" 'BEGIN {
        for (state = 1; baskets--;) {
            for (i = 1; i <= items; i++)
                if ((state = state * 48271 % 2147483647) % 100 < share)
                    printf "i%d ", i
            print "any"
        }
    }'
}

rounded() {
    awk -F, -v OFS=, '{ for (i = 1; i <= NF; i++) if ($i ~ /^[0-9]/) $i = sprintf("%.4g", $i); print }'
}

@test "noise has no rules, unless the user sets a threshold or turns the test off" {
    noise 500 30 20 > in
    warns 'no rule stands out from chance in these 500 baskets; --min-count' arm-bso in
    adit-info --count out | gives 0
    for options in '--min-count 1' '--min-support 0.01' --keep-redundant '--significance off'; do
        # shellcheck disable=SC2086 # several options
        warns '100 of the 100 rules may be chance' arm-bso $options in
        adit-print --no-header --table summary --columns significance,rules out | gives $'\t100'
    done
    warns 'of the first 10000 rules may be chance' arm-bso -n all in
    csv p_value,size_lift < out | sed -n '10000s/[0-9.]\+/n/gp; 10001p' | gives n,n ,
    warns 'no rule reaches the thresholds and stands out' arm-bso -n all --min-count 5 --significance 0.05 in
    fails 2 'above 0 and up to 1, or off' arm-bso --significance 0 in
    fails 2 'above 0 and up to 1, or off' arm-bso --significance of in
}

@test "p_value allows for the items on each side, and size_lift for large baskets" {
    repeat 8 a,b,c 2 a,c,d 2 b,c,d 1 a 1 b 26 d > in
    # For a, F = (C(11,8) C(29,3) + C(11,9) C(29,2) + C(11,10) 29 + 1) / C(40,11), and there are 16 tries.
    arm-bso --consequent b --max-antecedent 1 in | csv antecedent,p_value,size_lift | rounded |
        gives c,1.287e-05,1 a,0.00433,0.9559
    rules --consequent b --max-antecedent 1 --significance 0.002 in | gives 'c>b'
}

@test "an item that adds nothing is left out, and two that work only together are found" {
    repeat 30 a,b,y 30 a,x 30 b,x 30 y,z 15 a,b,y,n 15 a,x,n 15 b,x,n 15 y,z,n > in
    rules --consequent y --antecedent '[abn]' in | gives 'a,b>y'
}

@test "under 30 baskets there is no test" {
    repeat 2 a,b 27 c,d > in
    rules -q in | wc -l | gives 4
    rules -q <(cat in; echo e) | gives 'c>d'
}

@test "twins stand for each other, on the sides that allow them" {
    repeat 20 a,b,c,y 5 a,b,c 5 y 40 z > in
    warns "'a', 'b' and 'c' are in just the same 25 baskets" arm-bso in
    rules -q in | gives 'a>b' 'y>a' 'a>y'
    rules -q --consequent '[cy]' in | gives 'a>c' 'y>c' 'a>y'
    rules -q --consequent a in | gives 'b>a' 'y>a'
    rules -q -n 1 --exact in | gives 'a>b'
    rules -q --significance off --max-antecedent 1 in | wc -l | gives 12
    for group in 1 2 3 4 5 6 7; do repeat 20 "$(seq -s, "${group}01" "${group}10")"; done > many
    warns 'the rules have 2 more such groups' arm-bso many
    warns "'108' and 2 more are in" arm-bso many
}

@test "--max-overlap searches on until the rules describe different baskets" {
    repeat 60 a,b,c,d,e,f 1 a,b 1 c,d 1 e,f 1 a,c,e 20 p,q 2 p 10 q,x,y 1 x 100 z > in
    rules -n 3 in | tr -d 'a-f>' | gives '' '' ''
    rules -n 3 --max-overlap 0.5 in | sed 1d | gives 'p>q' 'y>x'
    rules -n all --significance 0.05 --max-overlap 0.5 in | same - <(rules --max-overlap 0.5 in)
    rules --max-overlap 1 in | same - <(rules in)
    noise 200 30 40 > dense
    warns 'of the best 100000 rules, and looks no further' arm-bso -n all --max-overlap 0 dense
    fails 2 'does not go with --shard' arm-bso --max-overlap 0.5 --shard 1/2 in
}

@test "where a whole proof is too much, the short sound rules are still all found" {
    noise 2000 60 50 | awk '{ print $0 ((/i1 / == /i2 /) ? " y" : "") }' > in
    arm-bso -q --bees 1 --effort 0.6 in > out
    adit-print --no-header --table summary --columns proved out | gives 0
    csv antecedent,consequent < out | tr -d '"' | sort | gives i1,i2,y i1,y,i2 i2,y,i1
}

@test "the nodes of a graph are not independent, and that is said" {
    printf '%s\n' node,likes 1,a 2,a 3,b 4,b > nodes.csv
    printf '%s\n' from,to 1,2 3,4 > edges.csv
    itemize --edges edges.csv --basket node --item likes nodes.csv > in
    warns 'nodes are not independent' arm-bso in
    adit-plot out | grep -F 'nodes of a graph'
}

@test "--rules measures rules again, in their order" {
    repeat 20 a,b 5 a 15 c,d 1 c 9 e > early
    repeat 2 b,a 2 a 3 b 1 c > late
    arm-bso early > old
    warns "1 item of the rules is in none of these baskets, and counts 0: 'd'" arm-bso --rules old late
    csv antecedent,consequent,count,confidence,lift,p_value,old_confidence,old_lift < out | rounded |
        gives d,c,0,,,1,1,3.125 c,d,0,0,,1,0.9375,3.125 b,a,2,0.4,0.8,1,1,2 a,b,2,0.5,0.8,1,0.8,2
    adit-print --format text out | sed -n 1,3p | gives 'Earlier rules, measured in 8 baskets.' \
        '  count support confidence    lift  old_lift p_value  rule' \
        '      0 0.0000%          -       -      3.12   1.000  d -> c'
    adit-plot --format html out | grep -F 'the lift is above 1 for none of the 4 rules'
    for format in tsv csv jsonl; do
        adit-print --format $format old > "old.$format"
        arm-bso -q --rules "old.$format" late | csv | same - <(csv < out)
    done
    arm-bso --rules old early | csv count,lift,size_lift | same - <(csv count,lift,size_lift < old)
    same_at_any_thread_count 'arm-bso -q --rules old late'
}

@test "--rules takes a table that was written by hand, and names a fault in it" {
    printf '%s\n' '["007","NA","x,y"]' '["007","NA"]' '["x,y"]' > in.jsonl
    table() { printf 'antecedent\tconsequent\n%s\t%s\n' "$@" > mine.tsv; }
    table '007, NA' 'x\,y'
    arm-bso --rules mine.tsv in.jsonl | csv count,antecedent_count,old_lift | gives 1,2,
    table 007 NA
    arm-bso --rules mine.tsv in.jsonl | csv count,p_value | rounded | gives 2,0.3333
    table 007 NA,007
    fails 1 "mine.tsv: rule 1: '007' is on both sides" arm-bso --rules mine.tsv in.jsonl
    table , NA
    fails 1 'rule 1: the antecedent is empty' arm-bso --rules mine.tsv in.jsonl
    table "$(seq -s, 101 133)x" NA
    fails 1 'over 32 items' arm-bso --rules mine.tsv in.jsonl
    fails 1 "no column 'antecedent'" arm-bso --rules <(printf 'if,then\n1,2\n') in.jsonl
    fails 2 '--rules does not go with --min-count' arm-bso --rules mine.tsv --min-count 2 in.jsonl
    fails 2 'cannot both come from standard input' arm-bso --rules -
    warns 'has no rules to measure' arm-bso --rules <(arm-bso -q --min-count 9 in.jsonl) in.jsonl
}

@test "--per-item gives each item's best pairs, and every item's count" {
    adit-synth baskets --baskets 300 --items 40 > in.adit
    arm-bso --per-item 3 in.adit > out
    arm-bso -q -n all --max-antecedent 1 in.adit | csv antecedent,leverage | awk -F, '++seen[$1] <= 3' |
        sort | same - <(csv antecedent,leverage < out | sort)
    csv leverage < out | sort -c -g -r
    same_at_any_thread_count 'arm-bso --per-item 3 in.adit'
    repeat 2 a,b 1 a 1 c 1 d > in
    arm-bso --per-item 1 --exclude d in | adit-print --no-header --table item_counts --format csv | gives a,3 b,2 c,1
    fails 2 '--per-item does not go with --by' arm-bso --per-item 1 --by lift in
    warns 'no basket holds two items' arm-bso --per-item 1 <(printf 'a\nb\n')
}

@test "an item that would read as two is in quotes" {
    repeat 20 'a, b;c \& d' 20 'x;y' > in
    arm-bso -q --separator ';' --consequent 'c*' in > rules
    adit-print --format text rules | grep -F ' a, b -> "c & d"'
    adit-plot --format html rules | grep -F 'Of the baskets with “a, b”, 100% also have c &#38; d,'
}

@test "a terminal and the report show a rule and its mirror as one" {
    repeat 20 a,b 20 a 30 c,d,y 30 c,x 30 d,x 30 y > in
    script -qec 'arm-bso -n 6 in' /dev/null < /dev/null > screen
    grep -F 'tested against chance at 0.05' screen
    grep -E '100% +50% .* b <-> a' screen
    run -1 grep -F -e 'a -> b' -e 'more record' screen
    arm-bso in | adit-plot --format html > out.html
    grep -F '↔ a (50.0% back)' out.html
    grep -F 'A small dot joins the items' out.html
    grep -E 'Of the baskets with .* Every rule passed a test against chance' out.html
    arm-bso -q --min-count 1 in | adit-plot --format html | grep -F 'No test against chance chose the rules'
}
