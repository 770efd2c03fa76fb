"""Takes arrays far larger than --memory 256M, and a tenth of each, through several commands."""

import argparse
import filecmp
import os
import re
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import arrays
import inputs
from arrays import Array
from measure import Run, run_often, run_once

SIDE = 1024
MOST_MEGABYTES = 600
TURN = Path(__file__).resolve().parents[1] / "data/turn.tfm"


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


def check_copy(volume: Array, result: Array) -> None:
    np.testing.assert_array_equal(result[::97], volume[::97])


def check_permute(volume: Array, result: Array) -> None:
    for y in (0, 1, SIDE // 2 + 3, SIDE - 1):
        np.testing.assert_array_equal(result[:, y], volume[:, y].T)


def check_convolution(
    volume: Array, result: Array, weigh: Callable[[Array], Array], reach: int
) -> None:
    """Corners and random places, in double precision. `weigh` takes distances in input samples."""
    random = np.random.default_rng(4)
    places = [
        np.zeros(3, int),
        np.array(result.shape) - 1,
        *random.integers(0, result.shape, (40, 3)),
    ]
    for place in places:
        indices, weights = [], []
        for made, size, at in zip(result.shape, volume.shape, place, strict=True):
            centre = (at + 0.5) * size / made - 0.5
            taps = np.arange(-reach, reach + 2) + int(np.floor(centre))
            indices.append(taps.clip(0, size - 1))
            weights.append(weigh((taps - centre) * made / size))
        expected = np.einsum("zyx,z,y,x", volume[np.ix_(*indices)], *(w / w.sum() for w in weights))
        np.testing.assert_allclose(result[tuple(place)], expected, rtol=0, atol=0.51)


def check_gauss(volume: Array, result: Array) -> None:
    check_convolution(volume, result, lambda x: np.exp(-((x / 11) ** 2) / 2) * (abs(x) < 33), 33)


def check_shrink(volume: Array, result: Array) -> None:
    def catmull_rom(distance: Array) -> Array:
        x = abs(distance)
        far = ((-0.5 * x + 2.5) * x - 4) * x + 2
        return np.where(x < 1, (1.5 * x - 2.5) * x * x + 1, far * (x < 2))

    check_convolution(volume, result, catmull_rom, 42)


def write_mask(path: Path, side: int, depth: int) -> None:
    """Cubes of 4³ on a grid of 16, and a rod through the first of every plane."""
    line = np.arange(side) % 16 < 4
    cubes, rod = (line[:, None] & line).astype("uint8"), np.zeros((side, side), "uint8")
    rod[0, 0] = 1
    with path.open("wb") as file:
        file.write(arrays.header("uint8", (depth, side, side)))
        for z in range(depth):
            (cubes if z % 16 < 4 else rod).tofile(file)


def check_label(mask: Array, result: Array) -> None:
    in_row = SIDE // 16
    cube = np.arange(SIDE)[:, None] // 16 * in_row + np.arange(SIDE) // 16
    for z in (*range(0, len(mask), 97), len(mask) - 1):
        numbers = np.where(cube == 0, 1, 1 + cube + z // 16 * (in_row**2 - 1))
        np.testing.assert_array_equal(result[z], numbers * mask[z])


def check_dist(mask: Array, result: Array) -> None:
    from scipy import ndimage

    for z in (0, len(mask) // 2 + 9, len(mask) - 1):
        start = max(0, z - 12)
        expected = ndimage.distance_transform_edt(mask[start : z + 13] == 0)[z - start]
        np.testing.assert_array_equal(result[z], expected.astype("float32"))


def write_stack(path: Path, side: int, depth: int) -> None:
    """Shifted copies of one noisy plane, since fresh noise would take longer than the jobs."""
    noise = np.random.default_rng(5).integers(0, 400, (side, side))
    plane = (list(inputs.body_planes(side, 3))[1] + noise).astype("uint16")
    with path.open("wb") as file:
        file.write(arrays.header("uint16", (depth, side, side), inputs.centred(side, depth)))
        for z in range(depth):
            np.roll(plane, 7 * z, axis=0).tofile(file)


Commands = dict[str, tuple[str, Callable[[Array, Array], None] | None]]


def volume_commands(depth: int) -> Commands:
    window = f"-ur -{SIDE / 2} {SIDE / 2} -vr -{depth / 2} {depth / 2}"
    return {
        "`filter`": ("filter", check_filter),
        "`quantize`": ("quantize", check_quantize),
        "`mip`, from the front": (f"mip -s {SIDE} {depth} {window}", check_mip),
        "`mip`, oblique": (f"mip -s {SIDE} {depth} {window} --azimuth 30 --elevation 5", None),
    }


def permute_commands(_depth: int) -> Commands:
    """The copy shows how the disk and the page cache scale."""
    return {
        "`copy`": ("copy", check_copy),
        "`permute -p 2 1 0`": ("permute -p 2 1 0", check_permute),
    }


def stack_commands(_depth: int) -> Commands:
    return {
        "`resample` to a twentieth": ("resample -s x0.05 x0.05 x0.05", check_shrink),
        "`filter -k gauss:11`": ("filter -k gauss:11", check_gauss),
    }


def reslice_commands(_depth: int) -> Commands:
    return {"`reslice`, oblique": (f"reslice --transform {TURN}", None)}


def mask_commands(_depth: int) -> Commands:
    return {"`label`": ("label", check_label), "`dist`": ("dist --centers", check_dist)}


@dataclass
class Subject:
    side: int
    depth: int
    write: Callable[[Path, int, int], None]
    commands: Callable[[int], Commands]


SUBJECTS = [
    Subject(SIDE, 3080, inputs.write_volume, volume_commands),
    Subject(SIDE, 3080, write_stack, permute_commands),
    Subject(4096, 500, write_stack, stack_commands),
    Subject(SIDE, 2048, write_stack, reslice_commands),
    Subject(SIDE, 4096, write_mask, mask_commands),
]


def time_commands(subject: Subject, depth: int, only: str) -> dict[str, Run]:
    """A command with no check of its own must give the bytes that it gives with ample memory."""
    source, output, whole = Path("in.nrrd"), Path("out.nrrd"), Path("whole.nrrd")
    chosen = {name: job for name, job in subject.commands(depth).items() if re.search(only, name)}
    if chosen:
        subject.write(source, subject.side, depth)
    runs = {}
    for name, (words, check) in chosen.items():
        line = f"gput {words} -i {source}"
        runs[name] = run_often(f"{line} --memory 256M -o {output}", output)
        if check:
            check(arrays.read(source), arrays.read(output))
        else:
            run_once(f"{line} -o {whole}", whole)
            assert filecmp.cmp(output, whole, shallow=False), name
            whole.unlink()
        if runs[name].peak_megabytes > MOST_MEGABYTES:
            raise SystemExit(f"{name} took {runs[name].peak_megabytes:.0f} MB")
        # A large result waits for the disk, where a small one stays in the page cache.
        discarding = f"{line} --memory 256M >/dev/null && touch {output}"
        runs[f"{name}, to /dev/null"] = run_often(discarding, output)
    return runs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=inputs.FOLDER, help="needs 40 GB free")
    parser.add_argument("--only", default="", help="a regular expression for command names")
    options = parser.parse_args()
    data = options.data.resolve()
    data.mkdir(parents=True, exist_ok=True)
    print("| Command | Array | A tenth of the depth | All | Ratio |\n|---|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory(dir=data) as scratch:
        os.chdir(scratch)
        os.environ["TMPDIR"] = scratch
        for subject in SUBJECTS:
            small, large = (
                time_commands(subject, subject.depth // part, options.only) for part in (10, 1)
            )
            for name in small:
                cells = [
                    f"{runs[name].seconds:.2f} s, {runs[name].peak_megabytes:.0f} MB"
                    for runs in (small, large)
                ]
                ratio = large[name].seconds / small[name].seconds
                shape = f"{subject.side}²×{subject.depth}"
                print(f"| {name} | {shape} | {' | '.join(cells)} | {ratio:.1f} |", flush=True)


if __name__ == "__main__":
    main()
