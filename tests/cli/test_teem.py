"""What Teem runs takes part in chains and batches, and fails as cleanly as the rest."""

import os
import select
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

from support.arrays import Nrrd, decode, load
from support.compare import assert_samples, files_in
from support.machine import after, register
from support.programs import (
    FAILURE,
    HANG_SECONDS,
    IS_SANITIZED,
    ROOT,
    USAGE,
    apply,
    gput,
    output_of,
    piped,
    refusal,
    run,
    start,
    tool,
    unu,
)
from support.samples import noise, small_volume

REPORTS = ROOT / "tests/fixtures/reports"


def one_line_failure(status, line, stdin=b"", **options):
    before = files_in()
    message = refusal(status, line, stdin, **options)
    assert len(message.splitlines()) == 1
    assert files_in() == before
    return message


@pytest.mark.parametrize(
    "chain",
    [
        "quantize -max 2% then cmedian -r 1 -p then flip -a 0",
        "2op gt - 900 then ccfind -c 1 then ccsettle then histo -b 4",
        "project -a 2 -m median then heq -b 50 -s 1 then quantize -min 1% then 2op nrand - 1 -s 1",
        "slice -a 2 -p 1 then splice -a 2 -p 3 -s - -i in.nrrd then cksum",
        "reshape -s 378 14 then data -",
    ],
)
def test_chain_equals_its_pipe(chain, volume):
    assert gput(chain, volume) == piped(chain, volume)


def test_incoming_array_may_be_given_twice(volume):
    counts = apply("jhisto -b 3 3 -i - -", volume).data
    assert counts.sum() == counts.trace() == volume.data.size


def test_batch_isolates_a_failure_and_names_side_outputs():
    mask = Nrrd((noise((9, 8), "uint8") > 150).astype("uint8")).save("a.nrrd")
    mask.with_data(mask.data.astype("float32")).save("b.nrrd")
    mask.with_data(1 - mask.data).save("c.nrrd", "gzip")
    result = run("ccfind -c 1 -i a.nrrd b.nrrd c.nrrd -v 'v/{stem}.txt' -o 'cc/{stem}.nrrd'")
    assert result.returncode == FAILURE
    assert result.stderr.startswith("gput: b.nrrd: ccfind: can only find connected components")
    assert sorted([*files_in("cc"), *files_in("v")]) == ["a.nrrd", "a.txt", "c.nrrd", "c.txt"]
    for stem in "ac":
        expected = unu(f"ccfind -c 1 -i {stem}.nrrd -v values.txt")
        assert_samples(load(f"cc/{stem}.nrrd").data, expected.data)
        assert Path(f"v/{stem}.txt").read_text() == Path("values.txt").read_text()


def test_range_is_shared_across_a_verb_of_teems():
    for name, gain in (("a", 1), ("b", 3)):
        Nrrd(noise((9, 8, 3), "uint8") * np.float32(gain)).save(f"{name}.nrrd")
    gput("project -a 2 -m median -i a.nrrd b.nrrd then quantize --shared-range -o 'q/{stem}.nrrd'")
    medians = [unu(f"project -a 2 -m median -i {name}.nrrd").data for name in "ab"]
    ends = f"-min {np.min(medians)} -max {np.max(medians)}"
    assert_samples(load("q/a.nrrd").data, unu(f"quantize -b 8 {ends}", Nrrd(medians[0])).data)


def test_series_follows_a_verb_of_teems(volume):
    gput("cmedian -r 1 -i in.nrrd then dice -a 2 -ff %d.nrrd -o z")
    assert_samples(load("z13.nrrd").data, unu("cmedian -r 1", volume).data[:, :, 13])


