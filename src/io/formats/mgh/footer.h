#pragma once

#include "array/keys/keys.h"
#include "io/file/byte_source.h"

namespace gput::io {

// What gput takes from the fields that follow an MGH file's samples. The other fields hold paths
// and command lines, which may name a patient.
struct MghFooter {
  double repetitionTime = 0;       // in ms, or 0 if it is not stated
  BySegment<SegmentStyle> labels;  // from the colour table
  std::string fault;               // why the colour table was left out, if it was
};

// `input` is at the first byte after the samples. Every part of the footer is optional.
MghFooter readMghFooter(ByteSource& input);

}  // namespace gput::io
