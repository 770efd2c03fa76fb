"""DICOM's encodings, colours and segmentations, and what of its header reaches an output."""

import struct
from pathlib import Path

import imagecodecs
import numpy as np
import pytest
from pydicom import datadict, uid
from pydicom.pixels import convert_color_space

from support import dicom
from support.arrays import load, numbers
from support.compare import assert_close, assert_samples, files_in
from support.dicom import ORIGIN, TILTED, encode, enhanced, grid_of, image, save, slices
from support.pictures import is_grey, where
from support.programs import FAILURE, apply, gput, refusal, run, stats
from support.samples import in_space, noise

RGB = noise((2, 9, 14, 3), "uint8")
STYLES = [("Leber, größer", (221, 130, 101)), ("=tumour", (0, 255, 0)), ("vessel", (20, 40, 250))]


def read_all(contents):
    """The array of each file, from one process."""
    for number, content in enumerate(contents):
        Path(f"{number}.dcm").write_bytes(content)
    gput(f"copy -o '{{stem}}.nrrd' -i {' '.join(f'{n}.dcm' for n in range(len(contents)))}")
    return [load(f"{number}.nrrd") for number in range(len(contents))]


@pytest.mark.parametrize("syntax", dicom.LOSSLESS_SYNTAXES, ids=lambda syntax: syntax.keyword)
def test_each_lossless_syntax_gives_the_samples(syntax):
    stacks = [noise((2, 9, 15), dtype) for dtype in ("uint8", "int16", "uint16")]
    stacks += [stacks[1][:1], RGB]
    if syntax == uid.JPEG2000Lossless:
        stacks.append(stacks[1] >> 4)
    arrays = read_all([encode(image(frames), syntax) for frames in stacks])
    for array, frames in zip(arrays, stacks, strict=True):
        assert_samples(array.data, frames.T if len(frames) > 1 else frames[0].T)


@pytest.mark.parametrize("has_bot", [True, False])
def test_frames_may_span_fragments(has_bot):
    frames = noise((3, 9, 15), "uint16")
    syntaxes = list(dicom.ENCODERS)
    for array in read_all(
        [
            encode(image(frames), syntax, fragments_per_frame=3, has_bot=has_bot)
            for syntax in syntaxes
        ]
    ):
        assert_samples(array.data, frames.T)


def test_only_the_stored_bits_count():
    words = noise((1, 9, 15), "int16")
    signed = image(words, BitsStored=12)
    expected = words[0].T << 4 >> 4
    twelve = words.view("uint16") & 0xFFF
    contents = [
        *(
            encode(signed, syntax)
            for syntax in (uid.ExplicitVRLittleEndian, uid.RLELossless, uid.JPEGLosslessSV1)
        ),
        encode(image(words << 4, BitsStored=12, HighBit=15)),
        # The codestream has no sign, and fewer bits than the header.
        encode(
            image(words),
            uid.JPEG2000Lossless,
            lambda _: imagecodecs.jpeg2k_encode(twelve[0], bitspersample=12, reversible=True),
        ),
    ]
    for array in read_all(contents):
        assert_samples(array.data, expected)
    narrow = encode(
        image(words.view("uint16") & 255),
        uid.JPEGLSLossless,
        lambda plane: imagecodecs.jpegls_encode(plane.astype("uint8")),
    )
    assert_samples(apply("copy", narrow).data, words[0].T.view("uint16") & 255)
    belied = encode(
        image(words.view("uint16"), BitsStored=12, RescaleSlope=1, RescaleIntercept=-1024),
        uid.JPEG2000Lossless,
    )
    assert "more than the 12 bits" in refusal(FAILURE, "copy -o a.nrrd", belied)


def test_single_bits_run_on_across_frames():
    bits = noise((3, 5, 7), "uint8") & 1
    dataset = image(bits, BitsAllocated=1, BitsStored=1)
    dataset.frames = np.packbits(bits, bitorder="little")
    assert_samples(apply("copy", encode(dataset)).data, bits.T)


