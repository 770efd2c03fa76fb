"""Sending an array through a pipe, without a copy on this side."""

import ctypes
import os
from contextlib import AbstractContextManager

import numpy as np

from gput._nrrd import Nrrd

_vmsplice = ctypes.CDLL(None).vmsplice
_vmsplice.argtypes = [ctypes.c_int, ctypes.c_size_t * 2, ctypes.c_size_t, ctypes.c_uint]
_vmsplice.restype = ctypes.c_ssize_t


class ArrayPipe(AbstractContextManager["ArrayPipe"]):
    """The pipe holds the array's own pages, so this must live until its reader has ended."""

    def __init__(self, array: Nrrd) -> None:
        self._array = array
        reading, writing = os.pipe()
        self.reading = os.fdopen(reading, "rb", buffering=0)
        self._writing = os.fdopen(writing, "wb", buffering=0)

    def feed(self) -> None:
        """Call it on a thread, once the reader has started. It ends early if the reader does."""
        self.reading.close()
        with self._writing as pipe:
            pipe.write(self._array.header)
            rest = self._array.samples.reshape(-1).view(np.uint8)
            while rest.size > 0:
                span = (ctypes.c_size_t * 2)(rest.ctypes.data, rest.size)
                count = _vmsplice(pipe.fileno(), span, 1, 0)
                # After a signal, or in a sandbox without vmsplice. It raises if the reader is gone.
                rest = rest[count if count > 0 else pipe.write(rest.data) :]

    def __exit__(self, *_: object) -> None:
        self.reading.close()
        self._writing.close()
