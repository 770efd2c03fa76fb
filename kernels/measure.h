#pragma once

// How a projection reduces a line of samples to one value. See src/ops/measure.h.
enum { MAX, MIN, MEAN, SUM, L1, LINF, PRODUCT, L2, VARIANCE, DEVIATION };
