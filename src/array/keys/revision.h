#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "array/keys/keys.h"

namespace gput::keys {

using Entry = std::pair<std::string, std::string>;

// A key such as Segment12_Name, split after a known prefix into 12 and "_Name".
struct NumberedKey {
  int64_t number;
  std::string rest;
};
std::optional<NumberedKey> parseNumberedKey(std::string_view key, std::string_view prefix);

// The state of reviseKeys, which updates the key/values of `output` after one operation.
struct Revision {
  const Header& input;    // its `axes` are always filled in
  Derivation derivation;  // with every axis stated
  Header& output;
  DroppedKeys dropped;

  // True if this input axis was not cropped, shifted, flipped, resampled or dropped.
  [[nodiscard]] bool staysInPlace(size_t axis) const;

  // True if it was not filtered either.
  [[nodiscard]] bool isUntouched(size_t axis) const;

  // True if every spatial axis is untouched and keeps its number.
  [[nodiscard]] bool keepsGrid() const;

  // Returns the input index of each output index on this axis, or nullopt if positions were
  // combined or are too many to list in a header.
  [[nodiscard]] std::optional<std::vector<int64_t>> picks(size_t axis) const;

  // Returns the input's non-spatial axis, or nullopt unless it has exactly one.
  [[nodiscard]] std::optional<size_t> listAxis() const;

  // Calls `edit` on each output key/value. It may change the entry, and returns false to remove it.
  void editEach(const std::function<bool(Entry&)>& edit);

  // Removes the keys that match a shell pattern, and lists them in `dropped` as `name`, if given.
  void drop(const std::string& pattern, const std::string& name = {});
};

// Each updates the key/values of one convention.
void reviseSegments(Revision& revision);
void reviseGradients(Revision& revision);
void reviseSequence(Revision& revision);
void reviseNiftiFields(Revision& revision);
void reviseChannels(Revision& revision);
void revisePictureKeys(Revision& revision);
void reviseDicomKeys(Revision& revision);

}  // namespace gput::keys
