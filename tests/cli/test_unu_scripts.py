"""Scripts written for unu give the same files through gput, and through a link to it named unu."""

import random
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from support.arrays import TYPES, load
from support.programs import BINARY, FAILURE, IS_SANITIZED, ROOT, USAGE, gput, refusal
from support.scripts import assert_script_agrees, run_script
from support.trials import any_array, some_of

FOLDER = ROOT / "tests/fixtures/unu"
LINES = [
    line for line in (FOLDER / "lines.txt").read_text().splitlines() if line and line[0] != "#"
]

pytestmark = pytest.mark.usefixtures("compiles_nothing")


def as_unu(script):
    return run_script(script, BINARY)[0]


@pytest.mark.parametrize("line", LINES, ids=lambda line: line[:60])
def test_line_agrees_with_unu(line):
    rounds = re.search("convert -t int16|unu gamma|rmap -m map.txt -t uchar", line)
    assert_script_agrees(line, ["unu"] if rounds else ["unu", "gput"])


@pytest.mark.parametrize("seed", range(3 if IS_SANITIZED else 12))
def test_seeded_reports_and_slices_agree_with_unu(seed):
    """The verbs that make no single array, which the differential lines cannot take."""
    rng = random.Random(seed)
    array = any_array(rng, [name for name in TYPES if "int64" not in name], (2, 3, 4))
    array.save("in.nrrd")
    path = shlex.quote(str(Path("in.nrrd").resolve()))
    naming = some_of(rng, "-s 98", "-l 40", ["-ff %d.nrrd", "-ff _%04d.nhdr"])
    lines = [
        f"unu dice -a {rng.randrange(array.data.ndim)} {naming} -i {path} -o z",
        f"unu head {path}",
        f"unu minmax {some_of(rng, ['-blind8 true', '-blind8 false'])} {path}",
        f"unu diff {path} {path} {some_of(rng, '-od', '-eps 0.5')}",
        f"unu flip -a 0 -i {path} | unu diff - {path} -od | cut -d: -f1,2",
    ]
    assert_script_agrees("\n".join(lines), ["unu"])


def test_every_verb_of_unu_has_a_line():
    listing = subprocess.run(["teem-unu"], capture_output=True, text=True)
    verbs = re.findall(r"^ *unu (\w+) \.\.\.", listing.stdout + listing.stderr, re.MULTILINE)
    assert len(verbs) > 60
    used = re.findall(r"unu (\w+)", "\n".join(LINES))
    assert {*verbs, "dnorm", "grid", "fft"} - set(used) == set()


def test_whole_script_agrees_with_unu():
    script = (FOLDER / "figures.sh").read_text()
    assert script.count("unu ") >= 30
    assert_script_agrees(script, ["unu"])


@pytest.mark.parametrize(
    "line",
    [
        "unu flip -a 0 -i v.nrrd -o out.dat",
        "unu flip -a 0 -i s.nrrd -o float.png; unu flip -a 0 -i v.nrrd -o volume.pgm",
        "unu slice -a 2 -p 0 -i v.nrrd | unu 2op - v.nrrd - -t float",
        "echo 1 2 3 4 5 | unu 2op x s.nrrd -",
        "echo 10 20 | unu 2op + - s.nrrd",
        "unu reshape -s 20 24 -i s.nrrd | unu 3op ifelse mask.nrrd - 0 -w 1",
        "unu save -f nrrd -e ascii -i s.nrrd | unu data -; unu save -f nrrd -e ascii -i v.nrrd",
        "echo 0.1 nan -inf 1e-9 | unu 2op / - 3 -t double | unu save -f nrrd -e ascii",
        "unu join -i s.nrrd s.nrrd -- -a 0; unu make -t uchar -s 96 -i bytes.raw -o bytes.nhdr",
        "unu dice -a 2 -i v.nrrd --format %03d.nrrd -o z",
        "unu diff v.nrrd v.nrrd; unu diff v.nrrd v.nrrd -od -eps 0.5",
        "unu 1op - s.nrrd 2>/dev/null || unu diff s.nrrd mask.nrrd | cut -d: -f1,2",
    ],
)
def test_link_keeps_habits_that_gput_refuses(line):
    assert_script_agrees(line, ["unu"])


def test_link_prints_help_for_a_bare_verb():
    assert b"-min" in as_unu("unu crop")["standard output"]


def test_later_teems_options_of_diff():
    script = "unu diff -q -x v.nrrd v.nrrd; unu diff -q -x s.nrrd mask.nrrd || echo status $?"
    lines = as_unu(script)["standard output"].decode().splitlines()
    assert [lines[0].split(": ")[1], *lines[1:]] == ["nrrds differ", "status 1"]


@pytest.mark.parametrize(("intent", "number"), [("perceptual", 0), ("absolute", 3)])
def test_later_teems_srgb_options_of_quantize(intent, number):
    ramp = " ".join(str(i / 500) for i in range(501)).encode()
    gput(f"quantize -b 8 -g srgb -srgb {intent} -o out.png", ramp)
    assert b"\0\0\0\1sRGB" + bytes([number]) in Path("out.png").read_bytes()
    curve = [
        12.92 * x if x <= 0.0031308 else 1.055 * x ** (1 / 2.4) - 0.055
        for x in map(float, ramp.split())
    ]
    assert load("out.png").data[:, 0].tolist() == [min(255, int(256 * y)) for y in curve]


@pytest.mark.usefixtures("volume")
@pytest.mark.parametrize(
    ("status", "line", "cause"),
    [
        (FAILURE, "reshape -s 7 7", "has 49 samples"),
        (FAILURE, "axsplit -a 0 -s 2 10", "not 2 times 10"),
        (FAILURE, "axmerge -a 2", "no axis 3"),
        (FAILURE, "axdelete -a 1", "not 1"),
        (FAILURE, "axinsert -a 4", "0 to 3"),
        (FAILURE, "axinsert -a 0 -k rgb", "requires size 3"),
        (FAILURE, "axinfo -a 0 -sp 2", "direction"),
        (FAILURE, "axinfo -a 0 -dir (1,0)", "2 components"),
        (FAILURE, "basinfo -spc 4", "3 components"),
        (FAILURE, "tile -a 2 0 1 -s 4 4", "not 4 times 4"),
        (FAILURE, "inset -s in.nrrd -min 0 1 0", "does not fit"),
        (FAILURE, "rmap -m in.nrrd", "the map is 21x18x14"),
        (FAILURE, "convert -t float then unquantize", "only integers"),
        (FAILURE, "filter -k dgauss:100000,4", "2^13"),
        (USAGE, "axinfo -a 0 -dir 1,0,0", "(1,0,0)"),
        (USAGE, "project -a 0 -m varaince", "variance"),
        (USAGE, "resample -s 4 4 4 -k bspln9", "bspln3"),
        (USAGE, "resample -s 4 4 4 -k dgauss:2", "dgauss:SIGMA,CUT"),
        (USAGE, "resample -s 4 4 4 -k hann:3mm", "unit"),
        (USAGE, "filter -k median:3 -ne renorm", "-ne"),
        (USAGE, "heq -b 4", "5"),
    ],
)
def test_unsuitable_use_names_its_cause(status, line, cause):
    first, _, rest = line.partition(" then ")
    assert cause in refusal(status, f"{first} -i in.nrrd" + (f" then {rest}" if rest else ""))
