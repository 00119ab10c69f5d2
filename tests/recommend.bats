#!/usr/bin/env bats

load helper

# N = 10, with tea in 4 baskets, lemon in 3, bread in 6 and jam in 2.
sales() {
    printf '%s\n' tea,lemon tea,lemon tea,lemon tea bread,jam bread,jam bread bread bread bread
}

@test "each basket gets the best items that it lacks, with their reasons" {
    sales | arm-bso -q --per-item 5 -o rules
    printf '%s\n' tea jam,tea | adit-predict --top 2 rules | csv name,rank,predicted,because |
        gives 1,1,bread, 1,2,lemon,tea 2,1,bread,jam 2,2,lemon,tea
    echo tea | adit-predict --top 9 rules | csv score |
        near - <(awk 'BEGIN { printf "0.6\n%.15g\n0.2\n", 0.3 + (3 - 4 * 3 / 10) / 14 }')
    echo tea,jam,bread,lemon | adit-predict -q rules | adit-info --count | gives 0
}

@test "gains add up by their power, and a rule fires only on its whole antecedent" {
    printf '%s\n' a,b,y a,b,y a,b,y a b c c c c c | arm-bso -q --consequent y -o rules
    score() {
        echo "$1" | adit-predict "${@:2}" rules | csv score
    }
    score a,b | near - <(awk 'BEGIN { printf "%.15g\n", 0.3 + (2 * (1.8 / 14) ^ 3 + (2.1 / 13) ^ 3) ^ (1 / 3) }')
    score a,b --power 1 | near - <(awk 'BEGIN { printf "%.15g\n", 0.3 + 2 * 1.8 / 14 + 2.1 / 13 }')
    printf '%s\n' a,b b,c | adit-predict rules | csv because | gives '"a,b"' b
}

@test "unknown items, empty baskets and rules that never fire are reported" {
    sales | arm-bso -q --per-item 5 -o rules
    printf '%s\n' tea,caviar | warns '1 item that the rules' adit-predict rules
    grep -q caviar err
    printf '%s\n' '[]' '["tea"]' | warns '1 empty basket the best sellers' adit-predict --top 1 rules
    csv predicted < out | gives bread bread
    sales | arm-bso -q --top 1 -o few
    echo jam | warns --per-item adit-predict few
}

@test "what is no model of rules, or no baskets, is refused" {
    sales > sales.txt
    arm-bso -q sales.txt -o rules
    adit-filter 'count > 99' rules -o none
    fails 1 --per-item adit-predict none sales.txt
    cat rules rules > twice
    fails 1 'several runs' adit-predict twice sales.txt
    adit-filter --columns antecedent,consequent '1 == 1' rules -o bare
    fails 1 "column 'count'" adit-predict bare sales.txt
    printf '%s\n' x,class 1,a 1,a 2,b 2,b | adit-import -o table
    fails 1 itemize adit-predict rules table
    fails 2 --explain adit-predict --explain rules sales.txt
    c45-train -q table -o tree
    fails 2 --top adit-predict --top 3 tree table
    echo tea | fails 1 'two items' adit-predict --hide-one rules
}

@test "--hide-one gives the hit rate beside that of the best sellers" {
    { yes tea,lemon | head -n 20; yes bread | head -n 30; } > sales.txt || true
    itemize --baskets sales.txt -o baskets
    arm-bso -q --per-item 1 baskets | adit-predict --hide-one --top 1 - baskets | csv | gives 20,1,20,1,0
}

@test "the threads change nothing, and recommendations can be made again" {
    adit-synth baskets --count 3 -o baskets
    arm-bso -q --per-item 3 baskets -o rules
    same_at_any_thread_count 'adit-predict -q rules baskets'
    same_at_any_thread_count 'adit-predict -q --hide-one rules baskets'
    adit-predict -q --top 1 rules baskets -o once
    adit-predict -q --top 1 rules once | csv | same - <(csv < once)
}
