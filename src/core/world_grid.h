#pragma once

#include "core/header.h"

namespace gput {

// Whether two arrays of one shape say that their samples lie at different places in the world.
bool gridsDiffer(const Header& a, const Header& b);

// What turns each coordinate of a space into left, posterior and superior.
double signInLps(const Header& header, size_t coordinate);

}  // namespace gput
