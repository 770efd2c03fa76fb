#pragma once

#include <bit>

#include "io/codec/widening.h"
#include "io/formats/zarr/json.h"

// Zarr's data types and fill values. Failures throw Error.
namespace gput::io::zarr {

struct SampleFormat {
  // Takes a dtype of version 2, as "<u2", or a data_type of version 3, as "uint16".
  static SampleFormat parse(const Json& type, int version);

  // Returns a fill_value as one sample of the array, in the host's byte order.
  [[nodiscard]] std::vector<std::byte> parseFill(const Json& value) const;

  [[nodiscard]] int64_t storedBytes() const { return widening.storedBytes(1); }

  Widening widening;
  std::endian byteOrder = std::endian::little;
};

// Returns the name of a type, with little-endian samples in version 2.
std::string typeName(SampleType type, int version);

}  // namespace gput::io::zarr
