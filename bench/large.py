"""Takes 6 GiB and a tenth of that through filter, mip and quantize within --memory 256M."""

import argparse
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

import arrays
import inputs
from arrays import Array
from measure import run_once

SIDE = 1024
DEPTHS = (308, 3080)
MOST_MEGABYTES = 600


def check_filter(volume: Array, result: Array) -> None:
    """Planes at both ends, and where the counts pass 2^31 and 2^32."""
    last = len(volume) - 1
    for z in {min(z, last) for z in (0, 1023, 1024, 2047, 2048, last)}:
        mean = volume[np.clip([z - 1, z, z + 1], 0, last)].mean(axis=0)
        padded = np.pad(mean, 1, "edge")
        expected = np.lib.stride_tricks.sliding_window_view(padded, (3, 3)).mean(axis=(2, 3))
        np.testing.assert_allclose(result[z], expected, rtol=0, atol=0.51)


def check_quantize(volume: Array, result: Array) -> None:
    low, high = float(volume.min()), float(volume.max())
    for plane, levels in zip(volume, result, strict=True):
        expected = np.minimum(255, np.floor(256 * (plane - low) / (high - low)))
        np.testing.assert_array_equal(levels, expected)


def check_mip(volume: Array, result: Array) -> None:
    """Rays along y meet every voxel's centre, so the picture is the maximum along that axis."""
    np.testing.assert_allclose(result, volume.max(axis=1)[::-1], rtol=0, atol=0.01)


def commands(depth: int) -> dict[str, tuple[str, Callable[[Array, Array], None] | None]]:
    window = f"-ur -{SIDE / 2} {SIDE / 2} -vr -{depth / 2} {depth / 2}"
    return {
        "`filter`": ("filter", check_filter),
        "`quantize`": ("quantize", check_quantize),
        "`mip`, from the front": (f"mip -s {SIDE} {depth} {window}", check_mip),
        "`mip`, oblique": (f"mip -s {SIDE} {depth} {window} --azimuth 30 --elevation 5", None),
    }


def time_commands(depth: int) -> dict[str, str]:
    """A command with no check of its own must give the bytes that it gives with ample memory."""
    source, output, whole = Path("in.nrrd"), Path("out.nrrd"), Path("whole.nrrd")
    inputs.write_volume(source, SIDE, depth)
    cells = {}
    for name, (words, check) in commands(depth).items():
        line = f"gput {words} -i {source}"
        runs = [run_once(f"{line} --memory 256M -o {output}", output) for _ in range(3)]
        seconds = sorted(run.seconds for run in runs)[1]
        peak = max(run.peak_megabytes for run in runs)
        if check:
            check(arrays.read(source), arrays.read(output))
        else:
            run_once(f"{line} -o {whole}", whole)
            np.testing.assert_array_equal(arrays.read(output), arrays.read(whole))
        if peak > MOST_MEGABYTES:
            raise SystemExit(f"{name} took {peak:.0f} MB")
        cells[name] = f"{seconds:.2f} s, {peak:.0f} MB"
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=inputs.FOLDER, help="needs 13 GB free")
    data = parser.parse_args().data.resolve()
    data.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=data) as scratch:
        os.chdir(scratch)
        small, large = map(time_commands, DEPTHS)
    print("| Command | 0.6 GiB | 6 GiB |\n|---|--:|--:|")
    for name in small:
        print(f"| {name} | {small[name]} | {large[name]} |")


if __name__ == "__main__":
    main()
