"""Writes small files of each format for the fuzzers to start from. Usage: seeds.py FOLDER"""

import gzip
import struct
import sys
import zlib
from pathlib import Path

import imagecodecs
import nibabel
import numpy as np
import tifffile
from pydicom import uid

sys.path.append(str(Path(__file__).parents[1] / "cli"))
from support import dicom

STACK = np.arange(2 * 3 * 4 * 5).reshape(2, 3, 4, 5)


def write_nifti(folder):
    affine = nibabel.affines.from_matvec(nibabel.eulerangles.euler2mat(1, 2, 3) * 2, [1, 2, 3])
    colours = STACK[..., :3].astype("uint8").view([(name, "u1") for name in "RGB"])[..., 0]
    arrays = [
        STACK.astype("int16"),
        STACK[0, 0].astype("float32"),
        STACK[:, :, :, None] / 7,
        colours,
    ]
    for number, data in enumerate(arrays):
        for kind, order, suffix in [
            (nibabel.Nifti1Image, "<", "nii"),
            (nibabel.Nifti2Image, ">", "2.nii"),
        ]:
            image = kind(
                data,
                affine,
                kind.header_class(endianness=order),
                dtype="int16" if number == 2 else data.dtype,
            )
            image.set_qform(affine, 1)
            image.header.set_xyzt_units("mm", "sec")
            image.to_filename(folder / f"{number}.{suffix}")
    image.to_filename(folder / "packed.nii.gz")


def write_tiff(folder, descriptions):
    grey = {"photometric": "minisblack"}
    scales = {"spacing": 2, "unit": "um", "PhysicalSizeX": 0.5, "axes": "ZCYX"}
    planes, ramp = STACK[..., 0, 0].size, np.tile(np.arange(256, dtype="uint8"), (3, 1))
    stains = {"axes": "ZCYX", "Labels": ["DAPI"] * planes, "LUTs": [ramp] * STACK.shape[1]}
    kinds = [
        ("uint16", {"imagej": True, "metadata": scales, "resolution": (2, 3)}),
        ("uint8", {"imagej": True, "truncate": True, "byteorder": ">"}),
        ("uint8", grey | {"ome": True, "metadata": scales}),
        ("float16", grey | {"metadata": scales, "compression": "zlib", "rowsperstrip": 3}),
        ("bool", grey | {"tile": (16, 16), "compression": "packbits"}),
        (
            "uint8",
            {
                "photometric": "rgb",
                "planarconfig": "separate",
                "compression": "lzw",
                "bigtiff": True,
            },
        ),
        ("uint8", grey | {"compression": "jpeg"}),
        ("int32", grey | {"compression": "zstd", "predictor": True}),
        ("uint8", {"imagej": True, "metadata": stains}),
        (
            "uint8",
            {"imagej": True, "metadata": {"cf": 1, "c0": 1, "c1": 2, "c2": 3, "vunit": "OD"}},
        ),
        ("uint8", {"colormap": np.tile(np.arange(256, dtype="uint16") * 257, (3, 1))}),
        ("uint8", {"photometric": "miniswhite", "extratags": [(274, 3, 1, 6)]}),
        ("uint8", grey | {"ome": True, "metadata": {"axes": "ZAYX", "Channel": {"Name": "GFP"}}}),
    ]
    for number, (dtype, options) in enumerate(kinds):
        path = folder / f"{number}.tif"
        tifffile.imwrite(path, STACK.astype(dtype), **options)
        (descriptions / str(number)).write_text("\5" + tifffile.tiffcomment(path))
    sizes = 'DimensionOrder="XYZCT" SizeX="5" SizeY="4" SizeZ="2"'
    other = '<TiffData FirstZ="1"><UUID FileName="b.ome.tif">b</UUID></TiffData>'
    image = f'<Image><Pixels {sizes}><TiffData IFD="0"/>{other}</Pixels></Image>'
    for number, body in enumerate([image, 2 * image, '<BinaryOnly MetadataFile="b.ome.tif"/>']):
        (descriptions / f"set{number}").write_text(f'\0<OME UUID="a">{body}</OME>')


def write_npy(folder):
    for number, dtype in enumerate(["u1", ">i2", "<f2", "bool", "c8"]):
        with (folder / f"{number}.npy").open("wb") as file:
            data = STACK[0].astype(dtype, "CF"[number % 2])
            np.lib.format.write_array(file, data, (1 + number % 3, 0))


