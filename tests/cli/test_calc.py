"""calc against NumPy, its types and its refusals, and pointwise steps that share a pass."""

import re
from pathlib import Path

import numpy as np
import pytest

from support.arrays import TYPES, Nrrd, load
from support.compare import assert_close, assert_fields, assert_samples
from support.programs import FAILURE, USAGE, apply, gput, in_least_memory, piped, refusal, run
from support.samples import blobs, noise, with_kinds

X = np.concatenate([noise((290,), "float64") / 100, np.arange(-3, 4)])
EXPRESSIONS = {
    "1 + 2 * x - x / 4": 1 + 2 * X - X / 4,
    "x - 1 - 2": X - 1 - 2,
    "24 / x / 2": None,
    "-x^2": -(X**2),
    "-x + 1": 1 - X,
    "2^-x": 2**-X,
    "2^3^2 + 0*x": np.full(X.shape, 512.0),
    "x % 3": X % 3,
    "x % -2.5": X % -2.5,
    "x > 0 && x <= 2 || x == -1": ((X > 0) & (X <= 2)) | (X == -1),
    "!(x >= 1) + (x != 2)": 1.0 * (X < 1) + (X != 2),
    "x < 0 ? -1 : x < 2 ? 5 : x": np.where(X < 0, -1, np.where(X < 2, 5, X)),
    "clamp(x, -1, 2.5)": X.clip(-1, 2.5),
    "min(x, 1) * max(2, x)": np.minimum(X, 1) * np.maximum(2, X),
    "sqrt(abs(x)) + sin(pi * x) + floor(x)": np.sqrt(abs(X)) + np.sin(np.pi * X) + np.floor(X),
    "\t1e-2*x\n+.5": X / 100 + 0.5,
    "(x - mean(x)) / std(x)": (X - X.mean()) / X.std(),
    "x - max(x * x) + min(x)": X - (X * X).max() + X.min(),
    "mean(x > mean(x))": np.full(X.shape, (X.mean() < X).mean()),
    "7": np.full(X.shape, 7.0),
}
with np.errstate(divide="ignore"):
    EXPRESSIONS["24 / x / 2"] = 24 / X / 2


def statistics(expressions, data, **options):
    """The value of each, from one run."""
    Nrrd(np.arange(len(expressions), dtype="uint8")).save("place.nrrd")
    choice = " : ".join(f"place == {i} ? {text}" for i, text in enumerate(expressions))
    return apply(f"calc '{choice} : 0' place=place.nrrd -t double", Nrrd(data), **options).data


def otsu(values, counts):
    """By trying every threshold."""

    def between(cut):
        sides = [(values[:cut], counts[:cut]), (values[cut:], counts[cut:])]
        low, high = (np.average(side, weights=weights) for side, weights in sides)
        return counts[:cut].sum() * counts[cut:].sum() * (low - high) ** 2

    return values[max(range(1, len(values)), key=between) - 1]


@pytest.mark.parametrize("text", EXPRESSIONS)
def test_expression_matches_numpy(text):
    result = apply(f"calc '{text}' -t double", Nrrd(X)).data
    assert_close(result, EXPRESSIONS[text].astype(float), absolute=1e-13, relative=1e-13)


@pytest.mark.parametrize(
    ("text", "dtype"),
    [("x", "float32"), ("(x > 1)", "uint8"), ("!x", "uint8"), ("(x > 1) * 2", "float32")],
)
def test_result_is_float_unless_it_is_a_truth(text, dtype, volume):
    result = apply(f"calc '{text}'", volume)
    assert result.data.dtype == dtype
    assert_fields(result, volume)


@pytest.mark.parametrize("dtype", TYPES[:8])
def test_integer_result_rounds_and_never_wraps(dtype):
    data = np.array([-1e30, -np.inf, -2.6, -0.4, 0.5, 2.4, 99.5, 1e30, np.inf, np.nan])
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    result = run(f"calc x -t {dtype}", Nrrd(data))
    assert result.stderr == ""
    expected = [low, low, max(low, -3), 0, 1, 2, 100, high, high, 0]
    assert apply("copy", result.stdout).data.tolist() == expected


