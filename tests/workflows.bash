# shellcheck shell=bash
# For the tests of the sharded workflows, which must give what biclusters.sh gives.

export PATH=$ROOT/pipelines:$PATH
export MIN_ROWS=4 MIN_COLS=8 POOL=300 TOP=6
unset MAKEFLAGS MAKELEVEL

MATRIX_FILE="it's a matrix.tsv"

# new_matrix SEED: with a date long past, which must not make it look unchanged.
new_matrix() {
    adit-synth matrix --rows 400 --cols 30 --width 10 --seed "$1" -o "$MATRIX_FILE"
    touch -d 2001-01-01 "$MATRIX_FILE"
}

# is_unsharded RESULT [OPTION]...: it has the records that one process finds in the matrix.
is_unsharded() {
    biclusters.sh "$MATRIX_FILE" "${@:2}" > /dev/null
    adit-info --count "$1" | gives "$TOP"
    adit-print "$1" | same <(adit-print biclusters.adit) -
}

# Puts a bibit-gen on the PATH that notes each shard's arguments and threads in the file `started`.
# While the file `trip` names a shard, that one writes half of its output, and then runs $1.
watch_shards() {
    mkdir spy
    cat > spy/bibit-gen << END
#!/usr/bin/env bash
real=${ADIT_BUILD@Q}/bin/bibit-gen
here=${PWD@Q}
[ "\$1" = --shard ] || exec "\$real" "\$@"
echo "\$* bound=\$OMP_PROC_BIND threads=\$OMP_NUM_THREADS" >> "\$here/started"
grep -sqFx "\$2" "\$here/trip" || exec "\$real" "\$@"
"\$real" "\$@" -o "\$here/whole"
head -c \$((\$(wc -c < "\$here/whole") / 2)) "\$here/whole"
touch "\$here/tripped"
$1
END
    chmod +x spy/bibit-gen
    PATH=$PWD/spy:$PATH
    : > started
}

# started SHARD...: just these were started since the last call.
started() {
    cut -d ' ' -f 2 started | sort | gives "$@"
    : > started
}

enter_folder_with_blanks() {
    mkdir 'a folder'
    cd 'a folder' || return
}