@pytest.mark.parametrize(
    "line",
    [
        "save -e gzip",
        "reshape -s 21 252",
        "axinsert -a 1 then axdelete -a 1",
        "axmerge -a 0 then axsplit -a 0 -s 7 54",
        "axinfo -a 0 -l x then basinfo -c y",
        "shuffle -a 2 -p 0 1 2 3 4 5 6 7 8 9 10 11 12 13",
    ],
)
@pytest.mark.parametrize("encoding", ["raw", "gzip"])
def test_verb_needs_no_driver(line, encoding, volume):
    volume.save("in.nrrd", encoding)
    first, then, rest = line.partition(" then ")
    for result in (
        run(f"{line} --timing", volume.encode(encoding), env=register()),
        run(f"{first} -i in.nrrd --timing --memory 16K{then}{rest}", env=register()),
    ):
        assert decode(output_of(result)).data.tobytes("F") == volume.data.tobytes("F")
        assert "start-up" not in result.stderr


def test_damaged_input_stops_a_verb_that_only_passes_bytes_on(volume):
    Path("in.nrrd").write_bytes(volume.encode("gzip")[:-6] + bytes(6))
    for line in ("reshape -s 5292", "ccsettle"):
        assert "in.nrrd" in one_line_failure(FAILURE, f"{line} -i in.nrrd -o out.nrrd")


@pytest.mark.usefixtures("volume")
@pytest.mark.parametrize(
    ("status", "line", "cause"),
    [
        (FAILURE, "shuffle -a 7 -p 0 -i in.nrrd", "axis 7"),
        (FAILURE, "dist -th 5 -b 1 -t uchar -i in.nrrd", "float"),
        (FAILURE, "fft forw -a 0 -i in.nrrd", "FFTW"),
        (FAILURE, "make -t float -s 99 99 99 -i in.nrrd", "got only"),
        (FAILURE, "make -t float -s 9 -i absent.raw", "absent.raw"),
        (FAILURE, "ccfind -c 1 -i in.nrrd -v absent/v.nrrd", "absent/v.nrrd"),
        (FAILURE, "heq -b 9 -m map.png -i in.nrrd", "map.png"),
        (FAILURE, "make -t float @absent", "@absent"),
        (USAGE, "cmedian -r wide -i in.nrrd", "wide"),
        (USAGE, "ccfind -c 1 -i in.nrrd -v out.nrrd", "two outputs"),
    ],
)
def test_failure_is_one_line_and_leaves_nothing(status, line, cause):
    Path("out.nrrd").write_text("an older result")
    assert cause.lower() in one_line_failure(status, f"{line} -o out.nrrd").lower()


@pytest.mark.parametrize("line", ["cksum absent.nrrd", "data absent.nrrd", "undos absent.nrrd"])
def test_false_success_is_a_failure(line):
    assert "absent.nrrd" in one_line_failure(FAILURE, line)


@pytest.mark.parametrize(
    "line", ["cksum", "data -", "dnorm -h", "unorient", "project -a 0 -m max -f text"]
)
def test_full_disk_is_a_failure(line, volume):
    with open("/dev/full", "wb") as full:
        assert "No space" in one_line_failure(FAILURE, line, volume, stdout=full)


def test_abort_is_one_line():
    Path("long.nrrd").write_text(f"NRRD0004\n{'x' * 2000}: 1\n\n")
    assert subprocess.run(["teem-unu", "data", "long.nrrd"], capture_output=True).returncode < 0
    assert "Teem crashed with SIGABRT" in one_line_failure(FAILURE, "data long.nrrd")


def test_side_output_cannot_replace_an_input(volume):
    volume.save("other.nrrd")
    line = "ccfind -c 1 -i in.nrrd other.nrrd -v 'in.nrrd' -o 'out/{stem}.nrrd'"
    assert "in.nrrd" in one_line_failure(USAGE, line)


def test_make_cannot_replace_its_raw_data():
    Path("scan.raw").write_bytes(bytes(range(40)))
    line = "make -t uchar -s 30 -bs 10 -i scan.raw -o scan.nhdr"
    assert "scan.raw" in one_line_failure(USAGE, line)
    gput(f"{line} -h")
    assert apply("save -i scan.nhdr").data.tolist() == list(range(10, 40))


