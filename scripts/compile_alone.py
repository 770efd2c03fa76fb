"""Compiles every source file by itself, as a build without unity does, but makes no objects.

A file that leans on another's includes passes in a unity build, and fails here. Most of the time
would go in reading library headers, so files share precompiled ones. A file is given only headers
that it includes anyway, so none that it lacks is hidden.

Usage: compile_alone.py FOLDER, where FOLDER holds the compile_commands.json of a Clang unity build.
"""

import functools
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# These need no macro or include path of one target.
SHAREABLE = re.compile(r"\w+|(fmt|nlohmann|gtest|gmock)/.*")
COMMON = ["-std=c++20", "-D_GLIBCXX_ASSERTIONS", "-fdelayed-template-parsing"]
FEWEST_SHARERS = 4

Headers = frozenset[str]


def sources_in(folder: Path) -> dict[Path, list[str]]:
    """Each file of the project, with its compiler, macros and include paths."""
    sources: dict[Path, list[str]] = {}
    for entry in json.loads((folder / "compile_commands.json").read_text()):
        words, unit = shlex.split(entry["command"]), Path(entry["file"])
        kept = [word for word in words if word.startswith(("-D", "-I"))]
        kept += [f"-isystem{path}" for flag, path in pairwise(words) if flag == "-isystem"]
        files = [unit]
        if "Unity" in unit.parts:
            files = [Path(name) for name in re.findall(r'#include "(.*)"', unit.read_text())]
        sources |= {file: [words[0], *kept] for file in files if not file.is_relative_to(folder)}
    return sources


@functools.cache
def library_headers(file: Path) -> Headers:
    """Those that it includes, itself or through the project's headers."""
    text = file.read_text()
    found = {
        name for name in re.findall(r"^#include <(.*)>", text, re.M) if SHAREABLE.fullmatch(name)
    }
    for name in re.findall(r'^#include "(.*)"', text, re.M):
        for header in (file.parent / name, ROOT / "src" / name, ROOT / name):
            if header.is_file():
                found |= library_headers(header)
    return frozenset(found)


def weight(headers: Headers) -> int:
    return sum(8 if "/" in name else 1 for name in headers)


def share_out(files: list[Path]) -> dict[Headers, list[Path]]:
    """Groups of files, by the headers that all in the group include."""
    groups: dict[Headers, list[Path]] = {}
    while files:
        own = {library_headers(file) for file in files}
        sharers = {
            common: [file for file in files if common <= library_headers(file)]
            for common in {first & second for first in own for second in own}
        }
        best = max(
            sorted(sharers, key=sorted),
            key=lambda common: weight(common) ** 2 * (len(sharers[common]) - FEWEST_SHARERS + 1),
        )
        groups[best] = sharers[best]
        files = [file for file in files if file not in sharers[best]]
    return groups


def main() -> int:
    sources = sources_in(Path(sys.argv[1]).resolve())
    compiler = next(iter(sources.values()))[0]
    with (
        tempfile.TemporaryDirectory() as scratch,
        ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool,
    ):

        def precompile(number: int, headers: Headers) -> str:
            path = f"{scratch}/{number}.pch"
            text = "".join(f"#include <{name}>\n" for name in sorted(headers))
            Path(f"{path}.h").write_text(text)
            options = ["-fpch-instantiate-templates", "-xc++-header", f"{path}.h", "-o", path]
            subprocess.run([compiler, *COMMON, *options], check=True)
            return path

        groups = share_out(sorted(sources))
        precompiled = list(pool.map(precompile, range(len(groups)), groups))
        commands = [
            [*sources[file], *COMMON, "-include-pch", pch, "-fsyntax-only", "-w", str(file)]
            for pch, files in zip(precompiled, groups.values(), strict=True)
            for file in files
        ]
        failed = sum(status != 0 for status in pool.map(subprocess.call, commands))
    print(f"{len(commands) - failed} of {len(commands)} files compile alone")
    return failed > 0


if __name__ == "__main__":
    sys.exit(main())
