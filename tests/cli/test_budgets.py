"""Every command slows down gradually as --memory shrinks, and takes the budget that it asks for.

A new command needs a row here.
"""

import functools
import os

import numpy as np
import pytest

from support.arrays import Nrrd
from support.budgets import faults_of_sweep
from support.programs import IS_SANITIZED, listed_commands
from support.samples import blobs, in_space, noise

STEP = float(os.environ.get("GPUT_BUDGET_STEP", 1.5))
AMPLE = 64 << 20
LINES = [
    "mip -s 40 40 --azimuth 30 -i scan.nrrd",
    "render -s 32 32 -i scan.nrrd",
    "view -s 64 -i scan.nrrd",
    "view -s 64 --slices 4 --overlay labels.nrrd -i scan.nrrd",
    "color -i picture.nrrd",
    "sheet -s 16 -i picture.nrrd picture.nrrd",
    "quantize -max 1% -i gzip.nrrd",
    "sepia -i picture.nrrd",
    "gamma -g 2 -i scan.nrrd",
    "heq -b 50 -i scan.nrrd",
    "tile -a 2 0 1 -s 8 5 -i scan.nrrd",
    "filter -k gauss:1 -i scan.nrrd",
    "filter -k max:3 -i gzip.nrrd",
    "denoise -i gzip.nrrd",
    "debias --mask mask.nrrd -i scan.nrrd",
    "deconvolve --psf gauss:1 -n 2 -i gzip.nrrd",
    "vesselness --scales 1 2 -i scan.nrrd",
    "resample -s x0.5 x0.5 x1.5 -i scan.nrrd",
    "reslice --upright -i scan.nrrd",
    "reslice --transform field.nrrd field.nrrd -i scan.nrrd",
    "register --to scan.nrrd --mask mask.nrrd --initial lps:identity.txt -i gzip.nrrd",
    "reorient --to SAR -i scan.nrrd",
    "geometry --spacing 2 2 2 -i scan.nrrd",
    "calc 'x > mean(x) ? m : 0' m=mask.nrrd -i scan.nrrd",
    "1op neg -t int -i scan.nrrd",
    "2op max scan.nrrd gzip.nrrd",
    "3op ifelse mask.nrrd scan.nrrd 0 -w 1",
    "affine 0 scan.nrrd 1000 0 1",
    "unquantize -i scan.nrrd",
    "lut -m map.nrrd -r -i scan.nrrd",
    "rmap -m map.nrrd -r -i scan.nrrd",
    "stats --labels labels.nrrd scan.nrrd",
    "minmax gzip.nrrd",
    "histo -b 8 -i scan.nrrd",
    "project -a 2 -m mean -i scan.nrrd",
    "diff scan.nrrd gzip.nrrd",
    "label -i mask.nrrd",
    "label --largest 1 -i labels.nrrd",
    "label --split 6 -i mask.nrrd",
    "watershed --seeds labels.nrrd -i gzip.nrrd",
    "stats --shape --labels labels.nrrd scan.nrrd",
    "diff labels.nrrd labels.nrrd --surface 1",
    "mesh --iso 500 -o out.stl -i scan.nrrd",
    "mesh --smooth 1 -o {label}.ply -i labels.nrrd",
    "morph fill -i mask.nrrd",
    "morph dilate -r 2 -i mask.nrrd",
    "dist -i mask.nrrd",
    "crop --bounds-of mask.nrrd -i scan.nrrd",
    "slice -a 0 -p 3 -i gzip.nrrd",
    "dice -a 0 -o slices/ -i thin.nrrd",
    "join -a 0 -i scan.nrrd gzip.nrrd",
    "pad -min -2 -2 -2 -max M+2 M+2 M+2 -b wrap -i scan.nrrd",
    "inset -min 0 0 0 -s gzip.nrrd -i scan.nrrd",
    "flip -a 2 -i gzip.nrrd",
    "permute -p 2 1 0 -i scan.nrrd",
    "swap -a 0 1 -i gzip.nrrd",
    "reshape -s 48 40 40 -i scan.nrrd",
    "axinsert -a 1 -s 2 -i scan.nrrd",
    "axdelete -a -1 -i scan.nrrd",
    "axmerge -a 0 -i scan.nrrd",
    "axsplit -a 0 -s 4 12 -i scan.nrrd",
    "head scan.nrrd",
    "axinfo -a 0 -l x -i scan.nrrd",
    "basinfo -c scan -i scan.nrrd",
    "copy -t float -i scan.nrrd",
    "save -i gzip.nrrd",
    "convert -t float -i gzip.nrrd",
    # What these need is known only after a pass, or depends on the tiles of one.
    "crop --bounds-of mask.nrrd -i scan.nrrd then mip -s 40 40",
    "morph dilate -r 2 -i labels.nrrd",
    "label -i mask.nrrd then project -a 2 -m sd",
]
TAKE_NO_ARRAY = {"devices", "warm", "bench"}


@functools.cache
def inputs():
    data = blobs((48, 40, 40)).astype("uint16")
    directions = [[0.8, 0.6, 0], [-0.6, 0.8, 0], [0, 0, 1]]
    return {
        "scan": in_space(data, directions),
        "mask": in_space((data > 500).astype("uint8"), directions),
        "labels": in_space((data // 500).astype("uint8"), directions),
        "picture": Nrrd(blobs((200, 160)).astype("uint16")),
        "thin": Nrrd(blobs((3, 100, 100)).astype("uint16")),
        "field": in_space(
            noise((3, 6, 5, 5), "int8") / np.float32(60), 8 * np.eye(3), kind="vector"
        ),
        "map": Nrrd(np.array([0, 10, 50], "float32")),
    }


def test_every_command_has_a_row():
    """A star marks those that Teem runs, on whole arrays."""
    commands = {name for name in listed_commands() if not name.endswith("*")}
    assert commands == {line.split()[0] for line in LINES} | TAKE_NO_ARRAY


@pytest.mark.skipif(IS_SANITIZED, reason="the plan is the same in every build")
@pytest.mark.parametrize("line", LINES)
def test_no_budget_is_a_cliff_or_refused_after_it_was_advised(line):
    for name, array in inputs().items():
        array.save(f"{name}.nrrd")
    inputs()["scan"].save("gzip.nrrd", "gzip")
    np.savetxt("identity.txt", np.eye(4))
    faults, launches = faults_of_sweep(line, step=STEP, ample=AMPLE)
    print(launches)
    assert faults == []
