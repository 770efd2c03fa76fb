"""Rewriting a command's axes from NumPy's order to gput's, in which x comes first."""

import re
from itertools import groupby

# The options that take a value for each axis, by their names without dashes.
_CORNERS = {"min", "minimum", "max", "maximum"}
_LISTS = {
    "crop": _CORNERS,
    "filter": {"k", "kernel"},
    "geometry": {"spacing"},
    "inset": _CORNERS,
    "pad": {"size", *_CORNERS},
    "resample": {"s", "size", "spacing", "off", "offset", *_CORNERS},
    "reshape": {"s", "size"},
    "reslice": {"spacing"},
}

# In these, -a names axes that the array has. In others it may name a place between two.
_TAKE_AXES = {"axinfo", "dice", "flip", "join", "project", "slice", "swap"}

# An option with its first value in the same word, as --spacing=3 or -a0.
_JOINED = re.compile(r"(--?[a-z-]+)=(.+)|(-[a-z])(-?\d+)")
_AXIS_OPTIONS = {"a", "axis", "axes", "channel-axis", "psf"}


def _by_option(words: list[str | None]) -> list[list[str | None]]:
    """Each group is an option and its values, but the first, which begins with the command."""
    groups: list[list[str | None]] = [[]]
    rewritten = _AXIS_OPTIONS | _LISTS.get(str(words[0]), set())
    for place, word in enumerate(words):
        joined = _JOINED.fullmatch(word or "")
        is_expression = place == 1 and words[0] == "calc"
        if joined and (joined[1] or joined[3]).lstrip("-") in rewritten and not is_expression:
            groups.append([*filter(None, joined.groups())])
        elif re.match("--?[a-z]", word or ""):
            groups.append([word])
        else:
            groups[-1].append(word)
    return groups


def _axis(word: str | None, dimension: int | None) -> str | None:
    if word is None or not re.fullmatch(r"-?\d+", word):
        return word
    if dimension is None or not -dimension <= int(word) < dimension:
        raise ValueError(
            f"axis {word} cannot be given by its number here; name it x, y, z, c or t, "
            "or leave that step to NumPy"
        )
    return str(dimension - 1 - int(word) % dimension)


def _command_in_gputs_order(words: list[str | None], dimension: int | None) -> list[str | None]:
    command = str(words[0])
    result, *options = _by_option(words)
    for option, *values in options:
        name = str(option).lstrip("-")
        if name in _LISTS.get(command, ()):
            values.reverse()
        elif name == "psf" and values and str(values[0]).startswith("gauss"):
            kind, _, sigmas = str(values[0]).partition(":")
            values[0] = f"{kind}:{','.join(sigmas.split(',')[::-1])}"
        elif name == "channel-axis":
            values = [_axis(value, dimension) for value in values]
        elif command == "permute" or (name in ("a", "axis", "axes") and command != "heq"):
            is_plain = command in _TAKE_AXES and not {"-incr", "--incr"} & set(words)
            values = [_axis(value, dimension if is_plain else None) for value in values]
        result += [option, *values]
    return result


def in_gputs_order(words: list[str | None], dimension: int) -> list[str | None]:
    """None stands for an array. Only the first command's number of axes is known."""
    result: list[str | None] = []
    for is_then, group in groupby(words, lambda word: word == "then"):
        part = list(group)
        result += part if is_then else _command_in_gputs_order(part, None if result else dimension)
    return result
