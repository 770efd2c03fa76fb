"""Fractions are kept, casts round, and what a type cannot hold is refused."""

import math
import re

import numpy as np
import pytest
from scipy import special

from support.arrays import Nrrd, load, save_png
from support.compare import assert_close, assert_samples
from support.meanings import placed
from support.programs import FAILURE, apply, gput, piped, refusal, run, stats, unu
from support.samples import noise

BYTES = np.array([0, 1, 100, 254, 255], "uint8")


def line_of(values, dtype="float64"):
    return Nrrd(np.array(values, dtype))


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("2op / - 255", BYTES / 255),
        ("2op x - 0.5", BYTES / 2),
        ("2op + - half.nrrd", BYTES + 0.5),
        ("2op ^ - -1", [math.inf, *(1 / BYTES[1:])]),
        ("1op sqrt", np.sqrt(BYTES.astype(float))),
        ("3op lerp 0.5 - 0", BYTES / 2),
        ("affine 0 - 255 0 1", BYTES / 255),
        ("gamma -g 2", 255 * np.sqrt(BYTES / 255)),
        ("2op nrand - 0", BYTES),
    ],
)
def test_fractions_make_floats(line, expected):
    line_of([0.5] * 5, "float32").save("half.nrrd")
    assert_samples(apply(line, Nrrd(BYTES)).data, np.array(expected, "float32"), relative=2e-7)


@pytest.mark.parametrize(
    "line", ["2op max - 3", "2op % - 7", "2op gt - 2.5", "affine 0 - 255 255 0", "1op abs"]
)
def test_whole_results_keep_their_type(line):
    assert_samples(apply(line, Nrrd(BYTES)).data, unu(line, Nrrd(BYTES)).data)


@pytest.mark.parametrize(
    "line", ["project -a 1 -m mean", "project -a 1 -m median", "project -a 1 -m mean median"]
)
def test_mean_of_a_mask(line):
    assert (apply(line, line_of([[0, 1], [1, 0]], "uint8")).data == 0.5).all()


@pytest.mark.parametrize(
    ("line", "scale"), [("gamma -g 2", None), ("2op x - 0.5", 0.5), ("2op / - 3", 1 / 3)]
)
def test_picture_is_rounded_and_not_stretched(line, scale):
    picture = 40 + noise((9, 7), "uint8") // 2
    save_png("in.png", picture)
    gput(f"{line} -i in.png -o out.png")
    expected = picture * scale if scale else 255 * np.sqrt(picture / 255)
    assert_samples(load("out.png").data, np.floor(expected + 0.5).astype("uint8"))
    assert piped(f"{line} -i in.png then flip -a 0 then flip -a 0 -f png") == gput(
        "copy -i out.png -f png"
    )


@pytest.mark.parametrize("levels", [(0, 100), (150, 255)])
def test_ringing_does_not_stretch_a_picture(levels):
    edge = np.repeat(np.array(levels, "uint8"), 8)[:, None].repeat(4, axis=1)
    line = "2op x - 0.999 then resample -s x3 = -k cubic:0,0.5"
    floats = apply(line, Nrrd(edge)).data
    assert floats.min() < -1 or floats.max() > 256
    expected = np.floor(floats + 0.5).clip(0, 255).astype("uint8")
    assert_samples(apply(f"{line} -f png", Nrrd(edge)).data, expected)


def test_mark_of_a_widened_picture_lasts_while_it_is_floating():
    picture = Nrrd(noise((9, 7), "uint8"))
    halved = apply("2op x - 0.5", picture)
    assert halved.key_values == {"gput_widened_from": "uchar"}
    assert apply("copy -t short", halved).key_values == {}
    assert apply("2op x - 0.5 -t float", picture).key_values == {}
    Nrrd(halved.data, halved.fields).save("unmarked.nrrd")
    gput("diff - unmarked.nrrd", halved)


