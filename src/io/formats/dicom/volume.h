#pragma once

#include "base/text.h"
#include "io/formats/dicom/repeats.h"

namespace gput::io::dicom {

// The frames of a series, arranged as an array: slices, then time points or the like, then echoes.
struct Volume {
  // Throws Error, naming the frames at fault, unless they fill a regular grid. With
  // `mayBeUneven` the slices need only lie on one line.
  Volume(const Frames& all, bool mayBeUneven);

  Header header;
  Frames frames;  // in the array's order
  Copies copies;

  // If the slices are uneven: where each lies, in steps of the header's evenly spaced grid.
  std::vector<double> slicePositions;

  Words notes;  // for the user
};

}  // namespace gput::io::dicom
