#!/usr/bin/env bats
# What becomes of bibit-grow's modules: their report, their view, their pipeline, and the filters.

load helper

PATH=$ROOT/pipelines:$PATH

# A DataSet of 12 samples, in whose 4 tumours probes 1 to 30 are lowered and 31 to 40 are raised.
# Probe 35 is so most clearly. Gene 1 has markup in its name, as have a subset and a gene set.
setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    {
        printf '%s\n' '^DATASET = GDS1' \
            '^SUBSET = 1' '!subset_description = <b>tumour' '!subset_sample_id = GSM2,GSM5,GSM8,GSM11' '!subset_type = state' \
            '^SUBSET = 2' '!subset_description = normal' '!subset_sample_id = GSM1,GSM3,GSM4,GSM6,GSM7,GSM9,GSM10,GSM12' '!subset_type = state' \
            '!dataset_table_begin'
        adit-synth matrix --rows 200 --cols 12 -n 0 --height 1 --width 1 | adit-print | awk -F '\t' -v OFS='\t' '
            NR == 1 { $1 = "ID_REF\tIDENTIFIER"; gsub(/s/, "GSM") }
            NR > 1 {
                for (j = 3; j <= 12 && NR <= 41; j += 3) $j += NR <= 31 ? -12 : NR == 36 ? 60 : 12
                $1 = "p" NR - 1 "\t" (NR == 2 ? "<b>" : "") "G" NR - 1
            } 1'
        echo '!dataset_table_end'
    } > set.soft
    { printf 'GO:1\t<b>growth' && printf '\tG%d' {2..21} && printf '\nGO:2\thttp://go/2' && printf '\tG%d' {22..200} && echo; } > sets.gmt
    bibit-grow -q set.soft -o modules
    adit-enrich -q --sets sets.gmt modules -o enriched
}

take() {
    cp "$BATS_FILE_TMPDIR"/* .
}

# says TEXT...: out.html is well-formed, and has each as text.
says() {
    xmllint --xpath 'string(/html/body)' out.html > text
    for text; do
        grep -qF -- "$text" text || { echo "it does not say: $text"; return 1; }
    done
}

@test "the report opens with its finding, and a caption has the best terms" {
    take
    adit-plot enriched -o out.html
    says 'Module 1 has 10 probes raised and 30 lowered in 4 of 12 samples. Its samples match state=<b>tumour (4 of 4, q = 0.004). Its genes are rich in <b>growth [GO:1] (20 of 20, q = ' \
        'set the bar at' 'take the terms as leads' 'Annotations: state=<b>tumour (4 of 4, q = 0.004). Gene sets: <b>growth' \
        'The frame holds the strongest 36 of its 40 probes and its 4 samples. Beside it are the other 8 samples.' \
        'Gene sets tested: 2, over 199 of the 200 rows.'
    run -1 grep -F '<b>' out.html
    adit-enrich -q --sets sets.gmt --fdr 0 modules | adit-plot -o out.html
    says 'No annotation has q ≤ 0. No gene set has q ≤ 0.'
}

@test "raised rows come before lowered ones, under a strip of the annotations" {
    take
    adit-plot modules -o out.svg
    xmllint --xpath '//*[@font-size="10"]/text()' out.svg > labels
    sed -n 's/.*(p\([0-9]*\))$/\1/p' labels > rows
    head -n 1 rows | gives 35
    awk '{ print ($1 > 30) }' rows | uniq -c | awk '{ print $1, $2 }' | gives '10 1' '26 0'
    grep GSM labels | sed -n 1,5p | gives GSM2 GSM5 GSM8 GSM11 GSM1
    xmllint --xpath '//*[local-name()="rect"]/*/text()' out.svg | gives '&lt;b&gt;tumour' normal
}

@test "an annotation that would be mostly grey gets no strip" {
    adit-synth matrix --rows 200 --cols 120 --count 1 | bibit-grow -q -o modules
    seq 120 | awk 'BEGIN { print "sample,well,plate" } { print "s" $1 ",w" $1 % 60 ",p" $1 % 2 }' > samples.csv
    adit-enrich --samples samples.csv modules | adit-plot -o out.svg
    grep -oE '>(well|plate)<' out.svg | sort -u | gives '>plate<'
}

