"""Inputs on awkward file systems, in pipes and in lists, and those that change during a run."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from support.arrays import Nrrd, load
from support.compare import assert_samples, files_in
from support.machine import STAND_INS
from support.programs import FAILURE, HANG_SECONDS, gput, refusal, start
from support.samples import noise

PIPE = subprocess.PIPE
LARGE = Nrrd(noise((256, 256, 128), "uint16"))


@pytest.mark.usefixtures("volume")
@pytest.mark.parametrize("refused", ["shared", "all"])
def test_file_system_that_limits_mapping(refused):
    env = {"LD_PRELOAD": STAND_INS / "liblimited_mmap.so", "REFUSED_MAPPINGS": refused}
    line = "filter -i in.nrrd --memory 16K"
    expected = gput(line)
    assert gput(line, env=env) == expected


@pytest.mark.parametrize("bytes_lost", [10, LARGE.data.nbytes])
def test_input_that_shrinks_gives_no_false_samples(bytes_lost):
    LARGE.save("large.nrrd")
    whole = gput("copy -i large.nrrd")
    with start("copy -i large.nrrd --memory 1M", stdout=PIPE, stderr=PIPE, bufsize=0) as process:
        first = process.stdout.read(1)
        os.truncate("large.nrrd", os.path.getsize("large.nrrd") - bytes_lost)
        rest, message = process.communicate(timeout=HANG_SECONDS)
    assert process.returncode == FAILURE
    assert b"large.nrrd: the file was cut short" in message
    assert whole[:-1].startswith(first + rest)


@pytest.mark.usefixtures("volume")
def test_input_that_shrinks_fails_its_job_alone_and_leaves_no_litter():
    LARGE.save("large.nrrd")
    Path("out").mkdir()
    os.mkfifo("out/large.raw")
    line = "copy -i large.nrrd in.nrrd --memory 1M -o 'out/{stem}.nhdr'"
    with start(line, stderr=PIPE) as process, open("out/large.raw", "rb") as samples:
        samples.read(1)
        os.truncate("large.nrrd", 0)
        samples.read()
        assert b"1 of 2 files failed" in process.communicate(timeout=HANG_SECONDS)[1]
    assert process.returncode == FAILURE
    assert sorted(files_in("out")) == ["in.nhdr", "in.raw"]


@pytest.mark.parametrize(
    "line", ["quantize --shared-range -max 1% -i {} in.nrrd", "2op - - {} -i in.nrrd plain.nrrd"]
)
def test_fifo_that_a_batch_needs_twice(line, volume):
    other = volume.with_data(volume.data // 2).save("plain.nrrd")
    gput(f"{line.format('plain.nrrd')} -o 'expected/{{index}}.nrrd'")
    os.mkfifo("fifo")
    with ThreadPoolExecutor() as pool:
        pool.submit(Path("fifo").write_bytes, other.encode())
        gput(f"{line.format('fifo')} -o 'out/{{index}}.nrrd'")
    assert files_in("out") == files_in("expected")


def test_stray_spaces_in_a_list_are_no_part_of_a_name(volume):
    spaced = volume.with_data(volume.data // 2).save("in.nrrd  ")
    gput("copy --files-from - -o '{index}.nrrd'", b"in.nrrd \t\r\n  in.nrrd\nin.nrrd  \n")
    for index, expected in enumerate([volume, volume, spaced]):
        assert_samples(load(f"{index}.nrrd").data, expected.data)


def test_line_of_a_list_has_a_limit():
    assert "4096" in refusal(FAILURE, "head --files-from -", b"a" * 5000)


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("a.ims", b"\x89HDF\r\n\x1a\n", "h5py"),
        ("a.npz", b"PK\3\4", "unzip"),
        ("a.czi", b"ZISRAWFILE", "bfconvert"),
        ("a.n5/attributes.json", b"{}", "N5"),
        ("series/IM0001", b"", "no DICOM file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_foreign_format_is_refused_with_a_converter(name, content, advice):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(content)
    assert advice in refusal(FAILURE, f"mip -i {Path(name).parts[0]}")
