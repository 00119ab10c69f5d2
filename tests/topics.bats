#!/usr/bin/env bats
# Smoothing, the choice of K, examples, embeddings, and the clusters of new records.

load helper

table() {
    adit-print --no-header --format csv --table "$@"
}

# scores_at_least F [OPTION]...: the clusters on standard input agree so well with their labels.
scores_at_least() {
    adit-eval --as clusters "${@:2}" | csv f_measure |
        awk -v least="$1" '{ print } END { exit !(NR == 1 && $1 >= least) }'
}

screen() {
    script -qec "$1" /dev/null < /dev/null | tr -d '\r'
}

notes() {
    printf '%s\n' 'ripe <b>apples</b> and pears' 'apples from  the orchard' 'orchard pears' 'engine oil' \
        'brake the engine' 'brake oil' > notes.txt
}

# embeddings N WIDTH: row i lies near axis i mod 3.
embeddings() {
    awk -v n="$1" -v width="$2" 'BEGIN {
        for (i = 0; i < n; i++)
            for (j = 0; j < width; j++)
                printf "%.3f%s", (j == i % 3) + (seed = (seed * 75 + 74) % 65537) / 3e5, j + 1 < width ? "," : "\n"
    }'
}

@test "short texts are smoothed, which finds their number and their topics better" {
    adit-synth corpus --documents 900 -n 6 --length 12 --focus 0.3 | vectorize -q > in.adit
    moga-cluster -q in.adit > out
    table method -c vectors out | gives smoothed
    table range -c k out | paste -sd ' ' | gives '2 3 4 5 6 7 8 10 12 14 17 20 24 29 35 42 50 60 72 86 100'
    table range -c score,k,chosen out | sort -g | tail -n 1 | cut -d, -f 2- | gives 6,1
    table front -c k out | uniq | gives 6
    plain=$(moga-cluster -q -k 6 --no-smooth in.adit | adit-eval -q | csv f_measure)
    scores_at_least "$plain" -q < out
    for option in --no-smooth '--paper --generations 0'; do
        # shellcheck disable=SC2086 # several options
        moga-cluster -q -k 2 --population 2 $option in.adit | table method | gives unchanged,
    done
}

@test "every K between the best step's neighbours is tried" {
    adit-synth corpus --documents 330 -n 11 --focus 0.5 | vectorize | moga-cluster --fast > out
    table range -c k,chosen out | grep ',1$' | gives 11,1
    table range -c k,solution out | sed -n 2p | gives 3,
    table method -c vectors out | gives unchanged
}

@test "smoothed vectors give the same bytes at any thread count and in shards, and the same topics without SIMD" {
    adit-synth corpus --documents 520 -n 4 --length 30 --focus 0.5 | vectorize > in.adit
    set -- -k 3..5 --population 4 in.adit
    same_at_any_thread_count "moga-cluster $*"
    ADIT_SIMD=scalar moga-cluster "$@" | csv | same - <(csv < out1)
    moga-cluster --shard 1/1 "$@" -o whole
    for name in clusters front range method neighbours; do
        adit-merge whole | table $name | same - <(table $name out1)
    done
    moga-cluster --shard 1/2 "$@" -o 1
    moga-cluster --shard 2/2 "$@" -o 2
    adit-merge 1 2 | scores_at_least 0.95
}

@test "words at random have no clear topics, however few the documents" {
    for documents in 100 1600; do
        awk -v n=$documents 'BEGIN {
            for (i = 1; i <= n * 25; i++)
                printf "w%d%s", 3000 ^ ((seed = (seed * 16807 + 11) % 2147483647) / 2147483647), i % 25 ? " " : "\n"
        }' | vectorize -q --lines > in.adit
        warns 'no clear topics' moga-cluster --fast -k 2..9 in.adit
        adit-plot -f html out | grep -F 'there are no clear topics'
    done
    moga-cluster --fast -k 3 in.adit | adit-plot -f html | grep -F 'so many topics are not clear'
}

@test "a matrix with negative entries is searched as it is" {
    awk 'BEGIN { print 600, 40, 1200; for (i = 0; i < 600; i++) print i % 3 + 1, -9, i % 37 + 4, 1 }' > in.mat
    moga-cluster -k 2..4 --fast in.mat > out
    table method -c vectors out | gives unchanged
    csv cluster < out | paste -d ' ' - - - | uniq | gives '1 2 3'
}

