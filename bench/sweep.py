"""Runs every command over widths, factors, types, channels and shapes, and looks for cliffs."""

import argparse
import math
import os
import re
import sys
import tempfile
from pathlib import Path

import numpy as np

import arrays
import inputs
import results
from jobs import library
from measure import Run, run_once
from results import Result, figure
from sweep_cases import FAMILIES, Case

MOST_JUMP = 2
LEAST_GAIN_ON_UNU = 3
RUNS = 5
# A peer is stopped when it has taken this many times as long as gput.
PATIENCE = 12
OUTPUT = Path("out.nrrd")


def provide_input(case: Case) -> str:
    kinds = ["list"] * case.has_channels + ["domain"] * (len(case.shape) - case.has_channels)
    path = Path(f"{'x'.join(map(str, case.shape))}-{case.dtype}-{kinds[0]}.nrrd")
    if not path.exists():
        for other in Path().glob("*.nrrd"):
            other.unlink()
        values = np.random.default_rng(1).integers(1, 256, math.prod(case.shape), dtype="uint8")
        header = arrays.header(case.dtype, case.shape[::-1], f"kinds: {' '.join(kinds)}\n")
        path.write_bytes(header + values.astype(case.dtype).tobytes())
    return str(path)


def line_of(program: str, words: str, more: str = "") -> str:
    source = "" if "$IN" in words else "-i $IN"
    if words.startswith("dice"):
        return f"{program} {words} {source} {more} -o {OUTPUT}/"
    is_report = words.startswith(("minmax", "stats", "diff", "head"))
    return f"{program} {words} {source} {more} {'>' if is_report else '-o'} {OUTPUT}"


def quickest(command: str, runs: int) -> Run:
    return min((run_once(command, OUTPUT) for _ in range(runs)), key=lambda run: run.seconds)


def time_peer(command: str, ours: float) -> Run | None:
    """None when it had to be stopped. A second is allowed for starting Python."""
    try:
        run = run_once(f"timeout {PATIENCE * ours + 1:.1f} {command}", OUTPUT)
    except TimeoutError:
        return None
    return run if run.seconds > 0.5 else quickest(command, 3)


def measure(case: Case, machine: str, has_peers: bool) -> list[Result]:
    os.environ["IN"] = provide_input(case)
    program = "gput unu" if case.words == case.unu else "gput"
    timed = [run_once(line_of(program, case.words, "--timing"), OUTPUT) for _ in range(3)]
    kernels = min(run.kernel_seconds or 0 for run in timed) or None
    ours = quickest(line_of(program, case.words), RUNS) if has_peers else timed[-1]
    found = [
        Result(machine, "sweep", case.name, "gput", ours.seconds, kernels, ours.peak_megabytes)
    ]
    if not has_peers:
        return found
    is_compared = case.unu and case.tolerance is not None
    expected = np.array(arrays.read(OUTPUT)) if is_compared else None
    scipy = library("scipy", f"{case.scipy}:{int(case.has_channels)}").command
    for name, words, command in (
        ("unu", case.unu, line_of("teem-unu", case.unu)),
        ("SciPy", case.scipy, scipy.replace("$OUT", str(OUTPUT))),
    ):
        if not words:
            continue
        run = time_peer(command, ours.seconds)
        result = Result(machine, "sweep", case.name, name, PATIENCE * ours.seconds, note="stopped")
        if run:
            result = Result(machine, "sweep", case.name, name, run.seconds, run.kernel_seconds)
        if run and name == "unu" and expected is not None:
            share = arrays.share_differing(arrays.read(OUTPUT), expected, case.tolerance or 0)
            result.note = "differs" if share else ""
        found.append(result)
    return found


def costs_of(case: Case, ours: Result) -> tuple[float, float]:
    """Nanoseconds of kernels for each sample, and for each byte of a tap or else of a sample."""
    sample = 1e9 * (ours.kernel_seconds or math.nan) / math.prod(case.shape)
    return sample, sample / (case.taps or 1) / np.dtype(case.dtype).itemsize


def jump_between(costs: tuple[float, float], before: tuple[float, float]) -> float:
    """More taps or wider samples may cost more, so it is the lesser of the two changes."""
    return min(max(now / then, then / now) for now, then in zip(costs, before, strict=True))


def print_case(case: Case, found: list[Result], jump: float) -> list[str]:
    """Returns its flags. SciPy's call alone is set against gput's whole command."""
    ours, flags, gains = found[0], [], {"unu": "", "SciPy": ""}
    if jump > MOST_JUMP:
        flags.append(f"jump of {jump:.1f}×")
    for peer in found[1:]:
        gain = (peer.kernel_seconds or peer.seconds or 0) / (ours.seconds or 1)
        gains[peer.program] = (">" if peer.note == "stopped" else "") + figure(gain)
        least = LEAST_GAIN_ON_UNU if peer.program == "unu" else 1
        if case.computes and gain < least:
            flags.append(f"under {least}× {peer.program}")
        if peer.note == "differs":
            flags.append("differs")
    sample = costs_of(case, ours)[0] if ours.kernel_seconds else None
    tap = sample / case.taps if sample and case.taps else None
    cells = [case.name, figure(ours.seconds), figure(sample), figure(tap, 1e3), *gains.values()]
    print(f"| {' | '.join(cells)} | {', '.join(flags)} |", flush=True)
    return flags


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=inputs.FOLDER, help="for scratch files")
    parser.add_argument("--only", default="", help="a regular expression for family names")
    parser.add_argument("--alone", action="store_true", help="leave out unu and SciPy")
    results.add_record_option(parser)
    options = parser.parse_args()
    record = options.record and options.record.resolve()
    options.data.mkdir(parents=True, exist_ok=True)
    device = results.default_device()
    os.environ["GPUT_DEVICE"] = results.option_for(device)

    measured: dict[Case, list[Result]] = {}
    flags: list[str] = []
    with tempfile.TemporaryDirectory(dir=options.data.resolve()) as scratch:
        os.chdir(scratch)
        for name, cases in FAMILIES.items():
            if not re.search(options.only, name):
                continue
            print(f"\n| {name} | Whole, s | ns a sample | ps a tap | unu ÷ | SciPy ÷ | Flags |")
            print("|---|--:|--:|--:|--:|--:|---|")
            before = None
            for case in cases:
                if case not in measured:
                    measured[case] = measure(case, results.machine_of(device), not options.alone)
                costs = costs_of(case, measured[case][0])
                raised = print_case(case, measured[case], jump_between(costs, before or costs))
                measured[case][0].note = ", ".join(raised) or measured[case][0].note
                flags += raised
                before = costs
    print(f"\n{len(measured)} cases, {len(flags)} flags")
    results.record(record, [result for found in measured.values() for result in found])
    return "differs" in flags


if __name__ == "__main__":
    sys.exit(main())
