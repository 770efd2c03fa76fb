#include <algorithm>
#include <cstring>

#include "base/error.h"
#include "io/formats/png/png_rows.h"

namespace gput::io {
namespace {

enum class Filter : uint8_t { None, Sub, Up, Average, Paeth };

// Eight bytes, widened. Unfiltering goes a pixel at a time, with its channels side by side.
using Lanes = int16_t __attribute__((vector_size(16)));
using PackedLanes = uint8_t __attribute__((vector_size(8)));

Lanes load(const uint8_t* bytes) {
  uint64_t word;
  std::memcpy(&word, bytes, sizeof word);
  return __builtin_convertvector(reinterpret_cast<PackedLanes>(word), Lanes);
}

void store(uint8_t* bytes, Lanes lanes) {
  const auto packed = __builtin_convertvector(lanes, PackedLanes);
  std::memcpy(bytes, &packed, sizeof packed);
}

Lanes magnitude(Lanes x) { return x > -x ? x : -x; }

Lanes paeth(Lanes left, Lanes up, Lanes upLeft) {
  const Lanes fromLeft = magnitude(up - upLeft);
  const Lanes fromUp = magnitude(left - upLeft);
  const Lanes fromUpLeft = magnitude(left + (up - upLeft - upLeft));
  const Lanes nearer = fromUp < fromUpLeft ? fromUp : fromUpLeft;
  return fromLeft > nearer ? (fromUp > fromUpLeft ? upLeft : up) : left;
}

template <class Predict>
void unfilterPixels(const uint8_t* in, const uint8_t* above, uint8_t* out, size_t size,
                    size_t pixelBytes, Predict predict) {
  Lanes left{};
  Lanes upLeft{};
  for (size_t i = 0; i < size; i += pixelBytes) {
    const Lanes up = load(above + i);
    left = (load(in + i) + predict(left, up, upLeft)) & 0xff;
    store(out + i, left);
    upLeft = up;
  }
}

}  // namespace

void unfilterRow(ConstBytes filtered, ConstBytes above, Bytes row, size_t pixelBytes) {
  const uint8_t* in = cPointer(filtered) + 1;
  const uint8_t* up = cPointer(above);
  uint8_t* out = cPointer(row);
  const size_t size = row.size();
  const auto run = [&](auto predict) { unfilterPixels(in, up, out, size, pixelBytes, predict); };
  switch (static_cast<Filter>(filtered[0])) {
    case Filter::None: std::copy_n(in, size, out); return;
    case Filter::Sub: return run([](Lanes left, Lanes, Lanes) { return left; });
    case Filter::Up: std::transform(in, in + size, up, out, std::plus<uint8_t>()); return;
    case Filter::Average: return run([](Lanes a, Lanes b, Lanes) { return (a + b) >> 1; });
    case Filter::Paeth: return run([](Lanes a, Lanes b, Lanes c) { return paeth(a, b, c); });
  }
  throw Error("the PNG is damaged: a row has an unknown filter");
}

void filterRow(ConstBytes row, ConstBytes above, Bytes filtered) {
  const uint8_t* in = cPointer(row);
  filtered[0] = static_cast<std::byte>(Filter::Up);
  std::transform(in, in + row.size(), cPointer(above), cPointer(filtered) + 1,
                 std::minus<uint8_t>());
}

}  // namespace gput::io