@pytest.mark.parametrize(
    ("text", "place"),
    [
        (b"1,,3\n", "line 1: field 2"),
        (b"1,2,\n3, ,4\n", "line 2: field 2"),
        (b",1,2\n3,4,5\n", "line 1: field 1"),
    ],
)
def test_empty_field_of_a_table_is_refused(text, place):
    assert f"{place} is empty" in one_line_failure(FAILURE, "copy", text)


def test_spreadsheets_error_is_no_comment():
    assert 'line 2: "#N/A" is not a number' in one_line_failure(FAILURE, "copy", b"1,2\n#N/A,4\n")


def test_commas_that_end_a_row_shift_nothing():
    assert apply("copy", b"1, 2,,\n,,,\n3 ,4,\n").data.T.tolist() == [[1, 2], [3, 4]]


def test_teems_warning_is_passed_on():
    result = run("make -t uchar -s 2", b"abc")
    assert decode(output_of(result)).data.tolist() == [97, 98]
    assert result.stderr == "gput: warning: finished reading raw data, but file not at EOF\n"


@pytest.mark.parametrize(
    ("suffix", "surplus"), [("tif", b""), ("nii", b"ab"), ("npy", b"ab"), ("mha", b"ab")]
)
def test_teem_does_not_warn_of_what_follows_the_samples(suffix, surplus, volume):
    gput(f"copy -i in.nrrd -o in.{suffix}")
    with Path(f"in.{suffix}").open("ab") as file:
        file.write(surplus)
    result = run(f"cksum in.{suffix}")
    assert output_of(result).split()[:2] == gput("cksum in.nrrd").split()[:2]
    assert result.stderr == run(f"minmax in.{suffix}").stderr


def test_array_that_cannot_fit_is_refused_before_it_is_read():
    header = Nrrd(np.zeros((1, 1, 1), "uint8")).encode().replace(b"1 1 1", b"4096 4096 64")
    for line in ("ccfind -c 1 --memory 64M", "save -f vtk --memory 64M"):
        message = one_line_failure(FAILURE, f"{line} -o out.nrrd", header)
        assert "must hold the whole array" in message
        assert "1G does not fit in 64M; give more --memory" in message


