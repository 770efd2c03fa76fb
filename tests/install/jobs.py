"""What scripts/check-install runs with each installed module."""

import numpy as np

import gput

volume = np.random.default_rng(0).random((20, 30, 40))
assert np.array_equal(gput.run("project -a z -m max", volume), volume.max(0))
assert gput.table("stats --labels", volume > 0.5, volume)[0]["count"] == (volume > 0.5).sum()
