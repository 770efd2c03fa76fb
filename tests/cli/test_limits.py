"""gput sizes itself by the job's CPUs and memory, and names a limit that stops it."""

import os
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest

from support.arrays import Nrrd
from support.compare import files_in
from support.machine import after, mock_cgroup, pocl_library, register
from support.programs import FAILURE, HANG_SECONDS, IS_SANITIZED, gput, refusal, report, run, start
from support.samples import noise

MIB = 1 << 20
PIPE = subprocess.PIPE
several_cpus = pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="there is one CPU")


def threads_of_each(env=None, **options):
    """Of PoCL and of the built-in device, which must agree."""
    devices = report("devices", env=register(pocl=pocl_library()) | (env or {}), **options)
    [count] = {device["compute_units"] for device in devices["devices"]}
    return count


@several_cpus
def test_threads_follow_the_affinity_mask():
    assert threads_of_each(under=["taskset", "-c", str(min(os.sched_getaffinity(0)))]) == 1


@several_cpus
@pytest.mark.parametrize(
    ("version", "files"),
    [
        (2, {"slurm/job/cpu.max": "max 100000", "slurm/cpu.max": "50000 100000"}),
        (1, {f"cpu,cpuacct/slurm/job/cpu.cfs_{name}_us": 100000 for name in ("quota", "period")}),
    ],
)
def test_threads_follow_the_cgroup(version, files):
    assert threads_of_each(mock_cgroup(files, version)) == 1


@several_cpus
def test_cgroup_without_a_quota_leaves_every_cpu():
    env = mock_cgroup({"slurm/job/cpu.max": "max 100000"}, 2)
    assert threads_of_each(env) == len(os.sched_getaffinity(0))


@pytest.mark.parametrize("cpus", [1, 2])
def test_kernels_compression_and_tiff_share_the_jobs_cpus(cpus):
    Nrrd(noise((256, 256, 128), "uint16")).save("in.nrrd")
    gput("copy -i in.nrrd -e gzip -o in.tif")
    env = mock_cgroup({"slurm/job/cpu.max": f"{cpus}00000 100000"}, 2)
    tracer = ["strace", "-f", "-o", "calls.txt", "-e", "trace=clone,clone3"]
    gput("filter -i in.tif -e gzip -o out.nrrd --device cpu", env=env, under=tracer)
    # The main thread is one of the pool. The writer has one of its own.
    pooled = min(cpus, len(os.sched_getaffinity(0))) - 1
    assert Path("calls.txt").read_text().count("CLONE_THREAD") == pooled + 1


@pytest.mark.parametrize(
    ("version", "name"), [(2, "slurm/memory.max"), (1, "memory/slurm/job/memory.limit_in_bytes")]
)
def test_default_memory_follows_the_cgroup(version, name):
    # A stream that is needed twice is held if it fits, and otherwise spilled.
    stream = Nrrd(np.arange(4 * MIB, dtype="uint16").reshape(256, 256, -1)).encode()
    line = "quantize --timing --device cpu"
    free, limited = run(line, stream), run(line, stream, env=mock_cgroup({name: 16 * MIB}, version))
    assert ("spill" in free.stderr, "spill" in limited.stderr) == (False, True)
    assert limited.stdout == free.stdout


def test_slice_may_take_more_than_the_default_share_but_not_more_than_the_limit():
    Nrrd(np.zeros((1024, 1024, 3), "uint16")).save("wide.nrrd")
    line = "mip -s 24 20 -i wide.nrrd --device cpu"
    assert gput(line, env=mock_cgroup({"memory.max": 32 * MIB}, 2)) == gput(line)
    assert "--memory" in refusal(FAILURE, line, env=mock_cgroup({"memory.max": 6 * MIB}, 2))


@pytest.mark.parametrize("limit", ["-v 200000", "-n 4"])
def test_low_ulimit_is_named(limit):
    if IS_SANITIZED:
        pytest.skip("the sanitizers need more themselves")
    message = refusal(FAILURE, "devices --device pocl", under=after(f"ulimit {limit}"))
    assert f"ulimit {limit}" in message
    assert "is installed" not in message


@pytest.mark.parametrize("number", [signal.SIGABRT, signal.SIGFPE, signal.SIGILL])
def test_crash_says_so_and_leaves_no_litter(number, tmp_path):
    stream = Nrrd(np.zeros((256, 128, 64), "uint16")).encode()
    line, env = "copy -o out.nhdr --memory 512K", {"POCL_CACHE_DIR": tmp_path}
    with start(line, env, stdin=PIPE, stderr=PIPE) as process:
        # The write returns once gput has taken most of it, so the work is well under way.
        process.stdin.write(stream[:-1000])
        process.stdin.flush()
        process.send_signal(number)
        assert process.wait(HANG_SECONDS) == -number
        assert f"gput: crashed with {number.name}" in process.stderr.read().decode()
    assert (files_in(), list(Path().iterdir())) == ({}, [])
