#pragma once

#include <any>
#include <string>

#include "array/tiling.h"
#include "base/mapped_file.h"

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

  // The first bytes of a stream, which stay to be read. Empty when it cannot show them.
  virtual std::vector<std::byte> peek(int64_t /*bytes*/) { return {}; }

  // No more chunks are wanted. Throws Error when any part of the source turns out to be damaged.
  virtual void finish() = 0;

  // What the host has learnt from some of its samples, kept from one build of a graph to the next.
  std::any firstLook;
};

}  // namespace gput
