#pragma once

#include "io/formats/dicom/pixel_format.h"

namespace gput::io::dicom {

// What a codestream says about its samples, which may contradict the file's header.
struct Decoded {
  int bits;  // the low bits of each sample that hold its value
  bool isPlanar = false;
  ColourModel model;
};

// Decodes one compressed frame into `stored`, as samples of the format's type in the host's byte
// order. Throws Error if it is damaged, or has other sizes than the format.
Decoded decodeFrame(ConstBytes stream, const PixelFormat& format, Bytes stored);

// In jpeg2000.cpp.
Decoded decodeJpeg2000(ConstBytes stream, const PixelFormat& format, Bytes stored);

// The sizes in a codestream's own header.
struct CodedSizes {
  // Throws Error unless they are the format's.
  void check(const PixelFormat& format) const;

  int64_t columns, rows, samples;
  int precision;
};

}  // namespace gput::io::dicom
