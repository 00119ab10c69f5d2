#!/usr/bin/env bats

load helper

# draw FILE [OPTION]...: makes out.svg and out.html, which are well-formed and have sane geometry.
draw() {
    adit-plot "$@" -o out.svg
    adit-plot "$@" -o out.html
    xmllint --noout out.svg out.html
    run -1 grep -E '="[^"]*(nan|inf|e\+)|(width|height|r)="-' <(sed 's/aria-label="[^"]*"//' out.svg)
}

query() {
    xmllint --xpath "$2" "$1"
}

# says TEXT: the report has it as text.
says() {
    query out.html 'string(/html/body)' | grep -F -- "$1" > /dev/null
}

# count NAME: how many such elements the picture has.
count() {
    query out.svg "count(//*[local-name()='$1'])"
}

headings() {
    query out.html '//h2/text()'
}

planted() {
    adit-synth matrix --rows 300 --cols 40 -n 3 --height 12 --width 10 | binarize |
        bibit-gen -q --min-rows 8 --min-cols 8 "$@"
}

@test "scored biclusters: an overview, and then the best first" {
    planted | msr-score > scored
    draw scored -n 2
    topn -n 2 scored | csv id | sed 's/.*/(id &)/' > wanted
    headings | grep -o '(id [0-9]*)' | same wanted -
    says 'Size and coherence'
    says "the first 2 of $(adit-info --count scored) biclusters, by smallest msr"
    grep -F 'z-score in its row' out.svg
}

@test "a heat map names the members first, and puts each value in its cell" {
    printf '%s\n' gene,a,b,c w,0,0,1 x,1,1,0 y,0,1,1 z,1,1,0 | bibit-gen -q > found
    draw found
    says 'Bicluster 1 (id 7): 2 rows × 2 columns'
    query out.svg '//*[@font-size="10"]/text()' | head -n 7 | paste -s | gives $'x\tz\tw\ty\ta\tb\tc'
    grep -F 'stroke="#08386b" d="M0 0h1M1 0h1M0 1h1M1 1h1M2 2h1M1 3h1M2 3h1"' out.svg
}

@test "biclusters without scores go by area" {
    planted > found
    draw found -n 1
    area=$(csv n_rows,n_cols < found | awk -F, '$1 * $2 > most { most = $1 * $2 } END { print most }')
    headings | awk '/^Bicluster 1/ { print $5 * $8 }' | gives "$area"
    says 'by largest area'
}

@test "profiles are standardized if the scores were" {
    printf '%s\n' gene,a,b,c,d weak,3,4,1,2 strong,3000,4000,1000,2000 | binarize | bibit-gen -q > found
    shapes() { grep -F 'opacity="0.4"' out.svg | sort -u | wc -l; }
    msr-score found > raw
    draw raw
    shapes | gives 2
    says 'The frame holds the whole bicluster. Outside it are no rows and the other 2 columns.'
    msr-score --normalize found > normalized
    draw normalized
    shapes | gives 1
    grep -c 'z-score in its row' out.svg | gives 2
    msr-score normalized | adit-plot -o out.svg
    shapes | gives 2
}

@test "a shade that never varies gets a key, and no ramp" {
    adit-synth biclusters -n 20 --height 4 --width 8 | msr-score > even
    draw even -n 1
    grep -F '>columns: 8<' out.svg
    run -1 grep -F '>columns<' out.svg
    planted | msr-score | adit-plot -n 1 | grep -F '>columns<'
}

@test "a huge bicluster gives a small picture that says what it left out" {
    adit-synth biclusters --rows 4000 --cols 300 -n 1 --height 3000 --width 250 --missing 0.1 > huge
    draw huge
    says 'The frame holds 36 of its 3,000 rows and 44 of its 250 columns'
    says 'missing'
    [ "$(wc -c < out.svg)" -lt 100000 ]
}

@test "many records are sampled, the best is not lost, and threads change nothing" {
    adit-synth biclusters -n 200000 --height 4 --width 4 | msr-score > many
    draw many -n 1
    says 'a random 5,000 of the 200,000 biclusters'
    says "(id $(topn -n 1 many | csv id))"
    count circle | gives 5004
    same_at_any_thread_count 'adit-plot --format html many'
}

@test "memory does not grow with the stream" {
    without_sanitizers 'they reserve too much address space'
    adit-synth regression --rows 1500000 --cols 20 | (ulimit -v 150000 && adit-plot -j 2) |
        grep -F '1,500,000 records'
}

@test "the histogram has a point for each size" {
    planted --histogram > sizes
    draw sizes
    count circle | gives $((2 * $(adit-info --count sizes)))
}