@test "examples are the openings of the central documents" {
    notes
    vectorize --lines notes.txt | moga-cluster -k 2 > out
    adit-print --no-header -t clusters -c central,examples out | tail -n 1 |
        gives $'4, 5, 6\tengine oil\\nbrake the engine\\nbrake oil'
    screen 'vectorize --lines notes.txt | moga-cluster -k 2' > shown
    grep -Fx '  example: ripe apples and pears' shown
    grep -F '6 documents fall into 2 topics. The largest has 50.0% of them' shown
    vectorize --lines --no-excerpts notes.txt | moga-cluster -k 2 | table clusters -c size,examples | gives 3, 3,
    { printf 'é%.0s' {1..120}; echo; echo tea; } | vectorize -l > long.adit
    screen 'moga-cluster -k 2 long.adit' | grep -Fx "  example: $(printf 'é%.0s' {1..100})…"
}

@test "a document of one or two terms is central only for want of others" {
    printf '%s\n' tea 'tea pot' 'tea pot lid' 'tea pot rim' 'tea pot leaf' oil 'engine oil' | vectorize -l |
        moga-cluster -k 2 | adit-print --no-header -t clusters -c central | head -n 1 | grep -o '[0-9]' | sort | gives 3 4 5
}

@test "a document that repeats another is central only for want of others" {
    printf '%s\n' tea tea tea 'tea cup' 'tea pot' oil | vectorize -l | moga-cluster -k 2 |
        table clusters -c central | gives '"1, 4, 5"' 6
}

@test "excerpts follow their documents, and outlive none" {
    notes
    vectorize --lines notes.txt > a.adit
    tac notes.txt | vectorize --lines --like a.adit > b.adit
    adit-filter 'name == "1"' a.adit b.adit > kept
    table excerpts -c text kept | gives 'ripe apples and pears' 'brake oil'
    moga-cluster -k 2 kept | table clusters -c examples | gives 'ripe apples and pears' 'brake oil'
    for tool in 'adit-filter -c name row>0' 'topn -n 1 --by oil' 'binarize -q' 'c45-train -q --target cluster'; do
        cat a.adit b.adit | moga-cluster -k 2 | $tool | zstd -dc > plain
        not_empty plain
        [ "$(adit-info plain | grep -c excerpts)" -eq 0 ]
    done
    adit-plot -f html a.adit > report.html
    run -1 grep -F 'from the orchard' report.html
}

@test "a document that is dropped after clustering is no longer an example" {
    notes
    vectorize --lines notes.txt | moga-cluster -o topics.adit
    table clusters -c examples topics.adit | grep -F 'from the orchard'
    for tool in 'adit-filter oil>0' 'adit-filter -c name,cluster row>0' 'topn -n 1 --by oil'; do
        $tool topics.adit > kept
        table clusters -c size,examples kept | gives 3, 3,
        adit-plot -f html kept > report.html
        run -1 grep -F 'from the orchard' report.html
    done
}

@test "copies of a document are one example" {
    printf '%s\n' 'ripe pears' 'ripe pears' 'ripe pears' 'engine oil' 'engine oil' | vectorize --lines |
        moga-cluster -k 2 | table clusters -c examples | gives 'ripe pears' 'engine oil'
}

@test "a table of documents that skipped vectorize gets a warning" {
    printf '%s\n' id,hours,body '1,2,my card did not work at the shop in town today' \
        '2,9,the parcel that I sent last week has not come yet' > tickets.csv
    moga-cluster -k 2 tickets.csv 2>&1 > /dev/null | grep "column 'body' .* vectorize --text"
    moga-cluster -k 2 --ignore body tickets.csv 2> warnings > /dev/null
    run -1 grep vectorize warnings
}

@test "a document's text stays text in the report" {
    printf '%s\n' $'<script>tea</script>\e[1m' '&amp; oil]]>' | vectorize -l --keep-markup | moga-cluster -k 2 |
        adit-plot -f html > report.html
    xmllint --xpath 'string(/*)' report.html > text
    grep -F '<script>tea</script> [1m' text
    grep -F '&amp; oil]]>' text
    run -1 grep -F '<script' report.html
}

@test "embeddings are searched, and terms describe them" {
    seq 0 89 | awk '{ print NR == 4 ? "" : $1 % 3 == 0 ? "tea " ($1 % 2 ? "cup" : "pot") : $1 % 2 ? "cup" : "pot" }' > in.txt
    embeddings 90 70 > vectors.csv
    vectorize -q --lines --embeddings vectors.csv in.txt > in.adit
    moga-cluster in.adit > out
    csv cluster < out | paste -d ' ' - - - | uniq | gives '1 2 3'
    table clusters -c words out | head -n 1 | gives tea
    table method -c vectors out | gives embeddings
    adit-predict out in.adit | csv predicted | same - <(csv cluster < out)
    fails 1 'vectorize --like MODEL --embeddings' adit-predict out --lines in.txt
    vectorize -q --lines --embeddings in.adit in.txt | csv | same - <(csv < in.adit)
    moga-cluster -q -k 2 --ignore embedding in.adit | table method -c vectors | gives unchanged
}

