#pragma once

#include <span>

#include "array/box.h"

namespace gput {

// Samples that are stored in separately encoded chunks, such as the strips or tiles of a TIFF.
// Any box can be read, any number of times, by several threads at once.
class ChunkedFile {
 public:
  virtual ~ChunkedFile() = default;

  // The size of a chunk on each axis. Chunks form a grid that starts at index 0.
  [[nodiscard]] virtual std::vector<int64_t> chunkSizes() const = 0;

  // Decodes the chunks that `box` touches, on every core, and fills `samples` with the box in file
  // order. Throws Error for a damaged chunk.
  virtual void read(const Box& box, std::span<std::byte> samples) = 0;
};

}  // namespace gput
