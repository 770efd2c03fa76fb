"""Sepia and quantize, written plainly, in double precision."""

import numpy as np

SEPIA = np.array([[0.393, 0.769, 0.189], [0.349, 0.686, 0.168], [0.272, 0.534, 0.131]])


def sepia(data, amount=1.0):
    """The clamped but unrounded result for a picture with or without a channel axis."""
    channels = data.reshape(-1, *data.shape[-2:]).astype(float)
    colour_count = 3 if len(channels) >= 3 else 1
    colour = np.broadcast_to(channels[:colour_count], (3, *data.shape[-2:]))
    toned = np.tensordot(amount * SEPIA + (1 - amount) * np.eye(3), colour, axes=1)
    white = 1 if data.dtype.kind == "f" else np.iinfo(data.dtype).max
    return np.concatenate([toned.clip(0, white), channels[colour_count:]])


def quantize(data, low, high, gamma=1.0):
    """Eight-bit codes for a range."""
    values = np.nan_to_num(data.astype(float), nan=low).clip(low, high)
    if gamma != 1:
        values = (high - low) * ((values - low) / (high - low)) ** (1 / gamma) + low
    return np.minimum(np.floor(256 * (values - low) / (high - low)), 255).astype("uint8")
