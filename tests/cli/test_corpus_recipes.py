"""What the recipes claim of real scans, against segmentations that other programs made."""

import os
import re
from pathlib import Path

import nibabel as nib
import numpy as np
import pytest
import tifffile
from scipy import ndimage

from support.arrays import load
from support.pictures import boxes_of, centre_of
from support.programs import ROOT, gput, report, stats
from support.surfaces import assert_distances_are_the_packages

CORPUS = Path(os.environ.get("GPUT_CORPUS", "")).resolve()
ABDOMEN = CORPUS / "totalsegmentator/example_ct_sm.nii.gz"
ORGANS = CORPUS / "totalsegmentator/example_seg.nii.gz"
RECIPES = "".join(page.read_text() for page in ROOT.glob("docs/recipes/*.md")).replace("\\\n", "")
LIVER, RIBS, VERTEBRAE = 5, range(92, 116), range(26, 51)

pytestmark = pytest.mark.skipif(not os.environ.get("GPUT_CORPUS"), reason="GPUT_CORPUS is not set")


def stripped(scan):
    """The scan, and what the recipe makes of it without the table, and then without bone."""
    gput(f"copy -i '{scan}' -o chest.nrrd")
    for name in ("body", "soft"):
        [line] = re.findall(rf"^gput (.* -o {name}\.nrrd)$", RECIPES, re.MULTILINE)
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


def figure_from_recipe(output, **files):
    """The picture of the recipe's line that writes `output`, with real files for its stand-ins."""
    [line] = re.findall(rf"^gput (view .* -o {output})$", RECIPES, re.MULTILINE)
    for stem, path in files.items():
        line = re.sub(rf"\S*{stem}\.\S+", f"'{path}'", line)
    gput(line)
    return load(output).data


@pytest.mark.parametrize("output", ["activation.png", "lightbox.png"])
def test_a_motor_map_is_warm_and_cool_on_the_sides_that_nibabel_gives(output):
    motor = CORPUS / "niivue/spmMotor.nii.gz"
    image = nib.as_closest_canonical(nib.load(motor))
    t = image.get_fdata()
    assert ndimage.center_of_mass(t > 6)[0] > t.shape[0] / 2 > ndimage.center_of_mass(t < -5)[0]
    picture = figure_from_recipe(output, anatomy=CORPUS / "niivue/ICBM2009asym.nii.gz", tmap=motor)
    red, green, blue = picture[:, :-100]
    brains = boxes_of(ndimage.binary_fill_holes(picture[:, :-100].max(axis=0) > 40))
    warm, cool = (
        (red == 255) & (blue == 0) & (green > 80),
        (red == 0) & (green > 90) & (blue == 255),
    )
    both = [box for box in brains if warm[box].any() and cool[box].any()]
    assert len(both) >= 2
    # The patient's right is on the left.
    for box in both:
        assert centre_of(warm[box])[0] < warm[box].shape[0] / 2 < centre_of(cool[box])[0]


def test_a_ct_and_its_organs_make_a_figure_of_two_rows():
    picture = figure_from_recipe("four.png", ct=ABDOMEN, organs=ORGANS)
    _, width, height = picture.shape
    assert width < 2 * height
    red, green, blue = picture.astype(int)
    liver = ndimage.binary_opening((green > red + 50) & (abs(green - blue) < 3), np.ones((20, 20)))
    quarters = {(x.start > height / 2, y.start > height / 2) for x, y in boxes_of(liver)}
    assert len(quarters) == 4


def test_crowded_nuclei_are_parted():
    [line] = re.findall(r"^gput (.* then label --split .*) then stats", RECIPES, re.MULTILINE)
    gput(line.replace("stacks/*.nrrd", f"'{CORPUS}/stardist/img3d.tif'") + " -o nuclei.nrrd")
    found, published = load("nuclei.nrrd").data, tifffile.imread(CORPUS / "stardist/mask3d.tif").T
    both = np.zeros((found.max() + 1, published.max() + 1))
    np.add.at(both, (found, published), 1)
    either = both.sum(axis=0) + both.sum(axis=1)[:, None] - both
    matches = (2 * both > either)[1:, 1:].sum()
    assert found.max() >= 36
    manual = (ROOT / "docs/measuring.md").read_text()
    assert f"finds {found.max()} objects, of which {matches} match" in manual


def test_surface_distances_of_real_organs_are_the_packages():
    shifted = "pad -min -1 0 0 -max M M M then crop -min 0 0 0 -max M-1 M M"
    moved = gput(f"filter -k median:3 -i {ORGANS} then {shifted}")
    gput(f"geometry --like {ORGANS} -o moved.nrrd", moved)
    rows = report(f"diff moved.nrrd {ORGANS} --labels --surface 3mm", status=1)["labels"]
    assert len(rows) == 41
    labels = np.asarray(nib.load(ORGANS).dataobj)
    assert_distances_are_the_packages(rows, load("moved.nrrd").data, labels, (3, 3, 3), 3)


def test_denoising_smooths_white_matter_and_keeps_the_folia_of_the_cerebellum():
    head = CORPUS / "niivue/T1_head.nii.gz"
    gput(f"denoise -t float -i '{head}' -o clean.nrrd")
    removed = nib.load(head).get_fdata() - load("clean.nrrd").data
    folia, white = removed[58, 32:54, 46:64], removed[58, 50:90, 92:100]
    assert 1 < white.std() < 4
    assert folia.std() < 1.5 * white.std()
