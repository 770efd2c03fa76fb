"""A real job array, on a Slurm of one node that listens only on loopback."""

import getpass
import os
import shlex
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest

from support.arrays import Nrrd
from support.compare import files_in
from support.machine import STAND_INS
from support.programs import BINARY, HANG_SECONDS, ROOT, environment, gput, tool
from support.tasks import at_rename

CONFIGURATION = """
ClusterName=gput
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
SlurmUser={user}
SlurmdUser={user}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket={folder}/munge.sock
StateSaveLocation={folder}
SlurmdSpoolDir={folder}
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
KillWait=1
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=3
PartitionName=all Nodes=ALL Default=YES
"""


def wait_until(is_met):
    deadline = time.monotonic() + HANG_SECONDS
    while not is_met():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def free_ports():
    with (
        socket.create_server(("127.0.0.1", 0)) as one,
        socket.create_server(("127.0.0.1", 0)) as two,
    ):
        return one.getsockname()[1], two.getsockname()[1]


@pytest.fixture
def _slurm(monkeypatch):
    with ExitStack() as stack:
        # A socket's path must be short.
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        settings = CONFIGURATION.format(ports=free_ports(), user=getpass.getuser(), folder=folder)
        (folder / "slurm.conf").write_text(settings)
        # No job is confined, but the plugin for cgroup v2 would not start without systemd.
        (folder / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
        (folder / "munge.key").write_bytes(os.urandom(128))
        (folder / "munge.key").chmod(0o400)
        monkeypatch.setenv("SLURM_CONF", str(folder / "slurm.conf"))
        monkeypatch.setenv("PATH", f"{BINARY.parent}:/usr/sbin", prepend=os.pathsep)
        daemons, local = [], environment({"LD_PRELOAD": STAND_INS / "liblocal_host.so"})

        def serve(line, is_ready):
            daemons.append(stack.enter_context(subprocess.Popen(line.split(), env=local)))
            stack.callback(daemons[-1].terminate)
            wait_until(lambda: is_ready() or any(own.poll() is not None for own in daemons))
            assert all(own.poll() is None for own in daemons)

        files = " ".join(f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed"))
        serve(f"munged -F -f {files} --socket={folder}/munge.sock", (folder / "munge.sock").exists)
        serve(
            "slurmctld -D", lambda: subprocess.run(["sinfo"], capture_output=True).returncode == 0
        )
        serve("slurmd -D -N localhost", lambda: tool("sinfo -h -o %T").strip() == b"idle")
        stack.callback(tool, f"scancel --signal=KILL --full --user={getpass.getuser()}")
        yield


def wait_for_jobs(count):
    wait_until(lambda: len(tool("squeue -h --array").splitlines()) == count)


@pytest.mark.usefixtures("_slurm")
def test_job_array_with_a_task_killed_and_resubmitted(monkeypatch):
    Nrrd(np.random.default_rng(0).integers(0, 999, (520, 270, 140), "uint16")).save("in.nrrd")
    gput("copy -i in.nrrd -o in.ome.zarr")
    line = "filter -k gauss:1.5 -i in.ome.zarr --skip-existing -o"
    gput(f"{line} single.ome.zarr")
    monkeypatch.setenv("GPUT_DEVICE", "cpu")
    script = ROOT / "examples/slurm.sh"

    # Task 1 hangs among its shards, so that there is time to kill it.
    Path("hang.sh").write_text(
        f'#!/bin/sh\n[ "$SLURM_ARRAY_TASK_ID" = 1 ] || exec {script} "$@"\n'
        "for task in 0 2; do until [ -e *.partial/done/$task ]; do sleep 0.1; done; done\n"
        f'exec {shlex.join(at_rename(4, "delay_enter=600s"))} {script} "$@"\n'
    )
    job = tool(f"sbatch --parsable --array=0-2 hang.sh {line} a.ome.zarr").decode().strip()
    wait_for_jobs(1)
    of_others = b" ".join(files_in("a.ome.zarr.partial/done").values()).split()
    wait_until(lambda: len(files_in("a.ome.zarr.partial/store")) > len(of_others))
    tool(f"scancel --signal=KILL --full {job}_1")
    wait_for_jobs(0)
    assert sorted(os.listdir("a.ome.zarr.partial/done")) == ["0", "2"]
    assert not Path("a.ome.zarr").exists()

    tool(f"sbatch --array=1 {script} {line} a.ome.zarr", env={"GPUT_TASKS": 3})
    wait_for_jobs(0)
    assert files_in("a.ome.zarr") == files_in("single.ome.zarr")
    assert not [*Path().glob(".gput-*"), *Path().glob("*.partial")]
