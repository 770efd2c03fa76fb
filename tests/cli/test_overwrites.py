"""No job destroys what another reads, whichever way the file is named."""

import os
from pathlib import Path

import numpy as np
import pytest

from support.arrays import Nrrd, load
from support.compare import files_in
from support.machine import after, bind, needs_mounts
from support.programs import FAILURE, USAGE, gput, refusal, run

BATCH = "-i r0.nrrd r1.nrrd r2.nrrd r3.nrrd"


def detached(name, data_file, sizes="1 1 1"):
    fields = f"type: uchar\ndimension: 3\nsizes: {sizes}\nencoding: raw\ndata file: {data_file}"
    Path(name).write_text(f"NRRD0004\n{fields}\n")


@pytest.fixture(autouse=True)
def _files():
    for index in range(4):
        Nrrd(np.full((1, 1, 1), 10 + index, "uint8")).save(f"r{index}.nrrd")
        Path(f"s{index}.raw").write_bytes(bytes([index]))
    Path("scan.raw").write_bytes(b"\7")
    detached("orig.nhdr", "scan.raw")


def assert_refused(line, *names, **options):
    before = files_in()
    message = refusal(USAGE, line, **options)
    assert [name for name in names if name not in message] == []
    assert files_in() == before


@pytest.mark.parametrize("operand", ["r0.nrrd", "./r3.nrrd", "link.nrrd", "here/r2.nrrd"])
def test_batch_may_not_replace_an_operand(operand):
    Path("link.nrrd").symlink_to("r1.nrrd")
    Path("here").symlink_to(".")
    assert_refused(f"2op - - {operand} {BATCH} -o '{{stem}}.nrrd'", operand)


@pytest.mark.parametrize(
    "line",
    [
        f"copy {BATCH} then 2op - - r2.nrrd -o '{{stem}}.nrrd'",
        f"2op - - r1.nrrd {BATCH} --shard 1/4 -o '{{stem}}.nrrd'",
        f"diff - r0.nrrd {BATCH} -o '{{stem}}.nrrd'",
    ],
)
def test_nor_later_in_a_chain_or_in_any_shard(line):
    assert_refused(line, "also an input")


@pytest.mark.parametrize(
    "line",
    [
        "copy -t float -i orig.nhdr -o scan.nhdr",
        "copy -i orig.nhdr -o scan.raw -f nrrd",
        "2op + r0.nrrd orig.nhdr -o scan.nhdr",
        "copy -i sub/scan.nrrd orig.nhdr -o '{stem}.nhdr'",
    ],
)
def test_detached_data_is_read_too(line):
    load("r0.nrrd").save("sub/scan.nrrd")
    assert_refused(line, "scan.raw", "orig.nhdr")


@pytest.mark.parametrize("names", ["s%d.raw 0 3 1", "LIST\ns0.raw\ns1.raw\ns2.raw\ns3.raw"])
def test_every_data_file_counts(names):
    detached("stack.nhdr", names, "1 1 4")
    assert_refused("copy -i stack.nhdr -o s2.nhdr", "s2.raw")


def test_data_that_two_headers_share_may_not_be_replaced():
    detached("scan.nhdr", "scan.raw")
    assert_refused("2op + scan.nhdr orig.nhdr -o scan.nhdr", "orig.nhdr")


def test_header_on_standard_input():
    assert_refused("copy -o scan.nhdr", "scan.raw", stdin=Path("orig.nhdr").read_bytes())
    with open("orig.nhdr") as header:
        assert_refused("copy -o scan.nhdr", "scan.raw", stdin=header)


def test_list_of_inputs_is_read_too():
    Path("r1.txt").write_text("r0.nrrd\nr1.nrrd\n")
    assert_refused("copy --files-from r1.txt -f nrrd -o '{stem}.txt'", "r1.txt")


def test_open_file_is_not_emptied_while_it_is_read():
    with open("r0.nrrd", "r+b") as file:
        number = file.fileno()
        assert_refused(f"copy -i r0.nrrd -o /dev/fd/{number}", "r0.nrrd", pass_fds=[number])


