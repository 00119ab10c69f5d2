#!/usr/bin/env bats

load helper

# block [NAME]: one bicluster, of rows 0 to 9 of 100 and columns a to c of 6. NAME is a format.
block() {
    seq 0 99 | awk -v name="${1:-g%d}" 'BEGIN { print "gene,a,b,c,d,e,f" }
        { printf name ",%s,0,0,0\n", $1, $1 < 10 ? "1,1,1" : "0,0,0" }' | bibit-gen -q -o block
}

# gene_set NAME DESCRIPTION GENE...
gene_set() {
    local IFS=$'\t'
    echo "$*"
}

write_sets() {
    {
        gene_set hit 'the best, by far' g{0..7} g{50..61} absent
        gene_set miss '' g{9..99}
        gene_set rest na g8 g{20..39}
    } > sets.gmt
}

terms() {
    adit-print --table enrichment --format csv --no-header --columns "$1"
}

# enrich [OPTION]...: the terms of the block, in full.
enrich() {
    adit-enrich -q "$@" block | adit-print --table enrichment
}

# dataset PREFIX: two numbered probes for each of 30 genes. The first five genes are high in tumours.
dataset() {
    printf '%s\n' '^DATASET = GDS1' \
        '^SUBSET = 1' '!subset_description = tumour' '!subset_sample_id = GSM1,GSM2,GSM3' '!subset_type = disease state' \
        '^SUBSET = 2' '!subset_type = disease state' '!subset_sample_id = GSM6,GSM5,GSM4' '!subset_description = a = b' \
        '^SUBSET = 3' '!subset_description = 035' '!subset_sample_id = GSM1,GSM4' '!subset_type = individual' \
        '!dataset_table_begin'
    gene_set ID_REF IDENTIFIER GSM{1..6}
    seq 0 59 | awk -v OFS='\t' -v probe="$1" \
        '{ high = $1 < 10; print probe ($1 + 1), "g" int($1 / 2), high, high, high, 0, 0, 0 }'
    echo '!dataset_table_end'
}

@test "the tail and the false discovery rates agree with their definitions" {
    "$ADIT_BUILD/tests/unit/enrich"
}

@test "the best gene set joins the record, and its test is in the table" {
    block
    write_sets
    adit-enrich --sets sets.gmt block 2>&1 > out |
        gives 'adit-enrich: 100 of the 100 rows match a gene set; testing 3 of the 3 sets among 100 genes'
    csv id,n_rows,term,sample_term,sample_q_value < out | gives 1,10,hit,,
    terms id,side,term,description,overlap,size,members < out |
        gives '1,rows,hit,"the best, by far",8,20,"g0,g1,g2,g3,g4,g5,g6,g7"'
    # (C(20,8) C(80,2) + C(20,9) 80 + C(20,10)) / C(100,10), and three times that.
    terms expected,p_value,q_value < out | near - <(echo 2,2.37827496403e-05,7.13482489211e-05)
    csv q_value < out | same - <(terms q_value < out)
    adit-enrich -q --sets sets.gmt --fdr 1 block | terms term,overlap | gives hit,8 rest,1 miss,1
}

@test "the universe is the matrix's genes that are in some set, and the bounds count within it" {
    block
    { gene_set a '' g{0..4} x{1..600}; gene_set b '' g{5..8}; gene_set c '' g{20..50}; } > sets.gmt
    adit-enrich -q --sets sets.gmt --max-size 30 block > out
    adit-print --table tested out | gives $'side\tnames\tmatched\tuniverse\tterms\tfdr' $'rows\t100\t40\t40\t1\t0.05'
    terms term,size,expected < out | gives a,5,1.125
    adit-enrich -q --sets sets.gmt --min-size 31 --max-size all block | csv term,q_value | gives ,
    fails 1 'no set has from 32 to 500' adit-enrich --sets sets.gmt --min-size 32 block
    fails 2 'is over' adit-enrich --sets sets.gmt --min-size 600 block
}

