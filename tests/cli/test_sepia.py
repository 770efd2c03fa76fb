import numpy as np
import pytest

from support.arrays import Nrrd, load, save_png
from support.compare import assert_close, assert_samples
from support.programs import FAILURE, USAGE, apply, gput, refusal
from support.reference_pointwise import sepia
from support.samples import noise

SHAPES = {"grey": (37, 9), "grey-alpha": (2, 37, 9), "rgb": (3, 37, 9), "rgba": (4, 37, 9)}


@pytest.mark.parametrize(
    ("dtype", "layout"), [*(("uint8", layout) for layout in SHAPES), ("uint16", "rgba")]
)
def test_png_is_toned_and_rounded_to_nearest(dtype, layout):
    data = noise(SHAPES[layout], dtype)
    save_png("in.png", data)
    gput("sepia --amount 0.8 -i in.png -o out.png")
    result = load("out.png").data
    assert result.dtype == dtype
    assert_close(result, sepia(data, 0.8), absolute=0.5 + 3e-7 * np.iinfo(dtype).max)


def test_float_alpha_is_untouched():
    data = abs(noise((2, 37, 9), "float32")) / 1000
    result = apply("sepia", Nrrd(data)).data
    assert_close(result, sepia(data), absolute=1e-6)
    assert_samples(result[3], data[1])


def test_amount_zero_changes_nothing():
    data = noise(SHAPES["rgb"], "uint8")
    assert_samples(apply("sepia --amount 0", Nrrd(data)).data, data)


def test_white_gives_the_known_tone():
    result = apply("sepia", Nrrd(np.full((5, 5), 255, "uint8"))).data
    assert result[:, 2, 2].tolist() == [255, 255, 239]


@pytest.mark.parametrize("amount", ["-0.1", "1.1", "nan"])
def test_amount_out_of_range_is_a_usage_error(amount):
    assert "amount" in refusal(USAGE, f"sepia --amount {amount}")


@pytest.mark.parametrize(("shape", "dtype"), [((7, 6, 5), "uint8"), ((3, 6, 5), "int16")])
def test_array_that_is_no_picture_is_refused(shape, dtype):
    Nrrd(noise(shape, dtype)).save("other.nrrd")
    assert "other.nrrd" in refusal(FAILURE, "sepia -i other.nrrd")
