#pragma once

#include <map>

#include "io/formats/dicom/positions.h"

// The frames that share a position: time points, echoes, and the like.
namespace gput::io::dicom {

// For each frame, any others whose headers equal its own. Their pixels must be equal too.
using Copies = std::multimap<const Frame*, const Frame*>;

// Orders the frames of each position so that those with one index make a volume, and takes out the
// copies. Throws Error, naming the frames at fault, unless every volume has every slice.
Copies sortIntoVolumes(std::vector<Frames>& groups);

// Adds an axis for time or another series, and one for echoes, as the sorted frames of a position
// need.
void addRepeatAxes(const Frames& repeats, Header& header);

bool isDiffusion(const Frames& repeats);

}  // namespace gput::io::dicom
