#!/usr/bin/env bash
# Shares a batch, or one OME-Zarr output, among the tasks of a Slurm job array.
#
#   sbatch --array=0-7 --gpus=1 examples/slurm.sh \
#     mip --files-from scans.txt -o 'previews/{stem}.png' --skip-existing
#
# The array must run from 0 without gaps. After a failure, submit the whole array again, or
# set GPUT_TASKS to its size and submit some of its tasks. On nodes without a GPU, leave --gpus out
# and set GPUT_DEVICE=cpu.
#
#SBATCH --job-name=gput
#SBATCH --output=gput-%A-%a.log
set -euo pipefail

if [[ -z ${GPUT_TASKS:-} ]] && ((SLURM_ARRAY_TASK_MAX + 1 != SLURM_ARRAY_TASK_COUNT)); then
  echo "The job array must run from 0 without gaps, or some files would be left out." >&2
  exit 2
fi
count=${GPUT_TASKS:-$SLURM_ARRAY_TASK_COUNT}
# Asking for a GPU by name makes a node without its driver fail, rather than run on the CPU.
exec gput "$@" --shard "$SLURM_ARRAY_TASK_ID/$count" --device "${GPUT_DEVICE:-gpu}"
