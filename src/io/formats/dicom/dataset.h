#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/formats/dicom/tags.h"

namespace gput::io::dicom {

// The listed attributes of a data set, or of one item of a sequence. An empty value counts as none.
class Dataset {
 public:
  // Makes the look-ups below fall back on `outer`, as a frame's groups do on the shared ones.
  void inherit(const Dataset& outer) { outer_ = &outer; }

  void add(Tag tag, std::string_view value);
  Dataset& addItem(Tag sequence);

  [[nodiscard]] bool has(Tag tag) const { return !text(tag).empty(); }

  // Returns the value as it is stored, or without its padding. Both are empty if it is absent.
  [[nodiscard]] std::string_view bytes(Tag tag) const;
  [[nodiscard]] std::string_view text(Tag tag) const;

  // Returns the values of an attribute that has several, without their padding.
  [[nodiscard]] std::vector<std::string_view> values(Tag tag) const;

  // For attributes on which samples or their places depend. These throw Error, naming the
  // attribute, unless it is absent or has `count` finite numbers (any count, if that is 0).
  [[nodiscard]] std::vector<double> numbers(Tag tag, size_t count = 0) const;
  [[nodiscard]] double number(Tag tag, double otherwise) const;

  // Also throws unless it is an integer from `least` to `most`, or is absent and has a default.
  [[nodiscard]] int64_t integer(Tag tag, int64_t least, int64_t most,
                                std::optional<int64_t> otherwise = {}) const;

  // For the other attributes: returns the first number of the first of `tags` that has one.
  [[nodiscard]] std::optional<double> hint(std::initializer_list<Tag> tags) const;

  // Likewise returns all of one attribute's numbers, with 0 for a value that is not a number.
  [[nodiscard]] std::vector<double> hints(Tag tag) const;

  [[nodiscard]] std::span<Dataset> items(Tag sequence);

 private:
  struct Attribute {
    Tag tag;
    std::string value;
    std::vector<Dataset> items;
  };
  std::vector<Attribute> attributes_;
  const Dataset* outer_ = nullptr;
};

// Converts a date (YYYYMMDD) and a time (HHMMSS.FFFFFF) to seconds since 1970. Either may be cut
// short, and the time may follow the date in `date`. Returns nullopt if there is no valid time.
std::optional<double> secondsOf(std::string_view date, std::string_view time);

}  // namespace gput::io::dicom
