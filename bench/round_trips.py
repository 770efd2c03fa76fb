"""Takes a volume of over 4 GiB to TIFF and NIfTI and back in 256M, and checks each file."""

import argparse
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

import nibabel
import numpy as np
import tifffile

import arrays
import inputs
from arrays import Array
from large import MOST_MEGABYTES
from measure import Run, run_once

SIDE, DEPTH = 1024, 2100
SOURCE, BACK = Path("in.nrrd"), Path("back.nrrd")


def write_noise() -> None:
    """Nothing compresses it, so that every file is over 4 GiB too."""
    plane = np.random.default_rng(6).integers(0, 2**16, (SIDE, SIDE), "uint16")
    with SOURCE.open("wb") as file:
        file.write(arrays.header("uint16", (DEPTH, SIDE, SIDE)))
        for z in range(DEPTH):
            (plane + np.uint16(z)).tofile(file)


def planes_of(path: Path) -> Iterator[Array]:
    """As another program reads them."""
    if path.suffix == ".tif":
        with tifffile.TiffFile(path) as tiff:
            assert tiff.series[0].shape == (DEPTH, SIDE, SIDE)
            yield from (page.asarray() for page in tiff.pages)
    elif path.suffix == ".gz":
        samples = nibabel.Nifti1Image.from_filename(path, keep_file_open=True).dataobj
        yield from (np.asarray(samples[:, :, z]).T for z in range(DEPTH))
    else:
        yield from arrays.read(path)


def convert(source: Path, target: Path, options: str = "") -> Run:
    run = run_once(f"gput save -i {source} {options} --memory 256M -o {target}", target)
    if run.peak_megabytes > MOST_MEGABYTES:
        raise SystemExit(f"{source} to {target} took {run.peak_megabytes:.0f} MB")
    for found, expected in zip(planes_of(target), arrays.read(SOURCE), strict=True):
        if not np.array_equal(found, expected):
            raise SystemExit(f"{source} to {target} changed the samples")
    return run


def print_row(name: str, path: Path, written: Run | None) -> None:
    runs = [written, convert(path, BACK)]
    cells = [f"{run.seconds:.1f} s, {run.peak_megabytes:.0f} MB" if run else "" for run in runs]
    print(f"| {name} | {path.stat().st_size / 2**30:.2f} | {' | '.join(cells)} |", flush=True)
    path.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=inputs.FOLDER, help="needs 15 GB free")
    data = parser.parse_args().data.resolve()
    data.mkdir(parents=True, exist_ok=True)
    print("| File | GiB | Writing | Reading |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory(dir=data) as scratch:
        os.chdir(scratch)
        write_noise()
        tiff, nifti = Path("out.tif"), Path("out.nii.gz")
        print_row("TIFF", tiff, convert(SOURCE, tiff))
        print_row("TIFF, `-e gzip`", tiff, convert(SOURCE, tiff, "-e gzip"))
        print_row(".nii.gz", nifti, convert(SOURCE, nifti))
        tifffile.imwrite(tiff, arrays.read(SOURCE), imagej=True, truncate=True, byteorder=">")
        print_row("ImageJ's TIFF, with one directory", tiff, None)


if __name__ == "__main__":
    main()
