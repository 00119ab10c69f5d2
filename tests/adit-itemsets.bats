#!/usr/bin/env bats

load helper

sales() {
    printf '%s\n' a,b,c,z a,b,z a,b,z a,c,z c,d,z
}

@test "each kind, with the greatest count and then the smallest set first" {
    sales | adit-itemsets --min-count 2 | csv |
        gives z,1,5,1 '"a,z",2,4,0.8' '"c,z",2,3,0.6' '"a,b,z",3,3,0.6' '"a,c,z",3,2,0.4'
    sales | adit-itemsets --kind maximal --min-support 0.4 | csv items | gives '"a,b,z"' '"a,c,z"'
    sales | adit-itemsets --kind frequent --top all --min-count 3 --exclude z | csv items,count |
        gives a,4 b,3 c,3 '"a,b",3'
}

@test "limits on size do not make a set closed or maximal" {
    sales | adit-itemsets --min-size 2 --max-size 2 | csv items | gives '"a,z"' '"c,z"'
    sales | warns 'no itemsets' adit-itemsets --kind maximal --min-count 2 --max-size 2
}

@test "options that lack a threshold or contradict each other are refused" {
    sales > sales.txt
    fails 2 --min-count adit-itemsets --kind maximal sales.txt
    fails 2 --min-count adit-itemsets --top all sales.txt
    fails 2 --max-size adit-itemsets --min-size 3 --max-size 2 sales.txt
    warns 'no item is in 9 of the 5 baskets' adit-itemsets --min-count 9 sales.txt
    printf '[]\n' | warns 'the baskets are empty' adit-itemsets
}

@test "billions of sets are refused, and the best of them are found" {
    { seq -s ' ' 60; seq -s ' ' 60; echo 1 2; } > wide
    fails 1 'too many itemsets' adit-itemsets --kind frequent --top all --min-count 2 wide -o out
    [ ! -e out ]
    adit-itemsets --kind frequent --top 4 wide | csv items,count | gives 1,3 2,3 '"1,2",3' 3,2
    adit-itemsets --kind frequent --top 1 --min-size 30 wide | csv items | gives "\"$(seq -s , 30)\""
}

@test "samples of the search refuse billions of closed sets" {
    for lacking in $(seq 40); do seq 40 | grep -vx "$lacking" | paste -sd ' '; done > dense
    run -1 adit-itemsets -v --top all --min-count 1 dense
    [[ $output == *'too many itemsets'* ]]
    grep -c 'sample puts the list at over 8192 MiB' <<< "$output" | gives 3
}

@test "itemsets are not taken for baskets" {
    sales | adit-itemsets -o sets
    fails 1 'itemsets, not baskets' arm-bso sets
    adit-itemsets --items items --top 1 sets | csv size | gives 1
}

@test "a top list starts the whole list, at any thread count" {
    adit-synth baskets --count 3 -o baskets
    same_at_any_thread_count 'adit-itemsets --top 3000 baskets'
    least=$(csv count < out1 | tail -n 1)
    adit-itemsets --top all --min-count "$least" baskets | csv | sed -n 1,3000p | same - <(csv < out1)
}
