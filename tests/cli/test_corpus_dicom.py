"""Each frame of other writers' DICOM files is where pydicom puts it, with pydicom's values."""

import os
from pathlib import Path

import numpy as np
import pydicom
import pytest
import SimpleITK
from pydicom import uid
from pydicom.pixels import apply_color_lut

from support.arrays import load, numbers
from support.compare import assert_close
from support.dicom import grid_of
from support.programs import FAILURE, apply, gput, refusal, report

CORPUS = Path(os.environ.get("GPUT_CORPUS", "")).resolve()
FOLDERS = ["dcm_qa_ct", "dcm_qa_fmap", "dcmqi", "dicom2nifti", "panimg", "pydicom", "pydicom-data"]
REFUSED = {
    "dcm_qa_mosaic": "mosaic",
    "highdicom/sm_image.dcm": "whole slide",
    "pydicom/reportsi.dcm": "structured report",
    "pydicom/rtstruct.dcm": "RTSTRUCT",
    "pydicom/dicomdirtests/DICOMDIR": "name its folder",
    "pydicom/dicomdirtests/77654033/CT2": "202.5 mm apart",
    "dicom2nifti/failing": "2 images",
}

pytestmark = [
    pytest.mark.skipif(not os.environ.get("GPUT_CORPUS"), reason="GPUT_CORPUS is not set"),
    pytest.mark.filterwarnings("ignore::UserWarning"),
]


def stored_frames(dataset):
    """pydicom decodes JPEG and JPEG 2000 only with plug-ins, so SimpleITK reads those."""
    syntax, count = dataset.file_meta.TransferSyntaxUID, int(dataset.get("NumberOfFrames", 1))
    if syntax in (*uid.JPEGTransferSyntaxes, *uid.JPEG2000TransferSyntaxes):
        return SimpleITK.GetArrayFromImage(SimpleITK.ReadImage(dataset.filename))
    pixels = dataset.pixel_array
    if dataset.PhotometricInterpretation == "PALETTE COLOR":
        pixels = apply_color_lut(pixels, dataset)
    return pixels if count > 1 else pixels[None]


def attribute(dataset, frame, name, otherwise=None):
    groups = [
        *dataset.get("PerFrameFunctionalGroupsSequence", [])[frame : frame + 1],
        *dataset.get("SharedFunctionalGroupsSequence", []),
    ]
    macros = [
        macro[0]
        for group in groups
        for macro in group
        if macro.VR == "SQ" and macro.value and not macro.tag.is_private
    ]
    return next((own[name].value for own in (*macros, dataset) if name in own), otherwise)


def frames_of(dataset):
    """Each frame's values, as rows, and its steps along a row and a column and its position."""
    for frame, stored in enumerate(stored_frames(dataset)):

        def get(name, otherwise=None, frame=frame):
            return attribute(dataset, frame, name, otherwise)

        values = stored * float(get("RescaleSlope", get("DoseGridScaling", 1))) + float(
            get("RescaleIntercept", 0)
        )
        if not get("ImagePositionPatient"):
            yield values, None
            continue
        cosines = np.float64(get("ImageOrientationPatient")).reshape(2, 3)
        offset = float(get("GridFrameOffsetVector", [0] * (frame + 1))[frame]) * np.cross(*cosines)
        yield (
            values,
            [
                *cosines * np.float64(get("PixelSpacing"))[::-1, None],
                np.float64(get("ImagePositionPatient")) + offset,
            ],
        )


def planes_of(array):
    is_colour = array.fields["kinds"].startswith("RGB")
    data = array.data if is_colour else array.data[None]
    for index in np.ndindex(data.shape[3:]):
        values = data[(..., *index)].T
        *steps, across, origin = grid_of(array) if "space" in array.fields else [None] * 4
        yield (
            values if is_colour else values[..., 0],
            None if origin is None else [*steps, origin + index[0] * across],
        )


