#pragma once

// Under a kernel with negative lobes, the weights of the finite samples may all but cancel. Unless
// they have more than this share of its gain, the nearest sample stands in for the missing ones.
#define LEAST_LOBED_SHARE 0.25f