def test_colours_become_interleaved_rgb():
    planar = image(RGB, PlanarConfiguration=1)
    planar.frames = np.moveaxis(RGB, 3, 1).copy()
    halved = image(RGB, PhotometricInterpretation="YBR_FULL_422")
    halved.frames = np.concatenate([RGB[..., 0].reshape(2, 9, 7, 2), RGB[:, :, ::2, 1:]], axis=3)
    repeated = np.concatenate([RGB[..., :1], RGB[:, :, ::2, 1:].repeat(2, axis=2)], axis=3)
    table = noise((3, 100), "uint16")
    indexed = image(RGB[..., 0], PhotometricInterpretation="PALETTE COLOR")
    for name, levels in zip(("Red", "Green", "Blue"), table, strict=True):
        indexed.add_new(f"{name}PaletteColorLookupTableDescriptor", "US", [100, 50, 16])
        indexed.add_new(f"{name}PaletteColorLookupTableData", "OW", levels.tobytes())
    jpegs = [imagecodecs.jpeg8_encode(frame, subsampling="422") for frame in RGB]
    cases = [
        (encode(planar), RGB, 0),
        (
            encode(image(RGB, PhotometricInterpretation="YBR_FULL")),
            convert_color_space(RGB, "YBR_FULL", "RGB"),
            1,
        ),
        (encode(halved), convert_color_space(repeated, "YBR_FULL", "RGB"), 1),
        (
            encode(indexed, uid.ImplicitVRLittleEndian),
            table.T[(RGB[..., 0].astype(int) - 50).clip(0, 99)],
            0,
        ),
        *(
            (
                encode(
                    image(RGB, PhotometricInterpretation=model),
                    uid.JPEGBaseline8Bit,
                    lambda frame: imagecodecs.jpeg8_encode(frame, subsampling="422"),
                ),
                np.stack([imagecodecs.jpeg8_decode(jpeg) for jpeg in jpegs]),
                1,
            )
            for model in ("YBR_FULL_422", "RGB")
        ),
    ]
    for array, (_, expected, tolerance) in zip(
        read_all([case[0] for case in cases]), cases, strict=True
    ):
        assert_samples(array.data, expected.T, absolute=tolerance)
        assert array.fields["kinds"].startswith("RGB-color")


def test_radiograph_keeps_its_samples_and_is_shown_inverted():
    ramp = np.arange(0, 240, 2, dtype="uint8").reshape(1, 10, 12)
    content = encode(
        image(
            ramp,
            Modality="DX",
            PhotometricInterpretation="MONOCHROME1",
            ImagerPixelSpacing=[0.2, 0.1],
        )
    )
    array = apply("copy", content)
    assert_samples(array.data, ramp[0].T)
    assert_close(numbers(array.fields["spacings"]), [0.1, 0.2])
    shown = apply("view --bare -s 40", content).data[0]
    assert shown[0, 0] > 240 > 15 > shown[-1, -1]


def test_enlarged_radiograph_is_not_taken_for_labels():
    blocks = (noise((1, 12, 12), "uint16") >> 4).repeat(6, 1).repeat(6, 2)
    window = {"WindowCenter": 2000, "WindowWidth": 4000}
    assert not is_grey(apply("color", encode(image(blocks, Modality="OT", **window))).data).all()
    assert is_grey(apply("color", encode(image(blocks, Modality="DX", **window))).data).all()


def test_files_as_archives_leave_them():
    frames = noise((1, 9, 15), "uint16")
    dataset = image(frames, PixelSpacing=[2, 3])
    explicit, implicit = (encode(dataset, syntax) for syntax in dicom.LOSSLESS_SYNTAXES[:2])

    def body(content):
        return content[144 + struct.unpack_from("<I", content, 140)[0] :]

    spacing = b"\x28\0\x30\0DS\x08\0"
    assert spacing in explicit
    contents = [
        explicit[132:],
        body(explicit),
        body(implicit),
        explicit[: -len(body(explicit))] + body(implicit),
        b"II*\0" + explicit[4:],
        explicit.replace(spacing, b"\x28\0\x30\0UN\0\0\x08\0\0\0"),
        explicit + b"\xfc\xff\xfc\xffOB\0\0\2\0\0\0\0\0",
    ]
    for array in read_all(contents):
        assert_samples(array.data, frames[0].T)
        assert array.fields["spacings"] == "3 2"
    assert "comma" in refusal(FAILURE, "copy", explicit.replace(b"2.0\\3.0", b"2,0\\3,0"))