@test "rules: a graph of items, the best by name, and a point for each" {
    printf '%s\n' tea,milk tea,milk tea,milk,jam jam,bun jam,bun bun,tea > baskets.csv
    itemize baskets.csv | arm-bso > rules
    draw rules
    headings | head -n 3 | gives 'The items that go together' 'The rules' 'Support and confidence'
    count circle | gives $((5 + $(adit-info --count rules))) # four items, and one long rule's dot
    grep -F '>↔ tea (75.0% back)<' out.svg
    says 'Of the baskets with milk, 100% also have tea, against 66.7% of all baskets.'
    draw rules -n 1
    says 'listed above'
    grep -c -e '>→ ' -e '>↔ ' out.svg | gives 1
}

@test "clusters: the finding, the topics, their map, each K and the front" {
    adit-synth corpus -n 3 --documents 200 | vectorize | moga-cluster -k 2..4 > clusters
    draw clusters
    headings | head -n 4 | gives 'The topics' 'A map of the documents' 'How many topics' 'The Pareto front'
    says '200 documents fall into 3 topics'
    says 'The topics are distinct'
    grep -F "$(adit-print -t clusters -c words --no-header clusters | head -n 1)" out.svg
    says "$(adit-print -t clusters -c examples --no-header clusters | head -n 1 | cut -c 1-40)"
    count circle | gives $(($(adit-print -t front --no-header clusters | wc -l) + 2 + 200 + 3 + 2))
    adit-filter 'cluster == 1' clusters > one
    draw one
    says 'records were dropped since'
}

@test "the clusters of a table are of rows and columns" {
    printf '%s\n' a,b 9,1 8,1 1,9 1,8 | moga-cluster -k 2 > clusters
    draw clusters
    query out.html 'string(/html/body/p)' | gives '4 rows.'
    says 'Shows both clusters, with the columns that set each apart'
    run -1 grep -E 'document|words' out.svg
    seq 60 | awk 'BEGIN { print "a,b" } { print $1 % 9 * 10 + $1 / 100 "," $1 % 3 }' | moga-cluster > clusters
    draw clusters
    says 'K = 9 (chosen)'
    says 'colours repeat'
}

@test "a tree says how it did on cases that it never saw" {
    adit-synth classes --rows 500 --cols 4 | c45-train --folds 5 > tree
    draw tree
    errors=$(adit-print -t summary -c cv_errors --no-header tree)
    grep -F "5-fold cross-validation: $errors errors in 500 cases ($((errors / 5)).$((errors % 5 * 2))%)" out.svg
    adit-synth classes --rows 500 --cols 4 | c45-train | adit-plot -o out.svg
    run -1 grep -F -e cross-validation -e 'Test data' out.svg
}

@test "a small tree is drawn whole" {
    printf '%s\n' sky,play sun,yes sun,yes sun,yes rain,no rain,no | c45-train > tree
    draw tree
    says 'Shows all 3 nodes'
    query out.svg '//*[local-name()="text"]/text()' | tail -n 8 | paste -s |
        gives $'3\tsky = sun\tyes\t0\t2\tsky = rain\tno\t0'
}

@test "a cut tree accounts for every node" {
    adit-synth classes --rows 5000 --cols 8 -n 12 | c45-train > tree
    draw tree -n 21
    nodes=$(adit-info --count tree)
    says "the main 21 of $nodes nodes"
    grep -o '… [0-9]* more node' out.svg | awk '{ sum += $2 } END { print sum + 21 }' | gives "$nodes"
    says 'rarer classes'
}

@test "a test with many branches shows its largest" {
    { echo key,class; seq 1000 | awk '{ print "k" $1 % 200 "," ($1 % 2 ? "odd" : "even") }'; } |
        c45-train > tree
    draw tree
    says '… 170 smaller branches'
}

@test "a formula, and its predictions with adit-eval's scores" {
    adit-synth regression --rows 8000 --cols 5 -n 2 --noise 0.5 > rows
    gria-fit --target y rows > model
    draw model
    says 'The formula for y'
    says '(the intercept)'
    says "holdout RMSE, $(printf %.4g "$(adit-print -t summary -c holdout_rmse --no-header model)"):"
    adit-predict model rows > predicted
    adit-plot predicted 2>&1 > /dev/null | gives
    draw predicted
    says 'actual y'
    says "$(adit-eval -t y predicted | csv rmse,mae,r2 |
        awk -F, '{ printf "RMSE %.4g, MAE %.4g and R² %.4g over 8,000 records", $1, $2, $3 }')"
}

