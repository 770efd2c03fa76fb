"""A driver's kernel cache heals, stays within its limit and leaves no litter, wherever it is."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import pytest

from support.arrays import Nrrd, decode
from support.compare import assert_samples, files_in
from support.machine import after, needs_mounts, needs_root, pocl_library, register
from support.programs import BINARY, FAILURE, HANG_SECONDS, gput, output_of, refusal, run, start
from support.samples import noise

ARRAY = Nrrd(noise((9, 7, 5), "uint8"))
LARGE = Nrrd(noise((256, 128, 128), "uint8"))
LINE = "copy --device pocl"
PIPE = subprocess.PIPE
NO_SETTINGS = {
    "XDG_CACHE_HOME": None,
    "GPUT_CACHE_DIR": None,
    "POCL_CACHE_DIR": None,
    "GPUT_SYSTEM_CACHE_DIR": "/proc/none",
    "CUDA_CACHE_DISABLE": 1,  # or NVIDIA's driver makes a home folder for a cache of its own
}
CACHE = NO_SETTINGS | {"GPUT_CACHE_DIR": "cache"}
LIMIT = 256 << 20


def copies(env=CACHE, **options):
    """Check a copy, and return what it printed."""
    result = run(LINE, ARRAY, env=env, **options)
    assert_samples(decode(output_of(result)).data, ARRAY.data)
    return result.stderr


@pytest.fixture(scope="module")
def filled_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    gput(LINE, ARRAY, env=NO_SETTINGS | {"GPUT_CACHE_DIR": folder})
    return folder


@pytest.fixture
def entry(filled_once):
    """The copy's entry in a cache that holds it."""
    shutil.copytree(filled_once, "cache")
    return max(Path("cache").glob("*.bin"), key=lambda path: path.stat().st_size)


def start_and_hold(env):
    """A process that has begun to write, and waits for its output to be read."""
    LARGE.save("large.nrrd")
    process = start(f"{LINE} -i large.nrrd", env, stdout=PIPE)
    assert process.stdout.read(4) == b"NRRD"
    return process


def test_processes_share_a_cold_cache():
    ARRAY.save("in.nrrd")
    env = NO_SETTINGS | {"XDG_CACHE_HOME": Path("cache").resolve()}
    processes = [start(f"{LINE} -i in.nrrd", env, stdout=PIPE) for _ in range(8)]
    outputs = [process.communicate(timeout=HANG_SECONDS)[0] for process in processes]
    assert [process.returncode for process in processes] == [0] * 8
    assert {Path(name).suffix for name in files_in("cache/gput")} == {".bin"}
    for output in [*outputs, gput(LINE, ARRAY, env=env)]:
        assert_samples(decode(output).data, ARRAY.data)


def test_process_that_is_stopped_while_it_compiles_holds_up_no_other():
    LARGE.save("large.nrrd")
    Path("pocl").mkdir()
    env = CACHE | {"POCL_CACHE_DIR": Path("pocl").resolve()}
    # Its output is never read, so it cannot end and remove its files before they are seen.
    with start(f"{LINE} -i large.nrrd", env, stdout=PIPE) as process:
        while not any("program.bc" in names for _, _, names in os.walk("pocl")):
            assert process.poll() is None
            time.sleep(0.005)
        process.send_signal(signal.SIGSTOP)
        try:
            assert os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1])
            copies()
        finally:
            process.kill()


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: content[: len(content) // 2],
        lambda content: content[:200] + bytes(byte ^ 0x55 for byte in content[200:]),
    ],
    ids=["emptied", "cut short", "scrambled"],
)
def test_damage_to_every_file_heals(damage, entry):
    for name, content in files_in("cache").items():
        Path("cache", name).write_bytes(damage(content))
    damaged = entry.read_bytes()
    assert copies() == ""
    assert entry.read_bytes() != damaged


@pytest.mark.parametrize("make", [os.mkfifo, os.mkdir])
def test_entry_that_is_no_file_heals(make, entry):
    entry.unlink()
    make(entry)
    assert copies() == ""
    assert entry.is_file()


@pytest.mark.usefixtures("entry")
def test_run_leaves_nothing_behind():
    Path("pocl").mkdir()
    before = sorted(Path().rglob("*"))
    copies()
    copies(CACHE | {"POCL_CACHE_DIR": "pocl"})
    assert sorted(Path().rglob("*")) == before


