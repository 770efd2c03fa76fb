"""The stores of other writers give zarr-python's samples, and the geometry that they state."""

import os
from pathlib import Path

import pytest

from support.compare import assert_close
from support.programs import apply, gput
from support.stores import assert_level, attributes_of, levels_of, samples_of

CORPUS = Path(os.environ.get("GPUT_CORPUS", "")).resolve()

pytestmark = pytest.mark.skipif(not os.environ.get("GPUT_CORPUS"), reason="GPUT_CORPUS is not set")


def folders_with(*names):
    return sorted({path.parent for name in names for path in CORPUS.glob(f"*zarr*/**/{name}")})


def is_array(folder):
    file = folder / "zarr.json"
    return '"array"' in file.read_text() if file.exists() else (folder / ".zarray").exists()


def test_every_array_has_its_samples():
    arrays = [*filter(is_array, folders_with(".zarray", "zarr.json"))]
    assert len(arrays) >= 35
    for folder in arrays:
        print(folder)
        assert_close(apply(f"copy -i {folder}").data.T.squeeze(), samples_of(folder).squeeze())


def test_every_level_of_every_image_has_its_geometry():
    groups = [folder for folder in folders_with(".zgroup", "zarr.json") if not is_array(folder)]
    images = [folder for folder in groups if "multiscales" in attributes_of(folder)]
    assert len(images) >= 12
    for image in images:
        print(image)
        for number, level in enumerate(levels_of(image)):
            assert_level(apply(f"copy -i {image}/{number}"), *level)
        assert gput(f"copy -i {image}") == gput(f"copy -i {image}/0")
