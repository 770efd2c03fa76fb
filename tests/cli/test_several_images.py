"""FILE#N picks one image of a file that holds several."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import tifffile

from support.compare import assert_samples, files_in
from support.programs import FAILURE, USAGE, apply, gput, refusal, report
from support.samples import noise
from support.tiff_facts import fixture

IMAGES = [noise((5, 6, 7), "uint8"), noise((9, 8, 3), "uint16"), noise((2, 6, 7), "uint8", 2)]


@pytest.fixture
def positions():
    shutil.copy(fixture("61-two-positions.ome.tif"), "a.ome.tif")
    return [tifffile.imread("a.ome.tif", series=number) for number in range(2)]


@pytest.mark.parametrize("ome", [True, False])
def test_each_image_is_tifffiles_series(ome):
    with tifffile.TiffWriter("a.tif", ome=ome) as tiff:
        for data, axes in zip(IMAGES, ["ZYX", "YXS", "CYX"], strict=True):
            tiff.write(data, metadata={"axes": axes})
    for number, data in enumerate(IMAGES):
        assert_samples(apply(f"copy -i a.tif#{number}").data, data.T)
    assert apply("copy -i a.tif#1").fields["kinds"].startswith("RGB-color")
    assert "from #0 to #2" in refusal(FAILURE, "copy -i a.tif#3")


def test_plain_pages_of_one_size_make_an_image():
    pages = [IMAGES[0][0], IMAGES[1], IMAGES[0][1]]
    for page in pages:
        tifffile.imwrite("a.tif", page, append=True, metadata=None)
    assert_samples(apply("copy -i a.tif#0").data, IMAGES[0][:2].T)
    assert_samples(apply("copy -i a.tif#1").data, IMAGES[1].T)


@pytest.mark.usefixtures("positions")
def test_without_a_number_the_file_is_refused_with_the_list_that_head_prints():
    message = refusal(FAILURE, "copy -i a.ome.tif")
    assert all(part in message for part in ("a.ome.tif#0", '#1 "position 1"', "10x8x5"))
    assert gput("head a.ome.tif").decode().splitlines() == [
        f"a.ome.tif#{number}: 10x8x5 of uchar, position {number}" for number in range(2)
    ]
    listed, picked = report("head a.ome.tif a.ome.tif#1")["files"]
    assert [image["file"] for image in listed["images"]] == ["a.ome.tif#0", "a.ome.tif#1"]
    assert picked["sizes"] == [10, 8, 5]


def test_number_works_wherever_a_file_is_named(positions):
    first, second = positions
    assert_samples(apply("2op + a.ome.tif#0 a.ome.tif#1").data, (first + second).T)
    joined = apply("join -a 3 -incr -i " + " ".join(3 * ["a.ome.tif#1", "a.ome.tif#0"])).data
    assert_samples(joined, np.stack(3 * [second, first]).T)
    assert_samples(apply("copy -i /dev/stdin#1", Path("a.ome.tif").read_bytes()).data, second.T)
    assert_samples(apply("shuffle -a 2 -p 4 3 2 1 0 -i a.ome.tif#1").data, second[::-1].T)
    gput("copy --files-from - -o 'out/{stem}.npy'", b"a.ome.tif#0\na.ome.tif#1\n")
    assert sorted(files_in("out")) == ["a_0.npy", "a_1.npy"]
    assert_samples(np.load("out/a_1.npy"), second)


@pytest.mark.usefixtures("positions")
def test_one_image_may_not_replace_its_file():
    before = files_in()
    assert "would replace" in refusal(USAGE, "copy -i a.ome.tif#0 -o a.ome.tif")
    assert files_in() == before


@pytest.mark.usefixtures("positions")
def test_file_of_that_very_name_wins_and_any_file_is_its_image_zero():
    np.save("b.npy", IMAGES[0])
    shutil.copy("b.npy", "a.ome.tif#1")
    for name in ("a.ome.tif#1", "b.npy#0"):
        assert_samples(apply(f"copy -i {name}").data, IMAGES[0].T)
    assert "holds 1 image" in refusal(FAILURE, "copy -i b.npy#1")
