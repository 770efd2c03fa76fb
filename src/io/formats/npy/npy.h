#pragma once

#include "io/formats/table.h"

namespace gput::io {

// NumPy's row in the table of formats. An array's sizes are its shape reversed.
Format npyFormat();

}  // namespace gput::io