def test_pixels_that_contradict_the_header_are_refused():
    frames = noise((1, 9, 15), "uint16")
    cases = [
        (encode(image(frames, Rows=rows), syntax), cause)
        for rows, syntax, cause in [
            (10, uid.ExplicitVRLittleEndian, "its pixel data has 270 bytes"),
            (4, uid.ExplicitVRLittleEndian, "its pixel data has 270 bytes"),
            *((8, syntax, "but its compressed data 15x9") for syntax in dicom.ENCODERS),
        ]
    ]
    for syntax, encoder in dicom.ENCODERS.items():
        cases.append(
            (encode(image(frames), syntax, lambda plane, own=encoder: own(plane)[:-60]), "damaged")
        )
    cases.append(
        (
            encode(
                image(frames),
                uid.JPEGLosslessSV1,
                lambda plane: dicom.lossless_jpeg(plane)[:-60] + b"\xff\xd9",
            ),
            "damaged",
        )
    )
    cases.append((encode(image(frames), uid.MPEG2MPML, lambda _: b"film"), "video"))
    nested = b"\x08\0\x15\x11\xff\xff\xff\xff\xfe\xff\0\xe0\xff\xff\xff\xff" * 50_000
    cases.append((b"\x08\0\5\0\0\0\0\0" + nested, "header is damaged"))
    for content, cause in cases:
        assert cause in refusal(FAILURE, "copy -o a.nrrd", content)


def masks_and_source(overlaps):
    masks = np.zeros((3, 21, 15, 9), "uint8")
    masks[0, 2:11, 2:9, [2, 3, 6]] = 1
    masks[1, 13:19, 3:7, 3] = 1
    masks[2, 4 if overlaps else 11 : 16, 8 if overlaps else 10 : 13, 3] = 1
    return masks, slices(noise(masks.shape[1:], "uint16"), TILTED)


@pytest.mark.parametrize(
    ("kind", "overlaps", "syntax"),
    [
        ("BINARY", False, uid.ExplicitVRLittleEndian),
        ("BINARY", True, uid.ImplicitVRLittleEndian),
        ("FRACTIONAL", True, uid.RLELossless),
        ("LABELMAP", False, uid.JPEGLSLossless),
    ],
)
def test_segmentation_lies_on_its_series_with_its_names_and_colours(kind, overlaps, syntax):
    masks, source = masks_and_source(overlaps)
    save("ct", source)
    dicom.segmentation(source, masks, STYLES, kind, transfer_syntax_uid=syntax).save_as("seg.dcm")
    array = apply("copy -i seg.dcm")
    assert_close(grid_of(array), [*TILTED, ORIGIN + 2 * TILTED[2]], absolute=1e-6)
    layers = array.data.reshape(-1, *array.data.shape[-3:])
    assert len(layers) == 1 + overlaps
    keys = array.key_values
    for n, (name, colour) in enumerate(STYLES):
        assert (keys[f"Segment{n}_Name"], keys[f"Segment{n}_LabelValue"]) == (name, str(n + 1))
        assert_close(255 * numbers(keys[f"Segment{n}_Color"]), colour, absolute=1e-9)
        assert_close(layers[int(keys[f"Segment{n}_Layer"])] == n + 1, masks[n, ..., 2:7])
    values = np.stack([instance.frames[0].T for instance in source], axis=-1)
    rows = stats("-i ct --labels seg.dcm")
    assert [row["name"] for row in rows] == [name for name, _ in STYLES]
    assert [row["mean"] for row in rows] == pytest.approx(
        [values[mask > 0].mean() for mask in masks]
    )
    # The picture is the one that the same labels give from a NRRD.
    in_space(masks[0, ..., 2:7], TILTED, origin=ORIGIN + 2 * TILTED[2]).save("liver.nrrd")
    Path("names.csv").write_text("1,liver,#dd8265\n")
    line = "view -i ct --bare -s 90 --overlay"
    picture = apply(f"{line} seg.dcm --show 1 --overlay-opacity 1").data
    assert_samples(picture, apply(f"{line} liver.nrrd --names names.csv --overlay-opacity 1").data)
    assert where(picture, STYLES[0][1]).sum() > 100


@pytest.mark.parametrize("marked", [[3], [1, 7]])
def test_sparse_segmentation_of_a_series_with_rounded_positions(marked):
    masks = np.zeros((1, 5, 4, 9), "uint8")
    masks[0, 1:3, 2, marked] = 1
    data = noise(masks.shape[1:], "uint8")
    source = slices(data, np.array([*TILTED[:2], [0, 0, 0.625]]), SliceThickness=0.6)
    for instance in source:
        instance.ImagePositionPatient = [f"{x:.2f}" for x in instance.ImagePositionPatient]
    save("ct", source)
    seg = dicom.segmentation(source, masks, STYLES[:1])
    seg.SharedFunctionalGroupsSequence[0].PixelMeasuresSequence[0].pop("SpacingBetweenSlices", None)
    seg.save_as("seg.dcm")
    assert_close(apply("calc 'x * m' m=seg.dcm -i ct").data, data * masks[0])