def are_same(found, expected, tolerance):
    (values, place), (wanted, wanted_place) = found, expected
    if values.shape != wanted.shape or (place is None) != (wanted_place is None):
        return False
    return (place is None or np.allclose(place, wanted_place, 0, 2e-3)) and np.allclose(
        values, wanted, 1e-6, tolerance
    )


@pytest.mark.parametrize("folder", [*FOLDERS, "highdicom/dx_image.dcm"])
def test_every_frame_is_in_its_place_and_no_other(folder):
    [entry] = report(f"head {CORPUS / folder}")["files"]
    names = [
        image["file"]
        for image in entry.get("images", [entry])
        if "error" not in image and "SEG" not in image.get("name", "")
    ]
    gput(f"copy -i {' '.join(names)} -o '{{index}}.nrrd'")
    planes = [plane for index in range(len(names)) for plane in planes_of(load(f"{index}.nrrd"))]
    matched = set()
    for path in [CORPUS / folder, *(CORPUS / folder).rglob("*")]:
        if not path.is_file() or not pydicom.misc.is_dicom(path) or "CT2" in path.parts:
            continue
        dataset = pydicom.dcmread(path)
        if "Rows" not in dataset or dataset.get("Modality") == "SEG":
            continue
        tolerance = int(
            "YBR" in dataset.PhotometricInterpretation
            or dataset.file_meta.TransferSyntaxUID.endswith(".51")
        )
        for frame in frames_of(dataset):
            same = {i for i, plane in enumerate(planes) if are_same(plane, frame, tolerance)}
            assert same, path
            matched |= same
    assert len(matched) == len(planes) > 0


@pytest.mark.parametrize(
    ("folder", "order"),
    [
        ("dicom2nifti/ge", "InstanceNumber"),
        ("dcm_qa_fmap", "EchoTime"),
        ("panimg/dicom_4d", "AcquisitionNumber"),
    ],
)
def test_volumes_are_in_order(folder, order):
    datasets = [pydicom.dcmread(path) for path in (CORPUS / folder).rglob("*.dcm")]
    lowest = min(dataset.ImagePositionPatient[2] for dataset in datasets)
    first = sorted(
        (own for own in datasets if own.ImagePositionPatient[2] == lowest),
        key=lambda own: own[order].value,
    )
    assert_close(
        apply(f"copy -i {CORPUS / folder}").data[:, :, 0].T, [own.pixel_array for own in first]
    )


def test_segmentations():
    paths = [
        *CORPUS.glob("highdicom/seg_*"),
        CORPUS / "dcmqi/24x38x3/seg/label.seg",
        CORPUS / "dcmqi/sparse-labelmap-ppv5.dcm",
    ]
    assert len(paths) == 5
    for path in paths:
        dataset, array = pydicom.dcmread(path), apply(f"copy -i {path}")
        *steps, origin = grid_of(array)
        keys = array.key_values
        layers = array.data.reshape(-1, *array.data.shape[-3:])
        expected = np.zeros(layers.shape)
        for frame, (values, place) in enumerate(frames_of(dataset)):
            z = round((place[2] - origin)[2] / steps[2][2])
            assert_close(np.array([*steps[:2], origin + z * steps[2]]), place, absolute=1e-3)
            number = attribute(dataset, frame, "ReferencedSegmentNumber", 1)
            scale = 1 / dataset.MaximumFractionalValue if "fractional" in path.name else number
            expected[int(keys.get(f"Segment{number - 1}_Layer", 0)), :, :, z] += scale * values.T
        assert_close(layers, expected, absolute=1e-6)
        name = keys.get("Segment0_Name") or keys["gput_channel0_name"]
        assert name == next(
            own.SegmentLabel for own in dataset.SegmentSequence if own.SegmentNumber == 1
        )
    assert_close(255 * numbers(keys["Segment0_Color"]), [221, 130, 101], absolute=1e-9)


@pytest.mark.parametrize(("name", "cause"), REFUSED.items())
def test_refusal_names_its_cause(name, cause):
    assert cause in refusal(FAILURE, f"copy -i {CORPUS / name}")
