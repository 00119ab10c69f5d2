#!/usr/bin/env bats
# --shard, and adit-merge.
# shellcheck disable=SC2016 # $SHARD is expanded later

load helper

# shards COUNT COMMAND: runs it with SHARD set, into part1.adit and so on.
shards() {
    rm -f part*.adit
    for i in $(seq "$1"); do
        SHARD="--shard $i/$1" bash -o pipefail -c "$2" > "part$i.adit"
    done
}

bits() {
    adit-synth matrix --rows "${2:-90}" --cols "$1" -n 1 --height 9 --width 5 | binarize -q > bits.adit
}

@test "BiBit's shards merge to the unsharded records, whatever the width and the count" {
    for cols in 8 40 100 200; do
        bits $cols
        bibit-gen bits.adit | json > wanted
        for count in 1 2 7; do
            shards $count 'bibit-gen $SHARD bits.adit'
            adit-merge part?.adit | json | same - wanted
        done
    done
    adit-merge part{7,2,5,1,3,6,4}.adit | same - <(adit-merge -j 1 part?.adit)
}

@test "shards of many batches are of one size, and may each have their own --memory" {
    bits 70 900
    shards 3 'bibit-gen $SHARD bits.adit'
    bibit-gen -q --shard 2/3 --memory 1M bits.adit | same - part2.adit
    total=$(bibit-gen bits.adit | adit-info --count)
    for part in part?.adit; do
        [ $((300 * $(adit-info --count "$part") / total)) -ge 97 ]
    done
    adit-merge part?.adit | csv id,n_rows,n_cols | same - <(bibit-gen bits.adit | csv id,n_rows,n_cols)
}

@test "shards that are empty, or cut to a top list, or filtered" {
    bits 30
    shards 3 'bibit-gen $SHARD -r 80 bits.adit'
    adit-merge part?.adit | adit-info --count | gives 0
    for steps in 'msr-score --top 9' 'topn -n 9 --by n_rows --largest' "adit-filter 'n_cols > 9' | topn -n 9 --by n_cols"; do
        shards 4 "bibit-gen \$SHARD bits.adit | $steps"
        adit-merge part?.adit | json | same - <(bash -c "bibit-gen bits.adit | $steps" | json)
    done
    per='topn -n 2 --by n_rows --per n_cols'
    shards 4 "bibit-gen \$SHARD bits.adit | $per"
    adit-merge part?.adit | $per | json | same - <(bibit-gen bits.adit | $per | json)
}

@test "the merge is no shard, and knows that its input was cut" {
    bits 30
    shards 2 'bibit-gen $SHARD bits.adit | msr-score --top 2'
    adit-info part2.adit | grep -q '^shard: 2/2'
    adit-merge part?.adit > whole.adit
    [[ $(adit-info whole.adit) != *shard* ]]
    warns 'already cut' topn --max-overlap 0.5 whole.adit
    fails 1 'this is no shard' adit-merge whole.adit
}

@test "without its order, each shard follows the last" {
    bits 12 20
    shards 2 'bibit-gen $SHARD bits.adit | adit-filter "n_rows > 0" --columns rows,cols'
    warns 'just follows' adit-merge part2.adit part1.adit
    json < out | same - <(json < part1.adit && json < part2.adit)
}

@test "histograms are added up" {
    bits 30
    shards 3 'bibit-gen $SHARD --histogram bits.adit'
    adit-merge part?.adit | json | same - <(bibit-gen --histogram bits.adit | json)
    shards 3 'bibit-gen $SHARD --histogram bits.adit | topn --by count'
    fails 1 'run topn after adit-merge' adit-merge part?.adit
}

@test "missing and repeated shards are named" {
    bits 12 20
    shards 8 'bibit-gen $SHARD bits.adit'
    fails 1 'shard 8 of 8 is missing' adit-merge part[1-7].adit
    fails 1 'shards 1,3-5,7-8 of 8 are missing' adit-merge part[26].adit
    cp part3.adit again.adit
    fails 1 'shard 3 is given twice, as again.adit and part3.adit' adit-merge --partial part?.adit again.adit
    warns 'shards 2-7 of 8 are missing' adit-merge --partial part[18].adit
    adit-info --count out | gives $(($(adit-info --count part1.adit) + $(adit-info --count part8.adit)))
    adit-print --no-header --table missing_shards out | gives 2 3 4 5 6 7
}

