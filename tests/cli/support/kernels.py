"""The kernel caches that the tests use."""

import os
from pathlib import Path

from support.programs import ROOT

SYSTEM_CACHE = Path(os.environ.get("GPUT_SYSTEM_CACHE_DIR", ROOT / "build/kernel-set")).resolve()
TESTS_DRIVERS = bool(os.environ.get("GPUT_TEST_DRIVERS") or os.environ.get("GPUT_DEVICE"))
GENERAL = {"GPUT_SPECIALIZE": "0"}
SPECIALIZED = {"GPUT_SPECIALIZE": "1"}


def compiled_in(folder):
    """The programs in a cache. Its tiny entries say which drivers load."""
    return [path for path in Path(folder).glob("*.bin") if path.stat().st_size > 100]
