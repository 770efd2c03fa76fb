#pragma once
#include <cstdlib>
#include "base/error.h"
#define tune(n, d)                       \
  ([&] {                                 \
    const char* v = std::getenv(n);      \
    return v ? std::atof(v) : double(d); \
  }())
