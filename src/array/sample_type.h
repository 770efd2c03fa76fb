#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace gput {

// The type of an array's samples (its voxel values): integers of 8, 16, 32 and 64 bits, and floats.
enum class SampleType { Char, UChar, Short, UShort, Int, UInt, Long, ULong, Float, Double };

inline constexpr std::array kSampleTypes{
    SampleType::Char, SampleType::UChar, SampleType::Short, SampleType::UShort, SampleType::Int,
    SampleType::UInt, SampleType::Long,  SampleType::ULong, SampleType::Float,  SampleType::Double};

// Calls `visitor` with a zero of the C++ type that holds such samples.
template <class Visitor>
constexpr decltype(auto) visitType(SampleType type, Visitor&& visitor) {
  switch (type) {
    case SampleType::Char: return visitor(int8_t{});
    case SampleType::UChar: return visitor(uint8_t{});
    case SampleType::Short: return visitor(int16_t{});
    case SampleType::UShort: return visitor(uint16_t{});
    case SampleType::Int: return visitor(int32_t{});
    case SampleType::UInt: return visitor(uint32_t{});
    case SampleType::Long: return visitor(int64_t{});
    case SampleType::ULong: return visitor(uint64_t{});
    case SampleType::Float: return visitor(float{});
    case SampleType::Double: break;
  }
  return visitor(double{});
}

constexpr int64_t sizeOf(SampleType type) {
  return visitType(type, [](auto sample) { return int64_t{sizeof sample}; });
}

constexpr bool isFloating(SampleType type) {
  return type == SampleType::Float || type == SampleType::Double;
}

// True if a float can hold every value of the type exactly.
constexpr bool fitsFloat(SampleType type) { return sizeOf(type) <= 2 || type == SampleType::Float; }

// Returns the smallest floating type that holds every value of this type, or else double.
constexpr SampleType floatingFor(SampleType type) {
  return fitsFloat(type) ? SampleType::Float : SampleType::Double;
}

// Rounds a value for this type. Throws Error, calling the value `what`, if it is out of range.
double nearestSample(double value, SampleType type, std::string_view what);

double lowestValue(SampleType type);
double highestValue(SampleType type);
SampleType unsignedOfSize(int64_t bytes);

// Returns the name that options, messages and OpenCL C use, such as "ushort".
std::string_view shortName(SampleType type);

// Returns the name that a NRRD header uses, such as "unsigned short".
std::string_view nrrdName(SampleType type);

// Parses either name, or one such as "uint16". Throws UsageError.
SampleType parseSampleType(std::string_view name);

}  // namespace gput
