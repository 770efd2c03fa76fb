#pragma once

// How a line of samples becomes one.
enum { MAX, MIN, MEAN, SUM, L1, LINF, PRODUCT, L2, VARIANCE, DEVIATION };
