"""OME-Zarr: against tensorstore, larger than memory, and shared among tasks."""

import argparse
import filecmp
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import tensorstore

import arrays
import inputs
import results
from arrays import Array
from measure import remove, run_often, run_once
from results import Result

SIDE = 2048
DEPTH = 2560
MOST_MEGABYTES = 600
FILTER = "filter -k gauss:1"


def open_array(path: Path, **options: object) -> Any:  # noqa: ANN401
    spec = {"driver": "zarr3", "kvstore": {"driver": "file", "path": str(path.resolve())}}
    return tensorstore.open(spec | options, context=tensorstore.Context({"file_io_sync": False}))


def create_array(path: Path, shape: tuple[int, ...], level: int) -> Any:  # noqa: ANN401
    """In chunks of 64³, with the codecs that gput writes."""
    blosc = {"cname": "zstd", "clevel": level, "shuffle": "shuffle"}
    inner = [{"name": "bytes"}, {"name": "blosc", "configuration": blosc}, {"name": "crc32c"}]
    sharding = {"chunk_shape": [64] * 3, "codecs": inner}
    shard = [min(256, size) for size in shape]
    metadata = {
        "shape": shape,
        "data_type": "uint16",
        "chunk_grid": {"name": "regular", "configuration": {"chunk_shape": shard}},
        "codecs": [{"name": "sharding_indexed", "configuration": sharding}],
    }
    return open_array(path, metadata=metadata, create=True).result()


def halved(volume: Array) -> Array:
    total = volume[::2].astype("uint32") + volume[1::2]
    total = total[:, ::2] + total[:, 1::2]
    return ((total[..., ::2] + total[..., 1::2] + 4) >> 3).astype("uint16")


def median_seconds(work: Callable[[], object], output: Path) -> float:
    times = []
    for _ in range(11):
        remove(output)
        os.sync()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def time_gput(line: str, output: Path) -> float:
    """With no shell, which would add a third to the time of a slice."""
    words = ["gput", *line.split()]
    run = partial(subprocess.run, words, stdout=subprocess.DEVNULL, check=True)
    return median_seconds(run, output)


def read_all(path: Path) -> Array:
    return open_array(path).result().read().result()


