"""Small things that scripts rely on, when gput is called as unu."""

import numpy as np
import pytest

from support.arrays import Nrrd
from support.programs import FAILURE, apply, output_of, run, unu
from support.samples import noise

SADDLE = Nrrd(np.array([[0, 1], [-1, 0]], "float32"))


@pytest.mark.parametrize(
    ("array", "options"),
    [
        (SADDLE, "-s 300 300 -k tent -c node"),
        (SADDLE, "-s 41 41 -k cubic:0,0.5 -t double"),
        (Nrrd(noise((9, 8, 7), "float64")), "-s x2 /2 x1.5 -k tent -b pad -v 3"),
        (Nrrd(noise((3, 70, 9), "int16")), "-s = x0.3 x2 -k gauss:1,3 -t double -b wrap"),
    ],
)
def test_floating_resample_has_unus_bits_and_so_its_zeros(array, options, traversals):
    expected = unu(f"resample {options}", array).data.tobytes()
    for env in traversals:
        assert apply(f"unu resample {options}", array, env=env).data.tobytes() == expected


@pytest.mark.parametrize("line", ["minmax absent", "minmax in.nrrd absent", "head absent"])
def test_failed_report_says_trouble(line, volume):
    result = run(f"unu {line}")
    assert (result.returncode, "trouble with absent" in result.stderr) == (FAILURE, True)


@pytest.mark.parametrize(
    ("kind", "size"),
    [
        ("3-vector", 3),
        ("4-vector", 4),
        ("RGBA-color", 4),
        ("2D-masked-matrix", 5),
        ("3D-masked-symmetric-matrix", 7),
    ],
)
def test_crop_gives_unus_kinds(kind, size):
    array = Nrrd(noise((size, 2), "float32"), {"kinds": f"{kind} domain"})
    for first, last in (("0", "1"), ("1", "M"), ("0", "M-1"), ("1", "1")):
        line = f"crop -min {first} 0 -max {last} M"
        assert apply(f"unu {line}", array).fields["kinds"] == unu(line, array).fields["kinds"]


@pytest.mark.parametrize(
    ("line", "array"),
    [
        ("save -f png", Nrrd(np.full((4, 4), 100, "uint16"))),
        ("resample --spacing 2", Nrrd(noise((3, 8, 8), "int16"), {"spacings": "1 1 1"})),
    ],
)
def test_gputs_notes_do_not_appear(line, array):
    assert run(line, array).stderr
    result = run(f"unu {line}", array)
    assert output_of(result)
    assert result.stderr == ""


def test_nrrd_under_a_pictures_name_is_told_of_as_in_unu():
    assert "out.png is a NRRD" in run("unu flip -a 0 -o out.png", SADDLE).stderr
