"""Times and records the jobs of docs/performance.md in one run, and rewrites that page's table."""

import argparse
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import inputs
import results
from results import Result, figure

PAGE = results.FILE.with_suffix(".md")
HEADING = (
    "| Job | gput, s | Best peer | Its time, s | ÷ gput | gput's result; the peer's |\n"
    "|---|--:|---|--:|--:|---|\n"
)


@dataclass
class Row:
    suite: str
    job: str
    peer: str


ROWS = [
    Row("compare", "MIP from the front, 256³ to 640²", "VTK"),
    Row("compare", "Oblique MIP, 256³ to 640²", "mrender"),
    Row("compare", "Shaded `render`, 256³ to 640²", "VTK"),
    Row("compare", "DICOM to NRRD, raw, 512²×400", "dcm2niix"),
    Row("compare", "DICOM to NRRD, lossless JPEG, 512²×400", "dcm2niix"),
    Row("compare", "Read a TIFF stack, deflate, 512³", "tifffile"),
    Row("stores", "Write OME-Zarr of four levels, 512³", "tensorstore, level 1"),
    Row("stores", "OME-Zarr to NRRD, 512³", "tensorstore, to memory"),
    Row("compare", "Gaussian σ = 2, 512³", "SimpleITK"),
    Row("compare", "Gaussian σ = 2, .nii.gz to .nii.gz, 512³", "niimath"),
    Row("compare", "Median 3³, 256³", "SimpleITK"),
    Row("compare", "`resample` to half, 512³", "unu"),
    Row("compare", "Oblique `reslice`, 512³", "SimpleITK"),
    Row("compare", "`calc`: z-scores, 512³", "NumPy"),
    Row("restore", "`denoise`, a template", "DIPY, blockwise"),
    Row("restore", "`debias`, a template", "SimpleITK's N4"),
    Row("restore", "`deconvolve`, 512²×128, gauss", "SciPy, wrapping round"),
    Row("restore", "`vesselness`, 188×256×190", "SimpleITK"),
    Row("register", "Rigid, PD to T1", "elastix"),
    Row("register", "Deformable, T1", "greedy"),
    Row("compare", "`label -c 3`, 512³", "cc3d"),
    Row("compare", "`dist`, 512³", "edt"),
    Row("segment", "`watershed`, 1,728 balls", "SimpleITK"),
    Row("compare", "`stats --labels`, 512³", "SimpleITK"),
    Row("segment", "`diff --surface`, 41 organs", "surface-distance"),
    Row("segment", "`mesh`, 512³", "VTK"),
    Row("start-up", "A typical script", "unu"),
    Row("start-up", "`quantize` of 10 KB", "unu"),
    Row("compare", "`label -c 3`, a million objects", "cc3d"),
    Row("compare", "Sepia, 24-megapixel PNG", "OpenCV"),
]


def run_suite(name: str, *options: str) -> None:
    """The peers of registration have a venv of their own."""
    python = inputs.FOLDER / "venv-register/bin/python" if name == "register" else sys.executable
    subprocess.run(
        [python, Path(__file__).with_name(f"{name}.py"), "--record", *options], check=True
    )


def time_rows() -> None:
    # First, since its small files would wait for the large ones of the others to reach the disk.
    run_suite("start_up")
    for row in ROWS:
        only = ["--only", f"^{re.escape(row.job)}$"]
        if row.suite == "compare":
            run_suite("compare", *only, "--peers", f"^{row.peer}$", "--seconds", "3")
        elif row.suite == "register":
            run_suite("register", *only, "--programs", f"gput|{row.peer}")
        elif row.suite in ("restore", "segment"):
            run_suite(row.suite, *only)
    run_suite("stores", "--only", "peer")


def line_of(row: Row, found: dict[tuple[str, str], Result]) -> str:
    ours, peer = found[row.job, "gput"], found[row.job, row.peer]
    # A library is given the time of its call alone, without Python's start or any file.
    seconds = peer.kernel_seconds or peer.seconds
    assert ours.seconds
    assert seconds
    name = row.peer + (" (call)" if peer.kernel_seconds else "")
    notes = [re.sub("; least Jacobian.*", "", each.note) for each in (ours, peer)]
    quality = "; ".join(notes) if all(notes) and row.suite in ("restore", "register") else ""
    cells = figure(ours.seconds), name, figure(seconds), figure(seconds / ours.seconds), quality
    return f"| {row.job} | {' | '.join(cells)} |\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table-only", action="store_true", help="use the recorded times")
    if not parser.parse_args().table_only:
        time_rows()
    machine = results.machine_of(results.default_device())
    found = {(each.job, each.program): each for each in results.load() if each.machine == machine}
    table = HEADING + "".join(line_of(row, found) for row in ROWS)
    PAGE.write_text(
        re.sub(r"\| Job \| gput, s .*?\n(?=\n)", table, PAGE.read_text(), count=1, flags=re.S)
    )


if __name__ == "__main__":
    main()
