"""A store appears whole or not at all, and takes the place of nothing but another store."""

import shutil
import signal
from pathlib import Path

import numpy as np
import pytest

from support.arrays import Nrrd
from support.compare import assert_samples, files_in
from support.programs import FAILURE, USAGE, apply, gput, refusal, run
from support.tasks import NO_LEAK_CHECK, at_rename

DATA = np.random.default_rng(0).integers(0, 255, (300, 20, 9), "uint8")


@pytest.fixture(autouse=True)
def _store(_empty_working_folder):
    Nrrd(DATA).save("in.nrrd")
    gput("copy -i in.nrrd -o a.zarr")


def test_store_replaces_another_version_itself_and_an_empty_folder():
    Path("a.zarr/.DS_Store").touch()
    Path("a.zarr").chmod(0o750)
    gput("crop -min 0 0 0 -max 9 M M -i a.zarr -o a.zarr/ -f ome-zarr-0.4")
    assert sorted(path.name for path in Path("a.zarr").iterdir()) == [".zattrs", ".zgroup", "0"]
    assert Path("a.zarr").stat().st_mode & 0o777 == 0o750
    Path("empty").mkdir()
    Path("link.zarr").symlink_to("empty")
    gput("copy -i a.zarr -o link.zarr")
    assert_samples(apply("copy -i empty").data, DATA[:10])
    assert sorted(path.name for path in Path().iterdir()) == [
        "a.zarr",
        "empty",
        "in.nrrd",
        "link.zarr",
    ]


@pytest.mark.parametrize(
    "other", ["labels/cells", "tables/t/data.csv", "notes.txt", "0/c/notes.txt"]
)
def test_what_another_program_added_is_not_lost(other):
    path = Path("a.zarr", other)
    if other.startswith("labels"):
        shutil.copytree("a.zarr", path)
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("mine")
    before = files_in()
    assert f'would lose "{other}"' in refusal(FAILURE, "copy -i in.nrrd -o a.zarr")
    assert files_in() == before


def test_attribute_of_another_program_is_not_lost():
    file = Path("a.zarr/zarr.json")
    file.write_text(file.read_text().replace('"attributes": {', '"attributes": {"lens": "20x",'))
    before = files_in()
    assert 'attribute "lens"' in refusal(FAILURE, "filter -i a.zarr -o a.zarr")
    assert files_in() == before


def test_nothing_else_is_replaced():
    Nrrd(DATA).save("folder.zarr/0")
    Nrrd(DATA).save("file.zarr")
    before = files_in()
    assert "not a Zarr store" in refusal(FAILURE, "copy -i in.nrrd -o folder.zarr")
    assert "a file has this name" in refusal(FAILURE, "copy -i in.nrrd -o file.zarr")
    for inside in ("a.zarr/1 -f ome-zarr", "a.zarr/new.zarr"):
        assert "part of another store" in refusal(FAILURE, f"copy -i in.nrrd -o {inside}")
    assert "holds the samples of a.zarr/1" in refusal(USAGE, "copy -i a.zarr/1 -o a.zarr")
    assert "also an input" in refusal(USAGE, "2op + - a.zarr -i in.nrrd a.zarr -o {stem}.zarr")
    assert files_in() == before


def test_failure_leaves_the_older_store():
    before = files_in()
    refusal(FAILURE, "filter -o a.zarr", Nrrd(DATA).encode()[:-1])
    assert files_in() == before
    assert len(list(Path().iterdir())) == 2


@pytest.mark.parametrize("name", ["TERM", "KILL"])
def test_signal_leaves_the_older_store_and_the_next_run_no_litter(name):
    before = files_in("a.zarr")
    result = run(
        "filter -i in.nrrd -o a.zarr", under=at_rename(4, f"signal={name}"), env=NO_LEAK_CHECK
    )
    assert result.returncode == -signal.Signals[f"SIG{name}"]
    assert files_in("a.zarr") == before
    assert any(Path().glob(".gput-*")) == (name == "KILL")
    gput("copy -i in.nrrd -o a.zarr")
    assert len(list(Path().iterdir())) == 2
