"""Times what a new user waits for: small commands with an empty kernel cache, and `gput warm`."""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

import inputs
import results
from results import Result, figure

TYPES = ["uint8", "int16", "uint16", "float32"]
LINES = [
    "mip -s 128 128",
    "filter -k gauss:1.5",
    "filter -k median:3",
    "copy -t float",
    "quantize -b 8",
    "project -a 2 -m max",
    "resample -s x0.5 x0.5 x0.5",
    "crop -min 2 2 2 -max M-2 M-2 M-2",
    "slice -a 2 -p 9",
    "1op sqrt",
    "2op x - 2",
    "3op clamp 20 - 900",
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    results.add_record_option(parser)
    record = parser.parse_args().record
    machine = results.machine_of(results.default_device())
    script = "\n".join(
        f"gput {line} -i {dtype}.nrrd -o out.nrrd" for line in LINES for dtype in TYPES
    )
    count = len(LINES) * len(TYPES)
    steps = [
        (f"{count} small commands, empty cache", script, "first"),
        ("The same again", script, "first"),
        ("`warm`, empty cache", "gput warm", "second"),
        ("The same commands after `warm`", script, "second"),
        ("`head` of a small file, 100 times", "gput head uint8.nrrd\n" * 100, "third"),
    ]
    found = []
    print("| Job | Seconds | Programs compiled |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for dtype in TYPES:
            inputs.write_volume(Path(scratch, f"{dtype}.nrrd"), 48, 48, dtype)
        for job, lines, name in steps:
            cache = Path(scratch, name)
            env = os.environ | {"GPUT_CACHE_DIR": str(cache), "GPUT_SYSTEM_CACHE_DIR": str(cache)}
            before, start = set(cache.glob("*.bin")), time.perf_counter()
            subprocess.run(
                ["bash", "-ec", lines], cwd=scratch, env=env, check=True, capture_output=True
            )
            seconds = time.perf_counter() - start
            compiled = len(set(cache.glob("*.bin")) - before)
            print(f"| {job} | {figure(seconds)} | {compiled} |", flush=True)
            found.append(
                Result(machine, "compiling", job, "gput", seconds, note=f"{compiled} compiled")
            )
    results.record(record, found)


if __name__ == "__main__":
    main()