@test "a GMT file reads the same however it was saved" {
    block
    write_sets
    enrich --sets sets.gmt > wanted
    for change in 's/$/\r/' 's/$/\t\t\t/' 's/[^\t]*/"&"/g' 's/\t/ \t /g' 's/\tg[0-9]*/&,1.0/g' \
        's/\tg1\t/\tg1\t\tg1\t/' '1s/^/\xef\xbb\xbf# GO\n\n\t\t\n/' 'p' '2s/\t/\t"lone/'; do
        enrich --sets <(sed "$change" sets.gmt) | same wanted -
    done
    enrich --sets <(tr '\n' '\r' < sets.gmt | iconv -t UTF-16 | gzip) | same wanted -
    enrich --sets <(head -n 1 sets.gmt) --sets <(tail -n 2 sets.gmt) | same wanted -
    sed 's/the best, by far/"""caf\xe9"""/' sets.gmt > latin.gmt
    fails 1 'latin.gmt:1: ' adit-enrich --sets latin.gmt block
    adit-enrich -q --sets latin.gmt --encoding latin1 block | terms description | gives '"""café"""'
}

@test "a malformed GMT file is refused" {
    block
    write_sets
    sed '2s/\t/ /g' sets.gmt > bad.gmt
    fails 1 "bad.gmt:2: 'miss  g9" adit-enrich --sets bad.gmt block
    fails 1 ':3: the set has no name' adit-enrich --sets <(sed 's/^rest//' sets.gmt) block
    fails 1 'lists no genes' adit-enrich --sets <(cut -f 1,3 sets.gmt) block
    fails 1 ':1: the description runs on' adit-enrich --sets <(sed 's/the best, by far/"a\nb"/' sets.gmt) block
    fails 1 'lists no genes' adit-enrich --sets /dev/null block
    fails 1 "such as 'g1', for their description" adit-enrich block \
        --sets <(gene_set a g{1..9} && gene_set b g{2..9} g1)
    fails 1 'absent.gmt' adit-enrich --sets absent.gmt block
}

@test "names that match nothing are shown, and so is having nothing to test" {
    block p%d
    write_sets
    fails 1 "it has names like 'p0', and sets.gmt has names like 'g0'" adit-enrich --sets sets.gmt block
    fails 1 "the matrix has names like 'p0', and that file has names like 'x'" \
        adit-enrich --sets sets.gmt --map <(echo x,g1) block
    fails 1 "its row 'p1' is the gene 'Trp53'" adit-enrich --sets sets.gmt --map <(echo p1,Trp53) block
    fails 1 'expected a table' adit-enrich --sets sets.gmt --map <(echo p1) block
    fails 2 'nothing to test' adit-enrich block
    fails 2 '--map is for --sets' adit-enrich --map sets.gmt block
    fails 1 'needs biclusters' adit-enrich --sets sets.gmt <(adit-synth matrix --rows 200)
    fails 1 'pipe in the biclusters' adit-enrich sets.gmt
    fails 1 'run adit-merge first' adit-enrich --sets sets.gmt <(dataset p | bibit-gen -q --shard 1/2)
}

@test "a map turns probes into genes, each counted once" {
    block p%d
    write_sets
    seq 0 99 | awk '{ print "p" $1 "\t" ($1 == 0 ? "x /// g0 /// g50" : $1 == 1 ? "g0" : "g" $1) }' > map.tsv
    adit-enrich -q --sets sets.gmt --map map.tsv block > out
    terms overlap,size,members < out | gives '7,19,"g0,g2,g3,g4,g5,g6,g7"'
    adit-print --table probes --no-header out | same - map.tsv
    enrich --sets sets.gmt --map <(awk -F '\t' 'BEGIN { print "n,symbol,probe" } { print NR "," $2 "," $1 }' map.tsv) |
        same - <(adit-print --table enrichment out)
}

@test "case is ignored where it must be, and so is the version of an Ensembl id" {
    block
    write_sets
    adit-enrich --sets <(tr g G < sets.gmt) block 2>&1 > out | grep 'if case is ignored'
    terms overlap < out | gives 8
    adit-enrich -q --sets <(sed 's/g0/G0/' sets.gmt) block | terms overlap | gives 7
    block ENSG%d.12
    adit-enrich -q --sets <(sed 's/\tg/\tENSG/g' sets.gmt) block | terms overlap | gives 8
}

