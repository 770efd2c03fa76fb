"""Compiles every source file by itself, as a build without unity does, but makes no objects.

A file that leans on another's includes passes in a unity build, and fails here. Most of the time
would go in reading headers, so files share precompiled ones. A file is given only headers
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
COMMON += [f"-I{ROOT}/src", f"-I{ROOT}"]
# libstdc++ names a member after a keyword of Clang's, which a precompiled header does not record.
COMMON += ["-D__is_signed=__is_signed_member"]
# Precompiling headers is taken to cost as much as parsing them this many times.
PRECOMPILING_COST = 1
# A byte of the project's headers costs this many of a library's, since it instantiates templates.
OWN_BYTE_COST = 40

Headers = frozenset[str]
NO_HEADERS: Headers = frozenset()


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
def includes(file: Path) -> tuple[list[str], list[Path]]:
    """The library headers and the project's headers that it names."""
    text = file.read_text()
    own = [
        header
        for name in re.findall(r'^#include "(.*)"', text, re.M)
        for header in {file.parent / name, ROOT / "src" / name, ROOT / name}
        if header.is_file()
    ]
    return re.findall(r"^#include <(.*)>", text, re.M), own


@functools.cache
def is_shareable(header: Path) -> bool:
    libraries, own = includes(header)
    return all(map(SHAREABLE.fullmatch, libraries)) and all(map(is_shareable, own))


@functools.cache
def headers_of(file: Path) -> Headers:
    """The shareable ones that it includes, itself or through the project's headers."""
    libraries, own = includes(file)
    found = {*filter(SHAREABLE.fullmatch, libraries), *map(str, filter(is_shareable, own))}
    return frozenset(found).union(*map(headers_of, own))


@functools.cache
def files_read(compiler: str, header: str) -> frozenset[Path]:
    """Every file that including a library header brings in. One of the project counts alone."""
    if header.startswith("/"):
        return frozenset({Path(header)})
    command = [compiler, *COMMON, "-M", "-xc++", "-"]
    rule = subprocess.check_output(command, input=f"#include <{header}>", text=True)
    return frozenset(Path(word) for word in rule.split() if word.startswith("/"))


def share_out(compiler: str, files: list[Path]) -> dict[Headers, list[Path]]:
    """Groups of files, by headers that all in the group include, so that least text is parsed."""

    @functools.cache
    def cost(path: Path) -> int:
        return path.stat().st_size * (OWN_BYTE_COST if path.is_relative_to(ROOT) else 1)

    @functools.cache
    def read_for(headers: Headers) -> frozenset[Path]:
        return frozenset(path for header in headers for path in files_read(compiler, header))

    # A file also has each header that its own headers bring in.
    names = {name for file in files for name in headers_of(file)}
    has = {
        file: frozenset(
            name for name in names if files_read(compiler, name) <= read_for(headers_of(file))
        )
        for file in files
    }
    # For each pair of headers, all that the files with both have in common.
    having = {frozenset(file for file in files if name in has[file]) for name in names}
    crowds = {first & second for first in having for second in having}
    common = {
        frozenset.intersection(*(has[file] for file in crowd))
        for crowd in crowds
        if len(crowd) > PRECOMPILING_COST
    }
    choices = sorted(common, key=sorted)
    users = {choice: [file for file in files if choice <= has[file]] for choice in choices}
    weight = {choice: sum(map(cost, read_for(choice))) for choice in [*choices, NO_HEADERS]}
    given = dict.fromkeys(files, NO_HEADERS)

    def saving(choice: Headers) -> int:
        spared = sum(max(0, weight[choice] - weight[given[file]]) for file in users[choice])
        return spared - PRECOMPILING_COST * weight[choice]

    while saving(best := max(choices, key=saving)) > 0:
        given |= {file: best for file in users[best] if weight[best] > weight[given[file]]}
    return {group: [file for file in files if given[file] == group] for group in given.values()}


def main() -> int:
    sources = sources_in(Path(sys.argv[1]).resolve())
    compiler = next(iter(sources.values()))[0]
    with (
        tempfile.TemporaryDirectory() as scratch,
        ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool,
    ):

        def precompile(number: int, headers: Headers) -> str:
            path = f"{scratch}/{number}.pch"
            in_order = sorted(headers, key=lambda name: (name.startswith("/"), name))
            text = "".join(f"#include <{name}>\n" for name in in_order)
            Path(f"{path}.h").write_text(text)
            options = ["-fpch-instantiate-templates", "-xc++-header", f"{path}.h", "-o", path]
            subprocess.run([compiler, *COMMON, *options], check=True)
            return path

        groups = share_out(compiler, sorted(sources))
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
