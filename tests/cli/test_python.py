"""The Python module gives what NumPy and SciPy give, in NumPy's order of axes."""

import math
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

import gput
from support.arrays import load
from support.samples import noise

VOLUME = noise((9, 14, 20), "float32")


def boxes():
    labels = np.zeros(VOLUME.shape, "uint8")
    labels[1:3, 2:6, 3:9], labels[5:8, 7:9, 10:12] = 1, 7
    return labels


@pytest.mark.parametrize("unit", ["", "mm"])
def test_spacing_is_in_numpys_order(unit):
    found = gput.run("filter -k gauss:2mm,8", VOLUME, spacing=(3, 1, 2), unit=unit)
    expected = ndimage.gaussian_filter(VOLUME, (2 / 3, 2, 1), mode="nearest", truncate=8)
    np.testing.assert_allclose(found, expected, atol=1e-4 * np.abs(VOLUME).max())
    assert found.flags.writeable


def test_a_unit_converts_the_lengths_in_the_words():
    found = gput.run("filter -k gauss:0.002mm", VOLUME, spacing=(2, 2, 2), unit="um")
    np.testing.assert_allclose(found, gput.run("filter -k gauss:1", VOLUME), rtol=1e-5)


@pytest.mark.parametrize(
    "dtype", ["bool", "i1", "u1", "i2", ">u2", "i4", "u4", "i8", "u8", "f2", ">f8"]
)
def test_any_type_order_and_stride_comes_back(dtype):
    array = np.arange(120).reshape(4, 5, 6).astype(dtype)
    for view in (
        array,
        array.T,
        array[::-1, 1:, ::2],
        array[0, 0],
        np.broadcast_to(array, (2, 4, 5, 6)),
    ):
        np.testing.assert_array_equal(gput.run("copy", view), view)


def test_letters_name_the_axes_and_mark_time_or_channels():
    series = noise((3, 5, 8, 9), "uint16")
    for letter, axis in zip("tzyx", range(4), strict=True):
        found = gput.run("project -m max -a", letter, series, spacing=("t", 1, 1, 1))
        np.testing.assert_array_equal(found, series.max(axis))
    found = gput.run("filter -k median:3", series[0], spacing=("t", 1, 1))
    np.testing.assert_array_equal(
        found, ndimage.median_filter(series[0], (1, 3, 3), mode="nearest")
    )


def test_numbers_and_lists_of_axes_are_in_numpys_order():
    for line, expected in {
        "project -m max -a 0": VOLUME.max(0),
        "project -m max -a1": VOLUME.max(1),
        "flip --axis=-1": VOLUME[..., ::-1],
        "crop --minimum=1 2 3 -max=4 M M-1": VOLUME[1:5, 2:, 3:-1],
        "reshape -s14 9 20": VOLUME.reshape(14, 9, 20),
        "calc -x-1": -VOLUME - 1,
        "slice -a 0 2 -p 3 5": VOLUME[3, :, 5],
        "crop -min 1 2 3 -max 4 M M-1": VOLUME[1:5, 2:, 3:-1],
        "flip -a 0 then pad -min -1 0 0 -max M M M": np.r_[VOLUME[-1:], VOLUME[::-1]],
        "filter -k = max:3 max:5": ndimage.maximum_filter(VOLUME, (1, 3, 5), mode="nearest"),
        "filter -k max:3 --channel-axis 0": ndimage.maximum_filter(VOLUME, (1, 3, 3)),
    }.items():
        np.testing.assert_array_equal(gput.run(line, VOLUME), expected, line)
    assert gput.run("resample --spacing 1 1 2", VOLUME, spacing=(3, 1, 1)).shape == (27, 14, 10)
    planes = gput.run("deconvolve -n 2 --psf gauss:0,1,1", abs(VOLUME))
    alone = gput.run("deconvolve -n 2 --psf gauss:1", abs(VOLUME[4]))
    np.testing.assert_allclose(planes[4], alone, rtol=1e-3)


def test_channels_and_time_are_told_apart_in_any_place():
    stack = noise((3, 2, 4, 8, 9), "uint8")
    for letter, axis in ("t", 0), ("c", 1):
        found = gput.run("project -m max -a", letter, stack, spacing=("t", "c", 1, 1, 1))
        np.testing.assert_array_equal(found, stack.max(axis))


def test_a_mask_is_bool_and_a_label_map_stays_one():
    mask = gput.run("calc 'x > 0'", VOLUME)
    np.testing.assert_array_equal(VOLUME[mask], VOLUME[VOLUME > 0])
    specks = np.zeros(VOLUME.shape, bool)
    specks[4, 7, [3, 9, 15]] = True
    labels = gput.run("label", specks)
    for same in (labels, labels[::-1]):
        assert list(np.bincount(gput.run("morph dilate -r 1", same).ravel())[1:]) == [7, 7, 7]


def test_the_input_is_never_passed_over(volume):
    assert len(gput.table("stats", VOLUME, VOLUME + 1)) == 2
    for words in (["copy", VOLUME], ["copy", Path("in.nrrd")], ["copy -i in.nrrd"]):
        with pytest.raises(gput.Error):
            gput.run(*words, VOLUME)
    with pytest.raises(gput.Error, match=r"gput\.table"):
        gput.run("stats", VOLUME)


