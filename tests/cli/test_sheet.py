"""`sheet`."""

import os
from pathlib import Path

import numpy as np
import pytest

from support.arrays import Nrrd, decode, load
from support.compare import files_in
from support.pictures import is_grey
from support.programs import FAILURE, IS_SANITIZED, USAGE, apply, gput, refusal, run
from support.samples import noise, small_volume

# Of a captioned sheet of square pictures at -s 128.
GAP, PITCH = 5, 133
GUTTER = 36


def level(value, shape=(16, 16)):
    return Nrrd(np.full((3, *shape), value, "uint8"))


def save_levels(*names):
    for number, name in enumerate(names):
        level(10 * (number + 1)).save(name)
    Path("list").write_bytes(b"\n".join(map(os.fsencode, names)))
    return "--files-from list"


def captions(picture):
    """The ink below each cell of a single row, which must leave the gaps clean."""
    strip = picture[0, :, GAP + 128 :] != GUTTER
    assert not strip[np.arange(len(strip)) % PITCH < GAP].any()
    assert not strip[:, -2:].any()
    return [strip[left : left + 128] for left in range(GAP, len(strip), PITCH)]


def captions_of(*names):
    return captions(apply(f"sheet -s 128 --columns 99 {save_levels(*names)}").data)


def test_a_bare_sheet_is_its_pictures_in_rows():
    pictures = noise((5, 3, 20, 16), "uint8")
    for number, picture in enumerate(pictures):
        Nrrd(picture).save(f"{number}.nrrd")
    found = apply("sheet -s 16 --bare --columns 3 -i " + " ".join(f"{n}.nrrd" for n in range(5)))
    cells = [*pictures, 0 * pictures[0]]
    rows = [np.concatenate(cells[first : first + 3], axis=1) for first in (0, 3)]
    assert (found.data == np.concatenate(rows, axis=2)).all()


def test_a_series_gives_the_sheet_of_its_frames(volume):
    gput("mip -s 32 32 --turntable 6 -i in.nrrd then color -o 'turn/{frame}.png'")
    frames = " ".join(f"turn/{frame}.png" for frame in range(6))
    whole = gput("mip -s 32 32 --turntable 6 -i in.nrrd then sheet -s 64")
    assert whole == gput(f"sheet -s 64 -i {frames}")
    assert whole == gput("mip -s 32 32 --turntable 6 then sheet -s 64 --memory 1M", volume)


def test_pictures_of_other_shapes_are_centred_and_undistorted():
    level(200, (32, 16)).save("wide.nrrd")
    Nrrd(level(200).data, {"spacings": "nan 1 2"}).save("tall.nrrd")
    row = apply("sheet -s 32 --bare --columns 2 -i wide.nrrd tall.nrrd").data[0, :, 16]
    assert row.tolist() == [200] * 64 + [0] * 24 + [200] * 16 + [0] * 24


def test_a_mask_shows():
    mask = Nrrd(np.eye(16, dtype="uint8"))
    assert (apply("sheet -s 16 --bare", mask).data == 255 * mask.data).all()


def test_any_name_stays_in_its_cell():
    names = [
        "W" * 240,
        "患者の胸部" * 14,
        "مريض رقم ١٢ " * 8,
        "Ångström Ω ж",
        "रोगी",
        "Z" + "\u0301\u0316" * 50,
        "a\tb {stem} %s",
        os.fsdecode(b"caf\xe9"),
        "😀",
    ]
    inks = captions_of(*(f"{name}.nrrd" for name in names))
    assert len(inks) == len(names)
    assert all(ink.any() for ink in inks)


def test_other_scripts_have_letters_of_their_own():
    first, second = captions_of("患.nrrd", "者.nrrd")
    assert (first != second).any()


def test_long_names_keep_both_ends():
    middle = "-long" * 30
    inks = captions_of(f"a{middle}1.nrrd", f"a{middle}2.nrrd", f"b{middle}1.nrrd")
    assert len({ink.tobytes() for ink in inks}) == 3


def test_captions_are_stems_with_folders_only_where_needed():
    assert (
        captions_of("far/a.nrrd", "far/b.nrrd")[0] == captions_of("a.nhdr.nrrd", "a.nrrd")[1]
    ).all()
    first, second = captions_of("one/anat/t1.nrrd", "two/anat/t1.nrrd")
    assert (first != second).any()


@pytest.mark.parametrize("damage", [b"not a NRRD", None, "cut"])
def test_a_failed_input_gets_a_marked_cell(damage):
    for name in "ac":
        small_volume().save(f"{name}.nrrd")
    if damage:
        Path("b.nrrd").write_bytes(
            small_volume().encode("gzip")[:-6] if damage == "cut" else damage
        )
    result = run("mip -s 16 16 -i a.nrrd b.nrrd c.nrrd then sheet -s 128 --columns 3")
    assert result.returncode == FAILURE
    assert "b.nrrd" in result.stderr
    picture = decode(result.stdout).data
    first, failed, last = (
        picture[:, GAP + n * PITCH :][:, :128, GAP : GAP + 128] for n in range(3)
    )
    assert is_grey(first)
    assert (first == last).all()
    assert (failed[0] > failed[1]).all()
    assert captions(picture)[1].any()


def test_a_pattern_makes_a_sheet_for_each_name():
    inputs = save_levels("a/1.nrrd", "b/1.nrrd", "a/2.nrrd")
    line = f"sheet -s 16 --bare {inputs} -o '{{dir}}/sheet.png'"
    gput(line)
    assert load("a/sheet.png").data[0, ::16, 0].tolist() == [10, 30]
    assert load("b/sheet.png").data[0, ::16, 0].tolist() == [20]
    kept = Path("b/sheet.png").read_bytes()
    Path("a/sheet.png").write_bytes(kept)
    gput(f"{line} --skip-existing")
    assert Path("a/sheet.png").read_bytes() == kept


@pytest.mark.parametrize("inputs", ["a.nrrd", "a.nrrd b.nrrd", "b.nrrd a.nrrd"])
def test_a_sheet_never_replaces_an_input(inputs):
    save_levels("a.nrrd", "b.nrrd")
    before = files_in()
    assert "also an input" in refusal(USAGE, f"sheet -i {inputs} -o a.nrrd")
    assert files_in() == before


@pytest.mark.skipif(IS_SANITIZED, reason="the sanitizers keep freed memory")
def test_a_thousand_scans_take_no_more_memory_than_a_few():
    small_volume().save("scan.nrrd")

    def peak(count):
        Path("list").write_text("scan.nrrd\n" * count)
        line = "mip -s 32 32 --files-from list then sheet -o sheet.png"
        gput(line, under=["time", "-f", "%M", "-o", "peak.txt"])
        return int(Path("peak.txt").read_text())

    peak(2)
    few, many = peak(20), peak(1000)
    # The cells alone are 197 MB.
    assert many - few < 40_000


@pytest.mark.parametrize(
    ("status", "line", "cause"),
    [
        (USAGE, "sheet then flip -a 1", "must end the chain"),
        (USAGE, "sheet --shard 0/2", "--shard"),
        (USAGE, "sheet -o '{frame}.png'", "{frame}"),
        (FAILURE, "sheet --files-from many -o sheet.png", "up to 20000"),
        (FAILURE, "axinsert -a 3 -s 30000 then sheet", "up to 20000"),
        (FAILURE, "axinsert -a 3 -s 40 then sheet -s 2048 --columns 40", "65535"),
    ],
)
def test_refusals(status, line, cause):
    Path("many").write_text("a.nrrd\n" * 20001)
    assert cause in refusal(status, line, level(1))
