#pragma once

namespace gput::io {

// Whether files are read and written as unu does it. Set it before any thread starts.
void setAsUnu(bool asUnu);
bool isAsUnu();

}  // namespace gput::io
