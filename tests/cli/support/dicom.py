"""DICOM series and segmentations, written with pydicom as a scanner would export them."""

import functools
import io
from pathlib import Path

import imagecodecs
import numpy as np
import pydicom
from pydicom import uid
from pydicom.dataset import Dataset, FileMetaDataset
from pydicom.encaps import encapsulate

from support.arrays import numbers

# In LPS, a row for each axis.
DIRECTIONS = np.array([[1, 0, 0], [0, 0.96, 0.28], [0, -0.28, 0.96]])
STEPS = DIRECTIONS * [[0.5], [0.75], [2]]
TILTED = np.array([*STEPS[:2], [0, 0, 2.5]])
ORIGIN = np.array([-30, 12, 100])


def _unsigned(plane):
    return plane.view(f"u{plane.itemsize}")


def lossless_jpeg(plane, predictor=1, bits=None):
    bits = bits or 8 * plane.itemsize
    return imagecodecs.jpeg8_encode(
        _unsigned(plane), lossless=True, predictor=predictor, bitspersample=bits
    )


ENCODERS = {
    uid.JPEGLosslessSV1: lossless_jpeg,
    uid.JPEGLossless: functools.partial(lossless_jpeg, predictor=6),
    uid.JPEGLSLossless: lambda plane: imagecodecs.jpegls_encode(_unsigned(plane)),
    uid.JPEG2000Lossless: lambda plane: imagecodecs.jpeg2k_encode(
        plane, codecformat="j2k", reversible=True, resolutions=2
    ),
}
LOSSLESS_SYNTAXES = [
    uid.ExplicitVRLittleEndian,
    uid.ImplicitVRLittleEndian,
    uid.ExplicitVRBigEndian,
    uid.DeflatedExplicitVRLittleEndian,
    uid.RLELossless,
    *ENCODERS,
]


def decimals(values):
    return [f"{value:.10g}" for value in values]


def item(**attributes):
    dataset = Dataset()
    dataset.update(attributes)
    return dataset


def image(frames, **attributes):
    """A CT instance. `frames` has the axes frame, row, column and perhaps colour."""
    dataset = item(
        SOPClassUID=uid.CTImageStorage,
        SOPInstanceUID=uid.generate_uid(),
        StudyInstanceUID="2.25.1",
        SeriesInstanceUID="2.25.2",
        SeriesNumber=3,
        Modality="CT",
        ImageType=["ORIGINAL", "PRIMARY", "AXIAL"],
        Rows=frames.shape[1],
        Columns=frames.shape[2],
        SamplesPerPixel=3 if frames.ndim == 4 else 1,
        PhotometricInterpretation="RGB" if frames.ndim == 4 else "MONOCHROME2",
        BitsAllocated=8 * frames.itemsize,
        BitsStored=attributes.get("BitsStored", 8 * frames.itemsize),
        PixelRepresentation=int(frames.dtype.kind == "i"),
    )
    dataset.HighBit = dataset.BitsStored - 1
    if frames.ndim == 4:
        dataset.PlanarConfiguration = 0
    if len(frames) > 1:
        dataset.NumberOfFrames = len(frames)
    dataset.update(attributes)
    dataset.frames = np.ascontiguousarray(frames)
    return dataset


def plane_attributes(steps):
    lengths = np.linalg.norm(steps[:2], axis=1)
    return {
        "ImageOrientationPatient": decimals((steps[:2] / lengths[:, None]).flat),
        "PixelSpacing": decimals(lengths[::-1]),
    }


def slices(data, steps=STEPS, at=None, **attributes):
    """An instance for each slice of `data`, whose axes are x, y, z. `at` gives their z indices."""
    return [
        image(
            data[..., z].T[None],
            **{"InstanceNumber": z + 1} | plane_attributes(steps) | attributes,
            ImagePositionPatient=decimals(ORIGIN + (z if at is None else at[z]) * steps[2]),
        )
        for z in range(data.shape[-1])
    ]


