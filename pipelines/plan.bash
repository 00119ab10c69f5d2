# shellcheck shell=bash
# The job of biclusters.sh in shards, for slurm.sh and parallel.sh, which source this file.
#
# It makes a folder with all that the run needs: bits.adit, `shard.sh I` and `merge.sh`. The folder
# is named by a hash of those. So the same command finds its finished shards again, and after any
# change to the matrix, a setting or the scripts below, no old shard is taken for a new one.
#
# Sets `run` to the folder, which runs/latest links to, and `missing` to the shards still to do.

shards=${SHARDS:-8}
pool=${POOL:-10000}
if ! [[ $shards =~ ^[1-9][0-9]*$ ]]; then
    echo "${0##*/}: SHARDS is '$shards'; expected a whole number from 1" >&2
    exit 2
fi

mkdir -p runs
draft=runs/.draft-$HOSTNAME-$$
mkdir "$draft"
trap 'rm -rf "$draft"' EXIT
binarize --drop-flat "$@" -o "$draft/bits.adit"

# The number of shards is written out, as an array that is run again counts only its own tasks.
# bibit-gen cannot see a job's memory limit, so it is told three quarters of it. With -o a file
# appears only when it is whole.
cat > "$draft/shard.sh" << END
#!/usr/bin/env bash
set -euo pipefail
i=\${1:-\$SLURM_ARRAY_TASK_ID}
bibit-gen --shard "\$i/$shards" --min-rows ${MIN_ROWS:-10} --min-cols ${MIN_COLS:-8} bits.adit \\
    \${SLURM_MEM_PER_NODE:+--memory \$((SLURM_MEM_PER_NODE * 3 / 4))M} |
    msr-score --normalize --top $pool -o "shard-\$i.adit"
END

# Overlap can be judged only on the whole, and the merged lists are right only as far as the pool.
cat > "$draft/merge.sh" << END
#!/usr/bin/env bash
set -euo pipefail
adit-merge shard-*.adit | topn -n $pool | topn -n ${TOP:-10} --max-overlap 0.25 -o biclusters.adit
adit-plot --format html biclusters.adit -o biclusters.html
END

chmod +x "$draft"/*.sh
run=runs/$(cat "$draft"/* | sha256sum | cut -c 1-12)
[ -d "$run" ] || mv -T "$draft" "$run"
ln -sfn "${run##*/}" runs/latest

# A node that crashed can leave a damaged file, so each is read to its end.
missing=()
for ((i = 1; i <= shards; i++)); do
    if ! adit-info --count "$run/shard-$i.adit" &> /dev/null; then
        missing+=("$i")
    fi
done
