"""No flipped bit in data that has a checksum gives wrong samples with exit status 0."""

import bz2
import gzip
import io
import os
import re
import zlib
from pathlib import Path

import imagecodecs
import nibabel
import numpy as np
import pytest
import tifffile
from PIL import Image

from support.compare import assert_samples
from support.programs import FAILURE, IS_SANITIZED, ROOT, apply, gput, refusal, run, tool

# Of each file, besides those of its last 12 bytes, where the checksums are.
FLIPS = int(os.environ.get("GPUT_FLIPPED_BITS", 20 if IS_SANITIZED else 100))
DATA = np.repeat(np.random.default_rng(1).integers(0, 6, (32, 4), "uint8"), 4, axis=1) * 40
BYTES = DATA.tobytes()


class Case:
    """A file, the places in it that a checksum covers, and any file that must lie beside it."""

    def __init__(self, suffix, content, start=0, places=None, beside=None):
        self.suffix, self.content, self.beside = suffix, content, beside
        self.places = list(places or range(start, len(content)))


def nrrd_header(encoding, *lines):
    fields = ["type: uchar", "dimension: 2", "sizes: 16 32", f"encoding: {encoding}", *lines]
    return "\n".join(["NRRD0004", *fields, "", ""]).encode()


def nrrd(encoding, data, *lines):
    header = nrrd_header(encoding, *lines)
    return Case(".nrrd", header + data, len(header))


def detached(encoding, data):
    def header(stem):
        return f"{stem}.nhdr", nrrd_header(encoding, f"data file: {stem}.raw")

    return Case(".raw", data, beside=header)


def zipped(data):
    return gzip.compress(data, mtime=0)


def nifti_pair(damaged, other):
    image = nibabel.Nifti1Pair(DATA.T, np.eye(4))
    halves = {".hdr.gz": zipped(image.header.binaryblock), ".img.gz": zipped(BYTES)}
    return Case(damaged, halves[damaged], beside=lambda stem: (stem + other, halves[other]))


def metaimage(data):
    fields = "NDims = 2\nDimSize = 16 32\nElementType = MET_UCHAR\nCompressedData = True\n"
    header = f"{fields}ElementDataFile = LOCAL\n".encode()
    return Case(".mha", header + data, len(header))


def png(mode):
    image, file = Image.fromarray(DATA), io.BytesIO()
    if mode == "P":
        image.putpalette(np.repeat(np.arange(256), 3)[: 3 * 201].tolist())
    image.save(file, "png")
    return Case(".png", file.getvalue())


def tiff_case(content):
    with tifffile.TiffFile(io.BytesIO(content)) as file:
        pieces = zip(file.pages[0].dataoffsets, file.pages[0].databytecounts, strict=True)
        return Case(".tif", content, places=[i for at, n in pieces for i in range(at, at + n)])


def tiff(compression, encode, **layout):
    """Of two strips or tiles, as `encode` makes them."""
    file = io.BytesIO()
    pieces = iter([encode(BYTES[:256]), encode(BYTES[256:])])
    tifffile.imwrite(file, pieces, shape=(32, 16), dtype="u1", compression=compression, **layout)
    return tiff_case(file.getvalue())


def zstd_with_checksum(data):
    """From a pipe, the frame does not state its length."""
    return tool("zstd --check", data)


def written(options):
    return gput(f"save {options}", nrrd_header("raw") + BYTES)


STRIPS, TILES = {"rowsperstrip": 16}, {"tile": (16, 16)}
CASES = {
    "gzip": lambda: nrrd("gzip", zipped(BYTES)),
    "gzip longer": lambda: nrrd("gzip", zipped(BYTES + BYTES[::-1])),
    "gzip members": lambda: nrrd("gzip", zipped(BYTES[::-1]) + zipped(BYTES), "byte skip: -1"),
    "gzip detached": lambda: detached("gzip", zipped(BYTES)),
    "bzip2": lambda: nrrd("bzip2", bz2.compress(BYTES)),
    "bzip2 longer": lambda: nrrd("bzip2", bz2.compress(BYTES + BYTES[::-1])),
    "bzip2 detached": lambda: detached("bzip2", bz2.compress(BYTES)),
    "nifti": lambda: Case(".nii.gz", zipped(nibabel.Nifti1Image(DATA.T, np.eye(4)).to_bytes())),
    "nifti header detached": lambda: nifti_pair(".hdr.gz", ".img.gz"),
    "nifti image detached": lambda: nifti_pair(".img.gz", ".hdr.gz"),
    "metaimage": lambda: metaimage(zlib.compress(BYTES)),
    "mgz": lambda: Case(".mgz", zipped(nibabel.MGHImage(DATA.T[..., None], np.eye(4)).to_bytes())),
    "png": lambda: png("L"),
    "png palette": lambda: png("P"),
    "deflate strips": lambda: tiff("zlib", zlib.compress, **STRIPS),
    "deflate tiles": lambda: tiff("zlib", zlib.compress, **TILES),
    "zstd strips": lambda: tiff("zstd", zstd_with_checksum, **STRIPS),
    "zstd tiles": lambda: tiff("zstd", zstd_with_checksum, **TILES),
    "lzma strips": lambda: tiff(
        "lzma", lambda data: imagecodecs.lzma_encode(data, check=1), **STRIPS
    ),
    "own tiff": lambda: tiff_case(written("-f tiff -e gzip")),
    "own png": lambda: Case(".png", written("-f png")),
    "own nifti": lambda: Case(".nii.gz", written("-f nifti -e gzip")),
}


