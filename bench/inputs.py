"""The generated inputs of the benchmarks. Each is made once, from a fixed seed."""

import gzip
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import arrays

Plane = NDArray[np.float32]
FOLDER = Path(__file__).resolve().parents[1] / "build/bench"
NOISE = 15


def body_planes(side: int, depth: int) -> Iterator[Plane]:
    """A CT-like body that fills a quarter of the box, with ribs, a spine and vessels."""
    y, x = np.meshgrid(*2 * [np.linspace(-1, 1, side, dtype=np.float32)], indexing="ij")
    radius = np.hypot(x / 0.85, y / 0.6)
    for z in np.linspace(-1, 1, depth):
        surface = np.sqrt(max(0.0, 1 - (z / 0.95) ** 2))
        plane = np.where(radius < surface, np.float32(1050), np.float32(100))
        if abs(z) < 0.8:
            if np.sin(30 * z) > 0.5:
                plane[abs(radius - 0.88 * surface) < 0.03] = 2000
            plane[np.hypot(x, y - 0.3 * surface) < 0.06] = 2200
            for turn in range(5):
                angle = 4 * z + 1.3 * turn
                along, across = 0.45 * surface * np.cos(angle), 0.2 * surface * np.sin(angle)
                plane[np.hypot(x - along, y - across) < 0.02] = 1500
        yield plane


def dense_planes(side: int, depth: int) -> Iterator[Plane]:
    """Nothing but the noise, so that a MIP can skip nothing."""
    for _ in range(depth):
        yield np.full((side, side), 1000, np.float32)


def centred(side: int, depth: int) -> str:
    return (
        "space: left-posterior-superior\nspace directions: (1,0,0) (0,1,0) (0,0,1)\n"
        "centerings: cell cell cell\nkinds: domain domain domain\n"
        f"space origin: ({(1 - side) / 2},{(1 - side) / 2},{(1 - depth) / 2})\n"
    )


def write_volume(
    path: Path,
    side: int,
    depth: int,
    dtype: str = "uint16",
    planes: Callable[[int, int], Iterator[Plane]] = body_planes,
) -> None:
    random = np.random.default_rng(1)
    with path.open("wb") as file:
        file.write(arrays.header(dtype, (depth, side, side), centred(side, depth)))
        for plane in planes(side, depth):
            noisy = plane + NOISE * random.standard_normal(plane.shape, dtype=np.float32)
            file.write((noisy / 10 if dtype == "uint8" else noisy).astype(dtype).tobytes())


def write_photograph(path: Path) -> None:
    """24 megapixels of smooth colour with sensor noise."""
    import cv2

    random = np.random.default_rng(2)
    coarse = random.uniform(20, 235, (40, 60, 3)).astype(np.float32)
    smooth = cv2.resize(coarse, (6000, 4000), interpolation=cv2.INTER_CUBIC)
    noisy = smooth + 2 * random.standard_normal(smooth.shape, dtype=np.float32)
    cv2.imwrite(str(path), noisy.clip(0, 255).astype(np.uint8), [cv2.IMWRITE_PNG_COMPRESSION, 6])


def write_picture(path: Path) -> None:
    """A float picture of the size that a MIP has."""
    plane = list(body_planes(640, 3))[1]
    noisy = plane + NOISE * np.random.default_rng(3).standard_normal(plane.shape, dtype=np.float32)
    arrays.write(path, noisy)


def write_gzipped(path: Path) -> None:
    with provide(path.parent / "ct512.nrrd").open("rb") as raw, path.open("wb") as file:
        file.write(b"".join(iter(raw.readline, b"\n")).replace(b": raw", b": gzip") + b"\n")
        with gzip.GzipFile("", "wb", 6, file, mtime=0) as packed:
            shutil.copyfileobj(raw, packed)


def write_nifti(path: Path) -> None:
    import nibabel

    volume = arrays.read(provide(path.parent / "ct512.nrrd"))
    nibabel.Nifti1Image(volume.T, np.eye(4)).to_filename(path)


