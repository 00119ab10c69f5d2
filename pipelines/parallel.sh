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

# Left alone, every shard would start a thread for every CPU.
threads=${THREADS:-1}
jobs=${JOBS:-$((($(OMP_NUM_THREADS='' nproc) + threads - 1) / threads))}

if [ ${#missing[@]} -gt 0 ]; then
    echo "shards ${missing[*]} of $shards"
    # The merge names any that fail.
    parallel --jobs "$jobs" --workdir "$PWD/$run" --joblog "$run/shards.log" \
        env OMP_NUM_THREADS="$threads" ./shard.sh ::: "${missing[@]}" || true
fi

(cd "$run" && ./merge.sh)
echo "merged into $run"