@pytest.mark.parametrize("dtype", TYPES)
def test_statistics_match_numpy_in_both_traversals(dtype, other_traversal):
    data = noise((61, 47), dtype)
    if data.dtype.kind == "f":
        data[3, :3] = np.nan, np.inf, -np.inf
    finite = data[np.isfinite(data)].astype(float)
    percents = [0, 0.1, 37.3, 50, 99.5, 100]
    texts = ["min(x)", "max(x)", *(f"percentile(x, {p})" for p in percents), "mean(x)", "std(x)"]
    found = statistics(texts, data)
    assert_close(found[:-2], [finite.min(), finite.max(), *np.percentile(finite, percents)])
    assert_close(found[-2:], [finite.mean(), finite.std()], absolute=1e-14 * abs(finite).max())
    assert_samples(statistics(texts, data, env=other_traversal), found)


@pytest.mark.parametrize(("offset", "scale"), [(1e15, 1), (0, 1e300), (0, 1e-300)])
def test_statistics_hold_at_any_magnitude(offset, scale):
    found = statistics(["mean(x)", "std(x)"], offset + scale * np.array([1.0, 3, 1, 3]))
    assert_close(found, [offset + 2 * scale, scale], relative=1e-15)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32"])
def test_otsu_maximises_the_variance_between_the_classes(dtype):
    data = (blobs((30, 20, 10)) / 20).astype(dtype)
    if dtype == "float32":
        counts, edges = np.histogram(data.astype(float), 256)
        expected = otsu((edges[1:] + edges[:-1]) / 2, counts)
    else:
        expected = otsu(*np.unique(data, return_counts=True))
    assert statistics(["otsu(x)"], data)[0] == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("value", [np.nan, 5])
def test_statistics_of_an_empty_or_flat_array(value):
    texts = ["min(x)", "mean(x)", "percentile(x, 30)", "otsu(x)", "std(x) + 5"]
    assert_close(statistics(texts, np.full(9, value, "float32")), np.full(5, value))


def test_stream_in_slabs_gives_the_same_bytes():
    array = Nrrd(noise((64, 50, 40), "float32")).save("in.nrrd")
    line = "calc '(x - percentile(x, 40)) / std(abs(x))'"
    assert in_least_memory(line, array, "100K")[0] == gput(f"{line} -i in.nrrd")


def test_named_arrays_and_channels():
    picture = with_kinds(noise((3, 7, 5), "uint8"), "RGB-color").save("a b=c.nrrd")
    gains = Nrrd(np.array([2, 0.5, -1], "float32")).save("gains.nrrd")
    result = apply("calc 'g * rgb + g' g=gains.nrrd 'rgb=a b=c.nrrd' unused=absent.nrrd")
    assert_samples(result.data, (picture.data + np.float32(1)) * gains.data.reshape(3, 1, 1))
    assert result.fields["kinds"] == picture.fields["kinds"]


def test_each_file_of_a_batch_has_its_own_mask_and_statistics():
    Path("masks").mkdir()
    scans = [Nrrd(noise((9, 8), "uint16", seed)).save(f"{seed}.nrrd") for seed in range(2)]
    masks = [Nrrd(noise((9, 8), "uint8", seed) % 2).save(f"masks/{seed}.nrrd") for seed in range(2)]
    gput("calc 'm ? max(x) - x : 0' 'm=masks/{stem}.nrrd' -i 0.nrrd 1.nrrd -o 'out/{stem}.nrrd'")
    for seed, (scan, mask) in enumerate(zip(scans, masks, strict=True)):
        assert_close(load(f"out/{seed}.nrrd").data, mask.data * (scan.data.max() - scan.data))


def test_expression_stays_one_line_of_the_header():
    result = apply("calc 'x +\n1'", Nrrd(X, {"content": "scan"}))
    assert result.fields["content"] == "calc(scan,x + 1)"


