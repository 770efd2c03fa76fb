#pragma once

#include <memory>

#include "io/codec/strip_codec.h"

namespace gput::io {

// The run-length code of TIFF and DICOM.
std::unique_ptr<StripCodec> makePackBitsCodec();

}  // namespace gput::io
