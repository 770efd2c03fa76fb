"""All that nibabel and SimpleITK find in a NIfTI, to compare one file with another."""

from xml.etree import ElementTree

import nibabel
import numpy as np
import SimpleITK

from support.compare import assert_close
from support.other_formats import samples_of_nifti
from support.programs import ROOT

FAULTS = ROOT / "tests/fixtures/faults"
REPORTS = ROOT / "tests/fixtures/reports"
TIMING = ("dim_info", "slice_code", "slice_start", "slice_end", "slice_duration", "toffset")
INTENT = ("intent_code", "intent_p1", "intent_p2", "intent_p3", "intent_name")
FIELDS = (*TIMING, "xyzt_units", "cal_min", "cal_max", "descrip", "aux_file")


def opens_in_itk(path):
    try:
        return SimpleITK.ReadImage(str(path))
    except RuntimeError:
        return None


def corners_in_itk(image):
    """Where the first voxel and the last along each axis of space lie."""
    steps = np.eye(image.GetDimension(), dtype=int)[:3] * (np.array(image.GetSize()) - 1)
    places = [image.TransformIndexToPhysicalPoint(step.tolist()) for step in steps]
    return np.array([image.GetOrigin(), *places])


def extensions_of(header):
    return [(extension.get_code(), extension.content) for extension in header.extensions]


def label_table_of(header):
    """The name and colour of each label."""
    tables = [text for _, text in extensions_of(header) if b"<LabelTable" in text]
    return {
        int(label.get("Key")): (
            label.text,
            *(float(label.get(hue)) for hue in ("Red", "Green", "Blue")),
        )
        for text in tables[:1]
        for label in ElementTree.fromstring(text).iter("Label")
    }


def assert_same_nifti(path, original):
    """The writer adds a form where there was only one, and marks a label table's map as one."""
    new, old = nibabel.load(path), nibabel.load(original)
    is_scaled = (old.dataobj.slope, old.dataobj.inter) != (1, 0)
    rounding = {"relative": 1e-7} if is_scaled else {}
    assert_close(samples_of_nifti(new), samples_of_nifti(old), **rounding)
    assert_close(new.affine, old.affine, absolute=1e-4)
    assert_close(np.array(new.header.get_zooms()), old.header.get_zooms(), relative=1e-5)
    for form in ("sform", "qform"):
        matrix, code = getattr(old.header, f"get_{form}")(coded=True)
        if code:
            assert new.header[f"{form}_code"] == code
            assert_close(getattr(new.header, f"get_{form}")(), matrix, absolute=1e-3)
    if old.header["xyzt_units"] >= 8 and old.header["dim"][0] < 5:
        assert new.header["pixdim"][4] == np.float32(old.header["pixdim"][4])
    has_table = label_table_of(old.header)
    assert label_table_of(new.header) == has_table
    for field in FIELDS if has_table else FIELDS + INTENT:
        stated = old.header[field].astype(new.header[field].dtype).item()
        assert new.header[field] == (
            stated.split(b"\0")[0] if isinstance(stated, bytes) else stated
        ), field
    if not has_table:
        assert extensions_of(new.header) == extensions_of(old.header)

    if (before := opens_in_itk(original)) is not None:
        after = SimpleITK.ReadImage(str(path))
        assert_close(corners_in_itk(after), corners_in_itk(before), absolute=0.02)
        assert_close(*map(SimpleITK.GetArrayFromImage, (after, before)), **rounding)