@pytest.mark.usefixtures("entry")
def test_next_run_clears_up_after_a_killed_one_but_not_after_a_live_one():
    Path("pocl").mkdir()
    env = CACHE | {"POCL_CACHE_DIR": "pocl"}
    with start_and_hold(env) as process:
        copies(env)
        assert files_in("pocl")
        process.kill()
    copies(env)
    assert list(Path("pocl").iterdir()) == []


def test_crash_discards_the_entries_that_were_in_use(entry):
    with start_and_hold(CACHE) as process:
        process.stdout.read(1 << 20)
        process.send_signal(signal.SIGABRT)
        process.wait(HANG_SECONDS)
    assert not entry.exists()


def test_oldest_entries_and_old_litter_go_but_other_files_stay(entry):
    entry.unlink()
    entries = [f"{number:016x}.bin" for number in range(5)]
    litter = [f"{7:016x}.bin.0badf00d"]
    others = ["notes.txt", "volume.bin", "abc.lock"]
    for age, name in enumerate([*entries, *litter, *others]):
        path = Path("cache", name)
        path.touch()
        os.truncate(path, LIMIT // 4)
        os.utime(path, (1e9 - age, 1e9 - age))
    copies()
    left = {path.name for path in Path("cache").iterdir()}
    assert left & {*entries, *litter, *others} == {*entries[:3], *others}
    assert entry.name in left


def test_use_keeps_an_entry_young(entry):
    os.utime(entry, (1e9, 1e9))
    copies()
    assert entry.stat().st_mtime > 1e9


@needs_root
def test_second_user_of_a_shared_cache():
    with tempfile.TemporaryDirectory() as name:
        shared = Path(name)
        shared.chmod(0o777)
        (shared / "pocl").mkdir()
        (shared / "pocl").chmod(0o777)
        env = NO_SETTINGS | {"GPUT_CACHE_DIR": shared, "TMPDIR": None}
        copies(env)
        before = {path: path.stat().st_ino for path in shared.glob("*.bin")}
        # The build folder may be closed to that user.
        binary = shutil.copy(BINARY, shared)
        assert copies(env, executable=binary, user=65534, group=65534, cwd=shared) == ""
        assert {path: path.stat().st_ino for path in shared.glob("*.bin")} == before


@needs_mounts
def test_cache_on_a_noexec_mount(entry):
    script = "mount --bind cache cache; mount -o remount,bind,noexec cache"
    script += "; mount -t tmpfs -o noexec none /dev/shm"
    assert copies(under=after(script, mounts=True)) == ""


@needs_mounts
def test_cache_on_a_full_disk_gives_a_warning():
    script = "mkdir cache; mount -t tmpfs -o size=8k none cache"
    message = copies(under=after(script, mounts=True))
    assert message.count("\n") == 1
    assert "No space left" in message


@needs_mounts
@pytest.mark.usefixtures("entry")
def test_no_place_to_run_kernels_from_is_explained():
    script = "; ".join(
        f"mount --rbind {folder} {folder}; mount -o remount,bind,noexec {folder}"
        for folder in ("/dev/shm", "/tmp", "/var/tmp", "$PWD/cache")
    )
    if BINARY.is_relative_to("/tmp"):
        pytest.skip("gput itself could not be run")
    env = (
        CACHE
        | register(pocl=pocl_library())
        | {"TMPDIR": None, "GPUT_CACHE_DIR": Path("cache").resolve()}
    )
    message = refusal(FAILURE, "devices --device pocl", env=env, under=after(script, mounts=True))
    assert "noexec" in message


@pytest.mark.parametrize("home", ["unset", "a file", "read-only", "missing"])
def test_unusable_home_folder_still_works(home, tmp_path):
    Path("a file").touch()
    Path("read-only").mkdir(mode=0o555)
    Path("scratch").mkdir()
    # Root ignores permissions, but cannot make a folder in /proc either.
    read_only = "/proc" if os.geteuid() == 0 else tmp_path / "read-only"
    folder = {"unset": None, "read-only": read_only}.get(home, tmp_path / home)
    assert copies(NO_SETTINGS | {"HOME": folder, "TMPDIR": tmp_path / "scratch"}) == ""
    assert not Path("missing").exists()


def test_no_usable_cache_folder_gives_a_warning_and_makes_none():
    existed = Path("/nonexistent").exists()
    assert "GPUT_CACHE_DIR" in copies(NO_SETTINGS | {"HOME": "/proc", "TMPDIR": "/proc"})
    assert Path("/nonexistent").exists() == existed
