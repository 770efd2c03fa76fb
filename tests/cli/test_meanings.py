"""Every command, with every meaning that an array can have. A new command needs a row here."""

import json
import re
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

from support.arrays import Nrrd, decode, load
from support.compare import assert_close
from support.meanings import (
    grid_of,
    in_lps_order,
    in_micrometres,
    names_in,
    organs,
    placed,
    scan,
    stacked,
    stored_otherwise,
    with_spacings,
)
from support.programs import FAILURE, apply, gput, listed_commands, run
from support.samples import in_space

SCAN, ORGANS = scan(), organs()
# They share one histogram, so that a range found in all of them is that of each.
VOLUMES = [SCAN.with_data(np.roll(SCAN.data, shift, (0, 1))) for shift in (0, 3, 5)]
HOLED = SCAN.with_data(SCAN.data.copy())
HOLED.data[5, 4, 3] = np.nan
INPUTS = {
    "labels": ORGANS,
    "series": stacked(VOLUMES, "time", 3),
    "channels": stacked(VOLUMES[:2], "list", 0),
    "flipped": stored_otherwise(SCAN, (0, 1, 2), [0, 2], "RAS"),
    "units": with_spacings(SCAN, "1 1500 0.2", '"mm" "um" "cm"'),
    "nan": HOLED,
    "unoriented": with_spacings(SCAN),
}


@dataclass
class Row:
    """What a command must do with the meanings. It must succeed, unless `refuses` names them."""

    line: str
    # A label map comes out with its labels and names, as "new" ones, or as "values" with no names.
    labels: str = "values"
    refuses: tuple = ()
    # Commands before it, which make its input.
    after: str = ""
    # Turns what it prints into an array.
    read: object = decode
    # Set when it makes one result of all channels, or of a whole series.
    pools: tuple = ()
    tolerance: float = 0

    def attempt(self, array):
        return run(f"{self.after} then {self.line}" if self.after else self.line, array)

    def result(self, array):
        done = self.attempt(array)
        assert done.returncode == 0, done.stderr
        return self.read(done.stdout)


class InWorld(Row):
    """Its result depends on where samples lie in the world, and not on how they are stored."""


class AsUnu(Row):
    """It is told positions or axes by number, or mixes none, and so gives the samples of unu."""


def printed(*keys):
    def read(text):
        report = json.loads(text)
        entries = [
            row for file in report.get("files", [report]) for row in file.get("rows", [file])
        ]
        return Nrrd(np.array([[entry[key] for key in keys] for entry in entries], float).squeeze())

    return read


def first_slice(_):
    return load("slices/0.nrrd")


def area_of_mesh(_):
    lines = [line.split() for line in Path("slices/0.obj").read_text().splitlines()]
    points, faces = (
        np.array([line[1:] for line in lines if line[0] == key], float) for key in "vf"
    )
    a, b, c = points.reshape(-1, 3)[faces.reshape(-1, 3).astype(int).T - 1]
    return Nrrd(np.linalg.norm(np.cross(b - a, c - a), axis=1).sum(keepdims=True) / 2)


def words(text):
    return Nrrd(np.array(text.split()))


