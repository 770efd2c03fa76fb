"""A driver is loaded only for work that repays its slow start. Then any usable one is found, and a
broken one is passed over."""

import os
import shutil
import signal
import sys
from pathlib import Path

import numpy as np
import pytest

from support.compare import assert_samples
from support.machine import OLD_CPU, STAND_INS, mock_cgroup, on_x86, pocl_library, register
from support.programs import FAILURE, apply, gput, output_of, refusal, report, run
from support.samples import in_space, noise

pytestmark = pytest.mark.usefixtures("volume")

MISSING = "libstand-in-for-a-removed-driver.so"
BROKEN = STAND_INS / "libbroken_driver.so"
SHORT = "mip -s 24 20 -i in.nrrd"
# Long rays look like much work, but these miss the volume and end at once.
MISSING_RAYS = "mip -fr 0 0 9 -at 0 0 0 -up 0 1 0 -ur -1e5 1e5 -vr -1e5 1e5 -step 1e-4 -i in.nrrd"
LONG = f"{MISSING_RAYS} -s 640 640"


def drivers_loaded(line, env=None, drivers=None):
    """Which of the loader, NVIDIA's driver and PoCL a command asks for."""
    drivers = {"nvidia": MISSING, "pocl": pocl_library()} if drivers is None else drivers
    machine = register(**drivers) | (env or {})
    # The first run may try each driver in a process of its own.
    gput(line, env=machine)
    result = run(line, env=machine | {"LD_DEBUG": "libs"})
    output_of(result)
    files = {"loader": "libOpenCL", "nvidia": MISSING, "pocl": "libpocl"}
    return {name for name, file in files.items() if file in result.stderr}


def device_for(line, env):
    result = run(f"{line} --timing", env=env)
    assert output_of(result) == gput(line)
    return result.stderr.split("device: ")[1].splitlines()[0]


@pytest.mark.parametrize("line", [SHORT, f"{LONG} --device cpu", f"{LONG} --device built-in"])
def test_job_that_stays_on_the_cpu_loads_no_driver(line):
    assert drivers_loaded(line) == set()


def test_long_job_loads_the_gpus_driver_alone():
    assert drivers_loaded(LONG, drivers={"pocl": pocl_library()}) == set()
    assert drivers_loaded(LONG) == {"loader", "nvidia"}


@pytest.mark.parametrize("line", [f"{SHORT} --device 0", f"{SHORT} --device pocl", "devices"])
def test_number_name_and_list_take_every_driver(line):
    assert drivers_loaded(line) == {"loader", "nvidia", "pocl"}


def test_job_with_one_cpu_goes_to_the_gpu_sooner():
    # About 0.4 s for one core: over the limit for one, and under it for more.
    line = f"{MISSING_RAYS} -s 40 40"
    assert "nvidia" in drivers_loaded(line, mock_cgroup({"slurm/job/cpu.max": "100000 100000"}, 2))


def test_built_in_device_is_listed_last_and_comes_before_pocl():
    env = register(pocl=pocl_library())
    pocl, built_in = report("devices", env=env)["devices"]
    assert (pocl["index"], pocl["default"], pocl["platform"][:8]) == (0, False, "Portable")
    assert (built_in["index"], built_in["default"], built_in["name"][:8]) == (1, True, "built-in")
    for choice, device in (("0", pocl), ("PoCL", pocl), ("1", built_in), ("cpu", built_in)):
        assert device_for(SHORT, env | {"GPUT_DEVICE": choice}) == device["name"]


@on_x86
@pytest.mark.parametrize("choice", [None, "cpu"])
def test_old_cpu_takes_pocl_or_says_to_install_it(choice):
    old = OLD_CPU | {"GPUT_DEVICE": choice}
    message = refusal(FAILURE, SHORT, env=register() | old)
    assert "AVX2" in message
    assert "install pocl-opencl-icd" in message
    assert "built-in" not in device_for(SHORT, register(pocl=pocl_library()) | old)


@pytest.fixture
def cuda_loader():
    """The environment that gives gput the CUDA toolkit's libOpenCL."""
    folders = [Path(entry, "nvidia/cuda_opencl/lib") for entry in sys.path]
    folder = next((folder for folder in folders if folder.is_dir()), None)
    if folder is None:
        pytest.skip("nvidia-cuda-opencl-cu12 is not installed")
    env = {"LD_LIBRARY_PATH": f"{folder}:{os.environ.get('LD_LIBRARY_PATH', '')}".rstrip(":")}
    loaded = run("devices", env=env | {"LD_DEBUG": "libs"}).stderr
    assert f"calling init: {folder}/libOpenCL.so.1" in loaded
    return env


@pytest.mark.parametrize("line", [LONG, f"{SHORT} --device pocl"])
@pytest.mark.parametrize(
    "others", [{}, {"nvidia": MISSING}, {"blank": ""}], ids=["alone", "nvidia", "blank"]
)
def test_loader_of_the_cuda_toolkit(line, others, cuda_loader):
    env = register(pocl=pocl_library(), **others) | cuda_loader
    assert gput(line, env=env) == gput(f"{line.removesuffix(' --device pocl')} --device cpu")


@pytest.mark.parametrize(("line", "loaded"), [(SHORT, set()), (LONG, {"loader", "nvidia"})])
def test_driver_in_the_list_of_libraries_is_spared_too(line, loaded, cuda_loader):
    listed = {"OCL_ICD_FILENAMES": f"{pocl_library()}:libnvidia-{MISSING}"}
    assert drivers_loaded(line, cuda_loader | listed, {}) == loaded


