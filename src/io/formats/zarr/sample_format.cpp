#include "io/formats/zarr/sample_format.h"

#include <charconv>
#include <cmath>

#include "base/error.h"
#include "base/text.h"
#include "io/codec/byte_order.h"

namespace gput::io::zarr {
namespace {

// Returns nothing unless the value is a number, or one in quotes.
std::optional<long double> numberOfFill(const Json& value) {
  if (value.is_null()) return 0;
  if (value.is_boolean()) return value.get<bool>() ? 1 : 0;
  if (value.is_number_unsigned()) return value.get<uint64_t>();
  if (value.is_number_integer()) return value.get<int64_t>();
  if (value.is_number()) return value.get<double>();
  if (!value.is_string()) return std::nullopt;
  const std::string text = value.get<std::string>();
  if (const std::optional<long double> whole = toWideInteger(text)) return whole;
  return toNumber(text);
}

std::optional<uint64_t> bitsOfFill(const Json& value) {
  const std::string text = value.is_string() ? value.get<std::string>() : "";
  if (!text.starts_with("0x")) return std::nullopt;
  uint64_t bits = 0;
  const char* const end = text.data() + text.size();
  const auto [rest, failure] = std::from_chars(text.data() + 2, end, bits, 16);
  return rest == end && failure == std::errc() ? std::optional(bits) : std::nullopt;
}

}  // namespace

SampleFormat SampleFormat::parse(const Json& type, int version) {
  std::string name = type.is_string() ? type.get<std::string>() : "";
  SampleFormat format;
  if (version == 2 && name.find_first_of("<>|=") == 0) {
    if (name[0] == '>') format.byteOrder = std::endian::big;
    name.erase(0, 1);
  }
  const auto* const found = std::ranges::find(kSampleTypes, name, [&](SampleType each) {
    return typeName(each, version).substr(version == 2 ? 1 : 0);
  });
  if (found != kSampleTypes.end()) {
    format.widening = storedAs(*found);
  } else if (name == "b1" || name == "bool") {
    format.widening = storedAs(SampleType::UChar);
  } else if (name == "f2" || name == "float16") {
    format.widening = fromHalfFloats();
  } else if (name.starts_with('c')) {
    refuseComplexSamples();
  } else {
    throw Error("the data type {} is not bool, an integer, or a float of 16 to 64 bits",
                shown(type));
  }
  return format;
}

std::vector<std::byte> SampleFormat::parseFill(const Json& value) const {
  std::vector<std::byte> sample(sizeOf(widening.type));
  if (const std::optional<uint64_t> bits = bitsOfFill(value)) {
    const std::string stored = wordOf(*bits, storedBytes(), std::endian::native);
    widening.apply ? widening.apply(bytesOf(stored), sample)
                   : void(std::ranges::copy(bytesOf(stored), sample.begin()));
    return sample;
  }
  const std::optional<long double> number = numberOfFill(value);
  visitType(widening.type, [&]<class Sample>(Sample fill) {
    using Limits = std::numeric_limits<Sample>;
    const bool fits = number && *number >= Limits::lowest() && *number <= Limits::max();
    if (!number || (Limits::is_integer && (!fits || *number != std::floor(*number))))
      throw Error("the fill_value {} is not a {}", shown(value), shortName(widening.type));
    fill = static_cast<Sample>(fits ? *number : *number * INFINITY);
    std::memcpy(sample.data(), &fill, sizeof fill);
  });
  return sample;
}

std::string typeName(SampleType type, int version) {
  const std::string_view kind = isFloating(type) ? "float" : lowestValue(type) < 0 ? "int" : "uint";
  if (version == 3) return fmt::format("{}{}", kind, 8 * sizeOf(type));
  return fmt::format("{}{}{}", sizeOf(type) == 1 ? '|' : '<', kind[0], sizeOf(type));
}

}  // namespace gput::io::zarr
