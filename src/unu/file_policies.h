#pragma once

#include "io/options.h"

namespace gput::unu {

// The policies with which files are read and written as unu does it.
io::Policies filePolicies();

}  // namespace gput::unu
