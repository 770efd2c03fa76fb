#pragma once
#include <cstdlib>
inline double tune(const char* n, double d) {
  const char* v = std::getenv(n);
  return v ? std::atof(v) : d;
}
#include "base/error.h"