@pytest.mark.parametrize(
    "line",
    [
        "copy -t short",
        "copy -t short -clamp",
        "convert -t short",
        "2op x - 1 -t short",
        "calc x -t short",
        "axinsert -a 1 then project -a 1 -m max -t short",
        "axinsert -a 1 then project -a 1 -m median -t short",
    ],
)
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_casts_round(line, dtype, other_traversal):
    below_half = np.nextafter(np.array(0.5, dtype), np.array(0, dtype))
    values = line_of([0.988, 1.9999, 2.5, -2.5, -2.51, below_half, 32767.4], dtype)
    for env in ({}, other_traversal):
        rounded = apply(line, values, env=env).data
        assert_samples(rounded, np.array([1, 2, 3, -2, -3, 0, 32767], "int16"))


def test_maps_and_padding_round():
    line_of([0, 1]).save("map.nrrd")
    assert apply("rmap -m map.nrrd -t uchar", line_of([0, 4, 6, 10])).data.tolist() == [0, 0, 1, 1]
    assert apply("pad -min -1 -max M -b pad -v 6.9", Nrrd(BYTES)).data[0] == 7


@pytest.mark.parametrize(
    ("line", "values", "dtype", "advice"),
    [
        ("2op - - 1024", [100, 2000], "uint16", "-t"),
        ("1op -", [1], "uint8", "-t"),
        ("2op / - 0 -t int", [1], "uint8", "-t"),
        ("copy -t uchar", [-1000], "int16", "-clamp"),
        ("copy -t uchar", [255.5], "float32", "-clamp"),
        ("copy -t int", [math.inf], "float32", "-clamp"),
        ("copy -t uint", [2**40], "int64", "-clamp"),
        ("copy -t float", [1e300], "float64", "-clamp"),
        ("2op x - 1e30", [1e30], "float32", "-t"),
        ("calc 'x * 1e300'", [1], "uint8", "-t"),
        ("project -a 0 -m sum", [3e38, 3e38], "float32", "-t"),
        ("project -a 0 -m sum -t uchar", [200, 200], "uint8", "-t"),
        ("pad -min -1 -max M -b pad -v -1000", [1], "uint16", "copy -t"),
        ("axinsert -a 0 -s 2 -b pad:-1", [1], "uint8", "copy -t"),
        ("histo -b 2 -t uchar", [1] * 300, "uint8", "-t"),
        ("2op + - 1", [2**53 + 2], "int64", "copy -t double"),
    ],
)
def test_what_a_type_cannot_hold_is_refused(line, values, dtype, advice, other_traversal):
    for env in ({}, other_traversal):
        result = run(f"{line} -o out.nrrd", line_of(values, dtype), env=env)
        assert result.returncode == FAILURE
        assert advice in result.stderr.splitlines()[-1]


def test_reader_of_a_pipe_gets_no_whole_array_after_an_overflow():
    data = np.ones(3_000_000, "uint16")
    data[-1] = 0
    result = run("2op - - 1 --memory 4M", Nrrd(data))
    assert result.returncode == FAILURE
    assert len(result.stdout) < data.nbytes


@pytest.mark.parametrize(
    "line", ["2op - - 101", "2op / - 255", "convert -t int8", "project -a 0 -m mean", "gamma -g 2"]
)
def test_as_unu_the_surprises_stay(line):
    assert_samples(apply(f"unu {line}", Nrrd(BYTES)).data, unu(line, Nrrd(BYTES)).data)


def test_digits_are_kept():
    ids = np.array([2**24, 2**24 + 1, 2**32 - 1], "uint32")
    assert apply("calc 'x > 0 ? x : 0'", Nrrd(ids)).data.tolist() == ids.tolist()
    for line in ("calc x", "project -a 0 -m sum"):
        assert apply(line, line_of([1e300])).data.tolist() == [1e300]
    assert apply("calc 4503599627370497 -t longlong", Nrrd(ids)).data[0] == 4503599627370497
    assert apply("2op gt - 0", line_of([2**60], "int64")).data.tolist() == [1]


ODD = [0.0, -0.0, math.nan, math.inf, -math.inf, 3.4e38, 1e308, 5e-324, -1e22, 2.0**53]
FUNCTIONS = "sin cos tan asin acos atan exp expm1 log log1p log2 log10 sqrt cbrt erf ceil floor"


