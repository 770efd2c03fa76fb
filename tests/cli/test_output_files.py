"""A file appears whole or not at all, and every failure to write is reported."""

import os
import resource
import signal
import stat
import struct
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from support.arrays import Nrrd, decode, load
from support.compare import assert_samples, files_in
from support.machine import after, bind, needs_mounts, needs_root
from support.programs import FAILURE, HANG_SECONDS, gput, output_of, refusal, run, start
from support.samples import noise

PIPE = subprocess.PIPE


def larger_than_a_pipe():
    return Nrrd(noise((256, 128, 64), "uint16"))


@pytest.mark.parametrize(
    ("options", "name", "magic"),
    [
        ("", "a.PNG", b"\x89PNG"),
        ("", "a.Nrrd", b"NRRD"),
        ("-f png", "a.img", b"\x89PNG"),
        ("-f nrrd", "a.png", b"NRRD"),
    ],
)
def test_format_follows_the_suffix_in_any_case_unless_given(options, name, magic):
    array = Nrrd(noise((6, 5), "uint8"))
    assert gput(f"copy {options} -o {name}", array) == b""
    assert Path(name).read_bytes().startswith(magic)
    assert_samples(decode(gput(f"copy -i {name}")).data, array.data)


def test_standard_output_is_raw_nrrd_whatever_came_in(volume):
    assert b"\nencoding: raw\n" in gput("copy", volume.encode("gzip"))


@pytest.mark.parametrize("dtype", ["float32", "int16"])
def test_samples_png_cannot_hold_are_quantized_with_a_note(dtype):
    array = Nrrd(noise((9, 7), dtype))
    result = run("copy -f png", array)
    assert output_of(result).startswith(b"\x89PNG")
    assert_samples(decode(result.stdout).data, decode(gput("quantize", array)).data)
    assert len(result.stderr.splitlines()) == 1


def test_volume_cannot_become_a_png(volume):
    assert "out.png" in refusal(FAILURE, "copy -o out.png", volume)
    assert list(files_in()) == ["in.nrrd"]


@pytest.mark.parametrize("name", ["same.nrrd", "same.nhdr"])
def test_in_place(name, volume):
    gput(f"copy -o {name}", volume)
    gput(f"filter -i {name} -o {name} --memory 16K")
    assert_samples(load(name).data, decode(gput("filter", volume)).data)


@pytest.mark.parametrize("name", ["old.nrrd", "old.nhdr"])
def test_failure_leaves_an_older_file_as_it_was(name, volume):
    gput(f"copy -o {name}", volume)
    before = files_in()
    refusal(FAILURE, f"copy --memory 256K -o {name}", larger_than_a_pipe().encode()[:-10])
    assert files_in() == before


def test_full_disk_leaves_an_older_file_as_it_was(volume):
    def limit_file_size():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (3 << 20, 3 << 20))

    gput("copy -o old.nrrd", volume)
    before = files_in()
    message = refusal(FAILURE, "copy -o old.nrrd", larger_than_a_pipe(), preexec_fn=limit_file_size)
    assert "old.nrrd" in message
    assert files_in() == before


def test_missing_folder_is_named(volume):
    assert "nowhere" in refusal(FAILURE, "copy -o nowhere/out.nrrd", volume)


def test_symbolic_link_is_written_through(volume):
    Path("target.nrrd").write_text("old")
    Path("link.nrrd").symlink_to("target.nrrd")
    gput("copy -o link.nrrd", volume)
    assert Path("link.nrrd").is_symlink()
    assert_samples(load("target.nrrd").data, volume.data)


def test_new_file_follows_the_umask(volume):
    gput("copy -o out.nrrd", volume, umask=0o027)
    assert stat.S_IMODE(Path("out.nrrd").stat().st_mode) == 0o640


ACCESS_LIST = "system.posix_acl_access"
# user::rw- user:nobody:rw- group::--- mask::rw- other::---
NOBODY_MAY_WRITE = struct.pack("<I", 2) + b"".join(
    struct.pack("<HHi", *entry)
    for entry in ((1, 6, -1), (2, 6, 65534), (4, 0, -1), (16, 6, -1), (32, 0, -1))
)


def set_list(path, name):
    try:
        os.setxattr(path, name, NOBODY_MAY_WRITE)
    except OSError:
        pytest.skip("this file system has no access lists")


