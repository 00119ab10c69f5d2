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

refuse() {
    echo "slurm.sh: $1" >&2
    exit 1
}

[[ $PWD != *\\* ]] || refuse "Slurm cannot write logs in $PWD, whose name has a backslash"

# shellcheck source=pipelines/plan.bash
source "$(dirname "$(realpath "$0")")/plan.bash"

# An array's indices stay below the limit.
limit=$(scontrol show config | awk '$1 == "MaxArraySize" { print $3 }')
((!limit || shards < limit)) ||
    refuse "SHARDS is $shards, and this cluster's MaxArraySize allows $((limit - 1)); use fewer, with more THREADS"

# These variables would filter the queue.
unset "${!SQUEUE_@}"
name=adit-$(realpath "$run" | sha256sum | cut -c 1-12)
queued=$(squeue --all --me --noheader --name "$name")
[ -z "$queued" ] || refuse "$run is still in the queue; wait for it, or end it with scancel --name $name"

# Slurm expands % in the whole path of a log.
logs=${PWD//%/%%}/$run

# Slurm does not tell OpenMP how many CPUs a task has.
export OMP_NUM_THREADS=${THREADS:-1}

# Prints the job's number.
submit() {
    sbatch --parsable --job-name "$name" --chdir "$PWD/$run" --export ALL \
        --cpus-per-task "$OMP_NUM_THREADS" "$@" | cut -d ';' -f 1
}

# Prints the missing shards as in 1-3,7,9-10.
ranges() {
    printf '%s\n' "${missing[@]}" | awk '
        function end_range() { if (first < last) printf "-%d", last }
        NR == 1 || $1 > last + 1 { end_range(); printf "%s%d", (NR > 1 ? "," : ""), first = $1 }
        { last = $1 }
        END { end_range() }'
}

array=
if [ ${#missing[@]} -gt 0 ]; then
    tasks=$(ranges)
    array=$(submit --array "$tasks" --output "$logs/shard-%a.log" "$run/shard.sh")
    echo "job $array: shards $tasks of $shards"
fi

# Under afterok the merge would wait for ever once a shard had failed. This way it runs, and refuses.
merge=$(submit ${array:+--dependency "afterany:$array"} --output "$logs/merge.log" "$run/merge.sh")
echo "job $merge: the merge, into $run"