def test_segmentation_of_uneven_slices_is_refused():
    source = slices(noise((5, 4, 6), "uint8"), np.eye(3), [0, 1, 2, 4, 6, 8])
    dicom.segmentation(source, np.ones((1, 5, 4, 6), "uint8"), STYLES[:1]).save_as("seg.dcm")
    assert "evenly spaced" in refusal(FAILURE, "copy -i seg.dcm")


def test_fractions_are_a_channel_for_each_segment():
    masks, source = masks_and_source(True)
    shares = masks * np.float32([1, 0.2, 0.6])[:, None, None, None]
    dicom.segmentation(source, shares, STYLES, "FRACTIONAL").save_as("seg.dcm")
    array = apply("copy -i seg.dcm")
    assert_samples(array.data, shares[..., 2:7], absolute=1e-6)
    assert array.key_values["gput_channel2_name"] == "vessel"
    save("ct", source)
    picture = apply("view -i ct --bare -s 90 --overlay seg.dcm --overlay-opacity 1").data
    assert where(picture, STYLES[0][1]).sum() > 100


def test_no_identifying_attribute_reaches_any_output():
    markers = {
        "DA": "19470913",
        "DT": "19470913101112",
        "TM": "101112.4713",
        "UI": "2.25.19470913",
        "AS": "047Y",
    }
    markers |= dict.fromkeys(["AE", "LO", "LT", "PN", "SH", "ST", "UC", "UR", "UT"], "MARKER")
    markers["CS"] = "MARKER"
    masks, source = masks_and_source(False)
    seg = dicom.segmentation(source, masks, STYLES)
    needed = {
        "SpecificCharacterSet",
        "SOPClassUID",
        "PhotometricInterpretation",
        "SegmentationType",
    }
    planted = dicom.item()
    for tag, (vr, *_, keyword) in datadict.DicomDictionary.items():
        if vr in markers and 8 <= tag >> 16 < 0x5200 and keyword not in needed:
            planted.add_new(tag, vr, markers[vr])
    planted.private_block(0x29, "MARKER", create=True).add_new(1, "OB", b"MARKER")
    assert len(planted) > 1500
    source = source[2:4]
    for instance in (*source, seg):
        instance.update(planted)
    save("MARKER/ct", source, prefix="MARKER")
    save("MARKER/enhanced", [enhanced(source, PatientName="MARKER", SeriesDescription="MARKER")])
    seg.save_as("MARKER/seg")
    Path("out").mkdir()
    for suffix in ("nrrd", "nhdr", "nii", "mha", "mhd", "tif", "ome.tif", "npy", "vtk"):
        gput(f"copy -i MARKER/ct MARKER/enhanced MARKER/seg -o 'out/{{index}}.{suffix}'")
    for suffix in ("png", "gif", "ppm", "eps", "tif"):
        gput(f"view -s 60 -i MARKER/ct -o out/view.{suffix}")
    gput("slice -a 2 -p 0 -i MARKER/ct -o out/slice.txt")
    for name, line in {
        "stats": "stats",
        "head": "head --json",
        "table": "head --csv",
        "lines": "head",
    }.items():
        Path("out", name).write_bytes(gput(f"{line} -i .", cwd="MARKER/ct"))
    # A table has the refusal of a folder of several series.
    assert run("stats -i . -o ../out/failed.csv", cwd="MARKER").returncode == FAILURE
    outputs = files_in("out")
    assert len(outputs) == 41
    for name, content in outputs.items():
        for marker in (b"MARKER", b"19470913", b"101112", b"047Y"):
            assert marker not in content, name


def test_technical_attributes_are_kept_while_they_are_true():
    attributes = {
        "KVP": 120,
        "WindowCenter": [40, 300],
        "WindowWidth": [400, 1500],
        "RescaleSlope": 1,
        "RescaleIntercept": -1024,
        "LossyImageCompression": "01",
    }
    instances = slices(noise((4, 3, 2), "int16"), **attributes)
    for instance in instances:
        instance.add_new("PixelPaddingValue", "SS", -2000)
    save("d", instances, uid.ImplicitVRLittleEndian)
    array = apply("flip -a 0 -i d")
    lasting = {"DICOM_Modality": "CT", "DICOM_KVP": "120", "DICOM_LossyImageCompression": "01"}
    assert array.fields["sample units"] == "HU"
    assert array.key_values == lasting | {
        "DICOM_PixelPaddingValue": "-3024",
        "DICOM_WindowCenter": "40",
        "DICOM_WindowWidth": "400",
    }
    assert apply("quantize -b 8 -i d").key_values == lasting
