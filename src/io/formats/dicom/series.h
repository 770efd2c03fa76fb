#pragma once

#include "io/formats/dicom/folder.h"
#include "io/formats/dicom/positions.h"

namespace gput::io::dicom {

// The frames that make one array: a series, or a part of one with its own size, orientation or
// type.
struct Series {
  // Returns its number, modality and kind, which identify nobody: "series 5, MR, sagittal, phase".
  [[nodiscard]] std::string name() const;

  const Instance* first = nullptr;  // any of its files
  Frames frames;                    // empty only if there is trouble
  std::string trouble;              // why it cannot be read, with the file's name, or empty
  std::string part;                 // what sets it apart from the rest of its series, or empty
};

// Sorts files into series, in an order that does not depend on their names. A damaged file gives
// trouble to each series that it may belong to. Objects that are not images are left out.
std::vector<Series> findSeries(const Collection& files);

}  // namespace gput::io::dicom
