#!/usr/bin/env bats
# tests/unit/rules.c holds the searches against brute force. This is the tool around them.

load helper

shop() {
    printf '%s\n' tea,lemon,bread tea,lemon bread,jam bread,jam,tea milk milk,bread > shop
}

rules() {
    arm-bso "$@" | adit-print --no-header --columns antecedent,consequent | tr '\t' '>'
}

summary() {
    adit-print --no-header --table summary --format csv "$@" | cut -d, -f1-5
}

@test "every column of a rule" {
    shop
    arm-bso -q -n 1 --alpha 2 --beta 3 shop | json | gives \
        '{"antecedent":["lemon"],"consequent":["tea"],"count":2,"antecedent_count":2,"consequent_count":3,"support":0.3333333333333333,"confidence":1,"lift":2,"leverage":0.16666666666666666,"fitness":3,"p_value":1,"size_lift":1.5}'
}

@test "text and a stream give the same rules, best first, and topn knows their rank" {
    adit-synth baskets --baskets 500 --items 60 > in.adit
    adit-print --no-header --columns items in.adit | sed 's/^$/none/' > in.txt
    for measure in leverage lift confidence support fitness; do
        arm-bso -q --by $measure --min-count 5 in.adit > out
        csv $measure < out | sort -c -g -r
        topn -n 3 out | csv | same - <(csv < out | sed -n 1,3p)
        arm-bso -q --by $measure --min-count 5 in.txt | csv $measure | same - <(csv $measure < out)
    done
}

@test "both directions are listed, unless one is asked for" {
    shop
    rules --min-count 2 shop | gives 'lemon>tea' 'tea>lemon' 'jam>bread' 'bread>jam'
    rules --min-count 2 --one-per-itemset shop | gives 'lemon>tea' 'jam>bread'
}

@test "redundant rules, negative ones too, are listed only on request" {
    shop
    rules -n all --consequent tea shop | gives 'lemon>tea'
    rules -n all --consequent tea --keep-redundant shop |
        gives 'lemon>tea' 'bread,lemon>tea' 'bread>tea' 'jam>tea' 'bread,jam>tea'
    arm-bso -n all --keep-redundant --antecedent milk shop | csv lift | gives 0.75
}

@test "thresholds are inclusive" {
    seq 100 | awk '{ print ($1 <= 7 ? "a b" : $1 <= 10 ? "a" : "c") }' > in
    rules --consequent b --min-confidence 0.7 --min-support 0.07 --min-count 7 in | gives 'a>b'
    for threshold in --min-confidence=0.71 --min-support=0.0701 --min-count=8; do
        warns 'no rule reaches the thresholds' arm-bso --consequent b $threshold in
        adit-info --count out | gives 0
    done
}

@test "consequents of several items" {
    printf '%s\n' 'a b c' 'a b c' b c d d > in
    rules -n 1 --antecedent a --max-consequent 2 in | gives 'a>b,c'
}

@test "patterns choose each side, may be repeated, and match odd names literally" {
    printf '%s\n' 'x[1],größe,y1' 'x[1],größe,y2' z z > in
    rules --antecedent 'x[1]' --consequent 'y?' in | gives 'x[1]>y1' 'x[1]>y2'
    rules --antecedent 'gr??e' --consequent y1 --consequent 'x*' in | gives 'größe>x[1]' 'größe>y1'
    rules --exclude 'y*' --exclude z in | gives 'x[1]>größe' 'größe>x[1]'
}

@test "a pattern that matches no item" {
    shop
    fails 2 "--consequent 'lemno' matches no item; the nearest is 'lemon'" arm-bso --consequent lemno shop
    fails 2 "--antecedent 'q*' matches no item" arm-bso --antecedent 'q*' shop
    warns "--exclude 'coffee' matches no item" arm-bso --exclude coffee shop
    csv < out | same - <(arm-bso shop | csv)
}

@test "no baskets, one basket, and baskets that show nothing" {
    shop
    itemize shop | adit-filter 'row < 0' > none.adit
    for top in 5 all; do
        warns 'there are no baskets' arm-bso -n $top none.adit
        summary out | gives 0,0,1,0,proved
        warns 'only one basket' arm-bso -n $top <(echo a b c)
        warns 'no item makes another more likely' arm-bso -n $top <(printf 'a b\na b\n')
        warns 'no basket holds two items' arm-bso -n $top --keep-redundant <(printf 'a\nb\n')
    done
    fails 1 'empty' arm-bso /dev/null
}

@test "a table is not mistaken for baskets" {
    printf '%s\n' order,item 1,milk 1,bread 2,milk 2,jam > table.csv
    fails 1 'itemize --basket' arm-bso table.csv
    fails 1 'itemize --basket' arm-bso <(adit-import table.csv)
    fails 2 "'item' holds no sets" arm-bso --items item <(adit-import table.csv)
}

@test "any column of sets will do" {
    printf '%s\n' gene,s1,s2,s3 a,9,9,1 b,8,9,1 c,1,1,9 | binarize > bits.adit
    rules bits.adit | gives 's2>s1' 's1>s2'
    adit-synth matrix --rows 30 --cols 12 -n 0 | binarize | bibit-gen > seeded.adit
    arm-bso -q --min-count 1 --items cols seeded.adit | csv count | same - <(csv cols < seeded.adit | tr -d '"' | arm-bso -q --min-count 1 | csv count)
    "$ADIT_BUILD/tests/craft" > types.adit
    warns 'whose items are missing' arm-bso --items sparse --keep-redundant types.adit
}