@pytest.mark.parametrize(
    "line",
    [f"1op {name}" for name in FUNCTIONS.split()]
    + [f"2op {name} - 2.5" for name in ("^", "spow", "fpow", "%", "fmod", "atan2")]
    + [f"2op {name} 2.5 -" for name in ("^", "%", "fmod", "atan2")]
    + [f"3op {name} - 1 2" for name in ("gauss", "rician", "min_sm", "lt_sm")]
    + ["calc 'x % 2'"],
)
def test_no_sample_depends_on_its_neighbours(line):
    plain = np.tile([5, 0.3, -0.7, 17.25, 0.999, 2, -40, 0.01] * 2, len(ODD) + 1)
    mixed = plain.reshape(-1, 16).copy()
    mixed[1:, 1::3] = np.array(ODD)[:, None]
    results = apply(line, Nrrd(mixed.ravel())).data.reshape(-1, 16)
    untouched = np.arange(16) % 3 != 1
    assert_close(results[:, untouched], np.tile(results[0, untouched], (len(results), 1)))


@pytest.mark.parametrize("name", FUNCTIONS.split())
def test_functions_are_right_over_all_doubles(name):
    rng = np.random.default_rng(7)
    wide = rng.normal(size=3000) * 10.0 ** rng.uniform(-320, 307, 3000)
    data = np.concatenate([ODD, [1.7e308, 709.78, -745, 1, -1], rng.normal(size=1000), wide])
    function = special.erf if name == "erf" else getattr(np, re.sub("^a", "arc", name))
    with np.errstate(all="ignore"):
        expected = function(data)
    result = apply(f"unu 1op {name} --device cpu", Nrrd(data)).data
    assert_samples(result, expected, absolute=1e-323, relative=1e-15)


def test_remainders_are_exact(other_traversal):
    a, b = (side.ravel() for side in np.meshgrid(*[[*ODD, 5, 2, -3, 0.1]] * 2))
    Nrrd(b).save("b.nrrd")
    with np.errstate(invalid="ignore"):
        expected = np.fmod(a, b)
    for env in ({}, other_traversal):
        assert_samples(apply("2op fmod - b.nrrd", Nrrd(a), env=env).data, expected)


def test_unquantize_of_a_signed_type_spans_the_range():
    result = apply("unquantize -min 0 -max 256", line_of([-128, 0, 127], "int8"))
    assert result.data.tolist() == [0.5, 128.5, 255.5]


def test_gamma_takes_what_is_below_the_range_to_its_end():
    result = apply("gamma -g 2 -min 10 -max 110", line_of([0, 35, math.nan]))
    assert_close(result.data, [10, 60, math.nan])


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("calc 'x ? 5 : 0'", [0, 5, 0]),
        ("calc 'x && 1'", [0, 1, 0]),
        ("calc 'x || 0'", [0, 1, 0]),
        ("calc '!x'", [1, 0, 1]),
        ("3op ifelse - 5 0", [0, 5, 0]),
        ("2op if - 5", [5, -2, 5]),
        ("1op if", [0, 1, 0]),
    ],
)
def test_nan_is_false(line, expected):
    assert apply(line, line_of([math.nan, -2, 0])).data.tolist() == expected


def test_nan_is_outside_a_mask():
    mask = np.full((6, 5, 4), np.nan, "float32")
    mask[1:3, 2:5, 1] = 1
    placed(mask).save("mask.nrrd")
    scan = placed(noise(mask.shape, "int16"))
    for option in ("--mask", "--labels"):
        assert [row["count"] for row in stats(f"{option} mask.nrrd", scan)] == [6]
    assert_samples(apply("crop --bounds-of mask.nrrd", scan).data, scan.data[1:3, 2:5, 1:2])


@pytest.mark.parametrize("verb", ["quantize -b 8", "histo -b 9", "gamma -g 0.5"])
def test_max_over_half_is_a_percentile(verb):
    source = Nrrd(np.linspace(0, 1, 2000) ** 2)
    assert gput(f"{verb} -min 1% -max 99%", source) == gput(f"{verb} -min 1% -max 1%", source)


def test_histograms_along_a_long_axis_count_on():
    counts = apply("histax -a 0 -b 2", Nrrd(np.zeros((300, 2), "uint8"))).data
    assert counts.max() == 300


def test_nan_does_not_become_an_integer():
    assert "NaN" in refusal(FAILURE, "2op + - 1 -t short -o out.nrrd", line_of([math.nan]))