@pytest.mark.parametrize("has_file", [False, True])
def test_debians_loader_gets_a_driver_in_the_list_of_libraries_once(has_file):
    env = register(**{"pocl": pocl_library()} if has_file else {})
    pocl, _built_in = report("devices", env=env | {"OCL_ICD_FILENAMES": pocl_library()})["devices"]
    assert pocl["platform"].startswith("Portable")


def test_driver_in_the_list_of_libraries_that_crashes_is_passed_over(cuda_loader):
    env = register(pocl=pocl_library()) | cuda_loader | {"GPUT_CACHE_DIR": "cache"}
    result = run("devices", env=env | {"OCL_ICD_FILENAMES": BROKEN, "BROKEN_DRIVER": "crash"})
    assert b"Portable" in output_of(result)
    assert "OCL_ICD_FILENAMES" in result.stderr


def test_blank_registration_is_no_driver(cuda_loader):
    env = register(pocl="") | cuda_loader
    assert "no OpenCL driver is installed" in refusal(FAILURE, f"{SHORT} --device gpu", env=env)


@pytest.mark.parametrize("first", [MISSING, "", BROKEN], ids=["removed", "empty", "no device"])
def test_driver_that_does_not_work_hides_no_other(first):
    env = register(first=first, second=pocl_library()) | {"BROKEN_DRIVER": "listing"}
    assert "built-in" not in device_for(SHORT, env | {"GPUT_DEVICE": "pocl"})


def with_broken_gpu(fault):
    return register(broken=BROKEN) | {"BROKEN_DRIVER": fault}


@pytest.mark.parametrize("fault", ["listing", "describing", "version", "doubles"])
def test_unfit_gpu_is_passed_over_in_silence(fault):
    result = run(LONG, env=with_broken_gpu(fault))
    assert (output_of(result), result.stderr) == (gput(LONG), "")
    devices = report("devices", env=with_broken_gpu(fault))["devices"]
    assert [entry["kind"] for entry in devices if entry["default"]] == ["cpu"]


@pytest.mark.parametrize("fault", ["context", "compiler"])
def test_gpu_that_does_not_start_is_passed_over_with_a_warning(fault):
    result = run(LONG, env=with_broken_gpu(fault))
    assert output_of(result) == gput(LONG)
    assert result.stderr.count("\n") == 1
    assert "passed over Broken" in result.stderr


@pytest.mark.parametrize(("fault", "cause"), [("version", "OpenCL 1.2"), ("context", "code -2")])
def test_gpu_that_was_named_is_not_passed_over(fault, cause):
    assert cause in refusal(FAILURE, f"{SHORT} --device gpu", env=with_broken_gpu(fault))


def test_compiler_that_runs_out_of_memory_does_not_hang():
    message = refusal(FAILURE, LONG, env=with_broken_gpu("memory"))
    assert "out of memory while compiling" in message


@pytest.mark.parametrize("line", ["devices", LONG])
def test_driver_that_crashes_is_passed_over(line):
    # The cache knows a driver by its path.
    env = with_broken_gpu("crash") | register(broken=Path(shutil.copy(BROKEN, ".")).resolve())
    result = run(line, env=env | {"GPUT_CACHE_DIR": "cache"})
    assert output_of(result) == gput(line, env=register() | {"OCL_ICD_VENDORS": Path.cwd()})
    assert "broken.icd" in result.stderr


def test_driver_that_begins_to_crash_costs_one_run_with_a_message():
    env = with_broken_gpu("listing") | {"GPUT_CACHE_DIR": "cache"}
    gput("devices", env=env)
    env["BROKEN_DRIVER"] = "crash"
    result = run("devices", env=env)
    assert result.returncode == -signal.SIGABRT
    assert "gput: crashed" in result.stderr
    assert b"cpu, default" in gput("devices", env=env)


def test_driver_that_does_not_load_is_named():
    message = refusal(FAILURE, f"{SHORT} --device gpu", env=register(nvidia=MISSING))
    assert f"nvidia.icd: {MISSING}" in message


@pytest.mark.parametrize(
    "line",
    [
        "copy",
        "quantize -max 1%",
        "filter",
        "resample -s x0.5 x0.5 x0.5",
        "project -a 0 -m max",
        "mip -s 24 20",
        "mip -s 24 20 --view superior",
    ],
)
def test_device_with_small_work_groups(line):
    array = in_space(noise((150, 40, 24), "uint16"))
    env = register(pocl=pocl_library()) | {"GPUT_TRAVERSAL": "gpu", "POCL_MAX_WORK_GROUP_SIZE": 16}
    assert_samples(apply(line, array, env=env).data, apply(line, array).data)


@pytest.mark.parametrize(
    ("line", "size"), [("mip -s 12 12 --view left", 16), ("project -a 0 -m max", 2)]
)
def test_work_groups_that_are_too_small_are_refused(line, size):
    env = register(pocl=pocl_library()) | {
        "GPUT_TRAVERSAL": "gpu",
        "POCL_MAX_WORK_GROUP_SIZE": size,
    }
    array = in_space(noise((40, 12, 12), "int16"), np.eye(3))
    message = refusal(FAILURE, f"{line} -o out.nrrd", array, env=env)
    assert f"work groups of at most {size}" in message
