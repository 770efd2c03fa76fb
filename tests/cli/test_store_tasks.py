"""Tasks that share one store by --shard give the bytes of a single run, whatever befalls them."""

import itertools
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

from support.arrays import Nrrd
from support.compare import files_in
from support.programs import FAILURE, IS_SANITIZED, USAGE, gput, refusal, run, start
from support.tasks import NO_LEAK_CHECK, at_rename

LINE = "filter -k gauss:1 -i in.zarr -o a.zarr"


@pytest.fixture(autouse=True)
def _input(_empty_working_folder):
    """Thin, so that its shards are quick."""
    data = np.random.default_rng(0).integers(0, 255, (5, 1100, 1100), "uint8")
    Nrrd(data, {"kinds": "domain domain domain"}).save("in.nrrd")
    gput("copy -i in.nrrd -o in.zarr")


def single_run(line):
    gput(line)
    files = files_in("a.zarr")
    shutil.rmtree("a.zarr")
    return files


def assert_only_the_store(expected):
    assert files_in("a.zarr") == expected
    assert sorted(path.name for path in Path().iterdir()) == ["a.zarr", "in.nrrd", "in.zarr"]


CHAINS = [
    "filter -k median:3 -i in.zarr -f ome-zarr-0.4",
    "calc 'x > 200' -i in.zarr then label",
    "resample -s = x0.7 x1.3 -i in.nrrd",
    "flip -a 2 -i in.zarr then calc 'x - mean(x)'",
    "calc 'x > 250' -i in.zarr then dist",
]


@pytest.mark.parametrize("chain", CHAINS[: 2 if IS_SANITIZED else None])
def test_tasks_in_any_order_and_memory(chain):
    line = f"{chain} -o a.zarr"
    expected = single_run(line)
    for task in (2, 0, 0):
        assert "will appear after" in run(f"{line} --shard {task}/3 --memory 40M").stderr
        assert not Path("a.zarr").exists()
        refusal(FAILURE, "head a.zarr.partial/store")
    gput(f"{line} --shard=1/3 --quiet")
    assert_only_the_store(expected)


def test_no_two_tasks_write_one_file():
    seen = {}
    for task in range(3):
        gput(f"{LINE} --shard {task}/4")
        files = [path for path in Path("a.zarr.partial/store").rglob("*") if path.is_file()]
        now = {path: (path.stat().st_ino, path.stat().st_mtime_ns) for path in files}
        assert seen.items() < now.items()
        seen = now


def test_more_tasks_than_shards_at_once_replace_an_older_store():
    expected = single_run(LINE)
    gput("copy -i in.nrrd -o a.zarr")
    tasks = [start(f"{LINE} --shard {task}/20 --quiet") for task in range(20)]
    assert [task.wait() for task in tasks] == [0] * 20
    assert_only_the_store(expected)


@pytest.mark.skipif(IS_SANITIZED, reason="many runs")
def test_last_task_is_killed_at_each_rename_and_run_again(tmp_path_factory):
    expected = single_run(LINE)
    gput("crop -min 0 0 0 -max 3 3 3 -i in.nrrd -o a.zarr")
    older = files_in("a.zarr")
    for task in range(7):
        gput(f"{LINE} --shard {task}/8")
    saved = tmp_path_factory.mktemp("saved")
    for name in ("a.zarr", "a.zarr.partial"):
        Path(name).rename(saved / name)
    for number in itertools.count(1):
        shutil.copytree(saved, ".", dirs_exist_ok=True, copy_function=os.link)
        under = at_rename(number, "signal=KILL")
        if run(f"{LINE} --shard 7/8", under=under, env=NO_LEAK_CHECK).returncode == 0:
            break
        assert files_in("a.zarr") in (older, {}, expected)
        if number == 1:
            # The task's first file had no lock yet, and so cannot be known as abandoned.
            [empty] = Path().glob(".gput-*")
            empty.unlink()
        gput(f"{LINE} --shard 7/8 --skip-existing")
        assert_only_the_store(expected)
        shutil.rmtree("a.zarr")
    assert number > 15


def test_skip_existing_computes_nothing_twice():
    line = f"{LINE} --skip-existing --timing --shard"
    assert "kernel" in run(f"{line} 0/2").stderr
    assert "kernel" not in run(f"{line} 0/2").stderr
    assert "kernel" in run(f"{line} 1/2").stderr
    assert "kernel" not in run(f"{line} 1/2").stderr
    assert not Path("a.zarr.partial").exists()


def test_copies_of_tasks_may_run_at_once():
    expected = single_run(LINE)
    tasks = [start(f"{LINE} --shard {task % 2}/2 --skip-existing --quiet") for task in range(6)]
    assert [task.wait() for task in tasks] == [0] * 6
    assert files_in("a.zarr") == expected


def test_purged_file_is_noticed_and_made_again():
    expected = single_run(LINE)
    gput(f"{LINE} --shard 0/2")
    Path("a.zarr.partial/store/0/c/0/0/0").unlink()
    assert "run task 0 again" in refusal(FAILURE, f"{LINE} --shard 1/2")
    gput(f"{LINE} --shard 0/2 --skip-existing")
    assert_only_the_store(expected)


def test_another_job_is_refused():
    gput(f"{LINE} --shard 0/2")
    before = files_in("a.zarr.partial")
    for other in (f"{LINE} --shard 1/3", f"{LINE.replace(':1', ':2')} --shard 1/2"):
        assert "another command line, `gput filter -k gauss:1" in refusal(FAILURE, other)
    os.utime("in.zarr/0/c/0/0/0", (1, 1))
    assert "other inputs" in refusal(FAILURE, f"{LINE} --shard 1/2")
    assert files_in("a.zarr.partial") == before


def test_what_tasks_cannot_share_is_refused():
    assert "must be a file" in refusal(USAGE, "copy -o a.zarr --shard 0/2")
    assert "their input" in refusal(USAGE, "copy -i in.zarr -o in.zarr --shard 0/2")
    side = "register -i in.zarr --to in.nrrd --save-transform t.tfm -o a.zarr --shard 0/2"
    assert "t.tfm" in refusal(USAGE, side)
    Nrrd(np.zeros(1)).save("a.zarr.partial/mine.nrrd")
    assert "is taken" in refusal(FAILURE, f"{LINE} --shard 0/2")
