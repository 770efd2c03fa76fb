# shellcheck shell=bash
# What scripts/check-install runs with each installed gput. Together these load every library but
# OpenCL's, and both fonts.
mkdir out
ln -s "$(command -v gput)" unu
gput mip -i data/txs.nrrd -s 640 640 | ./unu quantize -b 8 -o out/mip.png
gput view data/ct.nrrd --overlay data/organs.seg.nrrd -o out/figure.png
ln -s data/txs.nrrd 血管.nrrd
gput view 血管.nrrd --planes axial render 'then' sheet -o out/sheet.gif
gput save dicom/* -o 'out/{stem}.nii.gz'
gput calc 'log(x + 1)' -i dicom/raw -e gzip -o out/log.tif
gput save data/organs.seg.nrrd -o out/organs.ome.zarr
gput save data/organs.seg.nrrd -f ome-zarr-0.4 -o out/older.zarr
gput stats out/log.tif out/*.zarr -o out/stats.csv
gput cksum out/raw.nii.gz >out/teem.txt
gput devices