def test_every_frame_counts():
    Nrrd(np.zeros((5, 5, 3), "uint8")).save("r.nrrd")
    assert_refused("copy -i r.nrrd r2.nrrd -o '{stem}{frame}.nrrd'", "r2.nrrd")
    gput("copy -i r.nrrd -o '{stem}{frame}.nrrd'")
    assert load("r3.nrrd").data.item() == 13


def test_frames_of_a_pipe_count_once_they_are_known():
    series = Nrrd(np.zeros((5, 5, 3), "uint8")).save("r.nrrd")
    result = run("copy -i - r2.nrrd -o 'r{frame}.nrrd'", series)
    assert result.returncode == FAILURE
    assert load("r2.nrrd").data.item() == 12


def test_frames_of_two_jobs_may_not_meet():
    Nrrd(np.zeros((5, 5, 12), "uint8")).save("a.nrrd")
    Nrrd(np.zeros((5, 5, 2), "uint8")).save("a1.nrrd")
    assert_refused("copy -i a.nrrd a1.nrrd -o 'out/{stem}{frame}.nrrd'", "out/a10.nrrd")


@pytest.mark.parametrize(
    "line",
    [
        "color {} -o 'out/{{stem}}{{frame}}.png'",
        "color {} -o 'out/{{stem}}{{frame}}.png' --shard 1/2",
        "color {} then dice -a 3 -o 'out/{{stem}}'",
        "shuffle -a 2 -p 2 1 0 {} -o 'out/{{stem}}{{frame}}.nrrd'",
    ],
)
def test_series_whose_length_needs_a_pass_may_not_share_a_name(line):
    for folder in "ab":
        Path(folder).mkdir()
        Nrrd(np.arange(75, dtype="float32").reshape(5, 5, 3) / 7).save(f"{folder}/x.nrrd")
    line = line.format("-i a/x.nrrd b/x.nrrd")
    assert "both be written" in refusal(USAGE, line)
    assert not Path("out").exists()


def test_later_series_does_not_replace_a_frame_that_an_earlier_job_wrote():
    Nrrd(np.arange(3000, dtype="float32").reshape(5, 5, 120) / 7).save("a.nrrd")
    Nrrd(np.arange(432, dtype="float32").reshape(6, 6, 12) / 7).save("a1.nrrd")
    result = run("color -i a.nrrd a1.nrrd -o 'out/{stem}{frame}.nrrd'")
    assert result.returncode == FAILURE
    assert "both be written to out/a100.nrrd" in result.stderr
    assert load("out/a100.nrrd").data.shape == (3, 5, 5)


@needs_mounts
def test_folder_that_is_mounted_twice():
    Path("again").mkdir()
    line = f"2op - - r0.nrrd {BATCH} -o 'again/{{stem}}.nrrd'"
    assert_refused(line, "r0.nrrd", under=after(bind(".", "again"), mounts=True))


@pytest.mark.parametrize(
    ("line", "name", "value"),
    [
        ("2op + r0.nrrd r1.nrrd -o r0.nrrd", "r0.nrrd", 21),
        ("2op + r0.nrrd r1.nrrd -o r1.nrrd", "r1.nrrd", 21),
        ("2op + - r0.nrrd -i r0.nrrd -o r0.nrrd", "r0.nrrd", 20),
        ("2op + - 1 -i scan.nhdr -o scan.nhdr", "scan.nhdr", 8),
        ("2op + - 1 -o scan.nhdr", "scan.nhdr", 8),
        ("2op + - r0.nrrd -i r1.nrrd r2.nrrd -o '{stem}.nrrd'", "r2.nrrd", 22),
    ],
)
def test_job_may_replace_what_it_alone_reads(line, name, value):
    detached("scan.nhdr", "scan.raw")
    gput(line, Path("scan.nhdr").read_bytes())
    assert load(name).data.item() == value


def test_hard_link_to_an_operand_is_replaced_without_harm():
    Path("out").mkdir()
    os.link("r0.nrrd", "out/r1.nrrd")
    gput(f"2op - - r0.nrrd {BATCH} -o 'out/{{stem}}.nrrd'")
    assert [load(f"out/r{index}.nrrd").data.item() for index in range(4)] == [0, 1, 2, 3]
    assert load("r0.nrrd").data.item() == 10
