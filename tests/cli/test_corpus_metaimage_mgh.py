"""The MetaImage and MGZ files of other writers are read as SimpleITK and nibabel read them."""

import os
from pathlib import Path

import nibabel
import pytest

from support.arrays import load
from support.compare import assert_samples
from support.itk_images import assert_as_simpleitk
from support.other_formats import assert_as_mgh, samples_of_nifti
from support.programs import apply, gput

CORPUS = Path(os.environ.get("GPUT_CORPUS", "")).resolve()

pytestmark = pytest.mark.skipif(not os.environ.get("GPUT_CORPUS"), reason="GPUT_CORPUS is not set")


def test_metaimages_are_read_and_written_as_simpleitk_has_them():
    paths = sorted(CORPUS.rglob("*.mh[ad]"))
    assert len(paths) >= 10
    for suffix in ("nrrd", "mha"):
        gput(f"copy --files-from - -o '{{index}}.{suffix}'", "\n".join(map(str, paths)).encode())
    for index, path in enumerate(paths):
        print(path)
        assert_as_simpleitk(load(f"{index}.nrrd"), path)
        assert_as_simpleitk(load(f"{index}.nrrd"), f"{index}.mha")


def test_sheared_series():
    path = CORPUS / "nibabel-mgh/test.mgz"
    assert_as_mgh(apply(f"copy -i {path}"), path)


def test_segmentation_has_freesurfer_s_names():
    path = CORPUS / "niivue-mgz/aparc.a2009s+aseg.mgz"
    gput(f"copy -i {path} -o a.nrrd")
    array = load("a.nrrd")
    assert_as_mgh(array, path)
    keys = array.key_values
    assert (keys["Segment1_LabelValue"], keys["Segment1_Name"]) == (
        "2",
        "Left-Cerebral-White-Matter",
    )
    assert not any("/" in value for key, value in keys.items() if not key.endswith("_Name"))


def test_values_on_a_surface():
    path = CORPUS / "niivue-mgz/lh.Yeo2011.mgz"
    array = apply(f"copy -i {path}")
    assert_samples(array.data, samples_of_nifti(nibabel.load(path)))
    assert "space" not in array.fields
