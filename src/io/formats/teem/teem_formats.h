#pragma once

#include "io/formats/table.h"

// The rows of the table of formats that Teem converts to and from NRRD.
namespace gput::io {

Format pnmFormat();
Format vtkFormat();
Format epsFormat();
Format textFormat();

}  // namespace gput::io
