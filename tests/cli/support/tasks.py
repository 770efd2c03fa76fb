"""Stopping gput at a known point of its work."""

import os

# LeakSanitizer cannot work in a process that is traced.
NO_LEAK_CHECK = {"ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0"}


def at_rename(number, action):
    """The words that run a command under strace, which acts on that rename, counted from 1."""
    return ["strace", "-o", "/dev/null", "-e", f"inject=/^rename:{action}:when={number}"]