@test "a profile's columns go from low to high, and its rows are drawn" {
    adit-synth matrix --rows 300 --cols 40 -n 0 --height 1 --width 1 | adit-print | awk -F '\t' -v OFS='\t' '
        NR > 1 && NR <= 41 { for (j = 2; j <= 41; j++) $j = j <= 15 ? (8.5 - j) / 4 + $j / 50 : 3 * ($j - $2) }
        NR > 1 && NR <= 11 { for (j = 2; j <= 41; j++) $j = -$j } 1' > matrix.tsv
    bibit-grow -q --model profile -n 1 matrix.tsv | adit-plot -o out.html
    says 'with one profile' 'of them mirrored' 'A star marks a profile'
    xmllint --xpath '//*[@font-size="10"]/text()' out.html | grep -xE 's([1-9]|1[0-4])' | tr -d s > order
    sort -n order | cmp -s order - || sort -rn order | same order -
    grep -c 'opacity="0.4"' out.html | gives 36
}

@test "single cells give a small report, and their modules are scored as if they were dense" {
    awk 'BEGIN {
        for (i = 1; i <= 150; i++)
            for (j = 1; j <= 1200; j++)
                if ((i * i * j + j * j * 7 + i) % 101 < (i <= 30 && j % 4 == 0 ? 80 : 4))
                    entries[++n] = i " " j " " 1 + (i + j) % 3
        print "%%MatrixMarket matrix coordinate integer general\n150 1200", n
        for (k = 1; k <= n; k++) print entries[k]
    }' > cells.mtx
    seq 1200 | awk 'BEGIN { print "cell,type,well" } { print $1 ",t" $1 % 4 ",w" $1 % 17 }' > cells.csv
    bibit-grow -q -n 1 --seeds 16 cells.mtx | adit-enrich --samples cells.csv -o found
    adit-plot found -o out.html
    says 'Its cells match type=t0' 'The cells shown are evenly spaced.' others
    [ "$(wc -c < out.html)" -lt 120000 ]
    for options in '' --normalize; do
        msr-score $options found | csv msr > sparse
        adit-filter -c rows,cols 'id > 0' found | msr-score $options | csv msr | near sparse -
    done
}

@test "a report of no modules says what that means" {
    adit-synth matrix --rows 200 --cols 20 -n 0 | bibit-grow -q | adit-plot -q -o out.html
    says 'No module stood out'
}

@test "a terminal shows each module's terms and genes, within its width" {
    take
    script -qec 'stty cols 72; adit-filter "id == 1" enriched' /dev/null | tr -d '\r' > view
    grep -x '  matches    4 of 4, q = 0.004: state=<b>tumour' view
    grep '^  rich in    20 of 20, q = .*: <b>growth \[GO:1\]$' view
    grep '^  raised     G35, ' view
    grep '^  lowered .*\.\.\.$' view | wc -L | gives 72
    grep -x '  samples    GSM2, GSM5, GSM8, GSM11' view
}

@test "modules.sh tests whatever it has, and leaves its three files" {
    take
    SETS=sets.gmt modules.sh set.soft -q | cut -f 1,6,8 | sed -n 2p | gives $'1\tstate=<b>tumour\tGO:1'
    grep -c '^bicluster_1' modules.gmt | gives 1
    grep -q 'Its genes are rich in' modules.html
    script -qec 'modules.sh set.soft -q' /dev/null | grep '^  matches    4 of 4, q = 0.004: state=<b>tumour'
    modules.sh set.soft -q | cut -f 6,8 | sed -n 2p | gives $'state=<b>tumour\t'
    adit-synth matrix --rows 200 | modules.sh - | sed -n 1p | gives $'id\tn_rows\tn_cols\tmodel\tscore'
}

@test "the subsets follow their samples through binarize, when one is left out" {
    take
    binarize --ignore GSM1 set.soft | bibit-gen -q -r 10 -c 4 | adit-print --table columns | sed -n 1,3p |
        gives $'name\tstate' $'GSM2\t<b>tumour' $'GSM3\tnormal'
}

@test "a stored stream of enriched modules keeps its terms" {
    adit-plot "$ROOT/tests/streams/1.1-modules.adit" -o out.html
    says 'Its samples match state=<b>tumour' 'Its genes are rich in <b>growth [GO:1] (20 of 20'
}