STACKS = ("series", "channels")
MASK = "calc 'x > 700'"
SLICE = "slice -a z -p 3"
ROWS = [
    InWorld("mip -s 16 16 --view anterior", "kept", tolerance=1e-4),
    InWorld("render -s 16 16 --view anterior", pools=("channels",), tolerance=0.01),
    # An even size has two middle slices, and the order of storage chooses between them.
    InWorld(
        "view -s 64 --window 900 2000",
        after="resample --spacing 0.7mm",
        pools=("channels",),
        tolerance=0.01,
    ),
    InWorld("color --window 900 2000", after="project -a z -m max", pools=("channels",)),
    InWorld("sheet --bare -s 16", after="mip -s 16 16 --view anterior then color", pools=STACKS),
    InWorld("quantize"),
    InWorld("sepia", after="project -a z -m max", pools=("channels",)),
    InWorld("gamma -g 2"),
    InWorld("heq -b 50", tolerance=1e-6),
    InWorld("filter -k gauss:1.5mm", refuses=("labels",), tolerance=1e-5),
    InWorld("filter -k median:3", "kept"),
    InWorld("denoise --sigma 60", refuses=("labels",), tolerance=0.01),
    InWorld("debias", refuses=("labels",), tolerance=1e-4),
    InWorld("deconvolve --psf gauss:1mm", refuses=("labels",), tolerance=1e-4),
    InWorld("vesselness --scales 1.5mm", refuses=("labels",), tolerance=1e-3),
    InWorld("resample --spacing 1.25mm", "kept", tolerance=1e-5),
    InWorld("reslice --spacing 1.25mm", "kept", tolerance=1e-4),
    InWorld("reslice --transform field.nrrd", "kept", tolerance=1e-4),
    InWorld("register --to in.nrrd", "kept", pools=("channels",), tolerance=0.02),
    InWorld("reorient --to RAS", "kept", refuses=("units", "unoriented")),
    InWorld("geometry --spacing = = 2mm", "kept"),
    InWorld("calc 'm ? x : 0' m=mask.nrrd", "kept"),
    InWorld("1op sqrt"),
    InWorld("2op x - mask.nrrd", "kept"),
    InWorld("3op ifelse mask.nrrd - 0 -w 1", "kept"),
    InWorld("affine 0 - 1000 0 1"),
    InWorld("unquantize", after="quantize"),
    InWorld("lut -m map.nrrd"),
    InWorld("rmap -m map.nrrd"),
    InWorld("stats --mask mask.nrrd --json", read=printed("count", "volume", "mean")),
    InWorld("minmax --json", read=printed("min", "max"), pools=STACKS),
    InWorld("histo -b 8", pools=STACKS),
    InWorld("project -a z -m max", "kept"),
    InWorld("diff - - --json", read=printed("differing"), pools=STACKS),
    InWorld("label --largest 1", "new", after="calc 'x > 700 || x == 7'"),
    InWorld("morph dilate -r 2mm", "kept", after="calc 'x < 100 ? x : 0'"),
    InWorld("morph close -r 2mm", "new", after=MASK),
    InWorld("watershed --seeds organs.nrrd --mask mask.nrrd", "kept"),
    InWorld(
        "stats --shape --labels organs.nrrd --show 7 --json",
        read=printed("surface_area", "diameter"),
    ),
    InWorld("mesh --iso 700 -o slices/0.obj", refuses=STACKS, read=area_of_mesh, tolerance=0.01),
    InWorld("dist -th 700", tolerance=1e-6),
    InWorld("crop --bounds-of mask.nrrd", "kept"),
    InWorld("pad --size 14", "kept"),
    InWorld("copy -t double", "kept"),
    InWorld("convert -t double", "kept"),
    InWorld("save -e gzip", "kept"),
    AsUnu("tile -a 2 0 1 -s 1 8", "kept", refuses=("channels",)),
    AsUnu("untile -a 2 0 1 -s 2 1", "kept"),
    AsUnu("dhisto -h 9", after="histo -b 8"),
    AsUnu("cmedian -r 1 -p", refuses=STACKS),
    AsUnu("dering -c 5 5", after=SLICE, refuses=("labels",)),
    AsUnu("vidicon -vs 12 10 -pad 1 1", after=SLICE, refuses=("labels", "nan", *STACKS)),
    AsUnu("imap -m points.nrrd"),
    AsUnu("subst -s points.nrrd"),
    AsUnu("mlut -r -m in.nrrd in.nrrd", refuses=("nan",)),
    AsUnu("mrmap -r -m in.nrrd in.nrrd", refuses=("nan",)),
    AsUnu("lut2 -m points.nrrd", after="unorient then axinsert -a 0 -s 2"),
    AsUnu("jhisto -b 4 4 -i - in.nrrd"),
    AsUnu("histax -a 1 -b 4", after="unorient"),
    AsUnu("cksum -", read=words),
    AsUnu("aabplot", after="axmerge -a 0 then histo -b 9", read=words),
    AsUnu("ccfind -c 1", after=MASK, refuses=STACKS),
    AsUnu("ccadj -c 1", after=MASK, refuses=STACKS),
    AsUnu("ccmerge -c 1 -s 3", after=f"{MASK} then ccfind -c 1", refuses=STACKS),
    AsUnu("ccsettle", after=MASK),
    AsUnu("slice -a 1 -p 2", "kept"),
    AsUnu("dice -a 1 -ff %d.nrrd -o slices/", "kept", read=first_slice),
    AsUnu("acrop -m sum -f 0.1", "kept"),
    AsUnu("sselect -a 0 -th 1 -s selector.nrrd -o - x", "kept", refuses=("channels",)),
    AsUnu("join -a 1 -i - in.nrrd", "kept"),
    AsUnu("inset -min 0 0 0 -s in.nrrd", "kept", refuses=STACKS),
    AsUnu("splice -a 1 -p 0 -s slice.nrrd", "kept"),
    AsUnu("flip -a 1", "kept"),
    AsUnu("permute -p 2 0 1", "kept", refuses=STACKS),
    AsUnu("swap -a 1 2", "kept"),
    AsUnu("shuffle -a 0 -p 1 0 2 3 4 5 6 7 8 9 10 11", "kept", refuses=("channels",)),
    AsUnu("reshape -s 120 8", "kept", refuses=STACKS),
    AsUnu("axinsert -a 1", "kept"),
    AsUnu("axdelete -a -1", "kept"),
    AsUnu("axmerge -a 1", "kept"),
    AsUnu("axsplit -a 0 -s 1 12", "kept", refuses=("channels",)),
    AsUnu("axinfo -a 1 -l y", "kept"),
    AsUnu("basinfo -c scan", "kept"),
    AsUnu("unorient", "kept"),
    AsUnu("dnorm", refuses=STACKS),
    AsUnu("grid", refuses=("series", "units", "unoriented")),
    AsUnu("hack sdincr", refuses=("units", "unoriented")),
    AsUnu("data -", after="save", read=lambda data: Nrrd(np.frombuffer(data, "uint8"))),
    AsUnu("head -", read=lambda text: words(re.search(b"sizes: (.*)", text)[1])),
]
# Debian's Teem has no fft.
TAKE_NO_ARRAY = {"devices", "warm", "bench", "about", "env", "i2w", "w2i", "make", "undos", "fft"}


