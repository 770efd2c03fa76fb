#include "io/codec/widening.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "base/error.h"

namespace gput::io {
namespace {

template <class From, class To, class Convert>
auto forEachSample(Convert convert) {
  return [convert](ConstBytes stored, Bytes samples) {
    const Convert own = convert;
    for (size_t i = 0; i < samples.size() / sizeof(To); ++i) {
      From value;
      std::memcpy(&value, &stored[i * sizeof value], sizeof value);
      const To result = static_cast<To>(own(value));
      std::memcpy(&samples[i * sizeof result], &result, sizeof result);
    }
  };
}

float floatOfHalf(uint16_t half) {
  const uint32_t sign = (half & 0x8000U) << 16;
  const uint32_t magnitude = half & 0x7fffU;
  const uint32_t shifted = sign | magnitude << 13;
  if (magnitude >= 0x7c00) return std::bit_cast<float>(shifted | 0x7f800000U);
  // The exponents' biases differ by 112, and multiplying suits subnormal numbers too.
  return std::bit_cast<float>(shifted) * 0x1p112F;
}

template <class Word>
void unpackBits(ConstBytes stored, Bytes samples, int bits) {
  auto next = stored.begin();
  uint64_t window = 0;
  int held = 0;
  for (size_t at = 0; at < samples.size(); at += sizeof(Word)) {
    for (; held < bits; held += 8) window = window << 8 | static_cast<uint8_t>(*next++);
    held -= bits;
    const auto value = static_cast<Word>(window >> held & ((uint64_t{1} << bits) - 1));
    std::memcpy(&samples[at], &value, sizeof value);
  }
}

// With the sign's bit flipped, subtracting its value extends the sign.
template <class Word>
auto extractBits(int lowBit, int bits, bool isSigned, int64_t addend) {
  const auto mask = static_cast<Word>((uint64_t{1} << bits) - 1);
  const auto sign = static_cast<Word>(isSigned ? uint64_t{1} << (bits - 1) : 0);
  const auto offset = static_cast<Word>(addend - sign);
  return std::function(forEachSample<Word, Word>([=](Word word) {
    return static_cast<Word>(
        ((static_cast<Word>(word >> (lowBit & (8 * sizeof word - 1))) & mask) ^ sign) + offset);
  }));
}

}  // namespace

Widening storedAs(SampleType type) { return {8 * sizeOf(type), type}; }

Widening fromHalfFloats() {
  return {16, SampleType::Float,
          forEachSample<uint16_t, float>([](uint16_t half) { return floatOfHalf(half); })};
}

Widening fromPackedBits(int bits) {
  const auto unpack = bits <= 8    ? unpackBits<uint8_t>
                      : bits <= 16 ? unpackBits<uint16_t>
                                   : unpackBits<uint32_t>;
  return {bits, unsignedOfSize(static_cast<int64_t>(std::bit_ceil((bits + 7U) / 8))),
          [=](ConstBytes stored, Bytes samples) { unpack(stored, samples, bits); }};
}

SampleType typeOfScaled(SampleType stored, double slope, double intercept) {
  if (!fitsFloat(stored) || stored == SampleType::Float) return floatingFor(stored);
  const double largest = std::max(std::abs(lowestValue(stored) * slope + intercept),
                                  std::abs(highestValue(stored) * slope + intercept));
  const bool fits = largest < 0x1p23 * std::abs(slope) && largest < highestValue(SampleType::Float);
  return fits ? SampleType::Float : SampleType::Double;
}

Widening fromScaled(SampleType stored, double slope, double intercept,
                    std::optional<SampleType> type) {
  Widening widening{8 * sizeOf(stored), type.value_or(typeOfScaled(stored, slope, intercept))};
  visitType(stored, [&]<class Stored>(Stored) {
    const auto scale = [=](Stored value) { return static_cast<double>(value) * slope + intercept; };
    if (widening.type == SampleType::Float) {
      widening.apply = forEachSample<Stored, float>(scale);
    } else if (widening.type == SampleType::Double) {
      widening.apply = forEachSample<Stored, double>(scale);
    } else if constexpr (std::is_integral_v<Stored> && sizeof(Stored) <= 4) {
      // Arithmetic that wraps around gives the same low bits, with a sign or without.
      const auto wrap = [times = static_cast<uint32_t>(std::llround(slope)),
                         plus = static_cast<uint32_t>(std::llround(intercept))](Stored value) {
        return static_cast<uint32_t>(value) * times + plus;
      };
      if (sizeOf(widening.type) == 2) widening.apply = forEachSample<Stored, uint16_t>(wrap);
      if (sizeOf(widening.type) == 4) widening.apply = forEachSample<Stored, uint32_t>(wrap);
    }
  });
  return widening;
}

Widening fromBitField(SampleType stored, int lowBit, int bits, int64_t addend) {
  const auto extract = sizeOf(stored) == 1   ? extractBits<uint8_t>
                       : sizeOf(stored) == 2 ? extractBits<uint16_t>
                                             : extractBits<uint32_t>;
  return {8 * sizeOf(stored), stored, extract(lowBit, bits, lowestValue(stored) < 0, addend)};
}

Widening fromFunction(SampleType stored, const std::function<double(double)>& function) {
  const int64_t bits = 8 * sizeOf(stored);
  const auto table = std::make_shared<std::vector<float>>(size_t{1} << bits);
  const auto count = static_cast<double>(table->size());
  for (size_t pattern = 0; pattern < table->size(); ++pattern) {
    const auto value = static_cast<double>(pattern);
    (*table)[pattern] =
        static_cast<float>(function(value > highestValue(stored) ? value - count : value));
  }
  const auto lookUp = [values = table->data()](uint16_t pattern) { return values[pattern]; };
  // It keeps the table alive.
  const auto apply = [table, lookUp, bits](ConstBytes patterns, Bytes samples) {
    if (bits == 8) return forEachSample<uint8_t, float>(lookUp)(patterns, samples);
    forEachSample<uint16_t, float>(lookUp)(patterns, samples);
  };
  return {bits, SampleType::Float, apply};
}

Widening chained(const Widening& first, const Widening& second) {
  if (!first.apply) return second;
  return {
      first.storedBits, second.type, [first, second](ConstBytes stored, Bytes samples) {
        std::vector<std::byte> between(samples.size() / sizeOf(second.type) * sizeOf(first.type));
        first.apply(stored, between);
        second.apply(between, samples);
      }};
}

Widening fromShiftedShorts() {
  return {16, SampleType::Short,
          forEachSample<uint16_t, int16_t>([](uint16_t value) { return value - 32768; })};
}

void refuseComplexSamples() {
  throw Error("complex samples are not supported; save their magnitude or their parts");
}

}  // namespace gput::io
