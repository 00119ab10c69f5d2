#!/usr/bin/env bats
# 10x .h5 and .h5ad. tests/hdf5_write.c says how the files are spelt.

load helper

# write LINE...: makes in.h5.
write() {
    [ -n "${ADIT_HDF5:-}" ] || skip 'built without HDF5'
    printf '%s\n' "$@" | "$ADIT_BUILD/tests/hdf5_write" in.h5
}

# The same two genes in three cells, as CSR.
csr() {
    printf "$1%s\n" '/data f4+gzip 3 4 7 2' '/indices i4+gzip 3 1 0 0' '/indptr i8 4 0 2 2 3' \
        '@encoding-type text - csr_matrix' '@shape i8 2 3 2'
}

# h5ad LINE...: with that as X, and then the lines.
h5ad() {
    write "$(csr X)" 'obs/_index text 3 a b c' 'obs@_index text - _index' 'obs@column-order f4 0' \
        'var/symbol text 2 ACTB CD4' 'var@_index text - symbol' "$@"
}

tenx_counts() {
    printf "$1/%s\n" 'data i4+shuffle 3 4 7 2' 'indices i8+shuffle 3 1 0 0' 'indptr i8 4 0 2 2 3' 'shape i4 2 2 3' \
        'barcodes fixed 3 a b c'
}

tenx() {
    write "$(tenx_counts matrix)" 'matrix/features/name fixed 2 ACTB CD4' 'matrix/features/id fixed 2 E1 E2' "$@"
}

genome() {
    tenx_counts "$1"
    printf '%s\n' "$1/gene_names fixed 2 ACTB CD4" "$1/genes fixed 2 E1 E2"
}

has_counts() {
    json --columns name,values "$@" in.h5 |
        gives '{"name":"ACTB","values":{"a":7,"c":2}}' '{"name":"CD4","values":{"a":4}}'
}

values() {
    adit-print --no-header --columns values "$@" in.h5
}

# shellcheck disable=SC2154 # `fails` sets stderr
refused() {
    fails 1 "$1" adit-print in.h5
    [[ -z $output && $stderr == 'adit-print: in.h5: '* ]]
}

@test "Cell Ranger 3's file" {
    tenx 'matrix/features/feature_type fixed 2 Gene_Expression Gene_Expression' 'matrix/features/genome fixed 2 hg hg'
    has_counts
    adit-print --format csv in.h5 | sed -n '1p; 3p' | gives name,gene_id,feature_type,genome,values 'CD4,E2,Gene Expression,hg,a:4'
    binarize in.h5 | csv bits | gives '"a,c"' a
    gzip -c in.h5 | json | same - <(json in.h5)
    same_at_any_thread_count 'adit-import in.h5'
    fails 1 'must be the only input' adit-import in.h5 in.h5
}

@test "Cell Ranger 2's file has a matrix for each genome" {
    write "$(genome hg19)"
    has_counts
    write "$(genome hg19)" "$(genome mm10)" 'hg19/data i4 3 1 1 1'
    refused 'choose with --layer among hg19, mm10'
    has_counts --layer mm10
}

@test "AnnData's genes are rows, from CSR, CSC or dense" {
    h5ad
    has_counts
    h5ad 'X/data i8 3 7 2 4' 'X/indices i8 3 0 2 0' 'X/indptr i4 3 0 2 3' 'X@encoding-type text - csc_matrix'
    has_counts
    h5ad 'X f4+gzip 3x2 7 4 0 0 2.5 -1'
    json in.h5 | gives '{"name":"ACTB","values":[7,0,2.5]}' '{"name":"CD4","values":[4,0,-1]}'
    h5ad 'X i4 3x2 7 0 0 0 0 1'
    values | gives a:7 c:1
    h5ad 'X/data bool 3 1 0 1'
    values | gives c:1 a:1
    h5ad 'X/data f4+gzip 3'
    values | gives '' ''
}

@test "counts come before raw, and raw before X" {
    raw=('raw/X f4 3x1 1 2 3' 'raw/var/_index text 1 RAW' 'raw/var@_index text - _index')
    h5ad 'X f4 3x2 1 1 1 1 1 1' "${raw[@]}" "$(csr layers/counts)" 'layers/spliced f4 3x2 5 6 5 6 5 6'
    has_counts
    has_counts --layer layers/counts
    values --layer X | gives 1,1,1 1,1,1
    values --layer spliced | gives 5,5,5 6,6,6
    values --layer raw | gives 1,2,3
    fails 2 "no matrix 'x'; --layer may name counts, raw, X, spliced" adit-import --layer x in.h5
    h5ad "${raw[@]}" 'layers/spliced f4 3x2 5 6 5 6 5 6'
    json in.h5 | gives '{"name":"RAW","values":[1,2,3]}'
    h5ad 'X none' "$(csr layers/only)"
    has_counts
}