@test "embeddings that do not suit the documents" {
    notes
    embeddings 5 3 > short.csv
    fails 1 'short.csv has 5 embeddings for 6 documents' vectorize -l --embeddings short.csv notes.txt
    embeddings 6 3 | sed '4s/^[^,]*/nan/' > gap.csv
    fails 1 'gap.csv: row 4 has NaN' vectorize -l --embeddings gap.csv notes.txt
    fails 1 'its vectors are sparse' vectorize -l --embeddings <(vectorize -l notes.txt) notes.txt
    fails 1 'absent: cannot open' vectorize -l --embeddings absent notes.txt
    fails 2 'cannot both be standard input' vectorize -l --embeddings - < notes.txt
}

@test "new documents get the nearest topic, from text or from vectors" {
    notes
    vectorize --lines notes.txt | moga-cluster -k 2 -o topics.adit
    printf '%s\n' id,text,stars 'a,Engines &amp; brakes,1' 'b,zebra crossing,2' 'c,a pear,3' > new.csv
    warns '1 of 3 documents got no cluster' adit-predict topics.adit new.csv
    adit-predict topics.adit new.csv -o again.adit 2>&1 | grep -c 'of 3 documents' | gives 1
    csv name,stars,predicted < out | gives a,1,2 b,2, c,3,1
    vectorize -q --like topics.adit new.csv | adit-predict -q topics.adit | csv predicted,similarity |
        same - <(csv predicted,similarity < out)
    adit-predict --lines topics.adit notes.txt | csv predicted,similarity > again
    csv cluster,similarity < topics.adit | near - again
    printf '%s\n' label,text fruit,pears car,oil | adit-predict topics.adit | adit-eval | csv f_measure,clusters | gives 1,2
    mkdir inbox
    echo oil > inbox/a
    adit-predict topics.adit inbox | csv name,predicted | gives a,2
    fails 1 'vectorize --like MODEL' adit-predict topics.adit <(vectorize new.csv)
    fails 1 'lack the vectors' adit-predict <(adit-filter -c name,cluster 'row > 0' topics.adit) new.csv
    fails 1 "lacks the column 'cluster'" adit-predict <(adit-filter -c terms 'row > 0' topics.adit) new.csv
    fails 1 'none of its records' adit-predict <(adit-filter 'row < 0' topics.adit) new.csv
    fails 2 'choose one of' adit-predict --lines --files topics.adit new.csv
}

@test "the columns of text are the model's, unless others are named" {
    printf '%s\n' id,review,reply 1,tea,oil 2,oil,tea > in.csv
    vectorize --text review in.csv | moga-cluster -k 2 -o topics.adit
    adit-predict topics.adit in.csv | csv predicted | gives 1 2
    adit-predict --text reply topics.adit in.csv | csv predicted | gives 2 1
}

@test "new rows of a table are standardized as the old ones were" {
    printf '%s\n' day,mm,same 2020-01-0{1,2},100{0,1},7 2024-01-0{1,2},100{8,9},7 > in.csv
    moga-cluster -k 2 in.csv -o model.adit
    adit-print --no-header -t clusters -c words model.adit | gives '-day, -mm' 'day, mm'
    adit-predict model.adit in.csv | csv predicted,similarity | near - <(csv cluster,similarity < model.adit)
    printf '%s\n' mm,same,day 1007,0,2023-06-01 1002,9,2020-06-01 ,7,2020-06-01 > new.csv
    warns '1 of 3 rows got no cluster' adit-predict model.adit new.csv
    csv mm,predicted < out | gives 1007,2 1002,1 ,
    fails 2 'reads no documents' adit-predict --lines model.adit new.csv
    printf '%s\n' x,y 1,0 9,1 0,1 1,9 | moga-cluster -k 2 --no-standardize -o model.adit
    printf '%s\n' y,x 0.1,0 0,50 | adit-predict model.adit | csv predicted | gives 2 1
}

@test "stored clusters assign their own records as before" {
    for stored in "$ROOT"/tests/streams/1.{0-clusters,1-topics,1-standardized}.adit; do
        adit-predict "$stored" "$stored" | csv predicted | same - <(csv cluster < "$stored")
    done
}

@test "long documents find their neighbours through their heaviest terms, on any number of threads" {
    adit-synth corpus -n 4 --documents 600 --length 400 | vectorize > long.adit
    moga-cluster -j 1 long.adit -o one.adit
    scores_at_least 0.95 < one.adit
    moga-cluster -j 3 long.adit | cmp - one.adit
}

@test "a cluster that the short search had to spare is merged away" {
    adit-synth corpus --documents 2000 -n 20 --length 60 --words 5000 | vectorize -q > in.adit
    moga-cluster -k 19..23 --population 2 in.adit | adit-print --no-header -t range -c k,chosen | grep '1$' | gives $'20\t1'
}
