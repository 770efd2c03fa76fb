#pragma once

#include <functional>
#include <optional>
#include <string_view>

#include "array/keys/keys.h"

namespace gput::keys {

using Entry = std::pair<std::string, std::string>;

// A key such as Segment12_Name, taken apart after a known prefix.
struct NumberedKey {
  int64_t number;
  std::string rest;
};
std::optional<NumberedKey> parseNumberedKey(std::string_view key, std::string_view prefix);

// One array's key/values on their way through one operation.
struct Revision {
  const Header& input;
  Derivation derivation;  // with every axis stated
  Header& output;
  DroppedKeys dropped;

  // Whether the result has the same positions along an axis of the input.
  [[nodiscard]] bool staysInPlace(size_t axis) const;

  // And whether each of them comes from itself alone.
  [[nodiscard]] bool isUntouched(size_t axis) const;

  // Whether that holds on every axis of space, and each keeps its number.
  [[nodiscard]] bool keepsGrid() const;

  // The position that each of the result's was taken from. Unset when they were combined, or are
  // too many to list in a header.
  [[nodiscard]] std::optional<std::vector<int64_t>> picks(size_t axis) const;

  // The array's only axis that is not spatial.
  [[nodiscard]] std::optional<size_t> listAxis() const;

  // `edit` may change an entry, and returns whether to keep it.
  void editEach(const std::function<bool(Entry&)>& edit);

  // Removes the keys that match a shell pattern, and reports them under `name`.
  void drop(const std::string& pattern, const std::string& name = {});
};

// One for each convention.
void reviseSegments(Revision& revision);
void reviseGradients(Revision& revision);
void reviseSequence(Revision& revision);
void reviseNiftiFields(Revision& revision);
void reviseChannels(Revision& revision);
void revisePictureKeys(Revision& revision);

}  // namespace gput::keys
