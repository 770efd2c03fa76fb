#pragma once

#include "array/chunked_file.h"
#include "io/formats/zarr/array_metadata.h"

namespace gput::io::zarr {

// Gives the samples of the array in this folder. A chunk that has no file reads as the fill value.
// If `keptAxes` lists any, boxes have only those, and the others must have size 1.
std::shared_ptr<ChunkedFile> openChunks(std::filesystem::path folder, ArrayMetadata array,
                                        std::vector<size_t> keptAxes = {});

}  // namespace gput::io::zarr
