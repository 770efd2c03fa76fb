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
  virtual void expect(const std::vector<Box>& /*boxes*/) {}

  // The samples of a box, in file order. Not for a mapped source.
  virtual SharedBytes read(const Box& box) = 0;

  // The first bytes of an unmapped source, without consuming them. Empty if they cannot be had.
  virtual std::vector<std::byte> peek(int64_t /*bytes*/) { return {}; }

  // Says that no more will be read. Throws Error if the rest of a stream turns out to be damaged.
  virtual void finish() = 0;

  // For ops::recogniseValues to cache its verdict in, so that a dry run's survey is not repeated.
  std::any surveyCache;
};

}  // namespace gput
