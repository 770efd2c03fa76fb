"""What every command promises about its words, its messages and its exit status."""

import os
import pty
import re

import numpy as np
import pytest

from support.arrays import Nrrd
from support.compare import assert_samples, files_in
from support.programs import (
    FAILURE,
    ROOT,
    USAGE,
    apply,
    gput,
    listed_commands,
    output_of,
    refusal,
    run,
)
from support.samples import noise

COMMANDS = "mip filter sepia copy quantize project resample crop slice 1op 2op 3op head minmax diff"
COMMANDS += " devices"


@pytest.fixture
def terminal():
    controller, follower = pty.openpty()
    yield follower
    os.close(follower)
    os.close(controller)


@pytest.mark.parametrize("line", ["", "--help"])
def test_overview_lists_every_command_in_two_screens(line):
    lines = gput(line).decode().splitlines()
    assert len(lines) <= 48
    assert max(map(len, lines)) <= 80
    listed = listed_commands()
    pages = [page.stem.removeprefix("gput-") for page in ROOT.glob("man/gput-*.1")]
    assert sorted(name.rstrip("*") for name in listed) == sorted(pages)
    assert {"heq", "ccfind*"} <= set(listed)


@pytest.mark.parametrize("command", COMMANDS.split())
def test_help_succeeds(command):
    assert f"gput {command}" in gput(f"{command} --help").decode()


def test_overview_leads_with_everyday_commands_and_examples():
    text = gput("--help").decode()
    order = ["NIfTI", "\n  view ", "\n  stats ", "\n  gput view -i ", "\nAll commands", "ccfind*"]
    assert sorted(order, key=text.index) == order


def test_help_of_a_command_leaves_the_rarer_common_options_to_help_options(volume):
    text, options = gput("flip --help").decode(), gput("help options").decode()
    assert text.index("--axis") < text.index("--input") < text.index("gput help options")
    for name in ("--fps", "--encoding", "--shard", "--memory"):
        assert (name in text, name in options) == (False, True)
    assert gput("flip -a 0 --fps 10", volume) == gput("flip -a 0", volume)


@pytest.mark.parametrize(
    ("word", "commands"),
    [
        ("mask", "morph calc"),
        ("merge", "join"),
        ("info", "head stats"),
        ("smooth", "filter"),
        ("Threshold", "calc"),
        ("resize", "resample"),
        ("histogram", "dhisto histo"),
        ("rotate", "reorient reslice"),
    ],
)
def test_unknown_command_is_answered_by_meaning(word, commands):
    assert re.findall(r'"(\w+)" \(', refusal(USAGE, word)) == commands.split()


def test_version():
    assert re.match(rb"gput \d+\.\d+\.\d+", gput("--version"))


@pytest.mark.parametrize(
    ("line", "nearest"),
    [
        ("quantise", "quantize"),
        ("copy then fliter", "filter"),
        ("filter -k medain:3", "median"),
        ("mip --view anterier", "anterior"),
    ],
)
def test_mistyped_word_suggests_the_nearest(line, nearest):
    assert nearest in refusal(USAGE, line)


@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("copy --nonsense", "--nonsense"),
        ("copy stray", "stray"),
        ("copy -o", "-o"),
        ("copy -e zip", "zip"),
        ("copy -f jpeg", "jpeg"),
        ("copy -o out.jpg", "-f"),
        ("copy --memory lots", "lots"),
        ("copy --memory -5M", "memory"),
        ("quantize -min", "min"),
        ("mip -s 1 -inf", "-inf"),
        ("copy then", "then"),
        ("copy then then copy", "then"),
        ("copy then copy -i in.nrrd", "-i"),
        ("copy -o out.nrrd then copy", "-o"),
    ],
)
def test_wrong_command_line_exits_2_and_writes_nothing(line, word, volume):
    assert word in refusal(USAGE, line, volume)
    assert list(files_in()) == ["in.nrrd"]


def test_missing_input_is_named_with_its_cause():
    message = refusal(FAILURE, "copy -i absent.nrrd")
    assert "absent.nrrd" in message
    assert "no such file" in message.lower()


@pytest.mark.parametrize("content", [b"", b"GIF89a and so on"])
def test_unknown_content_on_standard_input_is_a_failure(content):
    assert "standard input" in refusal(FAILURE, "copy", content)


def test_one_dash_and_two_dash_long_options_agree(volume):
    assert gput("quantize -min 200 -max 900", volume) == gput(
        "quantize --min 200 --max 900 --bits 8", volume
    )


def test_negative_numbers_are_values_anywhere_in_a_list(volume):
    line = "mip -s 12 10 -fr {} -up {}"
    assert gput(line.format("-40 -.5 -1e1", "0 -.5 -1"), volume) == gput(
        line.format("-40.0 -0.5 -10", "0 -0.5 -1.0"), volume
    )


@pytest.mark.parametrize(("word", "value"), [("-inf", -np.inf), ("-.5", -0.5), ("010", 10)])
def test_number_as_an_operand(word, value):
    assert apply(f"2op + - {word}", Nrrd(np.zeros(1, "float32"))).data.tolist() == [value]


@pytest.mark.parametrize(("word", "place"), [("010", 10), ("08", 8)])
def test_leading_zero_is_not_octal(word, place, volume):
    assert_samples(apply(f"slice -a 2 -p {word}", volume).data, volume.data[:, :, place])
    assert apply(f"mip -s {word} 4", volume).data.shape == (place, 4)


def test_file_names_are_taken_as_they_are():
    array = Nrrd(noise((5, 4), "uint8")).save("[a,b] größe.nrrd")
    assert_samples(apply("copy -i '[a,b] größe.nrrd'").data, array.data)


def test_success_is_silent_and_timing_goes_to_standard_error(volume, device):
    plain, timed = run("filter", volume), run("filter --timing", volume)
    assert plain.stderr == ""
    assert output_of(timed) == output_of(plain)
    for word in ("start", "read", "write", "ms"):
        assert word in timed.stderr.lower()
    named = run(f"filter --timing --device {device['index']}", volume)
    assert f"device: {device['name']}" in named.stderr


def test_terminal_as_input_gets_advice(terminal):
    result = run("quantize", terminal)
    assert result.returncode == USAGE
    assert "-i" in result.stderr


def test_terminal_as_binary_output_gets_advice(terminal, volume):
    result = run("crop -min 0 0 0 -max 1 1 1", volume, stdout=terminal)
    assert result.returncode == USAGE
    assert "-o" in result.stderr


@pytest.mark.usefixtures("volume")
@pytest.mark.parametrize(
    "line", ["minmax in.nrrd", "crop -min 0 0 0 -max 1 1 1 -i in.nrrd -e ascii"]
)
def test_text_may_go_to_a_terminal(line, terminal):
    assert run(line, terminal, stdout=terminal).returncode == 0


@pytest.mark.parametrize("options", ["-ur", "-ur 640", "-ur 640x640 --view left"])
def test_too_few_values_get_the_form_to_type(options):
    assert "-ur must be followed by A B" in refusal(USAGE, f"mip {options}")


def test_turntable_into_one_png_suggests_frames(volume):
    assert "{frame}" in refusal(FAILURE, "mip -s 8 8 --turntable 5 -o turn.png", volume)