@pytest.mark.parametrize(
    ("text", "column", "word"),
    [
        ("", 1, "number"),
        ("x +", 4, "number"),
        ("(x + 1", 7, ")"),
        ("x 1", 3, "operator"),
        ("2x", 2, "operator"),
        ("x ** 2", 3, "^"),
        ("x = 2", 3, "=="),
        ("x > 1 & x < 3", 7, "&&"),
        ("0 < x < 3", 7, "&&"),
        ("x ? 1", 6, ":"),
        ("x + mask", 5, "mask=FILE"),
        ("1 + sine(x)", 5, "sine"),
        ("clamp(x, 1)", 1, "3 arguments"),
        ("x - mean(3)", 5, "array"),
        ("percentile(x, 101)", 1, "100"),
        ("x * 1e999", 5, "double"),
        ("x \N{MULTIPLICATION SIGN} 2", 3, "operator"),
    ],
)
def test_syntax_error_points_at_the_column(text, column, word, volume):
    result = run(f"calc '{text}'", volume)
    assert (result.returncode, result.stdout) == (USAGE, b"")
    cause, shown, pointer, _ = result.stderr.splitlines()
    assert f"column {column}:" in cause
    assert word in cause
    assert (shown, pointer) == (f"  {text}", " " * (column + 1) + "^")


@pytest.mark.parametrize(("before", "after"), [("(", ")"), ("abs(", ")"), ("+", ""), ("1^", "")])
def test_nesting_has_a_limit(before, after, volume):
    assert gput(f"calc '{before * 64}x{after * 64}'", volume)
    result = run(f"calc '{before * 65}x{after * 65}'", volume)
    assert result.returncode == USAGE
    assert "64 deep" in result.stderr


def test_length_and_arrays_have_limits():
    assert apply(f"calc {'x+' * 2047}x", Nrrd(np.ones(3))).data.tolist() == [2048] * 3
    assert "4096" in refusal(USAGE, f"calc {'x+' * 2048}x")
    Nrrd(np.ones(3)).save("one.nrrd")

    def total(count):
        names = [f"a{i}" for i in range(count)]
        return f"calc {'+'.join(names)} {' '.join(f'{name}=one.nrrd' for name in names)}"

    assert apply(total(16)).data.tolist() == [16] * 3
    assert "16" in refusal(USAGE, total(17))


def test_bad_arrays_are_named(volume):
    Nrrd(np.ones((5, 6))).save("other.nrrd")
    assert "other.nrrd" in refusal(FAILURE, "calc x+a a=other.nrrd", volume)
    assert "quotes" in refusal(USAGE, "calc x + 1", volume)
    assert "two" in refusal(USAGE, "calc a a=in.nrrd a=other.nrrd")


def test_power_is_within_one_place_of_the_host():
    special = [0, -0.0, 1, -1, 0.5, -0.5, 2, -2, 3, -3, 10, 1e-310, 1e300, np.inf, -np.inf, np.nan]
    a, b = (grid.ravel() for grid in np.meshgrid(special, special))
    a = np.concatenate([a, np.exp(noise((3000,), "float64") / 50)])
    b = np.concatenate([b, noise((3000,), "float64", 1) / 30])
    Nrrd(b).save("b.nrrd")
    result = apply("calc x^b b=b.nrrd -t double", Nrrd(a)).data
    with np.errstate(all="ignore"):
        expected = (a.astype(np.longdouble) ** b).astype(float)
    assert_close(result, expected, absolute=5e-324, relative=2.3e-16)
    assert (np.signbit(result) == np.signbit(expected))[~np.isnan(expected)].all()
    powers = apply("calc 10^x -t double", Nrrd(np.arange(23.0))).data
    assert powers.tolist() == [float(10**n) for n in range(23)]


@pytest.mark.parametrize(
    "chain",
    [
        "2op x - 1.7 then 2op - - 900 then calc 'sqrt(x)' then quantize -min 0 -max 200",
        "calc 'x / 7' then copy -t char -clamp then 1op abs then 2op / 1000 - -t float",
        "calc 'x - 500' -t uchar then 3op clamp 9 - 200 then copy -t double",
    ],
)
def test_pointwise_steps_share_a_pass_and_keep_their_casts(chain, volume):
    result = run(f"{chain} --timing", volume)
    assert re.findall(r"kernel \w+ .* (\d+) x", result.stderr) == ["1"]
    assert result.stdout == piped(chain, volume)
