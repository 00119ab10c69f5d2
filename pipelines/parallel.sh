#!/usr/bin/env bash
# The job of biclusters.sh in shards, through GNU parallel.
#
#     SHARDS=32 parallel.sh expression.tsv
#     JOBS=4 THREADS=2 parallel.sh expression.tsv --log2
#
# Leaves biclusters.adit and biclusters.html in runs/latest. After a failure or an interruption, the
# same command does only the shards that are missing.
set -euo pipefail
for word; do [[ $word != @(-h|--help) ]] || exec sed -En '/^set /q; s/^#( |$)//p' "$0"; done
: "${1:?usage: parallel.sh MATRIX [option of binarize]...}"

# shellcheck source=pipelines/plan.bash
source "$(dirname "$(realpath "$0")")/plan.bash"

# The tools know the limits of a container, and Slurm may allow less than it enforces.
read -r cpus memory < <(env -u OMP_NUM_THREADS adit-info --verbose --count "$run/bits.adit" 2>&1 |
    sed -En 's/.* ([0-9]+) threads?, .* ([0-9]+) MiB of memory$/\1 \2/p')
allowed=${SLURM_MEM_PER_NODE:-$((${SLURM_MEM_PER_CPU:-0} * ${SLURM_CPUS_ON_NODE:-0}))}
memory=$((allowed && allowed < memory ? allowed : memory))

# Left alone, every shard would start a thread for every CPU, and count on all of the memory.
threads=${THREADS:-1}
check_count THREADS "$threads"
jobs=${JOBS:-$(((cpus + threads - 1) / threads))}
check_count JOBS "$jobs"

if [ ${#missing[@]} -gt 0 ]; then
    echo "shards ${missing[*]} of $shards"
    jobs=$((jobs < ${#missing[@]} ? jobs : ${#missing[@]}))
    # The merge names any that fail.
    parallel --jobs "$jobs" --workdir "$PWD/$run" --joblog "$run/shards.log" \
        env OMP_NUM_THREADS="$threads" ./shard.sh {} $((memory / jobs)) ::: "${missing[@]}" || true
fi

(cd "$run" && ./merge.sh)
echo "merged into $run"
