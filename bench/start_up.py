"""Times what start-up decides: one tiny command, and a script of many small ones, beside unu."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import inputs
import results
from measure import run_once
from results import Result, figure

SCRIPT = Path(__file__).with_name("typical-unu-script.sh").resolve()
TINY = ["quantize", "-b", "8", "-i", "../tiny.nrrd", "-o", "out.nrrd"]
PROGRAMS = {"gput": "gput", "unu": "teem-unu"}
MOST_TINY_RATIO, MOST_TINY_MEGABYTES, LEAST_SCRIPT_GAIN = 2.5, 15, 3.5


def seconds_of(words: list[str], folder: str) -> float:
    """With the folder's link as `unu`, and a home in which no earlier run has left anything."""
    env = {"PATH": f"{Path(folder).resolve()}:{os.defpath}", "HOME": tempfile.mkdtemp(dir=".")}
    start = time.perf_counter()
    subprocess.run(words, cwd=folder, env=env, check=True, capture_output=True)
    return time.perf_counter() - start


def in_turn(words: list[str], runs: int) -> dict[str, list[float]]:
    turns = [{name: seconds_of(words, name) for name in PROGRAMS} for _ in range(runs)]
    return {name: [turn[name] for turn in turns] for name in PROGRAMS}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    results.add_record_option(parser)
    record = parser.parse_args().record
    record = record and record.resolve()
    machine = results.machine_of(results.default_device())
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        inputs.write_volume(Path("tiny.nrrd"), 16, 10, "float32")
        peaks = {}
        for name, program in PROGRAMS.items():
            Path(name).mkdir()
            Path(name, "unu").symlink_to(shutil.which(program) or program)
            line = f"cd {name}; exec ./unu {' '.join(TINY)}"
            peaks[name] = run_once(line, Path(name, "out.nrrd")).peak_megabytes
        tiny = {name: min(times) for name, times in in_turn(["./unu", *TINY], 500).items()}
        script = {
            name: statistics.median(times)
            for name, times in in_turn(["sh", str(SCRIPT)], 9).items()
        }
    found = []
    print("| Job | gput, ms | unu, ms | gput, MB | unu, MB |\n|---|--:|--:|--:|--:|")
    for job, times, sizes in (
        ("`quantize` of 10 KB", tiny, peaks),
        ("A typical script", script, {}),
    ):
        cells = [figure(times[name], 1e3) for name in PROGRAMS]
        print(f"| {job} | {' | '.join(cells + [figure(sizes.get(name)) for name in PROGRAMS])} |")
        found += [
            Result(machine, "start-up", job, name, times[name], None, sizes.get(name))
            for name in PROGRAMS
        ]
    results.record(record, found)
    return (
        tiny["gput"] > MOST_TINY_RATIO * tiny["unu"]
        or peaks["gput"] > MOST_TINY_MEGABYTES
        or script["unu"] < LEAST_SCRIPT_GAIN * script["gput"]
    )


if __name__ == "__main__":
    sys.exit(main())
