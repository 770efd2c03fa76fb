#pragma once

#include "io/formats/tiff/stack.h"

namespace gput::io {

inline constexpr std::string_view kImageJSource = "ImageJ's description";

// Looks up the NAME=VALUE lines of ImageJ's description, after its first line. It borrows the text.
class ImageJProperties {
 public:
  explicit ImageJProperties(std::string_view text) : text_(text) {}

  // Returns the raw value, which is empty if the name is absent.
  [[nodiscard]] std::string_view text(std::string_view name) const;

  // Returns the value in UTF-8, with Java's escapes decoded.
  [[nodiscard]] std::string decoded(std::string_view name) const;

  [[nodiscard]] double number(std::string_view name, double otherwise = kUnset) const {
    return toNumber(text(name)).value_or(otherwise);
  }

  // Returns 1 if the name is absent. Throws Error for a value below 1.
  [[nodiscard]] int64_t count(std::string_view name) const;

  // Returns each axis's spacing, from these properties and the resolution tags.
  [[nodiscard]] std::map<char, Scale> scales(const FirstTags& tags) const;

 private:
  [[nodiscard]] std::string unit(std::string_view name, const std::string& otherwise) const;

  std::string_view text_;
};

// Escapes all but printable ASCII with Java's \u, so that the text stays on one line.
std::string escapedProperty(std::string_view text);

// Reads the function from stored to measured values. Throws Error for one that gput lacks.
void readCalibration(const ImageJProperties& properties, Stack& stack);

// Reads the plane labels and channel LUTs from ImageJ's private tags. Incomplete tags are ignored.
void readImageJMetadata(const ImageJTags& tags, Stack& stack);

// Returns empty tags if there are no labels or LUTs.
ImageJTags formatImageJMetadata(const Arrangement& arrangement, std::endian byteOrder);

}  // namespace gput::io