# foreign TEXT: shard 1 comes from standard input, and is refused so.
foreign() {
    cat > part1.adit
    fails 1 "part1.adit: shard 1 is not of the same run as part" adit-merge --partial part?.adit
    fails 1 "$1" adit-merge part?.adit
}

@test "a foreign shard is named, with what differs" {
    bits 12 20
    shards 3 'bibit-gen $SHARD bits.adit | msr-score'
    bibit-gen --shard 1/4 bits.adit | msr-score | foreign 'one of 4, not of 3'
    bibit-gen --shard 1/3 -r 3 bits.adit | msr-score | foreign 'had --min-rows=3, not --min-rows=2'
    bibit-gen --shard 1/3 bits.adit | msr-score --normalize | foreign 'its msr-score had --normalize'
    bibit-gen --shard 1/3 bits.adit | foreign 'did not go through msr-score'
    bibit-gen --shard 1/3 bits.adit | msr-score | topn | foreign 'also went through topn'
}

@test "each miner knows another input by its content" {
    printf '%s\n' a,b,c 1,1,0 1,1,1 0,1,1 1,0,1 > 1.csv
    printf '%s\n' a,b,c 1,1,0 1,1,1 0,1,1 1,0,0 > 2.csv
    for steps in bibit-gen 'binarize -q --threshold value:0.5 | arm-bso -q' 'moga-cluster -q -k 2'; do
        for i in 1 2; do
            bash -o pipefail -c "$steps --shard $i/2" < $i.csv > part$i.adit
        done
        fails 1 'its input was different' adit-merge part?.adit
    done
}

@test "a shard that is cut short, empty, doubled or text leaves no output" {
    bits 40 400
    shards 2 'bibit-gen $SHARD bits.adit'
    mv part2.adit good
    head -c -30 good > part2.adit
    fails 1 'part2.adit: ' adit-merge part?.adit -o whole.adit
    : > part2.adit
    fails 1 'part2.adit: it is empty' adit-merge --partial part?.adit -o whole.adit
    cat good good > part2.adit
    fails 1 'several streams' adit-merge part?.adit -o whole.adit
    adit-print --columns id good > part2.adit
    fails 1 'not a record stream' adit-merge part?.adit -o whole.adit
    [ ! -e whole.adit ]
    cat part1.adit good > both
    fails 1 'a file of its own' adit-merge both
    fails 1 'give adit-merge their files' adit-merge --partial -q both
}

@test "more shards than the soft limit on open files" {
    without_sanitizers "it takes long there"
    bits 12 20
    shards 40 'bibit-gen $SHARD bits.adit'
    (ulimit -Sn 30 && adit-merge part*.adit) | json | same - <(bibit-gen bits.adit | json)
}

@test "what cannot be sharded or merged says so" {
    bits 12 20
    for shard in 0/2 3/2 1 1/ a/b 1/2/3; do
        fails 2 'expected I/N' bibit-gen --shard $shard bits.adit
    done
    fails 2 'limit is 10000' bibit-gen --shard 1/10001 bits.adit
    fails 2 'give --pick 2 to adit-merge' moga-cluster --shard 1/2 --pick 2 bits.adit
    warns 'every shard finds the same' arm-bso --shard 1/2 --exact bits.adit
    shards 2 'bibit-gen $SHARD bits.adit'
    fails 2 '--pick is for' adit-merge --pick ch part?.adit
    fails 1 'a shard already' arm-bso --shard 1/2 --items cols part1.adit
    shards 2 'bibit-gen $SHARD bits.adit | arm-bso -q --items cols'
    fails 1 "records of the kind 'rules'; merge before that" adit-merge part?.adit
}

