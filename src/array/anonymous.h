#pragma once

#include "array/header.h"

namespace gput {

// Leaves only geometry, kinds, ranges and colours. A figure is passed round, and the free text of a
// scan may hold its patient's name, or a path with that name in it.
Header anonymous(Header header);

}  // namespace gput