def write_tiff(path: Path, compression: str) -> None:
    import tifffile

    tifffile.imwrite(
        path, arrays.read(provide(path.parent / "ct512.nrrd")), compression=compression
    )


def write_dicom(folder: Path, side: int, count: int, compression: str = "") -> None:
    """A CT series of 12 bits, with as many other attributes as a scanner writes."""
    import imagecodecs
    from pydicom import Dataset, FileMetaDataset, encaps, uid

    syntax, encode = {
        "": (uid.ExplicitVRLittleEndian, None),
        "JPEG": (
            uid.JPEGLosslessSV1,
            partial(imagecodecs.jpeg8_encode, lossless=True, predictor=1, bitspersample=16),
        ),
        "J2K": (
            uid.JPEG2000Lossless,
            partial(imagecodecs.jpeg2k_encode, codecformat="j2k", reversible=True),
        ),
    }[compression]
    image = Dataset()
    image.file_meta = FileMetaDataset()
    image.file_meta.TransferSyntaxUID = syntax
    image.update(
        {
            "SOPClassUID": uid.CTImageStorage,
            "StudyInstanceUID": "2.25.1",
            "SeriesInstanceUID": "2.25.2",
            "Modality": "CT",
            "Rows": side,
            "Columns": side,
            "SamplesPerPixel": 1,
            "PhotometricInterpretation": "MONOCHROME2",
            "BitsAllocated": 16,
            "BitsStored": 12,
            "HighBit": 11,
            "PixelRepresentation": 0,
            "PixelSpacing": [1, 1],
            "ImageOrientationPatient": [1, 0, 0, 0, 1, 0],
        }
    )
    block = image.private_block(0x29, "gput", create=True)
    for number in range(120):
        block.add_new(number, "LO", "a scanner's setting")
    folder.mkdir()
    random = np.random.default_rng(1)
    for z, plane in enumerate(body_planes(side, count)):
        noisy = (plane + NOISE * random.standard_normal(plane.shape, dtype=np.float32)).astype(
            "uint16"
        )
        image.update(
            {
                "SOPInstanceUID": f"2.25.3.{z}",
                "InstanceNumber": z + 1,
                "ImagePositionPatient": [0, 0, z],
            }
        )
        pixels = encaps.encapsulate([bytes(encode(noisy))]) if encode else noisy.tobytes()
        image.add_new("PixelData", "OB" if encode else "OW", pixels)
        image.save_as(folder / f"{z:04}.dcm", enforce_file_format=True)


def write_stacks(folder: Path, count: int) -> None:
    """Copies of one volume. Links to it would be read from the processor's cache."""
    folder.mkdir()
    for number in range(count):
        shutil.copy(provide(folder.parent / "ct256.nrrd"), folder / f"{number:03}.nrrd")


def write_noise(path: Path, shape: tuple[int, ...], fields: str = "") -> None:
    """`shape` has the slowest axis first."""
    values = np.random.default_rng(4).integers(900, 1100, shape, dtype="uint16")
    path.write_bytes(arrays.header("uint16", shape, fields) + values.tobytes())


def body_mask(folder: Path) -> NDArray[np.bool_]:
    return arrays.read(provide(folder / "ct512.nrrd")) > 1500


def noise_mask(share: float) -> NDArray[np.bool_]:
    return np.random.default_rng(6).random((512, 512, 512), np.float32) < share


def spiral_mask() -> NDArray[np.bool_]:
    """A sheet, one voxel thick, wound round the y axis. Each plane cuts it up to 170 times."""
    z, x = np.ogrid[-256:256, -256:256]
    turns = np.hypot(x, z) / 3 - np.arctan2(z, x) / (2 * np.pi)
    return np.repeat((turns % 1 < 1 / 3)[:, None], 512, axis=1)


def dots_mask() -> NDArray[np.bool_]:
    """A million cubes of 3³."""
    line = (np.arange(512) % 5 < 3) & (np.arange(512) < 500)
    return np.asarray(line[:, None, None] & line[:, None] & line)


