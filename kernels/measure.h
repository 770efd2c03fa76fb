#pragma once

// How a line of samples becomes one.
enum { MAX, MIN, MEAN, SUM };