@test "rules: the top distinct ones of independent searches" {
    adit-synth baskets --baskets 500 --items 60 --length 8 > in.adit
    search='arm-bso -q -n 30 --significance off --regions next --bees 2 --iterations 1 in.adit'
    shards 3 "$search \$SHARD"
    json < part1.adit | same - <($search | json)
    for part in part?.adit; do
        csv leverage,antecedent,consequent < "$part"
    done | sort -u | sort -t, -k1,1gr > all
    [ "$(wc -l < all)" -gt 40 ]
    adit-merge part?.adit > whole.adit
    csv leverage < whole.adit | same - <(sed -n '1,30s/,.*//p' all)
    csv antecedent,consequent < whole.adit | sort -u | wc -l | gives 30
    adit-print -f csv --table summary --columns baskets,rules,proved whole.adit | gives baskets,rules,proved 500,30,0

    shards 3 "$search --one-per-itemset \$SHARD"
    adit-merge part?.adit | csv antecedent,consequent | tr -d '"' |
        while read -r items; do tr , '\n' <<< "$items" | sort | paste -s; done | sort -u | wc -l | gives 30
}

@test "rules: proved shards merge to the unsharded list" {
    adit-synth baskets --baskets 300 --items 30 > in.adit
    shards 2 'arm-bso -q $SHARD in.adit'
    adit-merge part?.adit > whole.adit
    json < whole.adit | same - <(arm-bso -q in.adit | json)
    adit-print -f csv --no-header --table summary --columns ending,significance whole.adit | gives proved,0.05
    shards 2 'arm-bso -q $SHARD in.adit | adit-filter "lift > 0" --columns leverage,consequent'
    fails 1 "without the column 'antecedent'" adit-merge part?.adit
}

front() {
    adit-print -f csv --no-header --table front --columns "$1" "$2"
}

@test "clusters: one shard merges to the unsharded result" {
    adit-synth corpus --documents 80 -n 3 --length 30 | vectorize -q > words.adit
    adit-synth classes --rows 60 --cols 4 --missing 0.02 > numbers.adit
    for job in '-k 2..4 words.adit' '-k 3 --paper --population 20 words.adit' \
        '-k 3 --algorithm ga --objective db --pick db words.adit' '-k 3 --standardize --ignore class --ignore x1 numbers.adit'; do
        shards 1 "moga-cluster -q \$SHARD $job"
        # shellcheck disable=SC2086 # several words
        moga-cluster -q $job > wanted.adit
        adit-merge -q part1.adit > whole.adit
        json < whole.adit | same - <(json < wanted.adit)
        for table in clusters front range; do
            json --table $table < whole.adit | same - <(json --table $table < wanted.adit)
        done
    done
    fails 2 "no side table 'partitions'" adit-print --table partitions whole.adit
}

@test "clusters: the pick is from the joint front, and need be no shard's own" {
    adit-synth corpus --documents 90 -n 4 --length 20 --focus 0.1 | vectorize -q > words.adit
    shards 4 'moga-cluster -q -k 4 --paper --population 20 --generations 8 $SHARD words.adit'
    for part in part?.adit; do
        front ch,db "$part"
    done | sort -t, -k1,1gr -k2,2g | awk -F, 'NR == 1 || $2 < best { print; best = $2 }' > undominated
    [ "$(wc -l < undominated)" -gt 1 ]
    adit-merge part?.adit > whole.adit
    front ch,db whole.adit | same - undominated
    front chosen whole.adit | sed -n 1p | gives 1

    adit-merge --pick 2 part?.adit > second.adit
    front chosen second.adit | sed -n 1,2p | gives 0 1
    largest=$(front largest second.adit | sed -n 2p)
    csv cluster < second.adit | grep -c '^1$' | gives "$largest"
    fails 2 'the front has only' adit-merge --pick 99 part?.adit
}

@test "clusters: shards that have been filtered are refused" {
    printf '%s\n' a,b 1,0 2,1 0,1 0,2 4,4 > in.csv
    shards 2 'moga-cluster -q -k 2 $SHARD in.csv | adit-filter "a > 0"'
    fails 1 'run adit-filter after adit-merge' adit-merge part?.adit
}

@test "shards that an earlier release wrote still merge" {
    for kind in biclusters clusters; do
        adit-merge "$ROOT/tests/streams/shards/1.0-$kind"-?.adit | json |
            same - "$ROOT/tests/streams/shards/1.0-$kind.jsonl"
    done
}
