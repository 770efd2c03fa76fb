#pragma once

#include <string>

#include "core/mapped_file.h"
#include "core/tiling.h"

namespace gput {

// An array that comes from outside: a file that gives any box, or a stream that gives each of its
// chunks once, in order.
class Source {
 public:
  virtual ~Source() = default;

  // As messages show it.
  [[nodiscard]] virtual const std::string& name() const = 0;
  [[nodiscard]] virtual const Header& header() const = 0;

  // Null for a stream.
  [[nodiscard]] virtual const MappedFile* file() const = 0;

  // A stream's chunks are slabs.
  [[nodiscard]] virtual Tiling chunks() const = 0;
  virtual SharedBytes nextChunk() = 0;

  // No more chunks are wanted. Throws Error when any part of the source turns out to be damaged.
  virtual void finish() = 0;
};

}  // namespace gput