@test "the truth is the model's target, or named, or missed aloud" {
    adit-synth classes --rows 200 --cols 3 > rows
    c45-train rows | adit-predict - rows > predicted
    adit-plot predicted 2>&1 | same - <(adit-plot --truth class predicted)
    adit-eval predicted | json | same - <(adit-eval --truth class predicted | json)
    fails 2 "the nearest is 'class'" adit-plot --truth clas predicted
    fails 1 'numbers are needed' adit-plot --as numbers predicted
    adit-filter --columns x1,x2,x3 'x1 >= 0' rows > blind
    c45-train --target class rows | adit-predict - blind > predicted
    warns "cannot draw predicted against actual: no column 'class'" adit-plot predicted
}

@test "classes give a confusion matrix, as their scores do" {
    printf '%s\n' label,predicted oil,oil oil,tea oil,tea tea,tea tea, ,oil > pairs.csv
    adit-eval -q --as classes pairs.csv > scores
    for input in scores 'pairs.csv --truth label'; do
        # shellcheck disable=SC2086
        draw $input
        grep -o '<title>[^<]*' out.svg | cut -c8- | gives 'oil, predicted as oil: 1' \
            'oil, predicted as tea: 2' 'tea, predicted as tea: 1' 'tea, predicted as (none): 1'
    done
    says 'Accuracy 0.4: 3 errors in 5 records. Values are lacking in 1 more.'
}

@test "scores of numbers and of clusters open with their finding" {
    printf '%s\n' y,predicted 1,2 5,4 | adit-eval --as numbers --truth y > scores
    draw scores
    says 'Over 2 records, the mean absolute error is 1. The predictions account for 75.0% of'
    printf '%s\n' label,cluster oil,1 oil,1 tea,2 tea,2 | adit-eval --as clusters > scores
    draw scores
    says 'The clusters closely match the true classes of 4 records: the adjusted Rand index is 1.000'
    printf '%s\n' label,cluster oil,1 oil,2 tea,1 tea,2 | adit-eval --as clusters > scores
    draw scores
    says 'have little or nothing to do with the true classes'
}

@test "rare classes are pooled, and endless ones refused" {
    { echo a,b; seq 100 | sed 's/.*/&,&/'; } > few.csv
    draw few.csv -t a -p b
    grep -F '(others), predicted as (others): 76' out.svg
    says 'the commonest 24 of 100 classes'
    { echo a,b; seq 260000 | sed 's/.*/&,&/'; } > many.csv
    fails 1 'too many values to be classes' adit-plot -t a -p b many.csv
    draw many.csv -t a -p b --as numbers
    says 'RMSE 0,'
}

@test "a table gets a panel for each column" {
    printf '%s\n' size,colour 1,red 2,red 7,blue ,red > table.csv
    draw table.csv
    says 'from 1 to 7; 1 missing'
    says 'both values'
    draw table.csv -n 1
    says 'the first of 2 columns'
}

@test "ticks are round" {
    printf '%s\n' y,predicted 0.13,0.2 0.87,0.61 > fit.csv
    draw fit.csv -t y
    query out.svg '//*[@font-size="11"]/text()' | head -n 9 | paste -s -d ' ' |
        gives '0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8 0.9'
}

@test "extreme, constant and missing numbers have sane pictures" {
    for pairs in '0,0' '5.5,5.5 5.5,5.5' '1e+300,-1e+300 -1e+300,1e+300' '1e+308,1 Inf,2 3,4 ,5' \
        '5e-324,1e-320 0,0' '1e+18,1e+18 1.0000000000000002e18,1e+18' '-7,-7'; do
        tr ' ' '\n' <<< "y,predicted $pairs" > fit.csv
        draw fit.csv
        draw fit.csv -t y --as numbers
    done
    printf '%s\n' y,predicted 1e+308,1 Inf,2 3,4 ,5 > fit.csv
    draw fit.csv -t y
    says 'Left out: 3 points'
}

@test "names stay text in every picture and report" {
    name=$'<b>&"\'\e]]>\xef\xbf\xbe\xe2\x80\xae'
    shown='<b>&"'\''\x1b]]>\ufffe\u202e'
    cell=\"${name//\"/\"\"}\"
    printf '%s\n' "gene,$cell,b" "$cell,1,1" x,1,1 | bibit-gen -q > biclusters
    printf '%s\n' "$cell,x" "$cell,x" y,z | itemize | arm-bso > rules
    printf '%s\n' "a,$cell" "$cell,$cell" "$cell,$cell" x,y x,y | adit-import --header > classes
    c45-train classes > tree
    adit-predict tree classes > predicted
    adit-eval --truth "$name" predicted > scores
    { echo "$cell,y"; seq 40 | awk '{ print $1 "," 3 * $1 }'; } > line.csv
    gria-fit -q line.csv > formula
    printf '%s\n' "$cell,b" 9,1 8,1 1,9 1,8 | moga-cluster -k 2 > clusters
    for input in biclusters rules tree predicted scores formula clusters classes; do
        draw -q "$input"
        query out.svg 'string(/*)' | grep -F -- "$shown" > /dev/null
        says "$shown"
        run -1 grep -F -e '<b>' -e $'\e' out.svg out.html
    done
    draw line.csv --title $'<script>\xff\xed\xa0\x80'
    query out.html 'string(//h1)' | gives '<script>\xff\xed\xa0\x80'
}

