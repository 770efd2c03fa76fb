"""What `denoise`, `debias`, `deconvolve` and `vesselness` share: labels, alpha and types."""

import numpy as np
import pytest

from support.arrays import Nrrd, load, save_png
from support.compare import assert_samples
from support.masks import lumps
from support.programs import FAILURE, USAGE, apply, gput, piped, refusal
from support.samples import blobs, noise

LINES = ["denoise", "debias", "deconvolve --psf gauss:1 -n 3", "vesselness --scales 1"]


@pytest.mark.parametrize("line", LINES)
def test_a_label_map_that_does_not_declare_itself_is_refused(line):
    source = Nrrd(lumps((40, 36, 30)) + 2 * lumps((40, 36, 30), 1))
    assert "label map" in refusal(FAILURE, line, source)
    assert np.isfinite(apply(f"{line} -t float", source).data).all()


@pytest.mark.parametrize("line", LINES)
def test_alpha_is_not_restored_and_a_photograph_keeps_its_brightness(line):
    colours = np.stack([blobs((40, 30), seed) / 20 for seed in range(3)]).astype("uint8")
    colours[:, 9, 9], alpha = 255, noise((1, 40, 30), "uint8")
    save_png("rgb.png", colours)
    save_png("rgba.png", np.concatenate([colours, alpha]))
    gput(f"{line} -i rgb.png rgba.png -o out/{{stem}}.png")
    expected = load("out/rgb.png").data
    if "vesselness" not in line:
        assert expected.mean() == pytest.approx(colours.mean(), rel=0.02)
        expected = np.concatenate([expected, alpha])
    assert_samples(load("out/rgba.png").data, expected)


@pytest.mark.parametrize("suffix", ["nrrd", "tif", "npy"])
def test_highlights_of_a_colour_image_are_kept_in_a_file_that_can_hold_them(suffix):
    colours = np.stack([blobs((40, 30)) / 14] * 3).astype("uint8")
    colours[:, 8:11, 8:11] = 255
    save_png("rgb.png", colours)
    gput(f"deconvolve --psf gauss:1 -i rgb.png -o out.{suffix}")
    assert apply(f"copy -i out.{suffix}").data.max() > 300


@pytest.mark.parametrize("line", LINES[:3])
def test_an_integer_type_is_rounded_and_clamped(line):
    source = Nrrd(blobs((30, 20)) / 5)
    expected = np.floor(apply(line, source).data + 0.5).clip(0, 255).astype("uint8")
    assert_samples(apply(f"{line} -t uchar", source).data, expected)


def test_a_chain_in_little_memory_gives_the_bytes_of_a_pipe():
    source, chain = Nrrd(blobs((60, 50, 40)).astype("float32")), " then ".join(LINES)
    assert gput(f"{chain} --memory 10M", source) == piped(chain, source)


def test_the_field_may_not_replace_the_scan():
    Nrrd(blobs((30, 20))).save("scan.nrrd")
    line = "debias -i scan.nrrd --save-field scan.nrrd -o out.nrrd"
    assert "is also an input" in refusal(USAGE, line)