def test_every_command_has_a_row():
    commands = {name.rstrip("*") for name in listed_commands()}
    assert commands == {row.line.split()[0] for row in ROWS} | TAKE_NO_ARRAY


@pytest.fixture(autouse=True)
def _other_operands(tmp_path):
    placed((ORGANS.data > 0).astype("uint8")).save("mask.nrrd")
    ORGANS.save("organs.nrrd")
    Nrrd(np.array([0, 10, 50], "float32")).save("map.nrrd")
    Nrrd(np.array([[0, 3000], [1, 9]], "float32")).save("points.nrrd")
    bends = np.sin(np.arange(81, dtype="float32")).reshape(3, 3, 3, 3)
    in_space(bends, 12 * np.eye(3), kind="vector").save("field.nrrd")
    Nrrd(np.arange(12, dtype="float32")).save("selector.nrrd")
    (tmp_path / "slices").mkdir()


def assert_alike(row, actual, expected):
    scale = np.nanmax(abs(expected[np.isfinite(expected)].astype(float)), initial=0)
    assert_close(actual, expected, absolute=row.tolerance * scale)


def result_of_unu(row, array):
    source = gput(row.after, array) if row.after else array.encode()
    # unu answers a verb alone with its help, and its vidicon has no default files.
    ending = {"vidicon": " -i - -o -"}.get(row.line.split()[0], "" if " " in row.line else " -i -")
    words = shlex.split(row.line + ending)
    theirs = subprocess.run(["teem-unu", *words], input=source, capture_output=True)
    return row.read(theirs.stdout) if theirs.returncode == 0 else None


def check_labels(row, result):
    if row.labels == "kept":
        assert set(np.unique(result.data)) <= {0, 2, 7, 40}
        assert names_in(result) == names_in(ORGANS)
    elif row.labels == "values":
        assert not names_in(result)
        assert "gput_values" not in result.key_values
    else:
        assert names_in(result) or "gput_values" in result.key_values


def check_stack(row, result, meaning):
    singles = [row.result(volume).data for volume in VOLUMES[: 3 if meaning == "series" else 2]]
    if meaning in row.pools:
        assert not np.array_equal(result.data, np.stack(singles))
        return
    stacks = [np.stack(singles, place) for place in (0, -1)]
    [expected, *_] = [stack for stack in stacks if stack.shape == result.data.shape]
    assert_alike(row, result.data, expected)


