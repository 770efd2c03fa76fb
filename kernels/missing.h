#pragma once

// Under a filter with negative lobes, the weights of the finite samples may nearly cancel. Unless
// they exceed this fraction of the filter's gain, the nearest sample fills in the missing ones.
#define LEAST_LOBED_SHARE 0.25f