def megabytes_in(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def print_row(job: str, own: float, other: str, seconds: float) -> None:
    print(f"| {job} | {own:.3f} | {other} | {seconds:.3f} | {seconds / own:.1f} |", flush=True)


def against_tensorstore(source: Path, record: Path | None) -> None:
    def keep(job: str, own: float, peer: str, seconds: float) -> None:
        machine = results.machine_of(results.default_device())
        ours = Result(machine, "stores", job, "gput", own)
        results.record(record, [ours, Result(machine, "stores", job, peer, None, seconds)], True)

    volume, own, theirs = np.array(arrays.read(source)), Path("a.ome.zarr"), Path("peer")

    def write_pyramid(level: int) -> None:
        samples = volume
        for number in range(4):
            samples = halved(samples) if number else samples
            create_array(theirs / str(number), samples.shape, level).write(samples).result()

    print("| Job | gput, s | Against | Its time, s | ÷ gput |\n|---|--:|---|--:|--:|")
    writing = time_gput(f"copy -i {source} -o {own}", own)
    for level in (1, 5):
        seconds = median_seconds(partial(write_pyramid, level), theirs)
        peer = f"tensorstore, level {level}: {megabytes_in(theirs):.0f} MB"
        print_row(f"Write four levels: {megabytes_in(own):.0f} MB", writing, peer, seconds)
        keep("Write OME-Zarr of four levels, 512³", writing, f"tensorstore, level {level}", seconds)
    for number in "0123":
        np.testing.assert_array_equal(read_all(own / number), read_all(theirs / number))

    output = Path("out.nrrd")
    for name, array in (("gput's", own / "0"), ("tensorstore's", theirs / "0")):
        seconds = median_seconds(partial(read_all, array), output)
        piped = time_gput(f"copy -i {array}", output)
        print_row(f"Read {name}, to /dev/null", piped, "tensorstore, to memory", seconds)
        whole = time_gput(f"copy -i {array} -o {output}", output)
        np.testing.assert_array_equal(arrays.read(output), volume)
        print_row(f"Read {name}, to a NRRD", whole, "tensorstore, to memory", seconds)
        if array.parent == own:
            keep("OME-Zarr to NRRD, 512³", whole, "tensorstore, to memory", seconds)
        for axis in (2, 1, 0):
            part = time_gput(f"slice -a {axis} -p 300 -i {array} -o {output}", output)
            np.testing.assert_array_equal(arrays.read(output), volume.take(300, 2 - axis))
            print_row(f"One slice across {'xyz'[axis]}", part, "all, to a NRRD", whole)


def plane_of(z: int, first: Array) -> Array:
    return np.roll(first, 131 * z, axis=0)


def write_store(path: Path, depth: int) -> Array:
    """Shifted copies of one noisy plane, which it returns."""
    noise = np.random.default_rng(5).integers(0, 16, (SIDE, SIDE))
    first = (list(inputs.body_planes(SIDE, 3))[1] + noise).astype("uint16")
    with subprocess.Popen(["gput", "copy", "-o", path], stdin=subprocess.PIPE) as process:
        assert process.stdin
        process.stdin.write(arrays.header("uint16", (depth, SIDE, SIDE)))
        for z in range(depth):
            process.stdin.write(plane_of(z, first).tobytes())
    assert process.returncode == 0
    return first


def check_filtered(path: Path, first: Array, depth: int) -> None:
    from scipy import ndimage

    result = open_array(path / "0").result()
    for z in (0, 255, depth - 1):
        planes = [plane_of(each, first) for each in np.arange(z - 3, z + 4).clip(0, depth - 1)]
        expected = ndimage.gaussian_filter(np.array(planes, float), 1, mode="nearest", radius=2)[3]
        np.testing.assert_allclose(result[z].read().result(), expected, rtol=0, atol=0.51)


def larger_than_memory() -> None:
    source, output, picture = Path("in.ome.zarr"), Path("out.ome.zarr"), Path("view.png")
    print(f"\n| Store | `{FILTER}`, s | Peak MB | `view`, s |\n|---|--:|--:|--:|")
    for depth in (DEPTH // 10, DEPTH):
        first = write_store(source, depth)
        run = run_often(f"gput {FILTER} -i {source} -o {output} --memory 512M", output)
        check_filtered(output, first, depth)
        if run.peak_megabytes > MOST_MEGABYTES:
            raise SystemExit(f"the filter took {run.peak_megabytes:.0f} MB")
        view = run_often(f"gput view {source} -o {picture}", picture).seconds
        cells = f"{SIDE}²×{depth}", f"{run.seconds:.1f}", f"{run.peak_megabytes:.0f}", f"{view:.2f}"
        print(f"| {' | '.join(cells)} |", flush=True)


def shared_among_tasks() -> None:
    """Tasks of two cores each, against one process on all those cores."""
    source, single, shared = (Path(f"{name}.ome.zarr") for name in ("in", "single", "shared"))
    write_store(source, 512)
    cores = sorted(os.sched_getaffinity(0))
    count = max(2, len(cores) // 2)
    line = f"gput {FILTER} -i {source} --device cpu --quiet"
    tasks = [
        f"taskset -c {','.join(map(str, own))} {line} -o {shared} --shard {task}/{count} &"
        for task, own in enumerate(np.array_split(cores, count))
    ]
    times = [
        statistics.median(run_once(command, output).seconds for _ in range(3))
        for command, output in (
            (f"{line} -o {single}", single),
            (" ".join(tasks) + " wait", shared),
        )
    ]
    names = [path.relative_to(single) for path in single.rglob("*") if path.is_file()]
    assert all(filecmp.cmp(single / name, shared / name, shallow=False) for name in names)
    print(f"\nOne process: {times[0]:.2f} s. {count} tasks: {times[1]:.2f} s.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=inputs.FOLDER, help="needs 25 GB free")
    parser.add_argument("--only", choices=("peer", "large", "tasks"))
    results.add_record_option(parser)
    options = parser.parse_args()
    record = options.record and options.record.resolve()
    data = options.data.resolve()
    data.mkdir(parents=True, exist_ok=True)
    parts: dict[str, Callable[[], None]] = {
        "peer": lambda: against_tensorstore(inputs.provide(data / "ct512.nrrd"), record),
        "large": larger_than_memory,
        "tasks": shared_among_tasks,
    }
    for name in [options.only] if options.only else parts:
        with tempfile.TemporaryDirectory(dir=data) as scratch:
            os.chdir(scratch)
            os.environ["TMPDIR"] = scratch
            parts[name]()


if __name__ == "__main__":
    main()
