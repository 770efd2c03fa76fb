"""The options that all figures share: -s, --background, --bar, --frame, and a file without -i."""

import numpy as np
import pytest

from support.arrays import Nrrd, decode, load
from support.pictures import boxes_of, is_grey, read_text, where
from support.programs import FAILURE, apply, gput, refusal, run
from support.samples import blobs, in_space

PAGE = (250, 240, 200)
VOLUME = blobs((20, 16, 12)).astype("uint16")
FIGURES = ["view", "render", "color"]


def input_for(command, data=VOLUME):
    """A volume, or a slice of it for `color`. A further axis is time."""
    if command == "color":
        data = data[:, :, 6]
    dimension = 2 if command == "color" else 3
    kinds = ["domain"] * dimension + ["time"] * (data.ndim - dimension)
    return Nrrd(data, {"kinds": " ".join(kinds)})


def series():
    return np.stack([VOLUME, VOLUME[::-1] // 9, VOLUME[:, ::-1]], axis=-1)


@pytest.mark.parametrize("command", FIGURES)
def test_one_number_is_the_height_and_two_are_the_whole_size(command):
    plain = apply(f"{command} -s 120", input_for(command)).data
    assert plain.shape[2] == 120
    with_bar = apply(f"{command} -s 120 --bar", input_for(command)).data
    assert np.array_equal(with_bar[:, : plain.shape[1]], plain)
    assert len(np.unique(with_bar[2, plain.shape[1] + 15])) > 30
    for options in ("", "--bar"):
        assert apply(f"{command} -s 201 333 {options}", input_for(command)).data.shape == (
            3,
            201,
            333,
        )
    assert "no room" in refusal(FAILURE, f"{command} -s 40 200 --bar", input_for(command))


def test_a_picture_is_fitted_undistorted_on_the_background():
    line = "color -s 200 100 -min 0 -max 1 --channels blue --background faf0c8"
    picture = apply(line, Nrrd(np.ones((10, 20), "uint8"))).data
    assert boxes_of(~where(picture, PAGE)) == [np.s_[75:125, 0:100]]


@pytest.mark.parametrize("command", [*FIGURES, "sheet"])
def test_the_background_shows_where_there_is_nothing_and_text_suits_it(command):
    data = np.where(VOLUME > 900, VOLUME, np.float32("nan"))
    given = input_for("color" if command == "sheet" else command, data)
    picture = apply(f"{command} -s 200 --bar --background faf0c8", given).data
    assert where(picture, PAGE).mean() > 0.5
    labels = picture[:, -30:]
    assert labels.min() < 60
    assert (labels <= np.reshape(PAGE, (3, 1, 1))).all()


def test_channels_on_a_light_page_keep_their_colours():
    stains = np.zeros((2, 20, 20, 20), "uint8")
    stains[0, 2:9, 5:15, 5:15], stains[1, 11:18, 5:15, 5:15] = 200, 200
    given = in_space(stains, np.eye(3), kind="list")
    on_black, on_white = (
        apply(f"render -s 40 --background {c}", given).data for c in ("black", "white")
    )
    assert where(on_white, (255, 255, 255))[20].all()
    for x in (10, 29):
        assert np.array_equal(on_white[:, x, 20], on_black[:, x, 20])
        assert not is_grey(on_white[:, x, 20])


@pytest.mark.parametrize("command", [*FIGURES, "mip"])
def test_a_frame_is_that_volume_and_a_single_volume_ignores_it(command):
    alone = gput(f"{command} -s 48", input_for(command, series()[..., 1]))
    assert np.array_equal(
        apply(f"{command} -s 48 --frame 1", input_for(command, series())).data, decode(alone).data
    )
    assert gput(f"{command} -s 48 --frame 7", input_for(command, series()[..., 1])) == alone
    assert "0 to 2" in refusal(FAILURE, f"{command} --frame 3", input_for(command, series()))


@pytest.mark.parametrize("command", FIGURES)
def test_a_still_of_a_series_is_its_first_frame_and_says_so(command):
    result = run(f"{command} -s 400 -o still.png", input_for(command, series()))
    assert (result.returncode, result.stderr) == (0, "")
    still = load("still.png").data
    captions = [f"frame {number} of {count}" for number in (0, 1) for count in (2, 3, 30)]
    assert read_text(still[0, :, -19:], captions) == "frame 0 of 3"

    others_changed = series()
    others_changed[..., 1:] = 60000
    gput(f"{command} -s 400 -o again.png", input_for(command, others_changed))
    assert np.array_equal(load("again.png").data, still)
    assert apply(f"{command} -s 32", input_for(command, series())).data.shape[-1] == 3


@pytest.mark.parametrize("command", ["view --bare", "mip"])
def test_a_still_with_no_caption_says_so_in_a_note(command):
    assert "frame 0 of 3" in run(f"{command} -s 48 -o a.png", input_for("view", series())).stderr


@pytest.mark.parametrize(
    "line",
    [
        "view a.nrrd -s 48",
        "view -s 48 a.nrrd",
        "view -s 48 --planes axial mip a.nrrd",
        "view --window soft a.nrrd -s 48",
        "view a.nrrd -s 48 --overlay -",
        "render -s 24 a.nrrd",
        "mip -s 24 20 a.nrrd",
        "color --channels red a.nrrd",
        "sheet -s 16 a.nrrd",
    ],
)
def test_a_file_needs_no_i(line):
    input_for("view").save("a.nrrd")
    mask = Nrrd((VOLUME > 900).astype("uint8"))
    assert gput(line, mask) == gput(line.replace("a.nrrd", "-i a.nrrd"), mask)


@pytest.mark.parametrize("first", ["", "view --bare -s 128 --planes axial", "mip -s 128"])
def test_a_sheet_of_a_cohort_has_one_cell_for_each_file(first):
    input_for("view").save("one.nrrd")
    input_for("view", series()).save("many.nrrd")
    chain = f"{first} one.nrrd many.nrrd then sheet" if first else "sheet one.nrrd many.nrrd"
    chain += " -s 240 128 --columns 9"
    left, right = np.split(apply(f"{chain} --bare").data, 2, axis=1)
    assert left.shape == (3, 240, 128)
    assert left.max() > 200
    assert np.array_equal(left, right)
    captions = apply(f"{chain} --background black").data[0, :, 134:]
    texts = ["one", "many", "many 0", "many, frame 0 of 3", "many, frame 1 of 3"]
    assert [read_text(half, texts) for half in (captions[:245], captions[245:])] == texts[::3]


def test_a_sheet_keeps_every_view_of_a_turntable_and_every_frame_of_one_input():
    for name in ("a.nrrd", "b.nrrd"):
        input_for("view").save(name)
    sheet = "sheet --bare -s 16 --columns 99"
    assert (
        apply(f"mip a.nrrd b.nrrd -s 16 --turntable 3 then color then {sheet}").data.shape[1] == 96
    )
    assert apply(f"mip -s 16 then {sheet}", input_for("view", series())).data.shape[1] == 48


@pytest.mark.parametrize("command", ["mip", "render"])
@pytest.mark.parametrize(
    ("depth", "oriented", "view"),
    [(6, False, "axial"), (12, False, "anterior"), (6, True, "anterior")],
)
def test_only_a_flat_stack_with_no_orientation_is_seen_along_z(command, depth, oriented, view):
    data = VOLUME[:, :, :depth]
    given = in_space(data, np.eye(3)) if oriented else Nrrd(data)
    assert gput(f"{command} -s 24", given) == gput(f"{command} -s 24 --view {view}", given)


def test_files_among_the_options_keep_their_order():
    for number, name in enumerate(("a.nrrd", "b.nrrd", "c")):
        Nrrd(np.full((3, 4, 4), 10 * number, "uint8")).save(name)
    sheet = apply("sheet --bare a.nrrd --columns 3 -s 16 b.nrrd c").data
    assert list(sheet[0, ::16, 0]) == [0, 10, 20]