def test_arrays_among_the_words_are_operands():
    other = VOLUME[::-1]
    np.testing.assert_array_equal(gput.run("2op max", other, VOLUME), np.maximum(other, VOLUME))
    np.testing.assert_array_equal(gput.run("2op - - ", other, VOLUME), VOLUME - other)
    np.testing.assert_array_equal(gput.run("join -a z -i", other, VOLUME), [*other, *VOLUME])
    np.testing.assert_array_equal(gput.run("2op -", other, VOLUME), other - VOLUME)
    found = gput.run("calc 'm ? x : y' m=", boxes() > 0, "y=", other, "then flip -a x", VOLUME)
    np.testing.assert_array_equal(found, np.where(boxes(), VOLUME, other)[..., ::-1])


def test_arrays_far_larger_than_a_pipe_go_in_together_and_on_threads():
    a, b = (noise((40, 200, 200), "float32", seed) for seed in (1, 2))
    with ThreadPoolExecutor(2) as pool:
        for found in pool.map(lambda _: gput.run("2op min", a, b), range(2)):
            np.testing.assert_array_equal(found, np.minimum(a, b))
    assert gput.table("head", a)[0]["size_z"] == 40


def test_a_table_has_typed_cells():
    Path("my names.csv").write_text("1,007\n7,-left\n")
    rows = gput.table(
        "stats --shape --names",
        Path("my names.csv"),
        "--labels",
        boxes(),
        VOLUME,
        spacing=(3, 1, 0.5),
    )
    assert [(row["label"], row["name"], row["unit"]) for row in rows] == [
        (1, "007", None),
        (7, "-left", None),
    ]
    assert [row["volume"] for row in rows] == [48 * 1.5, 12 * 1.5]
    assert [rows[0][f"centroid_{axis}"] for axis in "zyx"] == [4.5, 3.5, 2.75]
    assert rows[1]["mean"] == pytest.approx(VOLUME[boxes() == 7].mean(dtype=float))


def test_a_mask_of_one_volume_serves_a_series():
    series = np.stack([VOLUME, 2 * VOLUME])
    rows = gput.table("stats --mask", boxes() > 0, series, spacing=("t", 3, 1, 1))
    assert [(row["frame"], row["max"]) for row in rows] == [
        (frame, pytest.approx(series[frame][boxes() > 0].max())) for frame in (0, 1)
    ]


def test_a_difference_is_no_failure():
    rows = gput.table("diff --surface 1", boxes() * (boxes() == 1), boxes())
    assert [(row["same"], row["dice"], row["hd95"]) for row in rows] == [
        (False, 1, 0),
        (False, 0, math.inf),
    ]
    assert gput.table("diff", VOLUME, VOLUME)[0]["same"] is True


def test_files_are_read_and_written():
    assert gput.run("copy -o", Path("-my file.nrrd"), VOLUME, spacing=(3, 2, 1)) is None
    assert load("-my file.nrrd").fields["spacings"].split() == ["1", "2", "3"]
    np.testing.assert_array_equal(gput.run("copy", Path("-my file.nrrd")), VOLUME)
    assert gput.run("color -s", 30, 20, VOLUME[0]).shape == (20, 30, 3)


def test_a_failure_has_gputs_message_and_a_note_is_passed_on(capsys):
    large = np.zeros((40, 200, 200), "float32")
    with pytest.raises(gput.Error, match="filter") as wrong_usage:
        gput.run("filtre", large)
    assert wrong_usage.value.status == 2
    with pytest.raises(gput.Error, match="array 1 is on another grid") as failure:
        gput.table("stats --labels", boxes(), large)
    assert failure.value.status == 1
    gput.run("filter", noise((8, 9, 3), "uint8"))
    assert "channels" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "options", "message"),
    [
        ([], {}, "name a command"),
        (["copy", VOLUME], {"spacing": (1, 1)}, "each axis"),
        (["copy", VOLUME], {"spacing": (1, 0, 1)}, "positive"),
        (["copy", VOLUME], {"unit": "um"}, "needs a spacing"),
        (["copy -i in.nrrd"], {"spacing": (1, 1, 1)}, "its own"),
        (["stats", VOLUME, "--shape"], {"spacing": (1, 1, 1)}, "last word"),
        (["flip -a 3", VOLUME], {}, "axis 3"),
        (["slice -a z -p 0 then flip -a 0", VOLUME], {}, "name it"),
        (["permute -p 1 0 2", VOLUME], {}, "NumPy"),
        (["copy", VOLUME[:0]], {}, "empty"),
        (["copy", VOLUME * 1j], {}, "complex"),
        (["copy", np.ma.masked_less(VOLUME, 0)], {}, "masked"),
        (["copy", [1, 2]], {}, "list"),
    ],
)
def test_wrong_arguments_are_named(words, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        gput.run(*words, **options)


def test_an_interrupt_ends_the_program_and_leaves_nothing_open():
    os.mkfifo("never.nrrd")
    before, writers, ended = os.listdir("/proc/self/fd"), [], threading.Event()

    def interrupt_once_it_reads():
        writers.append(os.open("never.nrrd", os.O_WRONLY))
        # Python does not wake for a signal that comes just before it blocks.
        while not ended.is_set():
            signal.pthread_kill(threading.main_thread().ident, signal.SIGUSR1)
            ended.wait(5)

    earlier = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    threading.Thread(target=interrupt_once_it_reads).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            gput.run("2op + never.nrrd", np.zeros((40, 200, 200)))
    finally:
        ended.set()
    signal.signal(signal.SIGUSR1, earlier)
    with pytest.raises(BrokenPipeError):
        os.write(writers[0], b"N")
    os.close(writers[0])
    assert os.listdir("/proc/self/fd") == before
