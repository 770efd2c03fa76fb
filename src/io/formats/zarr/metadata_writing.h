#pragma once

#include "io/formats/zarr/annotations.h"
#include "io/formats/zarr/codecs.h"
#include "io/formats/zarr/pyramid.h"
#include "io/store.h"

// The metadata of a store that gput writes: OME-Zarr 0.5 in Zarr 3, or 0.4 in Zarr 2.
namespace gput::io::zarr {

BloscSettings bloscSettingsFor(int version);

StoreNode describeLevel(const StoredAxes& stored, const Pyramid::Level& level, SampleType type,
                        int version);
StoreNode describeImage(const Header& header, const StoredAxes& stored, const Pyramid& pyramid,
                        Shrinking way, const ChannelRange& rangeOf, int version);

}  // namespace gput::io::zarr
