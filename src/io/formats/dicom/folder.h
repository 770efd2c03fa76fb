#pragma once

#include "base/text.h"
#include "io/formats/dicom/instance.h"

namespace gput::io::dicom {

// The headers of the DICOM files in a folder and all folders below it, or of one file.
struct Collection {
  std::vector<std::unique_ptr<Instance>> instances;  // by name
};

// Reads the headers on every core. Other files are passed over, unless they may have been
// slices: those count as damaged. Throws Error if a limit is exceeded.
Collection scanFolder(const std::string& path);

// Returns the paths of the DICOM files, without parsing them.
Words listDicomFiles(const std::string& path);

}  // namespace gput::io::dicom