@pytest.mark.skipif(IS_SANITIZED, reason="the sanitizer ends a process whose allocation fails")
@pytest.mark.parametrize(
    "line", ["dist -th 1 -b 0.1 -t double", "ccfind -c 1", "histax -a 0 -b 90000"]
)
def test_teem_is_held_to_the_memory(line):
    Nrrd(noise((200, 200, 100), "uint8") // 128).save("in.nrrd")
    message = one_line_failure(FAILURE, f"{line} -i in.nrrd --memory 6M -o out.nrrd")
    assert "Teem ran out of memory" in message
    assert "--memory" in message


def test_full_temporary_folder_is_named():
    array = Nrrd(noise((100, 100), "uint8")).save("in.nrrd")
    for source, blocks in (("-", 4), ("in.nrrd", 20)):
        line, limit = f"dist -th 99 -b 0.1 -i {source} -o out.nrrd", after(f"ulimit -f {blocks}")
        assert "TMPDIR" in one_line_failure(FAILURE, line, array, under=limit)


def waiting_teem():
    """gput, and its child, which waits for standard input."""
    process = start("make -t uchar -s 9 -o out.nrrd", stdin=subprocess.PIPE, stderr=subprocess.PIPE)
    while process.poll() is None:
        for status in Path("/proc").glob("[0-9]*/stat"):
            try:
                fields = status.read_text().rpartition(")")[2].split()
                reads = (status.parent / "cmdline").read_bytes().startswith(b"gput-teem")
            except OSError:
                continue
            if reads and fields[:2] == ["S", str(process.pid)]:
                return process, int(status.parent.name)
        time.sleep(0.01)
    raise AssertionError(process.stderr.read())


def test_killed_teem_is_reported():
    process, child = waiting_teem()
    os.kill(child, signal.SIGKILL)
    _, message = process.communicate()
    assert process.returncode == FAILURE
    assert message.decode().splitlines() == [
        "gput: make: Teem was killed, most likely for want of memory"
    ]
    assert files_in() == {}


def test_teem_does_not_outlive_gput():
    process, _ = waiting_teem()
    with process:
        process.kill()
        # Its standard input breaks once no process is left to read it.
        watcher = select.poll()
        watcher.register(process.stdin, 0)
        assert watcher.poll(HANG_SECONDS * 1000)


def test_fields_that_teem_would_choke_on_or_lose_survive():
    array = Nrrd(noise((4, 3), "int16"), {"sample units": "H" * 600}, {"a": "b"}, ["a remark"])
    result = apply("shuffle -a 1 -p 2 1 0", array)
    assert result.fields["sample units"] == "H" * 600
    assert result.key_values == {"a": "b"}
    assert "a remark" in result.comments


def test_gradients_are_kept_only_while_they_are_true():
    path = REPORTS / "23-dwi.nrrd"
    original = load(path)
    assert apply(f"2op nrand {path} 1 -s 1").key_values == original.key_values
    axis = original.fields["kinds"].split().index("list")
    gput(f"slice -a {axis} -p 0 -i {path} -o first.nrrd")
    result = run(f"splice -a {axis} -p 1 -s first.nrrd -i {path}")
    assert "DWMRI_*" in result.stderr
    assert not any("gradient" in key for key in decode(output_of(result)).key_values)


def test_word_file_is_read_as_users_save_it():
    small_volume().save("two words.nrrd")
    Path("list").write_bytes(
        b'\xef\xbb\xbf# scans\r\n\r\n"two words.nrrd"\t"two words.nrrd" # twice'
    )
    assert apply("join -a 3 -i @list").data.shape == (21, 18, 14, 2)


@pytest.mark.parametrize(
    "text",
    [
        b"1 2.5 3\n4 5 -6e0\n",
        b"\xef\xbb\xbf1,2.5,3\r\n4,5,-6\r\n",
        b"\n# a table\n\n 1\t2.5, 3 # first\r\r# between\r4 5 -6\n\n\n",
        b"1 2.5 3\n4 5 -6",
    ],
)
def test_table_is_read_as_users_save_it(text):
    assert_samples(apply("save", text).data, np.array([[1, 2.5, 3], [4, 5, -6]], "float32").T)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"1 2\n3 4 5\n", "line 2: it has 3 numbers, but the first row has 2"),
        (b"1 2\r\n3\r\n", "line 2: it has 1 number"),
        (b"1,5;2,5\n", '"5;2" is not a number'),
        (b"1 NA 3\n", '"NA" is not a number'),
        (b"# only this\n", "no numbers"),
        (b"0 " * 40000, "limit"),
        (b"x,y\n1,2\n", "nor a table of numbers"),
        (b"P5\n4 4\n255\nshort", "got only 5"),
        (b"P5\n1 1\n65535\nab", "255"),
        (b"# vtk DataFile Version 3.0\nx\nASCII\nDATASET POLYDATA\n", "STRUCTURED_POINTS"),
    ],
    ids=range(10),
)
def test_faulty_file_in_a_format_of_teems_is_refused(content, cause):
    assert cause in one_line_failure(FAILURE, "save -o out.nrrd", content)


def test_pgm_may_have_its_header_on_one_line():
    assert apply("save", b"P5 2 1 255\nab").data.tolist() == [[97], [98]]


@pytest.mark.parametrize("suffix", ["txt", "pgm", "eps"])
def test_format_refuses_a_shape_that_it_cannot_hold(suffix, volume):
    assert "21x18x14" in one_line_failure(FAILURE, f"save -o out.{suffix}", volume)


def test_pgm_is_quantized_as_a_png_is(volume):
    result = run("slice -a 2 -p 3 -o out.pgm", volume)
    assert "quantized" in result.stderr
    expected = unu("slice -a 2 -p 3 then quantize -b 8", volume)
    assert_samples(decode(tool("teem-unu save -f nrrd -i out.pgm")).data, expected.data)
