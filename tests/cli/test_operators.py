"""1op against the host's maths, 2op and 3op against unu, and the departures from unu."""

import math

import numpy as np
import pytest

from support.arrays import Nrrd
from support.compare import assert_fields, assert_samples
from support.programs import FAILURE, USAGE, apply, refusal, unu
from support.samples import noise, with_kinds

UNARY = {
    "-": np.negative,
    "r": np.reciprocal,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "asin": np.arcsin,
    "acos": np.arccos,
    "atan": np.arctan,
    "exp": np.exp,
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "log1p": np.log1p,
    "expm1": np.expm1,
    "sqrt": np.sqrt,
    "cbrt": np.cbrt,
    "ceil": np.ceil,
    "floor": np.floor,
    "erf": np.vectorize(math.erf),
    "rup": lambda x: np.floor(x + 0.5),
    "rdn": lambda x: np.ceil(x - 0.5),
    "abs": np.abs,
    "sgn": np.sign,
    "exists": np.isfinite,
    "if": lambda x: x != 0,
    "0": np.zeros_like,
    "1": np.ones_like,
}
BINARY = "+ - x / ^ spow fpow % fmod atan2 min max lt lte gt gte eq neq comp if exists"
TERNARY = "+ x min max min_sm max_sm lt_sm gt_sm clamp ifelse lerp exists in_op in_cl gauss rician"


def values(line, samples, dtype):
    return apply(line, Nrrd(np.array(samples, dtype))).data.tolist()


def test_all_operators_run_in_one_chain():
    array = Nrrd(noise((9, 7), "float32"))
    steps = [f"1op {name}" for name in UNARY]
    steps += [f"2op {name} - -" for name in BINARY.split()]
    steps += [f"3op {name} - - -" for name in TERNARY.split()]
    result = apply(" then ".join([*steps, "1op 1", "2op + - -"]), array).data
    assert_samples(result, np.full_like(array.data, 2))


@pytest.mark.parametrize("operator", UNARY)
def test_unary_operator_matches_the_host(operator):
    wide = noise((300,), "float32")
    data = np.concatenate([wide, wide / 900, wide * 1e-9, np.arange(-6, 7) / 2], dtype="float32")
    with np.errstate(all="ignore"):
        expected = UNARY[operator](data.astype(float)).astype("float32")
    # Under its own name, gput refuses what a float cannot hold.
    result = apply(f"unu 1op {operator}", Nrrd(data)).data
    assert_samples(result, expected, absolute=5e-7, relative=5e-7)


@pytest.mark.parametrize("operator", BINARY.split())
def test_binary_operator_matches_unu(operator):
    grid = np.meshgrid([-7.5, -2, -0.25, 0, 0.5, 1, 3, 9], [-2, -1.5, 1, 3, 9])
    for name, data in zip("ab", grid, strict=True):
        Nrrd(data.astype("float32")).save(f"{name}.nrrd")
    line = f"2op {operator} a.nrrd b.nrrd"
    assert_samples(apply(line).data, unu(line).data, absolute=1e-6, relative=1e-6)


@pytest.mark.parametrize("operator", TERNARY.split())
def test_ternary_operator_matches_unu(operator):
    grid = np.meshgrid([-2, 0, 0.3, 1, 2, 4], [0.5, 1, 3], [0.7, 1, 3, 4.5])
    for name, data in zip("abc", grid, strict=True):
        Nrrd(data.astype("float32")).save(f"{name}.nrrd")
    line = f"3op {operator} a.nrrd b.nrrd c.nrrd"
    assert_samples(apply(line).data, unu(line).data, absolute=1e-6, relative=1e-6)


@pytest.mark.parametrize(
    "line",
    ["1op exists", "2op max - 1", "2op max 1 -", "2op exists - 4", "3op clamp -1 - 1"],
)
def test_non_finite_operands_follow_unu(line):
    array = Nrrd(np.array([np.nan, np.inf, -np.inf, 0.5], "float32"))
    assert_samples(apply(line, array).data, unu(line, array).data)


def test_as_unu_integer_division_by_zero_is_zero():
    assert values("unu 2op / 7 -", [0, 2, -2], "int32") == [0, 3, -3]
    assert values("2op % 7 -", [0, 2, 4], "int32") == [0, 1, 3]


def test_as_unu_integer_results_truncate_and_wrap():
    assert values("unu 2op x - 1.5", [200, 3], "uint8") == [44, 4]


def test_type_option_converts_the_inputs_first():
    assert values("2op x - 1.5 -t float", [200, 3], "uint8") == [300, 4.5]


def test_32_bit_integers_lose_nothing():
    assert values("2op + - 1", [2**32 - 2, 2**24 + 2], "uint32") == [2**32 - 1, 2**24 + 3]


def test_doubles_lose_nothing():
    data = abs(noise((99,), "float64"))
    assert_samples(apply("1op sqrt", Nrrd(data)).data, np.sqrt(data))


def test_incoming_array_may_be_used_twice_and_come_from_a_file():
    array = Nrrd(noise((9, 7), "float32")).save("in.nrrd")
    assert_samples(apply("2op x - - -i in.nrrd").data, array.data * array.data)


def test_first_array_operand_gives_the_header(volume):
    other = Nrrd(np.full(volume.data.shape, 0.5, "float32"))
    result = apply("2op x in.nrrd -", other)
    assert_samples(result.data, (volume.data / 2).astype("float32"))
    assert_fields(result, volume)


@pytest.mark.parametrize("shape", [(3,), (3, 1), (1, 3), (3, 1, 1)])
def test_one_value_for_each_channel_scales_a_picture(shape):
    picture = with_kinds(noise((3, 7, 5), "float32"), "RGB-color")
    gains = Nrrd(np.array([2, 0.5, -1], "float32").reshape(shape)).save("gains.nrrd")
    result = apply("2op x - gains.nrrd", picture).data
    assert_samples(result, picture.data * gains.data.reshape(3, 1, 1))


@pytest.mark.parametrize("shape", [(2,), (6,), (5, 6), (6, 5, 2)])
def test_mismatched_shapes_are_refused(shape):
    Nrrd(noise(shape, "float32")).save("other.nrrd")
    assert "other.nrrd" in refusal(FAILURE, "2op + - other.nrrd", Nrrd(noise((6, 5), "float32")))


def test_missing_operand_file_is_named(volume):
    assert "absent.nrrd" in refusal(FAILURE, "2op + - absent.nrrd", volume)


@pytest.mark.parametrize("line", ["1op random", "2op noise - 1", "2op + -", "2op + 1 2", "3op"])
def test_bad_operator_or_operands_are_a_usage_error(line, volume):
    assert refusal(USAGE, line, volume)
