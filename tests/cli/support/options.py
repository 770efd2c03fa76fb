"""Reading the options of a command line, for the references."""

import re


def options_of(line):
    """The words after each option, by its spelling."""
    options, values = {}, []
    for word in line.split():
        if re.fullmatch(r"--?[a-z][a-z0-9-]*", word):
            values = options[word] = []
        else:
            values.append(word)
    return options


def floats(options, name, default=None):
    return [float(word) for word in options[name]] if name in options else default
