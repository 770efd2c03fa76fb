"""A command that measures its input runs that pass at once, and later commands see its result."""

from pathlib import Path

import numpy as np
import pytest

from support.arrays import Nrrd, decode
from support.programs import FAILURE, ROOT, counted, gput, refusal, run
from support.samples import noise

# The width of each depends on the samples, through its colour bar or legend.
FIGURES = [
    "color --bar -i wide.nrrd",
    f"view -s 64 --overlay {ROOT}/data/organs.seg.nrrd -i {ROOT}/data/ct.nrrd",
]
NO_TEMPORARY_FILE = {"TMPDIR": "/nonexistent"}


@pytest.mark.parametrize("figure", FIGURES)
def test_chain_equals_pipe_after_a_figure_whose_size_needs_a_pass(figure):
    Nrrd(noise((40, 90), "int32")).save("wide.nrrd")
    gput(f"{figure} -o figure.png")
    picture = gput(figure)
    Path("figure.nrrd").write_bytes(picture)
    last_column = decode(picture).data.shape[1] - 1
    for line in (
        "diff - figure.png --data-only",
        "join -a 2 -i - figure.nrrd",
        f"crop -min 0 {last_column} 0 -max M {last_column} M",
        "calc 'x + a' a=figure.nrrd",
    ):
        assert gput(f"{figure} then {line}") == gput(line, picture), line


def test_long_chain_of_reductions_launches_in_proportion():
    array = Nrrd(noise((16, 16, 16), "uint8").astype("float64") + 1)
    step = "calc 'x / mean(x)'"
    one = counted(step, array)
    many = counted(" then ".join([step] * 400), array)
    for name in ("kernel evaluate", "kernel sum"):
        assert many.counts[name] == 400 * one.counts[name] > 0
    np.testing.assert_allclose(decode(many.output).data, array.data / array.data.mean())


@pytest.mark.parametrize(
    "line",
    [
        "minmax -",
        "stats -",
        "2op + - 1 -t int then 2op x - 2 then minmax",
        "histo -b 4 -min 0 -max 9",
        "diff - in.nrrd",
        "calc 'x > 9' then label",
        "project -a 2 -m max then quantize",
    ],
)
def test_pipe_that_is_read_once_takes_no_temporary_file(line):
    array = Nrrd(noise((128, 128, 128), "uint16")).save("in.nrrd")
    assert gput(f"{line} --memory 3M", array, env=NO_TEMPORARY_FILE) == gput(line, array)


@pytest.mark.parametrize("line", ["flip -a 2", "permute -p 1 0 2", "filter -b wrap"])
def test_compressed_tiff_takes_no_temporary_file_in_any_order(line):
    Nrrd(noise((128, 128, 256), "uint16")).save("in.nrrd")
    gput("copy -i in.nrrd -e gzip -o in.tif")
    result = decode(gput(f"{line} -i in.tif --memory 6M", env=NO_TEMPORARY_FILE))
    np.testing.assert_array_equal(result.data, decode(gput(f"{line} -i in.nrrd")).data)


def test_pipe_that_is_read_twice_does_take_one():
    array = Nrrd(noise((128, 128, 128), "uint16"))
    assert "TMPDIR" in refusal(FAILURE, "quantize --memory 3M", array, env=NO_TEMPORARY_FILE)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("quantize then slice -a 3 -p 0", "axis"),
        ("heq -b 9 then mip then slice -a 2 -p 0", "axis"),
        ("quantize -o out.png", "PNG"),
        ("quantize then mip -s 2000 2000 --memory 4M", "--memory"),
        ("render then 2op + - absent.nrrd", "absent.nrrd"),
    ],
)
def test_dry_run_finds_a_later_fault_before_the_first_pass(line, cause):
    header_only = Nrrd(noise((9, 8, 7), "uint16")).encode().partition(b"\n\n")[0] + b"\n\n"
    assert cause in refusal(FAILURE, line, header_only)


@pytest.mark.parametrize("line", ["quantize -i cut.nrrd", "stats in.nrrd --mask cut.nrrd"])
def test_fault_in_a_pass_names_its_file_once(line):
    Nrrd(noise((64, 64, 64), "uint16")).save("in.nrrd").save("cut.nrrd", "gzip")
    Path("cut.nrrd").write_bytes(Path("cut.nrrd").read_bytes()[:-9000])
    assert refusal(FAILURE, line).startswith("gput: cut.nrrd: the data is too short")


def test_range_over_a_batch_may_go_into_a_sheet():
    for name, top in (("dim", 100), ("bright", 1000)):
        Nrrd(np.linspace(0, top, 400, dtype="float32").reshape(20, 20)).save(f"{name}.nrrd")
    gput("quantize --shared-range -i dim.nrrd bright.nrrd -o 'q/{stem}.nrrd'")
    together = run("quantize --shared-range -i dim.nrrd bright.nrrd then sheet -s 20")
    assert together.stdout == gput("sheet -s 20 -i q/dim.nrrd q/bright.nrrd")
