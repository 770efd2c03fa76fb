"""Times each job with this gput and with another build, turn about, and compares their samples."""

import argparse
import os
import re
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np

import arrays
import inputs
from compare import files_of
from jobs import JOBS, Job
from measure import remove, run_once

MOST_SLOWDOWN = 1.05


def same_samples(ours: Path, theirs: Path) -> bool:
    pairs = zip(files_of(ours), files_of(theirs), strict=True)
    return all(np.array_equal(arrays.read(a), arrays.read(b)) for a, b in pairs)


def time_job(job: Job, folders: list[Path], seconds: float) -> tuple[list[float], float, bool]:
    """The median time of each build, the median ratio within a turn, and whether they agree."""
    output = Path(job.output)
    lines = [f"PATH='{folder}':$PATH; {job.command}" for folder in folders]
    run_once(lines[1], output)
    theirs = output.rename(f"theirs-{job.output}")
    run_once(lines[0], output)
    agree = same_samples(output, theirs)
    remove(theirs)
    times: list[list[float]] = [[], []]
    while len(times[0]) < 5 or sum(map(sum, times)) < seconds:
        for build in (0, 1) if len(times[0]) % 2 else (1, 0):
            times[build].append(run_once(lines[build], output).seconds)
    ratio = statistics.median(ours / other for ours, other in zip(*times, strict=True))
    return [statistics.median(each) for each in times], ratio, agree


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path, help="the folder that holds the other gput")
    parser.add_argument("--data", type=Path, default=inputs.FOLDER, help="keeps the inputs")
    parser.add_argument("--only", default="", help="a regular expression for job names")
    parser.add_argument("--device", choices=("cpu", "gpu"), default="cpu")
    parser.add_argument("--seconds", type=float, default=8, help="for each job")
    options = parser.parse_args()
    data = options.data.resolve()
    data.mkdir(parents=True, exist_ok=True)
    folders = [Path(shutil.which("gput") or "").parent, options.other.resolve()]
    os.environ["GPUT_DEVICE"] = options.device

    print("| Job | This, s | Other, s | Ratio |\n|---|--:|--:|--:|")
    failed = False
    for job in JOBS:
        if options.device not in job.devices or not re.search(options.only, job.name):
            continue
        with tempfile.TemporaryDirectory(dir=data) as scratch:
            os.chdir(scratch)
            Path(job.input).symlink_to(inputs.provide(data / job.input))
            labels = str(inputs.provide(data / job.labels)) if job.labels else ""
            os.environ.update(IN=job.input, OUT=job.output, LABELS=labels)
            try:
                (ours, other), ratio, agree = time_job(job, folders, options.seconds)
            except RuntimeError as error:
                print(f"| {job.name} | | | {str(error).splitlines()[1][:40]} |")
                continue
        failed |= ratio > MOST_SLOWDOWN or not agree
        note = "" if agree else ", samples differ"
        print(f"| {job.name} | {ours:.3f} | {other:.3f} | {ratio:.2f}{note} |", flush=True)
    return failed


if __name__ == "__main__":
    sys.exit(main())
