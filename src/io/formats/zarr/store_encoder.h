#pragma once

#include "io/store.h"

namespace gput::io::zarr {

// Writes an image with its pyramid. `version` is Zarr's: 3 for OME-Zarr 0.5, or 2 for 0.4.
std::unique_ptr<StoreEncoder> makeStoreEncoder(const StoreFolders& folders, const Header& header,
                                               Shrinking way, int version);

}  // namespace gput::io::zarr
