#pragma once

#include <functional>

#include "array/chunked_file.h"
#include "io/formats/dicom/frame_reader.h"

namespace gput::io::dicom {

// Fills `samples` with one plane of an array. Planes are numbered in file order.
using PlaneDecoder = std::function<void(int64_t plane, FrameReader& reader, Bytes samples)>;

// Returns an array whose chunks are its planes, each of which spans the first `planeAxes` axes.
std::shared_ptr<ChunkedFile> chunksOfPlanes(const Header& header, size_t planeAxes,
                                            PlaneDecoder decode);

}  // namespace gput::io::dicom
