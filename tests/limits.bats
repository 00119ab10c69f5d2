#!/usr/bin/env bats
# Input of absurd size is handled or refused, within 1 GB. `make bench` times the same.

load helper
load excess

GROWTH='it unpacks to more than the limit of 400'

# With so little memory, the limit on growth applies from 128 MiB.
cap_memory() {
    without_sanitizers "they need the address space"
    export OMP_NUM_THREADS=2
    ulimit -v 976562
}

@test "a compression bomb is refused, however it is packed" {
    cap_memory
    for packer in gzip xz zstd; do
        bomb $packer 'a,b\n' 'xxxxxxxxxxxxxx,\n' > packed
        fails 1 "packed: $GROWTH" adit-import packed
    done
    fails 1 "standard input: $GROWTH" vectorize < packed
    zstd -qdc packed | head -c 200000000 | zip -q > bomb.zip || true
    fails 1 "$GROWTH" adit-import bomb.zip
}

@test "packings and members are counted together" {
    cap_memory
    mkdir folder
    head -c 10000000 /dev/zero | tr '\0' ' ' | zstd -q > folder/1.txt.zst
    for copy in {2..20}; do cp folder/1.txt.zst "folder/$copy.txt.zst"; done
    tar -czf members.tar.gz folder
    fails 1 "$GROWTH" vectorize members.tar.gz

    bomb gzip 'a\n' "$(printf '%0999d' 1)\n" | xz -0 > twice
    fails 1 "$GROWTH" adit-import twice
}

@test "so are the holes of a sparse file, but not a member that is skipped" {
    cap_memory
    truncate -s 200M .hidden
    echo apples > seen
    zip -q - .hidden seen | vectorize -q --min-df 1 | csv name | gives seen

    seq 40000 > sparse
    truncate -s 10G sparse
    tar -cSf sparse.tar sparse
    fails 1 "$GROWTH" vectorize sparse.tar
}

@test "no amount of memory lets a bomb pass 1 GiB" {
    truncate -s 1100M .hidden
    tar -c .hidden | zstd -q > skipped.tar.zst
    fails 1 "$GROWTH" vectorize skipped.tar.zst
}

@test "a sparse matrix is no bomb" {
    cap_memory
    awk 'BEGIN {
        for (col = 0; col < 4000; col++) zeros = zeros "0,"
        for (row = 0; row < 4000; row++) {
            for (part = 0; part < 5; part++) {
                at = 2 * int(4000 * rand())
                printf "%s1,%s", substr(zeros, 1, at), substr(zeros, at + 3)
            }
            print 0
        }
    }' | gzip > sparse.gz
    [ "$(wc -c < sparse.gz)" -lt $((160000000 / 400)) ]
    adit-info --count sparse.gz | gives 4000
}

@test "what is refused as a bomb is read with more memory or from a pipe, and a stream always is" {
    { echo a; yes "$(printf 'x%.0s' {1..99})" | head -n 1400000 || true; } | zstd -q > same.zst
    adit-info --count same.zst | gives 1400000
    cap_memory
    fails 1 "$GROWTH" adit-import same.zst
    zstd -qdc same.zst | adit-import -o same.adit
    [ "$(wc -c < same.adit)" -lt $((140000000 / 400)) ]
    adit-info --count same.adit | gives 1400000
}

@test "a line of gigabytes is refused by every reader" {
    for reader in adit-import 'adit-import --from arff' 'adit-import --from jsonl' itemize 'vectorize --lines'; do
        fails 1 'limit of 64 MiB' bash -c "tr '\0' x < /dev/zero | $reader"
    done
}

@test "a million columns pass within 1 GB" {
    without_sanitizers "they need the address space"
    wide_table 1000000 7 > wide.csv
    capped adit-import -j 2 wide.csv -o wide.adit
    capped adit-print -j 2 --format csv wide.adit | same - wide.csv
    capped binarize -j 2 wide.adit | adit-info --count | gives 7
    fails 1 'of memory' capped gria-fit -j 2 wide.adit
}

@test "a million columns of fractions and text pass within 2 GB" {
    without_sanitizers "they need the address space"
    wide_table 1000000 4 | sed -E '2,$s/,([0-9]),/.5,x\1,/g' > wide.csv
    ulimit -v $((2 * 976562))
    adit-import -j 2 wide.csv | adit-print -j 2 --format csv | same - wide.csv
}

@test "more than the limit of columns are refused" {
    wide_table 1048577 1 > wider.csv
    fails 1 1048576 adit-import wider.csv
}

@test "an expression nested 100,000 deep is refused" {
    wide_table 2 2 > in.csv
    for prefix in '(' -; do
        fails 2 'nested deeper than the limit of 200' adit-filter -- "$(deep_expression $prefix)" in.csv
    done
}

@test "the limits on memory and CPUs are the least of a cgroup's and those above it" {
    limits=$ADIT_BUILD/tests/unit/cgroup
    $limits | gives 'inf inf'
    mkdir -p mount/{,memory/,cpu/}job/step
    echo 0::/job/step > groups
    echo max > mount/job/step/memory.max
    echo max 100000 > mount/job/step/cpu.max
    $limits | gives 'inf inf'
    echo 3000 > mount/job/memory.max
    echo 4000 > mount/memory.max
    echo 125000 50000 > mount/job/cpu.max
    $limits | gives '3000 2.5'
    echo 2500 > mount/job/step/memory.high
    $limits | gives '2500 2.5'

    printf '5:cpu,cpuacct:/job/step\n4:memory:/job/step\n3:cpuset:/job\n0::/\n' > groups
    echo 2000 > mount/memory/job/step/memory.limit_in_bytes
    echo 100000 | tee mount/cpu/job/{,step/}cpu.cfs_period_us
    echo -1 > mount/cpu/job/step/cpu.cfs_quota_us
    $limits | gives '2000 inf'
    echo 50000 > mount/cpu/job/cpu.cfs_quota_us
    $limits | gives '2000 0.5'
}

@test "there are no more threads than memory holds" {
    cap_memory
    adit-synth classes --rows 50000 --cols 8 -o long.csv
    OMP_NUM_THREADS=200 adit-import -v long.csv 2> err | adit-info --count -j 500 | gives 50000
    grep -E ' 14 threads, .* 954 MiB of memory' err
}

@test "long runs of empty lines are counted, whatever their endings" {
    for ending in '\n' '\r\n' '\r'; do
        awk -v ending="$ending" 'BEGIN {
            printf "a,b%s1,2", ending
            for (line = 0; line < 300000; line++) printf "%s", ending
            printf "3,4,5%s6,7%s", ending, ending
        }' > gaps.csv
        fails 1 'gaps.csv:300002: 3 fields' adit-import gaps.csv
        itemize --baskets gaps.csv | csv name | gives 1 2 300002 300003
    done
}
