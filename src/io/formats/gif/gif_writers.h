#pragma once

#include "io/formats/gif/gif_encoder.h"
#include "io/writer.h"

namespace gput::io {

std::unique_ptr<Writer> openGreyGifWriter(const std::string& path, const Film& film);

// Takes red, green and blue for each pixel.
std::unique_ptr<Writer> openColourGifWriter(const std::string& path, const Film& film);

}  // namespace gput::io
