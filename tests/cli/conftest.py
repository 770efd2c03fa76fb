import os

import pytest

# The tests multiply no large matrices, and OpenBLAS's threads would spin beside gput's.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
pytest.register_assert_rewrite("support")

from support.kernels import GENERAL, SYSTEM_CACHE, TESTS_DRIVERS, compiled_in  # noqa: E402
from support.machine import NO_AVX512  # noqa: E402
from support.programs import BINARY, gput, report  # noqa: E402
from support.samples import small_volume  # noqa: E402

# By default a sanitizer's report exits with 1, which would pass for a refusal.
for variable in ("ASAN_OPTIONS", "UBSAN_OPTIONS"):
    os.environ[variable] = f"{os.environ.get(variable, '')}:exitcode=99"
# PoCL's LLVM replaces a thread's signal stack, which AddressSanitizer would then fail to unmap.
os.environ["ASAN_OPTIONS"] += ":use_sigaltstack=0"
# The tests send SIGFPE. UBSan reports a real one.
os.environ["ASAN_OPTIONS"] += ":handle_sigfpe=0"
# Recording each allocation's whole stack is slow. With fewer than two frames, leaks go unreported.
os.environ["ASAN_OPTIONS"] = "malloc_context_size=2:" + os.environ["ASAN_OPTIONS"]
for variable in ("GPUT_MEMORY", "GPUT_TRAVERSAL", "GPUT_MIP_SKIP", "GPUT_SPECIALIZE"):
    os.environ.pop(variable, None)
# For the Python module.
os.environ["GPUT_BINARY"] = str(BINARY)
os.environ["GPUT_SYSTEM_CACHE_DIR"] = str(SYSTEM_CACHE)


@pytest.fixture(autouse=True)
def _empty_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def warmed():
    """The system's cache has a GPU's programs, for the device under test or else for PoCL."""
    gput("warm --system", env={"GPUT_TRAVERSAL": "gpu"})


@pytest.fixture
def compiles_nothing(request, tmp_path_factory, monkeypatch):
    """Fails the test if it needs a program that `gput warm` did not build."""
    if TESTS_DRIVERS:
        request.getfixturevalue("warmed")
    folder = tmp_path_factory.mktemp("cache")
    monkeypatch.setenv("GPUT_CACHE_DIR", str(folder))
    yield
    assert compiled_in(folder) == []


@pytest.fixture
def volume():
    """A small oblique volume, also saved as in.nrrd."""
    return small_volume().save("in.nrrd")


@pytest.fixture(scope="session")
def device():
    """The device under test, as `gput devices` describes it."""
    devices, wanted = report("devices")["devices"], os.environ.get("GPUT_DEVICE", "").lower()
    matches = [
        entry
        for entry in devices
        if wanted in (str(entry["index"]), entry["kind"])
        or (not wanted.isdigit() and wanted in entry["name"].lower())
    ]
    return max(matches, key=lambda entry: entry["default"])


@pytest.fixture(scope="session")
def other_traversal(device):
    """The environment that gives the traversal of the other kind of device. That takes a driver,
    so where those are not tested it gives the built-in device's other programs."""
    if not TESTS_DRIVERS:
        return NO_AVX512 | GENERAL
    return {"GPUT_TRAVERSAL": "gpu" if device["kind"] == "cpu" else "cpu"}


@pytest.fixture(scope="session")
def traversals(other_traversal):
    """The environment of each traversal that is under test."""
    return [None, other_traversal] if TESTS_DRIVERS else [None]
