"""Times calls of the Python module on a 256³ array, beside the same command on a file."""

import argparse
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import results
from results import Result, figure

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "python"))
import gput

LINES = ["filter -k gauss:2", "project -a z -m max", "calc 'x > otsu(x)'", "copy"]
MOST_EXTRA_SECONDS = 0.030


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    results.add_record_option(parser)
    record, machine = parser.parse_args().record, results.machine_of(results.default_device())
    print("| Job | Call, ms | On a file, ms |\n|---|--:|--:|")
    is_slow = False
    for dtype in ("uint16", "float32", "float64"):
        volume = (1000 * np.random.default_rng(0).random((256, 256, 256))).astype(dtype)
        with tempfile.TemporaryDirectory() as folder:
            source, output = Path(folder, "in.npy"), Path(folder, "out.npy")
            np.save(source, volume)
            for line in LINES:
                words = ["gput", *shlex.split(line), "-i", str(source), "-o", str(output)]
                works = partial(gput.run, line, volume), partial(subprocess.run, words, check=True)
                turns = []
                for _ in range(15):
                    turns.append([seconds_of(work) for work in works])
                    output.unlink()
                call, command = map(statistics.median, zip(*turns, strict=True))
                job = f"`{line}`, 256³ of {dtype}"
                print(f"| {job} | {figure(call, 1e3)} | {figure(command, 1e3)} |", flush=True)
                times = {"gput.run": call, "gput": command}
                results.record(
                    record, [Result(machine, "python", job, *each) for each in times.items()]
                )
                is_slow |= call > command + MOST_EXTRA_SECONDS
    return is_slow


if __name__ == "__main__":
    sys.exit(main())
