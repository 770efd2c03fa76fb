"""What the recipes claim of real scans, against segmentations that other programs made."""

import os
import re
from pathlib import Path

import nibabel as nib
import numpy as np
import pytest
from scipy import ndimage

from support.arrays import load
from support.programs import ROOT, gput, stats

CORPUS = Path(os.environ.get("GPUT_CORPUS", "")).resolve()
ABDOMEN = CORPUS / "totalsegmentator/example_ct_sm.nii.gz"
ORGANS = CORPUS / "totalsegmentator/example_seg.nii.gz"
LIVER, RIBS, VERTEBRAE = 5, range(92, 116), range(26, 51)

pytestmark = pytest.mark.skipif(not os.environ.get("GPUT_CORPUS"), reason="GPUT_CORPUS is not set")


def stripped(scan):
    """The scan, and what the recipe makes of it without the table, and then without bone."""
    text = (ROOT / "docs/recipes.md").read_text().replace("\\\n", "")
    gput(f"copy -i '{scan}' -o chest.nrrd")
    for name in ("body", "soft"):
        [line] = re.findall(rf"^gput (.* -o {name}\.nrrd)$", text, re.MULTILINE)
        gput(line)
    return [load(f"{name}.nrrd").data for name in ("chest", "body", "soft")]


def assert_only_the_table_is_gone(scan, body, organs):
    assert (body == scan)[organs].mean() > 0.999
    dense, count = ndimage.label(ndimage.binary_opening(scan > -500, np.ones((3, 3, 1))))
    patient = dense == 1 + np.bincount(dense.ravel(), minlength=count + 1)[1:].argmax()
    patient = ndimage.binary_fill_holes(patient, np.ones((3, 3, 1)))
    table = (scan > -500) & ~ndimage.binary_dilation(patient, iterations=3)
    assert table.sum() > 500
    assert (body[table] == -1000).mean() > 0.99


def test_an_abdomen_loses_its_table_and_bones_and_keeps_its_organs():
    scan, body, soft = stripped(ABDOMEN)
    labels = np.asarray(nib.load(ORGANS).dataobj)
    assert_only_the_table_is_gone(scan, body, labels > 0)
    for bones in (RIBS, VERTEBRAE):
        assert (soft[np.isin(labels, bones)] == -1000).mean() > 0.95
    # The spleen, kidneys, liver, pancreas, aorta and vena cava.
    for organ in (1, 2, 3, LIVER, 7, 52, 63):
        assert (soft == scan)[labels == organ].mean() > 0.99


def test_a_chest_in_thick_slices_keeps_its_lungs():
    scan, body, soft = stripped(CORPUS / "slicerio/CTChest4.nrrd")
    labels = load(CORPUS / "slicerio/Segmentation.seg.nrrd").data
    lungs = np.isin(labels, (5, 6))
    assert_only_the_table_is_gone(scan, body, lungs)
    assert (soft[np.isin(labels, (1, 2, 3, 4))] == -1000).mean() > 0.9
    assert (soft == scan)[lungs].mean() > 0.95


def test_the_names_in_a_nifti_extension_need_no_table():
    labels = np.asarray(nib.load(ORGANS).dataobj)
    liver, *ribs = stats(f"'{ABDOMEN}' --labels '{ORGANS}' --show liver 'rib_*'")
    assert (liver["label"], liver["count"]) == (LIVER, (labels == LIVER).sum())
    assert sum(rib["count"] for rib in ribs) == np.isin(labels, RIBS).sum()
