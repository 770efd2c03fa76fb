#pragma once

#include <cstddef>

#include "io/bytes.h"

namespace gput::io {

// Each row that unfilterRow takes must be followed by this many bytes of room.
inline constexpr size_t kRowSlack = 8;

// `filtered` is the filter's number and then the row. Throws Error for an unknown filter.
void unfilterRow(ConstBytes filtered, ConstBytes above, Bytes row, size_t pixelBytes);

// The reverse, always with the Up filter. Choosing one for each row makes photographs about 3%
// smaller, but projections larger.
void filterRow(ConstBytes row, ConstBytes above, Bytes filtered);

}  // namespace gput::io
