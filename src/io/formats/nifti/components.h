#pragma once

#include "io/block_file.h"
#include "io/formats/nifti/fields.h"

// The order and the frame of the components of vectors and tensors. NIfTI has no field for a
// frame, so it goes by the intent:
//
//   1005, a symmetric matrix   the lower triangle by rows, along the voxel axes, as in ANTs
//   1006, a displacement       in RAS
//   1007, any other vector     in LPS, as in ITK
//
// ITK takes the vectors of a NRRD for LPS whatever its header says, so an array has them in LPS.
namespace gput::io {

// Describes `axis`, which is NIfTI's fifth, and says what must be done to the stored components.
void readComponents(const NiftiFields& fields, size_t axis, SampleBlock& block);

// What makes an array's components those that its file must hold.
std::optional<ComponentMap> niftiComponentMap(const Header& header);

void writeIntentOfComponents(const Header& header, NiftiFields& fields);

// The text of an extension that states a frame, for components that keep their numbers. Empty when
// the intent implies it.
std::string frameComment(const Header& header);

// Returns whether this is such an extension.
bool readFrameComment(std::string_view comment, Header& header);

}  // namespace gput::io
