#!/usr/bin/env bash
# Shares a batch, or one OME-Zarr output, among several devices of one machine, with GNU parallel.
#
#   examples/parallel.sh 0,1 mip -i scans/*.nrrd -o 'previews/{stem}.png' --skip-existing
#
# The first argument lists devices by their numbers in `gput devices`; one may appear twice. The rest
# is a gput command line. The exit status is the number of shards in which a file failed.
set -euo pipefail
IFS=, read -ra devices <<<"${1:?usage: parallel.sh DEVICE,... COMMAND [OPTION...]}"
shift
count=${#devices[@]}

for shard in "${!devices[@]}"; do
  printf '%s\t%s\n' "$shard/$count" "${devices[shard]}"
done | parallel --jobs "$count" --colsep '\t' --line-buffer --quote \
  gput "$@" --shard '{1}' --device '{2}'