def check_flipped(row, result):
    expected = row.result(SCAN)
    if "space origin" not in expected.fields or expected.data.ndim != len(grid_of(expected)[0]):
        return assert_alike(row, np.sort(result.data, None), np.sort(expected.data, None))
    assert_alike(row, in_lps_order(result), in_lps_order(expected))
    if result.data.ndim == 3:
        assert np.allclose(centre_of(result), centre_of(expected))


def centre_of(array):
    steps, origin = grid_of(array)
    return origin + (np.array(array.data.shape) - 1) / 2 @ steps


def check_nan(row, result):
    """It spreads no further than the nearest samples, and spoils no other."""
    expected = row.result(SCAN).data
    assert result.data.shape == expected.shape
    assert np.isnan(result.data).sum() <= 4
    assert np.nanmedian(abs(result.data - expected.astype(float))) <= 0.03 * abs(expected).max()


@pytest.mark.parametrize("meaning", INPUTS)
@pytest.mark.parametrize("row", ROWS, ids=lambda row: row.line)
def test_command_with_meaning(row, meaning):
    array = INPUTS[meaning]
    array.save("in.nrrd")
    Nrrd(array.data[:, 1], key_values=array.key_values).save("slice.nrrd")
    if meaning in row.refuses:
        refused = row.attempt(array)
        assert (refused.returncode, refused.stdout) == (FAILURE, b"")
        return
    theirs = result_of_unu(row, array) if isinstance(row, AsUnu) else None
    result = row.result(array)
    if theirs is not None:
        np.testing.assert_array_equal(result.data, theirs.data)
    if meaning == "labels":
        check_labels(row, result)
    elif meaning == "unoriented":
        assert "space" not in result.fields
    elif isinstance(row, AsUnu):
        assert theirs is not None
    elif meaning in STACKS:
        check_stack(row, result, meaning)
    elif meaning == "flipped":
        check_flipped(row, result)
    elif meaning == "units":
        assert_alike(row, result.data, row.result(INPUTS["unoriented"]).data)
    else:
        check_nan(row, result)


@pytest.mark.parametrize("suffix", ["nrrd", "nii.gz", "mha"])
@pytest.mark.parametrize("seed", range(4))
def test_any_order_format_and_unit_gives_one_result_in_the_world(seed, suffix):
    rng = np.random.default_rng(seed)
    source = scan(seed)
    flips = np.flatnonzero(rng.integers(0, 2, 3)).tolist()
    stored = stored_otherwise(source, rng.permutation(3), flips, rng.choice(["LPS", "RAS"]))
    gput(f"copy -o stored.{suffix}", in_micrometres(stored) if seed % 2 else stored)
    chain = "filter -k gauss:1.5mm {} then calc 'x > 600 && m' m=mask.nrrd then morph open -r 1.5mm"
    result = apply(chain.format(f"-i stored.{suffix}"))
    assert result.data.any()
    assert_close(in_lps_order(result), apply(chain.format(""), source).data)


ON_LABELS = [
    "resample --spacing {0:.2f}",
    "reslice --spacing {0:.2f} --upright",
    "morph dilate -r 2",
    "morph erode -r 1",
    "morph close -r 2",
    "morph fill",
    "filter -k median:3",
    "pad --size 15",
    "flip -a y",
    "calc 'x == 40 ? 0 : x'",
    "label --each --largest 1",
]


@pytest.mark.parametrize("seed", range(12))
def test_no_chain_makes_a_label_that_was_not_there(seed):
    rng = np.random.default_rng(seed)
    source = organs(rng.choice(["uint8", "int16", "uint32", "float32"]))
    suffix = rng.choice(["nrrd", "nii", "tif"])
    gput(f"copy -o in.{suffix}", source if seed % 2 else Nrrd(source.data, source.fields))
    steps = [step for step in ON_LABELS if suffix != "tif" or "upright" not in step]
    data = gput(f"copy -i in.{suffix}")
    for step in rng.choice(steps, 3):
        data = gput(step.format(rng.uniform(0.6, 1.1)), data)
    assert {0} < set(np.unique(decode(data).data)) <= {0, 2, 7, 40}
