#!/usr/bin/env bash
# The job of biclusters.sh as a Slurm array and its merge. Start it in a folder that the nodes share.
#
#     SHARDS=64 THREADS=4 slurm.sh expression.tsv
#     SBATCH_PARTITION=long SBATCH_TIMELIMIT=120 SBATCH_MEM_PER_NODE=8G slurm.sh expression.tsv
#
# Leaves biclusters.adit and biclusters.html in runs/latest. If a shard fails, merge.log there names
# it: give the same command again, and only what is missing is submitted.
set -euo pipefail
for word; do [[ $word != @(-h|--help) ]] || exec sed -En '/^set /q; s/^#( |$)//p' "$0"; done
: "${1:?usage: slurm.sh MATRIX [option of binarize]...}"

# shellcheck source=pipelines/plan.bash
source "$(dirname "$(realpath "$0")")/plan.bash"

name=adit-$(realpath "$run" | sha256sum | cut -c 1-12)
queued=$(squeue --me --noheader --name "$name")
if [ -n "$queued" ]; then
    echo "slurm.sh: $run is still in the queue; wait for it, or end it with scancel --name $name" >&2
    exit 1
fi

# Slurm does not tell OpenMP how many CPUs a task has.
export OMP_NUM_THREADS=${THREADS:-1}

# Prints the job's number.
submit() {
    sbatch --parsable --job-name "$name" --chdir "$PWD/$run" --export ALL \
        --cpus-per-task "$OMP_NUM_THREADS" "$@" | cut -d ';' -f 1
}

array=
if [ ${#missing[@]} -gt 0 ]; then
    tasks=$(IFS=,; echo "${missing[*]}")
    array=$(submit --array "$tasks" --output 'shard-%a.log' "$run/shard.sh")
    echo "job $array: shards $tasks of $shards"
fi

# Under afterok the merge would wait for ever once a shard had failed. This way it runs, and refuses.
merge=$(submit ${array:+--dependency "afterany:$array"} --output merge.log "$run/merge.sh")
echo "job $merge: the merge, into $run"