def write_mask(path: Path, mask: NDArray[np.bool_]) -> None:
    arrays.write(path, mask.view("uint8"))


def write_labels(path: Path, labels: arrays.Array) -> None:
    """On the grid of the volume of their size."""
    header = arrays.header("uint32", labels.shape, centred(len(labels), len(labels)))
    path.write_bytes(header + labels.astype("uint32").tobytes())


def write_components(path: Path) -> None:
    from scipy import ndimage

    write_labels(path, ndimage.label(body_mask(path.parent))[0])


def write_cubes(path: Path) -> None:
    step = np.arange(512, dtype="uint32") * 100 // 512
    write_labels(path, 1 + step + 100 * step[:, None] + 10_000 * step[:, None, None])


def write_random_labels(path: Path, count: int) -> None:
    write_labels(path, np.random.default_rng(5).integers(1, count + 1, (512, 512, 512), "uint32"))


MAKERS: dict[str, Callable[[Path], None]] = {
    "ct64.nrrd": lambda path: write_volume(path, 64, 64),
    "ct256.nrrd": lambda path: write_volume(path, 256, 256),
    "ct512.nrrd": lambda path: write_volume(path, 512, 512),
    "ct1104.nrrd": lambda path: write_volume(path, 1104, 1104),
    "dense256.nrrd": lambda path: write_volume(path, 256, 256, planes=dense_planes),
    "uchar512.nrrd": lambda path: write_volume(path, 512, 512, "uint8"),
    "float512.nrrd": lambda path: write_volume(path, 512, 512, "float32"),
    "float256.nrrd": lambda path: write_volume(path, 256, 256, "float32"),
    "stack.nrrd": lambda path: write_volume(path, 1024, 100),
    "cubic.nrrd": lambda path: write_noise(path, (64, 256, 256), "spacings: 1 1 1\n"),
    "thick.nrrd": lambda path: write_noise(path, (64, 256, 256), "spacings: 0.1 0.1 5\n"),
    "plane.nrrd": lambda path: write_noise(path, (1024, 1024)),
    "listed.nrrd": lambda path: write_noise(
        path, (40, 64, 64, 100), "kinds: list domain domain domain\n"
    ),
    "mask512.nrrd": lambda path: write_mask(path, body_mask(path.parent)),
    "half512.nrrd": lambda path: write_mask(path, noise_mask(0.5)),
    "specks512.nrrd": lambda path: write_mask(path, noise_mask(0.001)),
    "spiral512.nrrd": lambda path: write_mask(path, spiral_mask()),
    "dots512.nrrd": lambda path: write_mask(path, dots_mask()),
    "components512.nrrd": write_components,
    "cubes512.nrrd": write_cubes,
    "speckles512.nrrd": lambda path: write_random_labels(path, 1000),
    "static512.nrrd": lambda path: write_random_labels(path, 1_000_000),
    "photo.png": write_photograph,
    "picture.nrrd": write_picture,
    "gzip512.nrrd": write_gzipped,
    "ct512.nii.gz": write_nifti,
    "deflate512.tif": lambda path: write_tiff(path, "zlib"),
    "lzw512.tif": lambda path: write_tiff(path, "lzw"),
    "raw400.dicom": lambda path: write_dicom(path, 512, 400),
    "jpeg400.dicom": lambda path: write_dicom(path, 512, 400, "JPEG"),
    "j2k400.dicom": lambda path: write_dicom(path, 512, 400, "J2K"),
    "raw500.dicom": lambda path: write_dicom(path, 512, 500),
    "raw5000.dicom": lambda path: write_dicom(path, 512, 5000),
    "stacks8": lambda path: write_stacks(path, 8),
    "stacks200": lambda path: write_stacks(path, 200),
}


def provide(path: Path) -> Path:
    if not path.exists():
        draft = path.with_stem(f"draft-{path.stem}")
        MAKERS[path.name](draft)
        draft.rename(path)
    return path
