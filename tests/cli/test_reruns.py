"""--skip-existing takes no failure for done, and clears up after runs that were killed."""

import os
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from support.arrays import Nrrd, load
from support.compare import assert_samples, files_in
from support.machine import after
from support.programs import FAILURE, HANG_SECONDS, gput, run, start
from support.samples import noise

PICTURE = Nrrd(noise((40, 30), "uint8"))
SHEET = "sheet -s 16 -i a.nrrd b.nrrd -o sheet.png"


@pytest.fixture(autouse=True)
def _inputs():
    PICTURE.save("a.nrrd").save("b.nrrd")


def inodes():
    """A file that is written again gets another."""
    return {name: Path(name).stat().st_ino for name in files_in()}


def test_comparison_is_made_again():
    Nrrd(PICTURE.data // 2).save("b.nrrd")
    for _ in range(2):
        result = run("diff a.nrrd b.nrrd -o where.png --skip-existing")
        assert (result.returncode, result.stdout[:9]) == (1, b"different")


def test_sheet_with_a_failed_cell_is_made_again_until_it_has_none():
    whole = gput(SHEET.replace("-o sheet.png", "-f png"))
    Path("b.nrrd").write_text("damaged")
    assert run(SHEET).returncode == FAILURE
    assert Path("sheet.png").exists()
    assert run(f"{SHEET} --skip-existing").returncode == FAILURE
    PICTURE.save("b.nrrd")
    gput(f"{SHEET} --skip-existing")
    assert Path("sheet.png").read_bytes() == whole
    before = inodes()
    gput(f"{SHEET} --skip-existing")
    assert inodes() == before


def test_sheet_whose_inputs_all_fail_replaces_nothing():
    gput(SHEET)
    good = Path("sheet.png").read_bytes()
    for name in ("a.nrrd", "b.nrrd"):
        Path(name).unlink()
    assert run(SHEET).returncode == FAILURE
    assert files_in() == {"sheet.png": good}


@pytest.mark.parametrize(
    "output",
    [
        *(f"o.nrrd -e {encoding}" for encoding in ("raw", "gzip", "bzip2", "ascii", "hex")),
        *(f"o.{suffix}" for suffix in ("nhdr", "nii", "nii.gz", "tif", "npy", "png", "gif")),
        *(f"o.{suffix}" for suffix in ("pgm", "eps", "txt", "nhdr -e gzip", "tif -e gzip")),
        *(f"o.{suffix}" for suffix in ("mha", "mha -e gzip", "mhd")),
    ],
)
def test_only_a_whole_file_is_done(output):
    line = f"copy -i a.nrrd --skip-existing -o {output}"
    gput(line)
    whole, before = files_in(), inodes()
    gput(line)
    assert inodes() == before
    largest = max((name for name in whole if name.startswith("o.")), key=lambda n: len(whole[n]))
    for size in (0, len(whole[largest]) // 2 + 1, len(whole[largest]) - 5):
        os.truncate(largest, size)
        gput(line)
        assert files_in() == whole, size


@pytest.mark.parametrize(
    ("line", "lost"),
    [
        ("copy -o o.nhdr", "o.raw"),
        ("dice -a 1 -ff %d.nrrd -o s/", "s/3.nrrd"),
        ("axinsert -a 2 -s 3 -k list -o 's/{frame}.nhdr'", "s/0.raw"),
        ("ccfind -c 1 -v v.nrrd -o o.nrrd", "v.nrrd"),
    ],
)
def test_job_that_lacks_one_of_its_files_is_not_done(line, lost):
    line += " -i a.nrrd --skip-existing"
    gput(line)
    whole, before = files_in(), inodes()
    gput(line)
    assert inodes() == before
    Path(lost).unlink()
    gput(line)
    assert files_in() == whole


SLICES = 30
STACK = Nrrd(noise((32, 32, SLICES), "uint16"))
DICE = "dice -a 2 -ff %d.nrrd -o s/"


def hidden():
    return sorted(Path("s").glob(".gput-*"))


@contextmanager
def run_that_waits():
    """It has completed all its files but the last, which is a FIFO that nobody has opened."""
    STACK.save("stack.nrrd")
    Path("s").mkdir()
    os.mkfifo(f"s/{SLICES - 1}.nrrd")
    with start(f"{DICE} -i stack.nrrd", stderr=subprocess.PIPE) as process:
        try:
            deadline = time.monotonic() + HANG_SECONDS
            while sum(path.stat().st_size > 0 for path in hidden() if path.exists()) < SLICES - 1:
                assert process.poll() is None, process.stderr.read()
                assert time.monotonic() < deadline
                time.sleep(0.005)
            yield process
        finally:
            process.kill()


def test_rerun_removes_the_files_of_a_killed_run():
    with run_that_waits():
        pass
    Path(f"s/{SLICES - 1}.nrrd").unlink()
    gput(f"{DICE} -i stack.nrrd --skip-existing")
    assert sorted(files_in("s")) == sorted(f"{number}.nrrd" for number in range(SLICES))


def test_rerun_leaves_the_files_of_a_run_that_is_alive():
    with run_that_waits() as process:
        before = hidden()
        gput("copy -i a.nrrd -o s/other.nrrd --skip-existing")
        assert hidden() == before
        Path(f"s/{SLICES - 1}.nrrd").read_bytes()
        assert process.wait(HANG_SECONDS) == 0
    assert hidden() == []
    assert_samples(load("s/20.nrrd").data, STACK.data[..., 20])


def test_rerun_leaves_files_whose_lock_only_another_host_can_see():
    Path("s").mkdir()
    Path("s/.gput-5c0a31a4-0f6b-4a53-9d55-6c2f0e1b7a90-00112233aabbccdd").write_text("waiting")
    gput("copy -i a.nrrd -o s/other.nrrd --skip-existing")
    assert len(hidden()) == 1


def test_series_with_a_folder_for_each_file_needs_few_descriptors():
    Nrrd(np.zeros((5, 5, 100), "uint8")).save("many.nrrd")
    # A GPU's driver would hold most of the 50.
    gput("copy -i many.nrrd -o 's/{frame}/a.nrrd' --device cpu", under=after("ulimit -n 50"))
    assert sorted(files_in("s")) == [f"{number:02}/a.nrrd" for number in range(100)]
