"""The committed man pages and completions are current, well formed, and work."""

import os
import pty
import re
import subprocess
from pathlib import Path

import pytest

from support.programs import BINARY, ROOT, environment, gput, tool

PAGES = sorted((ROOT / "man").glob("*.1"))

# What is typed before the Tab key, and the arguments that gput then gets.
COMPLETIONS = {
    "qua": "quantize",
    "--ver": "--version",
    "help sep": "help sepia",
    "mip --tur": "mip --turntable",
    "mip --view sup": "mip --view superior",
    "mip -k cu": "mip -k cubic",
    "mip -s 640 th": "mip -s 640 th",
    "mip -s 640 640 th": "mip -s 640 640 then",
    "mip -at -1 -2 -3 --azi": "mip -at -1 -2 -3 --azimuth",
    "mip --view sc": "mip --view sc",
    "mip -i sc": "mip -i scan.nrrd",
    "mip -i scan.nrrd tw": "mip -i scan.nrrd two words.nrrd",
    "mip -i scan.nrrd th": "mip -i scan.nrrd then",
    "mip -i scan.nrrd then qua": "mip -i scan.nrrd then quantize",
    "mip then quantize --shar": "mip then quantize --shar",
    "mip then quantize --share": "mip then quantize --shared-range",
    "mip then quantize --tur": "mip then quantize --tur",
    "filter -k median:3 -b mir": "filter -k median:3 -b mirror",
    "copy --encoding bz": "copy --encoding bzip2",
    "3op cla": "3op clamp",
    "2op - - sc": "2op - - scan.nrrd",
    "2op + 1 2 sc": "2op + 1 2 sc",
    "head scan.nrrd sc": "head scan.nrrd scan.nrrd",
    "minmax --out": "minmax --out",
    "devices th": "devices th",
}
SHELLS = {
    "bash": ("bash --norc -i", f"source '{ROOT}/completions/gput.bash'"),
    "zsh": ("zsh -fi", f"fpath=('{ROOT}/completions' $fpath); autoload compinit; compinit -uD"),
}


def generated_files(root):
    paths = [*root.glob("man/*"), *root.glob("completions/*")]
    return {str(path.relative_to(root)): path.read_text() for path in paths}


def test_committed_files_are_current():
    subprocess.run([BINARY.with_name("gput-manual"), "."], check=True)
    advice = "run: cmake --build build --target manual"
    assert generated_files(ROOT) == generated_files(Path()), advice


def test_mandoc_has_no_complaint():
    result = subprocess.run(["mandoc", "-T", "lint", *PAGES], capture_output=True, text=True)
    complaints = (result.stdout + result.stderr).splitlines()
    # That one is about this machine's clock.
    assert [line for line in complaints if "date in the future" not in line] == []


@pytest.mark.parametrize("page", [page for page in PAGES if "-" in page.stem], ids=lambda p: p.stem)
def test_page_says_all_that_help_says(page):
    def squeezed(text):
        return re.sub(r".\x08|[\s`]", "", text.decode()).lower()

    rendered = squeezed(tool(f"mandoc -T ascii '{page}'"))
    _, _, body = gput(f"{page.stem.removeprefix('gput-')} --help").partition(b"Usage:")
    lines = [squeezed(line) for line in body.splitlines() if not re.match(rb"\w[\w ]*:$", line)]
    assert len(lines) > 5
    assert [line for line in lines if line not in rendered] == []


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes(shell):
    Path("scan.nrrd").touch()
    Path("two words.nrrd").touch()
    command, load = SHELLS[shell]
    keys = [load, 'gput() { echo "$*" >> log; }', *(f"gput {line}\t" for line in COMPLETIONS)]
    keyboard, terminal = pty.openpty()
    settings = environment({"TERM": "dumb", "HISTFILE": "history", "INPUTRC": os.devnull})
    with subprocess.Popen(
        ["timeout", "-sKILL", "60", "setsid", "--ctty", *command.split()],
        stdin=terminal,
        stdout=terminal,
        stderr=terminal,
        env=settings,
    ):
        os.close(terminal)
        os.write(keyboard, "\n".join([*keys, "exit\n"]).encode())
        # Reading fails once the shell has closed its end.
        with pytest.raises(OSError, match="Input/output"), open(keyboard, "rb") as screen:
            screen.read()
    completed = Path("log").read_text().splitlines()
    assert dict(zip(COMPLETIONS, completed, strict=True)) == COMPLETIONS


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")], ids=lambda page: page.name
)
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\(([^):]+)\)", page.read_text()):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings
            ], link
