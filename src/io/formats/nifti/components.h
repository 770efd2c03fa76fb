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
// ITK assumes that a NRRD's vectors are in LPS whatever its header says, so gput keeps them in LPS.
namespace gput::io {

// Sets the kind of `axis`, which is NIfTI's fifth, and the block's map for the stored components.
void readComponents(const NiftiFields& fields, size_t axis, SampleBlock& block);

// Returns the map from an array's components to those that NIfTI stores, if they differ.
std::optional<ComponentMap> niftiComponentMap(const Header& header);

void writeIntentOfComponents(const Header& header, NiftiFields& fields);

// Returns the text of an extension that states the measurement frame, for components that are
// stored unchanged. Returns no text if the intent implies the frame.
std::string frameComment(const Header& header);

// Applies such an extension to the header. Returns false if the comment is not one.
bool readFrameComment(std::string_view comment, Header& header);

}  // namespace gput::io
