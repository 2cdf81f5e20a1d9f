#!/usr/bin/env bash
# Submits a spec as a Slurm job array, with a dependent job that merges the shards into OUT.
# Submit it again after a failure or a time limit: every shard goes on from its finished runs.
#
# FORERUN names the program, which every node must see. CPUS is the threads for each shard.
# sbatch reads its own variables, such as SBATCH_PARTITION, SBATCH_ACCOUNT and SBATCH_TIMELIMIT.
set -euo pipefail

# Slurm starts this script again for each job, so no path ever passes through a shell as code.
case ${1-} in
--shard-job)
    exec "$2" run "$3" --shard "$SLURM_ARRAY_TASK_ID/$4" --out "$5/$SLURM_ARRAY_TASK_ID" \
        --jobs "$SLURM_CPUS_PER_TASK" "${@:6}"
    ;;
--merge-job)
    folders=()
    for ((shard = 1; shard <= $3; shard++)); do
        folders+=("$4/$shard")
    done
    exec "$2" report "${folders[@]}" --out "$5"
    ;;
esac

if [[ $# -lt 3 || ! $2 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 SPEC SHARDS OUT [arguments for forerun run]" >&2
    exit 2
fi
spec=$1 count=$2 out=${3%/}
shift 3
forerun=$(command -v "${FORERUN:-forerun}") || {
    echo "there is no ${FORERUN:-forerun}: install it, or set FORERUN" >&2
    exit 2
}
"$forerun" run "$spec" --dry-run "$@" | tail -n 1

shards=$out-shards-$count
mkdir -p -- "$shards"
logs=${shards//%/%%}
array=$(sbatch --parsable --job-name forerun --array "1-$count" --cpus-per-task "${CPUS:-1}" \
    --output "$logs/%a.log" "$0" --shard-job "$forerun" "$spec" "$count" "$shards" "$@")
merge=$(sbatch --parsable --job-name forerun-merge --dependency "afterok:${array%;*}" --kill-on-invalid-dep yes \
    --output "$logs/merge.log" "$0" --merge-job "$forerun" "$count" "$shards" "$out")
echo "Job ${array%;*} runs $count shards in $shards, and job ${merge%;*} merges them into $out."
