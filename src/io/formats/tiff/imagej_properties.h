#pragma once

#include "io/formats/tiff/stack.h"

namespace gput::io {

inline constexpr std::string_view kImageJSource = "ImageJ's description";

// Lines of NAME=VALUE after a first one, as in ImageJ's description. It borrows the text.
class ImageJProperties {
 public:
  explicit ImageJProperties(std::string_view text) : text_(text) {}

  // Empty when there is none.
  [[nodiscard]] std::string_view text(std::string_view name) const;

  // In UTF-8, without Java's escapes.
  [[nodiscard]] std::string decoded(std::string_view name) const;

  [[nodiscard]] double number(std::string_view name, double otherwise = kUnset) const {
    return toNumber(text(name)).value_or(otherwise);
  }

  // 1 when there is none. Throws Error for less.
  [[nodiscard]] int64_t count(std::string_view name) const;

  // From the units, the spacing, the origin and the interval, and the resolution that they qualify.
  [[nodiscard]] std::map<char, Scale> scales(const FirstTags& tags) const;

 private:
  [[nodiscard]] std::string unit(std::string_view name, const std::string& otherwise) const;

  std::string_view text_;
};

// With Java's escape for all that is not printable ASCII, so that it stays on its line.
std::string escapedProperty(std::string_view text);

// Applies the function that turns stored values into measured ones. Throws Error for one that gput
// does not have.
void readCalibration(const ImageJProperties& properties, Stack& stack);

}  // namespace gput::io
