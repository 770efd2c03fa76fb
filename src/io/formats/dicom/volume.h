#pragma once

#include <map>

#include "io/formats/dicom/positions.h"

namespace gput::io::dicom {

// The frames of a series, arranged as an array: slices, then time points or the like, then echoes.
struct Volume {
  // Throws Error, naming the frames at fault, unless they fill a regular grid. With
  // `mayBeUneven` the slices need only lie on one line.
  Volume(const Frames& all, bool mayBeUneven);

  Header header;
  Frames frames;  // in the array's order

  // Other frames whose headers equal those of one in `frames`. Their pixels must be equal too.
  std::multimap<const Frame*, const Frame*> copies;

  // If the slices are uneven: where each lies, in steps of the header's evenly spaced grid.
  std::vector<double> slicePositions;

  bool isDiffusion = false;
};

}  // namespace gput::io::dicom