@test "each value of a table of samples is a term" {
    block
    printf '%s\n' sample,tissue,batch f,lung,2 c,liver,1 absent,liver,1 a,liver,1 d,lung,1 b,liver,1 e,lung,2 > samples.csv
    warns 'left out 1 annotation with no text: batch' adit-enrich --samples samples.csv block
    csv term,sample_term < out | gives ,tissue=liver
    terms p_value,q_value < out | near - <(echo 0.05,0.1)
    terms side,members < out | gives 'cols,"a,b,c"'
    adit-enrich --samples samples.csv --type batch=string --fdr 0.5 block | terms term | gives tissue=liver batch=1
    warns '5 of the 6 columns have annotations' adit-enrich --samples <(sed '/^e/d; s/^/x,/' samples.csv) block
    terms p_value < out | near - <(echo 0.1)
    fails 1 "its first line is about the sample 'f'" adit-enrich --samples <(sed "1d; s/,.$//; 2s/lung/skin/" samples.csv) block
    fails 1 "names like 'a', and" adit-enrich --samples <(sed 's/^./&&/' samples.csv) block
    fails 1 'no column of text' adit-enrich --samples <(cut -d , -f 1,3 samples.csv) block
}

@test "a GEO DataSet brings its subsets and its genes" {
    write_sets
    dataset p > set.soft
    adit-print --table columns --format csv set.soft | gives 'name,disease state,individual' \
        GSM1,tumour,035 GSM2,tumour, GSM3,tumour, 'GSM6,a = b,' 'GSM5,a = b,' 'GSM4,a = b,035'
    adit-import set.soft | binarize | bibit-gen -q | adit-enrich -q --sets sets.gmt > out
    terms term,overlap,size < out | gives hit,5,8 'disease state=tumour,3,3'
    adit-info --count set.soft <(adit-print set.soft) | gives 120
    adit-enrich -q --sets <(gene_set probes '' p{1..20}; gene_set more '' p{21..60}) out |
        terms side,term,overlap | grep rows | gives rows,probes,10
    binarize --name IDENTIFIER set.soft | bibit-gen -q | adit-enrich -q --sets sets.gmt | csv term | gives hit
    fails 1 "its row '1' is the gene 'g0'" adit-enrich --sets <(gene_set entrez '' {1..20}) <(dataset '' | bibit-gen -q)
}

@test "a series matrix brings its sources and characteristics" {
    printf '%b\n' '!Series_title\t"x"' '!Sample_geo_accession\t"GSM1"\t"GSM2"\t"GSM3"' \
        '!Sample_source_name_ch1\t"a: b"\t"caf\xe9"\t"NA"' \
        '!Sample_characteristics_ch1\t"tissue: liver"\t"age: 3"\t"wild type"' \
        '!Sample_characteristics_ch1\t"age: 5"\t""\t"tissue: lung"' \
        '!Sample_characteristics_ch2\t"tissue: pool"' '!series_matrix_table_begin' \
        '"ID_REF"\t"GSM1"\t"GSM2"\t"GSM3"' '"p1"\t1\t2\t3' '!series_matrix_table_end' |
        adit-print --table columns --format csv |
        gives 'name,source,tissue,age,characteristics,tissue (channel 2)' \
            'GSM1,a: b,liver,5,,pool' 'GSM2,caf�,,3,,' 'GSM3,,lung,,wild type,'
}

@test "filters keep the terms of the records that they keep, and a second run replaces the first" {
    adit-synth matrix --rows 200 --cols 20 -n 3 --height 12 --width 8 -o matrix
    adit-print --table planted --format gmt matrix > sets.gmt
    binarize matrix | bibit-gen -q -r 7 -c 6 -o found
    same_at_any_thread_count 'adit-enrich -q --sets sets.gmt found'
    for filter in 'topn -n 3' 'topn --by n_cols' 'adit-filter n_cols>6' 'msr-score --delta 0.03' 'msr-score -n 2'; do
        $filter out1 > kept
        adit-filter 'not missing(term)' kept | csv id | sort -n > ids
        terms id < kept | uniq | same ids -
        different <(terms id < kept) <(terms id < out1)
    done
    csv q_value < out1 | grep . | sort -g | sed -n 1p > least
    topn -n 1 out1 | csv q_value | same least -
    msr-score out1 | topn -n 1 --by q_value | csv q_value | same least -
    adit-enrich -q --sets sets.gmt --fdr 1 out1 | adit-print --table enrichment |
        same - <(adit-enrich -q --sets sets.gmt --fdr 1 found | adit-print --table enrichment)
    adit-filter 'id < 0' out1 | adit-enrich -q --sets sets.gmt | terms id | gives
}