@test "the planted rules are found, by the swarm alone too" {
    adit-synth baskets -n 6 > in.adit
    adit-print --no-header --table planted in.adit | tr '\t' '>' > truth
    for how in --effort=1 --iterations=3 --exact; do
        rules -q $how in.adit | grep -cFxf truth | gives 6
    done
}

@test "the summary says how the search ended" {
    adit-synth baskets > in.adit
    arm-bso -n 50 in.adit | summary | gives 10000,50,1,0,proved
    arm-bso -n 50 --exact in.adit | summary | gives 10000,50,1,0,proved
    arm-bso --iterations 1 in.adit | summary -c proved,ending | gives 0,iterations
    arm-bso --regions next --effort 0.01 in.adit | summary -c proved,ending | gives 0,converged
    warns 'limit on work' arm-bso --effort 0 in.adit
    summary -c proved,ending out | gives 0,work
    warns 'not proved: --time ran out' arm-bso --exact --time 0 in.adit
    summary -c proved,ending out | gives 0,time
    adit-print --format text out | grep -F 'the search may have missed some'
}

@test "a limit on length that cost a rule is reported" {
    adit-synth baskets > in.adit
    warns 'more than 2 items would be among the best' arm-bso --max-antecedent 2 in.adit
    summary -c length_limited out | gives 1
    warns 'more than 1 item were not tried' arm-bso -n all --min-support 0.05 --max-antecedent 1 in.adit
    arm-bso -n all --min-support 0.05 --max-antecedent 32 --significance 1 in.adit 2>&1 > /dev/null | gives
}

@test "under --top all, a limit that pruned a rule before it was reached is reported too" {
    printf '%s\n' a,b,c,y a,b,c,y a,b a,c b,c > in
    warns 'more than 2 items were not tried' arm-bso -n all --consequent y --min-confidence 1 --max-antecedent 2 in
    rules -n all --consequent y --min-confidence 1 --max-antecedent 3 in | gives 'a,b,c>y'
}

@test "--top all says that it has no swarm" {
    shop
    warns '--regions has no effect' arm-bso -n all --regions next shop
    fails 2 'nothing for --device gpu' arm-bso -n all --device gpu shop
}

@test "finding no rule is told from there being none" {
    shop
    warns 'the swarm found no rule' arm-bso --iterations 1 --min-count 2 --min-confidence 1 --antecedent tea shop
    warns 'that the patterns allow' arm-bso --consequent tea --exclude tea shop
}

@test "the paper's regions and both searches give true rules, and differ by seed and size" {
    adit-synth baskets --baskets 400 --items 80 > in.adit
    columns=antecedent,consequent,count,antecedent_count,consequent_count,leverage
    arm-bso -q -n all --max-antecedent 2 in.adit | csv $columns > every
    for way in {next,modulo,syntactic}' --search '{tabu,sls} 'next --seed 2' 'next --flip 5' 'syntactic --distance 1'; do
        # shellcheck disable=SC2086 # several options
        arm-bso -q --significance off --regions $way -n 3000 --bees 4 --iterations 2 --max-antecedent 2 in.adit | csv $columns > found
        [ -s found ]
        run -1 grep -vFxf every found
        cksum < found >> sums
    done
    sort sums | uniq -d | gives
}

@test "the same bytes at any thread count, and without SIMD" {
    adit-synth baskets --baskets 3000 --items 400 > in.adit
    for options in '' '--iterations 2 --by lift --min-count 3' '--exact --max-consequent 2 --one-per-itemset' \
        '-n all --min-count 8 --keep-redundant' '--regions modulo --iterations 2'; do
        same_at_any_thread_count "arm-bso -q $options in.adit"
        # shellcheck disable=SC2086 # several options
        ADIT_SIMD=scalar arm-bso -q $options in.adit | same - out1
    done
}

@test "thirty huge baskets among many small ones" {
    without_sanitizers 'it limits memory'
    adit-synth baskets --baskets 100000 --items 5000 --length 5 | adit-print --no-header --columns items > in
    for _ in $(seq 30); do seq -s, 2001 3000; done >> in
    ulimit -v 1000000
    for options in '' --exact '--by lift --min-count 30' '--by confidence --keep-redundant --min-count 20'; do
        # shellcheck disable=SC2086 # several options
        arm-bso -q -j 2 $options in | summary -c rules | gives 100
    done
    fails 1 'more than memory holds' arm-bso -j 2 -n all --keep-redundant --min-count 30 in
}

@test "rules as text, and on a terminal" {
    printf 'a\033[1m,b\na\033[1m,b,c\nd\nd,c\n' > in
    arm-bso -n 1 --by fitness --consequent b in > out
    adit-print --format text out | gives \
        'Rules from 4 baskets, not tested against chance; the search missed none.' \
        '  count support confidence    lift   fitness p_value  rule' \
        '      2  50.00%     100.0%    2.00    0.7500   1.000  a\x1b[1m -> b'
    adit-print --format text --index --no-header out | grep -F ' 1 -> 2'
    adit-print --format text --columns count out | gives 'count: 2' ''
    adit-synth baskets > many.adit
    script -qec 'arm-bso --min-count 1 many.adit' /dev/null < /dev/null > screen
    grep -F '992 & 993 & 994 -> 995' screen
    grep -F "and $((80 - $(grep -c '%.* <-> ' screen))) more records" screen
}

@test "baskets are read out of an archive" {
    printf '1 2\n1 2\n3\n' > baskets
    tar -czf baskets.tgz baskets
    arm-bso --exact baskets.tgz | csv antecedent,consequent | sort | gives 1,2 2,1
}
