#include "array/sample_type.h"

#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include "array/teem_names.h"
#include "base/error.h"
#include "base/text.h"

namespace gput {
namespace {

// Each row: short name, NRRD name, then other spellings.
const std::vector<std::string>& namesOf(SampleType type) {
  static const std::array<std::vector<std::string>, kSampleTypes.size()> kNames{{
      {"char", "signed char", "int8", "int8_t"},
      {"uchar", "unsigned char", "uint8", "uint8_t"},
      {"short", "short", "int16", "int16_t", "signed short"},
      {"ushort", "unsigned short", "uint16", "uint16_t"},
      {"int", "int", "int32", "int32_t", "signed int"},
      {"uint", "unsigned int", "uint32", "uint32_t"},
      {"long", "long long int", "int64", "int64_t", "longlong", "long long"},
      {"ulong", "unsigned long long int", "uint64", "uint64_t", "ulonglong", "unsigned long long"},
      {"float", "float", "float32"},
      {"double", "double", "float64"},
  }};
  return kNames.at(static_cast<size_t>(type));
}

}  // namespace

double lowestValue(SampleType type) {
  return visitType(type, [](auto sample) {
    return static_cast<double>(std::numeric_limits<decltype(sample)>::lowest());
  });
}

double highestValue(SampleType type) {
  return visitType(type, [](auto sample) {
    return static_cast<double>(std::numeric_limits<decltype(sample)>::max());
  });
}

double nearestSample(double value, SampleType type, std::string_view what) {
  const double nearest = isFloating(type) ? value : std::floor(value + 0.5);
  // The highest of 64 bits is rounded up as a double.
  if (isFloating(type) ? std::isfinite(value) && std::abs(value) > highestValue(type)
                       : !(nearest >= lowestValue(type) && nearest < highestValue(type) + 1)) {
    throw Error("{} cannot hold the {} {:g}; `copy -t {}` first", shortName(type), what, value,
                isFloating(type) ? "double" : "float");
  }
  return nearest;
}

SampleType unsignedOfSize(int64_t bytes) {
  if (bytes == 1) return SampleType::UChar;
  if (bytes == 2) return SampleType::UShort;
  return bytes == 4 ? SampleType::UInt : SampleType::ULong;
}

std::string_view shortName(SampleType type) { return namesOf(type)[0]; }

std::string_view nrrdName(SampleType type) { return namesOf(type)[1]; }

SampleType parseSampleType(std::string_view name) {
  std::vector<std::string> known;
  for (const SampleType type : kSampleTypes) {
    for (const std::string& spelling : namesOf(type)) {
      if (spelling == lowercase(name)) return type;
    }
    known.emplace_back(shortName(type));
  }
  if (const std::optional<SampleType> type = teem::findType(name)) return *type;
  throwUnknown("type", name, known);
}

}  // namespace gput
