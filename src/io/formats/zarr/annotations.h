#pragma once

#include <functional>

#include "array/header.h"
#include "io/formats/zarr/node.h"

// What OME-Zarr says of an image's values: `omero` for its channels, and `image-label`.
namespace gput::io::zarr {

// Adds them to a header whose axes have their roles. Entries that make no sense are passed over.
void readAnnotations(const StoreNode& group, Header& header);

// Returns the least and greatest value that a viewer should show of a channel.
using ChannelRange = std::function<std::array<double, 2>(int64_t channel)>;

// Each returns null if there is nothing to say. `channels` is the stored axis, of size 1 if none.
Json formatOmero(const Header& header, const Axis& channels, const ChannelRange& rangeOf);
Json formatImageLabel(const Header& header);

// True if `image-label` can hold the names of the header's segments.
bool holdsSegments(const Header& header);

}  // namespace gput::io::zarr