@test "the annotations of cells and genes are kept" {
    h5ad 'obs@column-order text 8 type dose depth share kept age name pairs' \
        'obs/type/codes i4 3 1 -1 0' $'obs/type/categories text 2 B e\xcc\x81' \
        'obs/dose/codes i4 3 0 0 1' 'obs/dose/categories f4 2 0.5 2' \
        'obs/depth i8 3 11 0 2' 'obs/share f4 3 0.25 nan 1' 'obs/kept bool 3 1 0 1' \
        'obs/age/values i8 3 30 0 50' 'obs/age/mask bool 3 0 1 0' \
        'obs/name/values text 3 x y z' 'obs/name/mask bool 3 1 0 0' 'obs/pairs record 3 a:1 b:1 c:1' \
        'var@column-order text 1 values' 'var/values f4 2 1 2'
    warns "left out the annotation 'pairs'" adit-import in.h5
    adit-print --format csv --table columns out |
        gives name,type,dose,depth,share,kept,age,name_ $'a,\xc3\xa9,0.5,11,0.25,True,30,' b,,0.5,0,,False,,y c,B,2,2,1,True,50,z
    json out | tail -n 1 | gives '{"name":"CD4","values_":2,"values":{"a":4}}'
    binarize out | adit-print --table columns --no-header --columns type | tail -n 1 | gives B
}

@test "files of AnnData 0.7 and 0.6" {
    h5ad 'obs@column-order text 1 type' 'obs/type i4 3 1 1 0' 'obs/__categories/type text 2 B T' \
        'obs/type@categories reference - /obs/__categories/type'
    adit-print --format csv --table columns in.h5 | gives name,type a,T b,T c,B
    write "$(csr raw.X | sed 's/encoding-type/h5sparse_format/; s/_matrix//; s/@shape/@h5sparse_shape/')" \
        'raw.var record 2 ACTB:0 CD4:0' 'obs record 3 a:1 b:1 c:0' 'uns/kind_categories fixed 2 B T'
    has_counts
    adit-print --format csv --table columns in.h5 | gives name,kind a,T b,T c,B
}

@test "entries and names that do not fit the shape are refused" {
    h5ad 'X/indices i4 3 1 2 0'
    refused 'index 2, which is outside the stated shape of 2 genes'
    h5ad 'X/indices i4 3 1 -1 0'
    refused 'index -1, which is outside'
    h5ad 'X/indices i8 3 1 4294967296 0'
    refused 'outside the stated shape'
    h5ad 'X/indptr i8 3 0 2 3'
    refused 'the stated shape needs 4'
    h5ad 'X/indptr i8 4 0 3 2 3'
    refused 'never fall'
    h5ad 'X/indptr i8 4 0 2 2 4'
    refused 'states 4 entries, and there are 3'
    h5ad 'X/data f4 4 1 2 3 4'
    refused 'has 4 values, and'
    h5ad 'obs/_index text 2 a b'
    refused '/obs/_index has 2 values, and the matrix has 3 cells'
    tenx 'matrix/features/id fixed 1 E1'
    refused 'has 1 value, and the matrix has 2 genes'
    h5ad 'obs@column-order text 1 t' 'obs/t/codes i4 3 0 0 1' 'obs/t/categories text 1 B'
    refused 'has the code 1'
    h5ad 'X@shape i8 2 900000000000000 2'
    refused 'MiB of memory'
    h5ad 'X f4+gzip 9000000x9000000'
    refused 'too large'
    h5ad 'X/data i8 3 1 1 1e17'
    refused 'would lose digits'
}

@test "what is damaged, foreign or elsewhere is refused" {
    h5ad 'X/data f4+lzf 3 4 7 2'
    refused "/X/data has the compression 'lzf'"
    h5ad 'X/data f4+external 3 4 7 2'
    refused 'stored in other files'
    h5ad
    mv in.h5 other.h5
    h5ad 'X link - other.h5'
    refused 'other files'
    h5ad 'X/indices none'
    refused "/X has no 'indices'"
    h5ad 'X/data text 3 a b c'
    refused 'holds no real numbers'
    h5ad 'X f4 6 1 2 3 4 5 6'
    refused '/X is not a matrix'
    h5ad 'X@encoding-type text - coo_matrix'
    refused 'CSR or CSC'
    h5ad 'X@shape i8 1 3'
    refused "the attribute 'shape' of /X is damaged"
    h5ad 'obs i4 3 1 2 3'
    refused 'not a data frame'
    h5ad $'obs/_index text 3 a b \xe9'
    refused 'not UTF-8'
    write 'weights f4 2 1 2'
    refused 'holds no matrix of 10x Genomics or of AnnData'
    head -c -100 other.h5 > in.h5
    refused 'damaged or cut short'
    sed 's/x^/xx/' other.h5 > in.h5
    refused 'damaged or cut short'
}
