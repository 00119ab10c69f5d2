# shellcheck shell=bash
# The job of biclusters.sh in shards, for slurm.sh and parallel.sh, which source this file.
#
# It makes a folder with all that the run needs: bits.adit, `shard.sh I [MIB]` and `merge.sh`. The
# folder is named by a hash of what the shards rest on: the bits, shard.sh and its tools' versions. So
# the same command finds its finished shards again, and no old shard is taken for a new one.
#
# Sets `run` to the folder, which runs/latest links to, and `missing` to the shards still to do.

shards=${SHARDS:-8}
min_rows=${MIN_ROWS:-10}
min_cols=${MIN_COLS:-8}
pool=${POOL:-10000}
top=${TOP:-10}

# check_count NAME VALUE
check_count() {
    if ! [[ $2 =~ ^[1-9][0-9]*$ ]]; then
        echo "${0##*/}: $1 is '$2'; expected a whole number from 1" >&2
        exit 2
    fi
}

check_count SHARDS "$shards"

# The tools check their options before they answer, so a bad setting is refused here, and only once.
{
    bibit-gen --min-rows "$min_rows" --min-cols "$min_cols" --version
    msr-score --top "$pool" --version
    topn -n "$top" --version
} > /dev/null

# Without the CPU's kernels, which may differ from node to node.
versions() {
    { bibit-gen --version && msr-score --version; } | cut -d ' ' -f 1,2
}

# receipt I, in the run's folder: ties the shard's bytes to this run, its number and the versions.
receipt() {
    { basename "$(pwd -P)" && echo "$1" && versions && cat "shard-$1.adit"; } | sha256sum
}

mkdir -p runs
draft=runs/.draft-$HOSTNAME-$$
mkdir "$draft"
trap 'rm -rf "$draft"' EXIT
binarize --drop-flat "$@" -o "$draft/bits.adit"

# The number of shards is written out, as an array that is run again counts only its own tasks.
# bibit-gen cannot see the shard's MiB of memory, so it is told three quarters of them. With -o a
# file appears only when it is whole. Bound threads would put every shard on the first CPU.
cat > "$draft/shard.sh" << END
#!/usr/bin/env bash
set -euo pipefail
$(declare -f versions receipt)
i=\${1:-\$SLURM_ARRAY_TASK_ID}
memory=\${2:-\${SLURM_MEM_PER_NODE:-0}}
((memory)) || memory=
export OMP_PROC_BIND=false
bibit-gen --shard "\$i/$shards" --min-rows $min_rows --min-cols $min_cols bits.adit \\
    \${memory:+--memory \$((memory * 3 / 4))M} |
    msr-score --normalize --top $pool -o "shard-\$i.adit"
receipt "\$i" > "shard-\$i.done"
END

chmod +x "$draft/shard.sh"
run=runs/$(versions | cat - "$draft"/* | sha256sum | cut -c 1-12)

# Overlap can be judged only on the whole.
cat > "$draft/merge.sh" << END
#!/usr/bin/env bash
set -euo pipefail
if ! compgen -G 'shard-*.adit' > /dev/null; then
    echo "merge.sh: every shard, from 1 to $shards, is missing; see their own messages" >&2
    exit 1
fi
adit-merge shard-*.adit | topn -n $top --max-overlap 0.25 -o biclusters.adit
adit-plot --format html biclusters.adit -o biclusters.html
END

chmod +x "$draft/merge.sh"
if [ -d "$run" ]; then
    mv "$draft/merge.sh" "$run"
else
    mv -T "$draft" "$run"
fi
ln -sfn "${run##*/}" runs/latest

# A node that crashed can leave a damaged file, and a hand can put another run's in its place.
missing=()
for ((i = 1; i <= shards; i++)); do
    if ! (cd "$run" && receipt "$i" | cmp - "shard-$i.done") &> /dev/null; then
        missing+=("$i")
    fi
done
