"""Which axes are taken for space, for channels and for a series."""

from pathlib import Path

import numpy as np
import pytest

from support.arrays import Nrrd, load
from support.compare import assert_samples, files_in
from support.programs import ROOT, apply, counted, gput, in_least_memory
from support.samples import in_space, noise, with_kinds

SEQUENCE = load(ROOT / "tests/fixtures/reports/26-xyzt.seq.nrrd")


def test_each_volume_of_a_sequence_gets_its_picture():
    gput("mip -s 8 8 -o 'f/{frame}.png'", SEQUENCE)
    assert [load(f"f/{name}").data.shape for name in files_in("f")] == [(8, 8)] * 3
    assert apply("mip -s 8 8", SEQUENCE).data.shape == (8, 8, 3)


@pytest.mark.parametrize("kinds", ["domain domain domain list", "list domain domain domain"])
@pytest.mark.parametrize("piped", [False, True])
def test_frames_hold_the_volumes_in_order(kinds, piped):
    volumes = noise((7, 9, 6, 5), "uint16")
    series = Nrrd(volumes if kinds[0] == "l" else np.moveaxis(volumes, 0, 3), {"kinds": kinds})
    if piped:
        frames = gput("mip -s 24 20", series)
        in_least_memory("copy -o '{frame}.nrrd'", frames, ample=counted("copy", frames))
    else:
        gput("mip -s 24 20 -o '{frame}.nrrd'", series)
    assert len(list(Path().iterdir())) == 7
    for frame, volume in enumerate(volumes):
        assert_samples(load(f"{frame}.nrrd").data, apply("mip -s 24 20", Nrrd(volume)).data)


@pytest.mark.parametrize("shape", [(3, 2, 5, 4), (3, 2, 1, 1)])
def test_frames_keep_their_colours(shape):
    series = Nrrd(noise(shape, "uint8"), {"kinds": "RGB-color list domain domain"})
    gput("copy -o '{frame}.png'", series)
    for frame in range(2):
        assert_samples(load(f"{frame}.png").data, series.data[:, frame])


def test_frames_of_a_volume_with_channels_are_its_slices():
    volume = in_space(noise((2, 6, 5, 4), "uint8"), kind="list")
    gput("copy -o '{frame}.nrrd'", volume)
    assert_samples(load("3.nrrd").data, volume.data[..., 3])


@pytest.mark.parametrize("line", ["filter", "filter -k median:3", "mip -s 24 20"])
def test_short_first_axis_of_four_holds_channels(line):
    data = noise((3, 9, 8, 7), "uint16")
    result = apply(line, Nrrd(data)).data
    for channel in range(3):
        assert_samples(result[channel], apply(line, Nrrd(data[channel])).data)


def test_spacings_can_say_that_it_does_not():
    data = noise((3, 9, 8, 2), "uint16")
    result = apply("filter", Nrrd(data, {"spacings": "1 1 1 nan"})).data
    assert_samples(result[..., 1], apply("filter", with_kinds(data[..., 1])).data)


@pytest.mark.parametrize("shape", [(3, 3, 3), (4, 9, 7)])
def test_mip_takes_a_narrow_array_for_a_volume(shape):
    data = noise(shape, "uint16")
    assert_samples(
        apply("mip -s 24 20", Nrrd(data)).data, apply("mip -s 24 20", with_kinds(data)).data
    )
