#pragma once

#include "io/formats/dicom/codecs.h"
#include "io/formats/dicom/instance.h"

namespace gput::io::dicom {

// Returns the smallest type that holds every value that these frames could have, by their headers.
// Throws Error if their rescale leaves no values.
SampleType typeOfValues(std::span<const Frame* const> frames);

// Reads frames, for one thread at a time. It keeps its buffers, and the last file open. Errors name
// the frame.
class FrameReader {
 public:
  // Fills `values` with the frame's rescaled greys, or its interleaved RGB.
  void readValues(const Frame& frame, SampleType type, Bytes values);

  // Returns the frame's stored samples, which are valid until the next call.
  ConstBytes readStored(const Frame& frame);

 private:
  Decoded decode(const Frame& frame, Bytes stored);
  void readRaw(const Frame& frame, Bytes stored);
  void readPixelData(int64_t offset, Bytes bytes) const;

  const Instance* file_ = nullptr;
  FileBytes bytes_;
  Scratch encoded_, stored_, between_;
};

}  // namespace gput::io::dicom
