# shellcheck shell=bash
# binarize | bibit-gen against the authors' Java, on the first 2,000 genes of Golub's data.

need_peers r-bibitr openjdk
need_data expression/all_aml_train.gct.zst
zstd -dc "$ADIT_DATA/expression/all_aml_train.gct.zst" | sed -n '2s/^[0-9]*/2000/; 1,2003p' > golub.gct

# The Java program takes the bits ready made, as ARFF with an attribute for each gene.
write_arff() {
    binarize -q --paper golub.gct | adit-filter "row <= $1" > bits.adit
    adit-print --no-header --columns name bits.adit > genes
    adit-print --no-header --table columns bits.adit > samples
    adit-print --no-header --index --columns bits bits.adit | awk -F, -v samples="$(wc -l < samples)" '
        BEGIN { print "@relation golub" }
        { print "@attribute g" NR " numeric"; for (k = 1; k <= NF; k++) bit[NR, $k] = 1 }
        END {
            print "@data"
            for (j = 1; j <= samples; j++)
                for (i = 1; i <= NR; i++) printf "%d%s", (i, j) in bit, i < NR ? "," : "\n"
        }' > golub.arff
}

# java_bibit WRITE: 1 writes the biclusters, 0 only counts them.
java_bibit() {
    "$PEERS/bin/java" -jar "$PEERS/lib/R/library/BiBitR/java/BiBit.jar" golub.arff 1 2 2 found genes samples "$1"
}

write_arff 2
start_up=$(seconds 3 'java_bibit 0')
write_arff 2000
mine='binarize -q --paper golub.gct | bibit-gen'
agree "$(eval "$mine" | adit-info --count)" 818896
compare 'BiBit on 2,000 x 38, against Java writing nothing' "$(seconds 11 "$mine > found.adit")" \
    "$(calculate "$(seconds 1 'java_bibit 0') - $start_up")"
compare 'the same to a text file, against Java writing its own' "$(seconds 3 "$mine | adit-print > found.tsv")" \
    "$(calculate "$(seconds 1 'java_bibit 1') - $start_up")"
rm found*
