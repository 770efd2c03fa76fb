"""`denoise` against its rule in double precision, and against the truth under several noises."""

import numpy as np
import pytest
from dipy.denoise.nlmeans import nlmeans
from scipy import ndimage

from support import reference_restore as reference
from support.arrays import Nrrd
from support.compare import assert_close, assert_samples
from support.masks import everywhere, lumps
from support.programs import USAGE, apply, refusal, run
from support.samples import blobs, in_space, with_kinds

SHAPE = (48, 44, 40)


def tissues():
    coarse = np.random.default_rng(0).normal(size=SHAPE)
    return ndimage.gaussian_filter(60.0 + 120 * (ndimage.gaussian_filter(coarse, 4) > 0), 0.8)


def decibels(result, truth):
    return -10 * np.log10(np.mean((result - truth) ** 2) / 255**2)


@pytest.mark.parametrize(
    ("shape", "spacings", "options"),
    [
        ((33, 13, 9), (1, 1, 1), {}),
        ((29, 19, 5), (0.5, 0.5, 1.2), {"rician": True}),
        ((9, 30, 1), (1, 2, 1), {"strength": 1.5}),
    ],
)
def test_it_follows_the_rule_beside_nan(shape, spacings, options, other_traversal):
    data = blobs(shape).astype("float32")
    data.flat[::23], data.flat[::101], data[:4, :5] = np.nan, np.inf, np.nan
    line = f"denoise --sigma 60 --strength {options.get('strength', 1)}"
    line += " --rician" * ("rician" in options)
    source = in_space(data, np.diag(spacings))
    result = everywhere(line, source, other_traversal)
    assert_close(result.data, reference.denoised(data, 60, spacings, **options), absolute=0.01)


def test_thick_slices_may_lie_along_any_axis():
    data = blobs((20, 18, 6))
    usual = apply("denoise --sigma 60", in_space(data, np.diag([1, 1, 4])))
    turned = apply("denoise --sigma 60", in_space(data.transpose(2, 0, 1), np.diag([4, 1, 1])))
    assert_samples(turned.data, usual.data.transpose(2, 0, 1))


@pytest.mark.parametrize("sigma", [4, 12, 30])
def test_with_the_noise_estimated_it_matches_dipy_with_the_noise_given(sigma):
    truth = tissues()
    noisy = np.random.default_rng(1).normal(truth, sigma).astype("float32")
    theirs = nlmeans(noisy, sigma, patch_radius=1, block_radius=2, rician=False, num_threads=1)
    assert decibels(apply("denoise", Nrrd(noisy)).data, truth) > decibels(theirs, truth) - 0.3


def test_photon_noise_is_removed_from_dark_and_bright_parts():
    truth = 4 * 100 ** ((tissues() - 60) / 120)
    noisy = np.random.default_rng(1).poisson(truth).astype("uint16")
    result = apply("denoise -t float", Nrrd(noisy)).data
    for part in (truth < 4.1, truth > 395):
        assert (result - truth)[part].std() < 0.35 * (noisy - truth)[part].std()


def test_rician_removes_the_bias_of_dark_parts():
    truth, rng = 1.5 * (tissues() - 50), np.random.default_rng(1)
    noisy = Nrrd(np.hypot(rng.normal(truth, 12), rng.normal(0, 12, SHAPE)))
    plain, rician = (apply(f"denoise {flag}", noisy).data[truth < 16] for flag in ("", "--rician"))
    assert plain.mean() > 20
    assert abs(rician.mean() - 15) < 1.5


def test_each_channel_has_its_own_noise_at_any_scale():
    truth, rng = tissues(), np.random.default_rng(1)
    noisy = rng.normal(truth, 12)
    stack = np.stack([noisy, 1e-30 * noisy, noisy - 1e9, 0 * noisy + 7])
    result = apply("denoise", with_kinds(stack, "list")).data
    assert decibels(result[0], truth) > decibels(noisy, truth) + 6
    assert_close(1e30 * result[1], result[0], absolute=0.01)
    assert_close(result[2] + 1e9, result[0], absolute=0.01)
    assert (result[3] == 7).all()


@pytest.mark.parametrize("line", ["denoise", "denoise --rician"])
def test_a_noiseless_image_is_unchanged(line):
    ramp = np.indices(SHAPE).sum(0) - 30.5
    for data in (np.full(SHAPE, -3, "int16"), ramp, 90.5 * lumps(SHAPE), np.ones((1, 1))):
        done = run(line, Nrrd(data))
        assert "no noise was found" in done.stderr
        assert_samples(apply(line, Nrrd(data)).data, data)


@pytest.mark.parametrize("options", ["--sigma -1", "--sigma nan", "--strength 0"])
def test_bad_options_are_refused(options):
    assert options.split()[0] in refusal(USAGE, f"denoise {options}", Nrrd(np.ones((5, 5))))


def test_noise_that_grows_across_the_scan_is_removed_everywhere(other_traversal):
    sigmas = np.linspace(5, 20, 72)[:, None, None]
    noisy = np.random.default_rng(1).normal(100, sigmas, (72, 40, 32)).astype("float32")
    result = everywhere("denoise", Nrrd(noisy), other_traversal).data
    assert result[:12].std() < 1.5
    assert result[-12:].std() < 5