def test_replaced_file_keeps_its_access_list(volume):
    set_list("in.nrrd", ACCESS_LIST)
    gput("copy -o in.nrrd", volume)
    assert os.getxattr("in.nrrd", ACCESS_LIST) == NOBODY_MAY_WRITE


def test_replaced_file_does_not_gain_its_folders_list(volume):
    Path("in.nrrd").chmod(0o640)
    set_list(".", "system.posix_acl_default")
    gput("copy -o in.nrrd", volume)
    assert ACCESS_LIST not in os.listxattr("in.nrrd")
    assert stat.S_IMODE(Path("in.nrrd").stat().st_mode) == 0o640


@needs_root
def test_rights_of_a_group_do_not_pass_to_another(volume):
    os.chown("in.nrrd", 0, 4321)
    Path("in.nrrd").chmod(0o664)
    gput("copy -o in.nrrd", volume, under=["setpriv", "--bounding-set=-chown"])
    status = Path("in.nrrd").stat()
    assert (status.st_gid, stat.S_IMODE(status.st_mode)) == (os.getgid(), 0o644)


@needs_mounts
@pytest.mark.parametrize("folder", ["rw", "ro"])
def test_file_that_is_mounted_into_a_container(folder, volume):
    Path("box").mkdir()
    Path("box/in.nrrd").touch()
    script = f"{bind('box', 'box')}; mount -o remount,bind,{folder} box"
    under = after(f"{script}; {bind('in.nrrd', 'box/in.nrrd')}", mounts=True)
    gput("slice -a 2 -p 1 -i box/in.nrrd -o box/in.nrrd", under=under)
    assert files_in() == {"in.nrrd": gput("slice -a 2 -p 1", volume), "box/in.nrrd": b""}


def test_fifos_are_read_and_written_through(volume):
    os.mkfifo("source")
    os.mkfifo("sink.nrrd")
    # Opened for both directions, a FIFO never makes this test wait for gput.
    with open("sink.nrrd", "r+b", buffering=0) as sink, ThreadPoolExecutor() as pool:
        os.set_blocking(sink.fileno(), False)
        pool.submit(Path("source").write_bytes, volume.encode())
        result = run("quantize -max 1% -i source -o sink.nrrd")
        os.close(os.open("source", os.O_RDONLY | os.O_NONBLOCK))
        output_of(result)
        assert sink.read(1 << 16) == gput("quantize -max 1%", volume)
    assert Path("sink.nrrd").is_fifo()


@pytest.mark.parametrize(
    "options", ["-e raw", "-e gzip", "-e bzip2", "-e ascii", "-e hex", "-f png"]
)
def test_full_device_is_a_failure(options):
    with open("/dev/full", "wb") as full:
        message = refusal(FAILURE, f"copy {options}", Nrrd(np.ones((2, 2), "uint8")), stdout=full)
    assert "no space" in message.lower()


def test_device_as_output_is_written_through(volume):
    assert gput("copy -f nrrd -o /dev/stdout", volume) == gput("copy", volume)


@pytest.mark.usefixtures("volume")
@pytest.mark.parametrize("line", ["head in.nrrd", "minmax in.nrrd --json", "devices"])
def test_report_to_a_full_device_is_a_failure(line):
    with open("/dev/full", "wb") as full:
        assert refusal(FAILURE, line, stdout=full)


def test_closed_pipe_ends_gput_without_litter(tmp_path):
    larger_than_a_pipe().save("big.nrrd")
    line = "copy -i big.nrrd --memory 512K"
    with start(line, {"TMPDIR": tmp_path}, stdout=PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout.read(4) == b"NRRD"
        process.stdout.close()
        assert process.wait(HANG_SECONDS) == -signal.SIGPIPE
    assert list(files_in()) == ["big.nrrd"]


@pytest.mark.parametrize(
    ("line", "number"),
    [
        ("copy -o out.nrrd", signal.SIGINT),
        ("copy -o out.nhdr", signal.SIGTERM),
        ("quantize -o out.nrrd", signal.SIGHUP),
    ],
)
def test_interrupt_leaves_no_litter(line, number, tmp_path):
    Path(line.split()[-1]).write_text("older")
    before = files_in()
    with start(
        f"{line} --memory 512K",
        {"TMPDIR": tmp_path},
        stdin=PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as process:
        # The write returns once gput has taken most of it, so the work is well under way.
        process.stdin.write(larger_than_a_pipe().encode()[:-1000])
        process.stdin.flush()
        process.send_signal(number)
        assert process.wait(HANG_SECONDS) == -number
    assert files_in() == before