def flipped_versions(case):
    """The first is undamaged."""
    bits = [8 * place + bit for place in case.places for bit in range(8)]
    chosen = np.random.default_rng(7).permutation(bits)[:FLIPS].tolist()
    yield case.content
    for bit in sorted({*chosen, *bits[-96::7]}):
        content = bytearray(case.content)
        content[bit // 8] ^= 1 << bit % 8
        yield bytes(content)


def assert_right_or_refused(command, names, expected, **options):
    line = f"{command} --files-from - -o '{command[:4]}/{{index}}.npy'"
    result = run(line, "\n".join(names).encode(), **options)
    assert result.returncode == FAILURE, result.stderr
    outputs = list(Path(command[:4]).iterdir())
    failures = int(re.search(r"(\d+) of \d+ files failed", result.stderr)[1])
    assert (Path(f"{command[:4]}/0.npy") in outputs, len(outputs) + failures) == (True, len(names))
    for path in outputs:
        samples = np.load(path)
        samples = samples[0] if len(samples) == 1 else samples
        assert np.array_equal(
            samples[..., 0] if samples.ndim > expected.ndim else samples, expected
        )
        path.unlink()


@pytest.mark.parametrize("name", CASES)
def test_flipped_bit_is_refused_or_harmless(name):
    case = CASES[name]()
    versions = list(flipped_versions(case))
    names = []
    for number, content in enumerate(versions):
        Path(path := f"{number}{case.suffix}").write_bytes(content)
        if case.beside:
            path, other = case.beside(str(number))
            Path(path).write_bytes(other)
        names.append(path)
    assert_right_or_refused("save", names, DATA)
    assert_right_or_refused(f"slice -a {1 + ('palette' in name)} -p 0", names, DATA[0])
    if case.beside:
        return
    pipes = []
    for content in versions[:400]:
        reading, writing = os.pipe()
        os.write(writing, content)
        os.close(writing)
        pipes.append(reading)
    try:
        assert_right_or_refused("save", [f"/dev/fd/{end}" for end in pipes], DATA, pass_fds=pipes)
    finally:
        for end in pipes:
            os.close(end)


def test_damaged_deflate_tiff_is_refused():
    path = ROOT / "tests/fixtures/faults/damaged_deflate.tif"
    assert "damaged" in refusal(FAILURE, f"save -i {path} -o a.nrrd")


def test_checksum_of_a_strip_that_is_decoded_row_by_row_is_verified():
    data = np.zeros((2000, 2000), "uint8")
    strip = zlib.compress(data.tobytes())
    options = {"shape": data.shape, "dtype": "u1", "compression": "zlib", "rowsperstrip": 2000}
    tifffile.imwrite("a.tif", iter([strip[:-1] + bytes([strip[-1] ^ 1])]), **options)
    assert "checksum" in refusal(FAILURE, "save -i a.tif --memory 16M -o a.nrrd")


CODECS = {
    "lzw": imagecodecs.lzw_encode,
    "packbits": imagecodecs.packbits_encode,
    "zstd": imagecodecs.zstd_encode,
    "zlib": zlib.compress,
}


@pytest.mark.parametrize("codec", CODECS)
def test_strip_of_the_wrong_length_is_refused_even_without_a_checksum(codec):
    for change, cause in [(lambda data: data + data[:40], "many"), (lambda data: data[:-1], "few")]:
        case = tiff(codec, lambda data, change=change: CODECS[codec](change(data)), **STRIPS)
        assert f"too {cause} pixels" in refusal(FAILURE, "save -o a.nrrd", case.content)


@pytest.mark.parametrize("codec", CODECS)
def test_last_strip_may_be_as_long_as_the_others(codec):
    strips = iter([CODECS[codec](BYTES[:256]), CODECS[codec](BYTES[256:])])
    tifffile.imwrite("a.tif", strips, shape=(20, 16), dtype="u1", compression=codec, **STRIPS)
    assert_samples(apply("save -i a.tif").data, DATA[:20].T)


def test_lzw_may_lack_its_end_code():
    case = tiff("lzw", lambda data: imagecodecs.lzw_encode(data)[:-1], **STRIPS)
    assert_samples(apply("save", case.content).data, DATA.T)