@test "a long name is shortened by its width, and kept in a title" {
    for letter in i W 漢; do
        name=$(printf "$letter%.0s" {1..200})
        printf '%s\n' name "$name" "$name" > long.csv
        draw long.csv
        query out.svg 'string(//*[local-name()="title"])' | gives "$name"
        query out.svg 'string-length(//*[local-name()="title"]/../text())' >> lengths
    done
    sort -r -n -u lengths | same - lengths
    [ "$(tail -n 1 lengths)" -le 16 ]
}

@test "the report has the records, the side tables and the provenance, and refers to nothing" {
    adit-synth baskets --items 50 | arm-bso > rules
    draw rules
    query out.html 'string(//section[h2="The records"]//tr[2]/td[3])' |
        gives "$(csv count < rules | sed -n 1p)"
    says 'summary: the one record'
    query out.html '//li/strong/text()' | gives adit-synth arm-bso
    says '--items=50'
    query out.html 'count(//script | //@src | //@href | //link)' | gives 0
}

@test "records that lack what their picture needs are drawn as columns" {
    planted | adit-filter --columns id,n_rows,rows 'id >= 0' > narrow
    warns "'rows' and 'cols' are needed" adit-plot narrow
    adit-synth classes | c45-train | adit-filter 'node != 2' > broken
    warns 'not a whole tree' adit-plot broken
    grep -F 'The columns' out
}

@test "no records, a top list and a shard say what they are" {
    planted | adit-filter 'id < 0' > none
    warns 'no records' adit-plot none
    draw none
    says 'There are no records'
    planted --shard 2/3 | msr-score | topn -n 1 > part
    draw part
    says 'the top of a longer list. This is only shard 2 of 3.'
}

@test "a partial merge names the shards that it lacks" {
    while read -r count wanted; do
        planted --shard "2/$count" | msr-score | adit-merge -q --partial - | topn -n 1 > part
        draw -q part
        query out.html 'string(/html/body/p)' | grep -F "This is a partial merge, without $wanted."
        grep -F 'This is a partial merge' out.svg
    done << 'END'
2 shard 1
4 shards 1, 3 and 4
20 shards 1, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13 and 7 more
END
}

@test "rules that are not proved say so at the top" {
    adit-synth baskets --items 50 > sales
    arm-bso -q --time 1e-9 sales > hasty
    draw hasty -q
    query out.html 'string(/html/body/p)' | grep -F 'The search is not proved'
    grep -F 'The search is not proved' out.svg
    arm-bso --exact sales | adit-plot -o out.svg
    run -1 grep -F 'not proved' out.svg
}

@test "every stored stream is drawn, and so is each of its columns alone" {
    for stream in "$ROOT"/tests/streams/*.adit; do
        draw -q "$stream"
        [ "$(count g)" -gt 0 ]
        for column in $(adit-print "$stream" | sed -n 1p); do
            adit-filter --columns "$column" '1 == 1' "$stream" | adit-plot -q | xmllint --noout -
        done
    done
}

@test "a damaged stream leaves no file" {
    planted > whole
    head -c -20 whole > short
    fails 1 'cut short' adit-plot short -o out.svg
    "$ADIT_BUILD/tests/craft" false-seed > false
    fails 1 'damaged stream' adit-plot false -o out.svg
    "$ADIT_BUILD/tests/craft" outside > stray
    fails 1 'damaged stream' adit-plot stray -o out.svg
    [ ! -e out.svg ]
}

@test "the output's name chooses the format, and a terminal gets advice" {
    seq 5 > numbers
    adit-plot numbers -o a.HTML
    adit-plot numbers --format html | same - a.HTML
    adit-plot numbers -o b.picture
    adit-plot numbers | same - b.picture
    head -c 4 b.picture | grep -F '<svg'
    fails 2 'does not write .png files' adit-plot numbers -o c.png
    run -2 script -qec 'adit-plot numbers' /dev/null
    [[ $output == *'add -o FILE.svg'* ]]
}
