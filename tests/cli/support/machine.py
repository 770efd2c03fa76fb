"""Stand-ins for other machines: their drivers, mounts and limits."""

import os
import platform
import shlex
import subprocess
from pathlib import Path

import pytest

from support.programs import BINARY

STAND_INS = Path(os.environ.get("GPUT_STAND_INS", BINARY.parent / "tests"))
UNSHARE = ["unshare", "--mount", *([] if os.geteuid() == 0 else ["--map-root-user"])]

# glibc hides these features, and gput asks glibc.
NO_AVX512 = {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX512F"}
OLD_CPU = {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX512F,-AVX2"}

needs_mounts = pytest.mark.skipif(
    subprocess.run([*UNSHARE, "true"], capture_output=True).returncode != 0,
    reason="this user may not make mounts",
)
on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="the CPU is not an x86-64")
needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")


def after(script, *, mounts=False):
    """For `under`: a shell that runs this first, with mounts of its own if asked."""
    return [*(UNSHARE if mounts else []), "bash", "-ec", f'{script}; exec "$0" "$@"']


def bind(source, target):
    return f"mount --bind {shlex.quote(str(source))} {shlex.quote(str(target))}"


def pocl_library():
    installed = Path(os.environ.get("OCL_ICD_VENDORS", "/etc/OpenCL/vendors"))
    return next(installed.glob("pocl*.icd")).read_text().strip()


def register(**libraries):
    """The environment of a machine with these drivers alone, by the name of their .icd files."""
    folder = Path("vendors").resolve()
    folder.mkdir(exist_ok=True)
    for name, library in libraries.items():
        (folder / f"{name}.icd").write_text(f"{library}\n")
    return {"OCL_ICD_VENDORS": folder, "OCL_ICD_FILENAMES": None, "GPUT_DEVICE": None}


def mock_cgroup(files, version):
    """The environment of a process in the group /slurm/job, with these files in the hierarchy."""
    top = "sys/fs/cgroup"
    if version == 2:
        own = "0::/slurm/job\n"
        mounts = f"30 23 0:26 / /{top} rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
    else:
        own = "5:memory:/slurm/job\n3:cpu,cpuacct:/slurm/job\n1:name=systemd:/\n"
        mounts = "".join(
            f"31 23 0:27 / /{top}/{name} rw shared:5 - cgroup cgroup rw,{name}\n"
            for name in ("memory", "cpu,cpuacct")
        )
    tree = {"proc/self/cgroup": own, "proc/self/mountinfo": mounts}
    for name, text in (tree | {f"{top}/{name}": f"{n}\n" for name, n in files.items()}).items():
        path = Path("root", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return {"GPUT_SYSTEM_ROOT": Path("root").resolve()}