def write_metaimage(folder):
    samples = STACK.astype("int16").tobytes()
    volume = "NDims = 3\nDimSize = 5 4 3\nElementNumberOfChannels = 2\n"
    series = "NDims = 4\nDimSize = 5 4 3 2\nElementSpacing = 1 2 3 4\nOffset = 1 2 3 4\n"
    picture = "NDims = 2\nDimSize = 12 10\nDistanceUnits = um\n"
    kinds = [
        (volume + "TransformMatrix = 0 1 0 1 0 0 0 0.6 0.8\n", b"LOCAL\n" + samples),
        (volume + "CompressedData = True\n", b"LOCAL\n" + zlib.compress(samples)),
        (series + "gput_axis3_kind = time\ngput_axis3_unit = s\n", b"LOCAL\n" + samples),
        (series + "gput_space = none\nHeaderSize = -1\n", b"LOCAL\nab" + samples),
        (picture + "BinaryData = False\ngput_escaped_0 = +a=%0A&\n", b"LOCAL\n" + b"7 " * 120),
        (volume, b"LIST 2D\na\nb\nc\n"),
        (volume, b"s%03d.raw 1 5 2\n"),
    ]
    for number, (fields, data) in enumerate(kinds):
        header = f"ObjectType = Image\n{fields}ElementType = MET_SHORT\nElementDataFile = "
        (folder / f"{number}.mha").write_bytes(header.encode() + data)


def write_mgh(folder):
    command = struct.pack(">iq", 3, 2) + b"ab"
    table = struct.pack(">4i2s3i2s4i", 1, -2, 9, 2, b"t", 1, 5, 2, b"a", 1, 2, 3, 0)
    for number, dtype in enumerate(["uint8", "int16", "int32", "float32"]):
        data = (STACK if number % 2 else STACK[0]).astype(dtype)
        content = nibabel.MGHImage(data, np.diag([1, 2, -3, 1])).to_bytes() + command + table
        (folder / f"{number}.mgh").write_bytes(content)
    (folder / "packed.mgz").write_bytes(gzip.compress(content))


def write_dicom(folder, folders):
    data = STACK[0].T.astype("int16")
    timed = {
        "EchoTime": 5,
        "AcquisitionTime": "1201",
        "TemporalPositionIdentifier": 1,
        "RescaleSlope": 2,
    }
    classic = dicom.slices(data, dicom.TILTED, **timed)
    colours = STACK[0, :2, :, :3].reshape(1, 2, 4, 3).astype("uint8")
    palette = dicom.image(colours[..., 0], PhotometricInterpretation="PALETTE COLOR")
    palette.add_new("RedPaletteColorLookupTableDescriptor", "US", [4, 1, 16])
    for name in ("Red", "Green", "Blue"):
        palette.add_new(f"{name}PaletteColorLookupTableData", "OW", bytes(range(8)))
    placed = dicom.plane_attributes(dicom.STEPS) | {"ImagePositionPatient": [1, 2, 3]}
    others = [
        dicom.enhanced(classic),
        palette,
        dicom.image(colours, PhotometricInterpretation="YBR_FULL"),
        dicom.image(data.T, **placed, GridFrameOffsetVector=[0, 2, 4], DoseGridScaling=0.1),
        dicom.image(data.T, **placed, SliceVector=[1, 2, 3], SpacingBetweenSlices=2),
        dicom.image(data.T, FrameTimeVector=[0, 3, 9], PhotometricInterpretation="MONOCHROME1"),
    ]
    for kind in ("BINARY", "FRACTIONAL", "LABELMAP"):
        seg = dicom.enhanced(
            dicom.slices(STACK[0].T.astype("uint8") % 3, at=[0, 0 + (kind == "LABELMAP"), 3]),
            SegmentationType=kind,
        )
        seg.SegmentSequence = [
            dicom.item(SegmentNumber=n, SegmentLabel="a", RecommendedDisplayCIELabValue=[9, 9, 9])
            for n in (1, 2)
        ]
        for number, groups in zip([1, 2, 1], seg.PerFrameFunctionalGroupsSequence, strict=True):
            groups.SegmentIdentificationSequence = [dicom.item(ReferencedSegmentNumber=number)]
        others.append(seg)
    files = [
        dicom.encode(own, syntax)
        for own in (classic[0], others[0], others[2])
        for syntax in dicom.LOSSLESS_SYNTAXES
    ]
    files += map(dicom.encode, others)
    files.append(dicom.encode(others[2], uid.JPEGBaseline8Bit, imagecodecs.jpeg8_encode))
    files.append(dicom.encode(others[0], uid.JPEGLSLossless, fragments_per_frame=2))
    for number, content in enumerate(files):
        (folder / f"{number}.dcm").write_bytes(content)
    later = [
        {"TemporalPositionIdentifier": 2},
        {"EchoTime": 9},
        {"SeriesInstanceUID": "2.25.3"},
        {"ImageType": "P"},
        {},
    ]
    sets = [classic + dicom.slices(data, dicom.TILTED, **timed | change) for change in later]
    for number, instances in enumerate([*sets, classic[:2] + others[:1], others[-2:]]):
        # Without their preambles, more files fit.
        (folders / str(number)).write_bytes(
            b"FILE".join(dicom.encode(own)[132:] for own in instances)
        )


def folder_for(name):
    folder = Path(sys.argv[1], f"{name}_fuzzer")
    folder.mkdir(parents=True, exist_ok=True)
    return folder


write_nifti(folder_for("nifti"))
write_tiff(folder_for("tiff"), folder_for("tiff_description"))
write_npy(folder_for("npy"))
write_metaimage(folder_for("metaimage"))
write_mgh(folder_for("mgh"))
write_dicom(folder_for("dicom"), folder_for("dicom_folder"))
