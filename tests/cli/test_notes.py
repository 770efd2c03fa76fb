"""A guess gets one line, a wrong result an error, and ordinary use neither."""

import numpy as np
import pytest

from support.arrays import Nrrd, decode, load, type_name
from support.compare import assert_samples
from support.programs import FAILURE, output_of, refusal, run
from support.samples import OBLIQUE, in_space, noise


def notes(line, stdin=b"", **options):
    result = run(line, stdin, **options)
    output_of(result)
    return result.stderr.splitlines()


def one_odd_sample(value, dtype):
    data = np.ones((67, 5, 3), dtype)
    data[66, 3, 1] = value
    return Nrrd(data)


@pytest.mark.parametrize(
    ("line", "fitting", "beyond", "dtype"),
    [
        ("2op x - 1.5 -t uchar", 170, 171, "uint8"),
        ("2op - - 1", 1, 0, "uint16"),
        ("copy -t uint", 4e9, 5e9, "float32"),
        ("copy -t uint", -0.5, -0.6, "float32"),
        ("1op -", -32767, -32768, "int16"),
        ("2op x - 1 -t uchar", 255, 256, "uint16"),
        ("copy -t uchar", 255.4, 255.5, "float32"),
        ("copy -t uchar", -0.5, -0.6, "float32"),
        ("project -a 2 -m sum -t uchar", 253, 254, "uint16"),
        ("project -a 2 -m max -t uchar", 255, 256, "uint16"),
    ],
)
def test_overflow_of_one_sample(line, fitting, beyond, dtype):
    assert notes(line, one_odd_sample(fitting, dtype)) == []
    assert "with -t" in refusal(FAILURE, f"{line} -o a.nrrd", one_odd_sample(beyond, dtype))


@pytest.mark.parametrize(
    ("source", "target"), [("int16", "int8"), ("int16", "uint16"), ("uint64", "int64")]
)
def test_integer_cast_fails_just_where_the_value_does_not_fit(source, target):
    own, other = np.iinfo(source), np.iinfo(target)
    for value in {own.min, own.max, other.min, other.min - 1, other.max, other.max + 1}:
        if own.min <= value <= own.max:
            result = run(f"copy -t {type_name(target)}", one_odd_sample(value, source))
            assert result.returncode == (not other.min <= value <= other.max), value


def test_masked_scan_does_not_wrap_and_the_remedy_works():
    scan = Nrrd(noise((9, 7, 5), "int16") // 16).save("ct.nrrd")
    labels = Nrrd(noise((9, 7, 5), "uint8") % 6)
    line = "2op eq - 5 then 2op x - ct.nrrd"
    assert "with -t" in refusal(FAILURE, f"{line} -o a.nrrd", labels)
    mended = run(f"{line} -t float", labels)
    assert mended.stderr == ""
    assert (decode(mended.stdout).data == scan.data * (labels.data == 5)).all()


@pytest.mark.parametrize(
    "line",
    ["filter", "stats", "pad --size 9", "geometry --spacing 2", "reslice --spacing 2", "label"],
)
def test_guess_at_channels_gets_one_line(line):
    picture = Nrrd(noise((4, 9, 7), "uint16"))
    (note,) = notes(line, picture)
    assert "--channel-axis none" in note
    assert notes(f"{line} --channel-axis 0", picture) == []


def test_note_in_a_batch_names_its_file():
    Nrrd(noise((9, 7, 5), "uint8")).save("a.nrrd")
    Nrrd(noise((3, 7, 5), "uint8")).save("b.nrrd")
    (note,) = notes("filter -i a.nrrd b.nrrd -o 'out/{stem}.nrrd'")
    assert note.startswith("gput: b.nrrd: ")


DATA = np.ones((9, 7, 5), "int16")
FLIP = np.array([-1, -1, 1])
HERE = in_space(DATA, origin=(1, 2, 3))


@pytest.mark.parametrize(
    ("first", "second", "differ"),
    [
        (HERE, in_space(DATA, origin=(1, 2, 3.5)), True),
        (HERE, in_space(DATA, OBLIQUE * 1.01, origin=(1, 2, 3)), True),
        (HERE, in_space(DATA, OBLIQUE[[1, 0, 2]], origin=(1, 2, 3)), True),
        (Nrrd(DATA, {"spacings": "1 1 2"}), Nrrd(DATA, {"spacings": "1 1 3"}), True),
        (HERE, in_space(DATA, OBLIQUE.astype("float32"), origin=(1, 2, 3.00001)), False),
        (HERE, in_space(DATA, OBLIQUE * FLIP, origin=(-1, -2, 3), space="RAS"), False),
        (HERE, Nrrd(DATA), False),
        (Nrrd(DATA), HERE, False),
    ],
)
def test_grids_are_compared_in_the_world(first, second, differ):
    second.save("second.nrrd")
    result = run("2op x - second.nrrd", first)
    assert (result.returncode, "another grid" in result.stderr) == (differ, differ)


def test_twelve_bits_in_a_png_of_sixteen():
    picture = Nrrd(noise((9, 7), "uint16") >> 4)
    (note,) = notes("copy -o dark.png", picture)
    assert "nearly black" in note
    assert "quantize" in note
    assert_samples(load("dark.png").data, picture.data)
    assert len(notes("copy -o '{frame}.png'", Nrrd(noise((9, 7, 5), "uint16") >> 4))) == 1


@pytest.mark.parametrize("line", ["copy -o a.nrrd", "quantize -o a.png", "2op x - 16 -o a.png"])
def test_picture_that_can_be_seen_gets_no_note(line):
    assert notes(line, Nrrd(noise((9, 7), "uint16") >> 4)) == []


@pytest.mark.parametrize(("size", "kind"), [(2, "2-vector"), (3, "RGB-color"), (3, "list")])
def test_channels_become_colours_with_no_note(size, kind):
    data = noise((size, 6, 5, 4), "uint8")
    assert notes("mip -s 8 8 then quantize -o a.png", in_space(data, kind=kind)) == []


@pytest.mark.parametrize(
    "line",
    [
        "2op / - 0",
        "1op sqrt",
        "copy -t uchar -clamp",
        "resample --spacing 1",
        "2op - - in.nrrd",
        "project -a 2 -m mean",
        "mip -s 24 20 --turntable 3 then quantize -o '{frame}.png'",
    ],
)
def test_ordinary_use_prints_nothing(line, volume):
    assert notes(line, volume) == []
