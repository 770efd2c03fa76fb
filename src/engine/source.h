#pragma once

#include <any>
#include <string>

#include "array/tiling.h"
#include "base/mapped_file.h"

namespace gput {

// An array that comes from outside the graph, usually from a file.
class Source {
 public:
  enum class Access {
    Mapped,   // `file` has the raw samples
    Chunked,  // `read` decodes any box, any number of times
    Stream,   // `read` gives each of `tiles` once, in order
  };

  virtual ~Source() = default;

  // The name that messages show.
  [[nodiscard]] virtual const std::string& name() const = 0;
  [[nodiscard]] virtual const Header& header() const = 0;
  [[nodiscard]] virtual Access access() const = 0;

  // Null unless the access is Mapped.
  [[nodiscard]] virtual const MappedFile* file() const = 0;

  // The boxes in which to read `region`. A stream gives slabs of the whole array. A chunked source
  // rounds the region out to its chunks, and gives boxes of whole chunks.
  [[nodiscard]] virtual Tiling tiles(const Box& region) const = 0;

  // Tells a chunked source which boxes the coming pass will read, in order, so that it can decode
  // ahead.
  virtual void expect(std::vector<Box> /*boxes*/) {}

  // The samples of a box, in file order. Not for a mapped source.
  virtual SharedBytes read(const Box& box) = 0;

  // The first bytes of a stream, which stay to be read. Empty when it cannot show them.
  virtual std::vector<std::byte> peek(int64_t /*bytes*/) { return {}; }

  // No more chunks are wanted. Throws Error when any part of the source turns out to be damaged.
  virtual void finish() = 0;

  // What the host has learnt from some of its samples, kept from one build of a graph to the next.
  std::any firstLook;
};

}  // namespace gput
