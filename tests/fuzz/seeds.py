"""Writes small NIfTI, TIFF and .npy files for the fuzzers to start from. Usage: seeds.py FOLDER"""

import sys
from pathlib import Path

import nibabel
import numpy as np
import tifffile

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


def folder_for(name):
    folder = Path(sys.argv[1], f"{name}_fuzzer")
    folder.mkdir(parents=True, exist_ok=True)
    return folder


write_nifti(folder_for("nifti"))
write_tiff(folder_for("tiff"), folder_for("tiff_description"))
write_npy(folder_for("npy"))