def enhanced(instances, **attributes):
    """One enhanced instance, with a frame for each of these classic ones."""

    def groups(own):
        content = item(StackID="1")
        if "TemporalPositionIdentifier" in own:
            content.TemporalPositionIndex = own.TemporalPositionIdentifier
        rescale = item(
            RescaleSlope=own.get("RescaleSlope", 1), RescaleIntercept=own.get("RescaleIntercept", 0)
        )
        return item(
            PlanePositionSequence=[item(ImagePositionPatient=own.ImagePositionPatient)],
            PixelValueTransformationSequence=[rescale],
            FrameContentSequence=[content],
            MREchoSequence=[item(EffectiveEchoTime=float(own.get("EchoTime", 0)))],
        )

    first = instances[0]
    shared = item(
        PlaneOrientationSequence=[item(ImageOrientationPatient=first.ImageOrientationPatient)],
        PixelMeasuresSequence=[item(PixelSpacing=first.PixelSpacing)],
    )
    return image(
        np.concatenate([own.frames for own in instances]),
        SOPClassUID=uid.EnhancedMRImageStorage,
        Modality="MR",
        NumberOfFrames=len(instances),
        SharedFunctionalGroupsSequence=[shared],
        PerFrameFunctionalGroupsSequence=[groups(own) for own in instances],
        **attributes,
    )


def encode(dataset, syntax=uid.ExplicitVRLittleEndian, encoder=None, **fragments):
    """The bytes of an instance's file."""
    frames = getattr(dataset, "frames", None)
    dataset = Dataset(dict(dataset.items()))
    dataset.file_meta = FileMetaDataset()
    dataset.file_meta.TransferSyntaxUID = syntax
    if frames is not None and (encoder := encoder or ENCODERS.get(syntax)):
        streams = [encoder(frame) for frame in frames]
        dataset.add_new("PixelData", "OB", encapsulate(streams, **fragments))
    elif frames is not None and syntax == uid.RLELossless:
        dataset.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian
        dataset.add_new("PixelData", "OW", frames.tobytes())
        dataset.compress(syntax, encoding_plugin="pydicom", generate_instance_uid=False)
    elif frames is not None:
        order = ">" if syntax == uid.ExplicitVRBigEndian else "<"
        samples = frames.astype(frames.dtype.newbyteorder(order)).tobytes()
        dataset.add_new("PixelData", "OB" if frames.itemsize == 1 else "OW", samples)
    file = io.BytesIO()
    pydicom.dcmwrite(file, dataset, enforce_file_format=True)
    return file.getvalue()


def save(folder, instances, syntax=uid.ExplicitVRLittleEndian, prefix="IM", **options):
    """Write them under shuffled names, and return each one's path."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    order = np.random.default_rng(len(instances)).permutation(len(instances))
    paths = [Path(folder, f"{prefix}{number:04}") for number in order]
    for path, instance in zip(paths, instances, strict=True):
        path.write_bytes(encode(instance, syntax, **options))
    return paths


def write_series(folder, data):
    save(folder, slices(data))


def segmentation(source, masks, styles, kind="BINARY", **options):
    """highdicom's SEG of classic instances. `masks` has the axes segment, x, y, z."""
    import highdicom  # It takes long to load, and few tests need it.
    from pydicom.sr.codedict import codes

    patient = {"PatientID": "", "PatientName": "", "PatientBirthDate": "", "PatientSex": ""}
    study = {"StudyID": "", "StudyDate": "", "StudyTime": "", "AccessionNumber": ""}
    sources = [pydicom.dcmread(io.BytesIO(encode(own))) for own in source]
    for own in sources:
        for name, value in (patient | study | {"FrameOfReferenceUID": "2.25.9"}).items():
            own.setdefault(name, value)
        own.setdefault("SliceThickness", 1)
    descriptions = [
        highdicom.seg.SegmentDescription(
            number,
            name,
            codes.SCT.Tissue,
            codes.SCT.Tissue,
            "MANUAL",
            display_color=highdicom.color.CIELabColor.from_rgb(*colour),
        )
        for number, (name, colour) in enumerate(styles, 1)
    ]
    return highdicom.seg.Segmentation(
        sources,
        masks.T.copy(),
        kind,
        descriptions,
        "2.25.7",
        9,
        "2.25.8",
        1,
        *["gput tests"] * 4,
        specific_character_set="ISO_IR 192",
        **options,
    )


def grid_of(array):
    """The steps along an array's spatial axes and then its origin, as rows, in LPS."""
    assert array.fields["space"] == "left-posterior-superior"
    return numbers(array.fields["space directions"] + array.fields["space origin"]).reshape(4, 3)
