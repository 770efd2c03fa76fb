#include "array/keys/revision.h"

#include <algorithm>
#include <cmath>

#include "array/axes/axes.h"
#include "array/values/value_kind.h"
#include "base/text.h"
#include "base/words.h"

namespace gput {
namespace keys {

std::optional<NumberedKey> parseNumberedKey(std::string_view key, std::string_view prefix) {
  if (!key.starts_with(prefix)) return std::nullopt;
  key.remove_prefix(prefix.size());
  const std::string_view digits = key.substr(0, key.find_first_not_of("0123456789"));
  const std::optional<int64_t> number = toInteger(digits);
  if (!number) return std::nullopt;
  return NumberedKey{*number, std::string(key.substr(digits.size()))};
}

bool Revision::staysInPlace(size_t axis) const {
  const AxisChange& change = derivation.axes[axis];
  return change.becomes && change.first == 0 && change.step == 1 && change.order.empty() &&
         output.axes[*change.becomes].size == input.axes[axis].size;
}

bool Revision::isUntouched(size_t axis) const {
  return staysInPlace(axis) && derivation.axes[axis].reach < 1;
}

bool Revision::keepsGrid() const {
  return std::ranges::all_of(Axes(input, {3}).space, [&](size_t axis) {
    return isUntouched(axis) && derivation.axes[axis].becomes == axis;
  });
}

std::optional<std::vector<int64_t>> Revision::picks(size_t axis) const {
  constexpr int64_t kMostListed = 100'000;
  const AxisChange& change = derivation.axes[axis];
  const int64_t size = input.axes[axis].size;
  const int64_t outputSize = change.becomes ? output.axes[*change.becomes].size : 1;
  if (change.combines || std::max(size, outputSize) > kMostListed) return std::nullopt;
  if (!change.order.empty()) return change.order;
  std::vector<int64_t> positions;
  for (int64_t j = 0; j < outputSize; ++j) {
    const double position = change.first + static_cast<double>(j) * change.step;
    positions.push_back(std::llround(std::ceil(position - 0.5)));
    if (positions.back() < 0 || positions.back() >= size) return std::nullopt;
  }
  return positions;
}

std::optional<size_t> Revision::listAxis() const {
  const std::vector<size_t> others = Axes(input, {3}).others;
  return others.size() == 1 ? std::optional(others[0]) : std::nullopt;
}

void Revision::editEach(const std::function<bool(Entry&)>& edit) {
  std::vector<Entry> kept;
  for (Entry& entry : output.keyValues) {
    if (edit(entry)) kept.push_back(std::move(entry));
  }
  output.keyValues = std::move(kept);
}

void Revision::drop(const std::string& pattern, const std::string& name) {
  const auto matches = [&](const Entry& entry) { return matchesPattern(entry.first, pattern); };
  if (std::erase_if(output.keyValues, matches) > 0) dropped.insert(name.empty() ? pattern : name);
}

}  // namespace keys

std::optional<std::string> valueOfKey(const Header& header, std::string_view key) {
  const auto found = std::ranges::find(header.keyValues, key, &keys::Entry::first);
  if (found == header.keyValues.end()) return std::nullopt;
  return std::string(trimmed(found->second));
}

void setKey(Header& header, const std::string& key, std::string value) {
  eraseKey(header, key);
  header.keyValues.emplace_back(key, std::move(value));
}

void eraseKey(Header& header, std::string_view key) {
  std::erase_if(header.keyValues, [&](const keys::Entry& entry) { return entry.first == key; });
}

DroppedKeys reviseKeys(const Header& input, const Derivation& derivation, Header& output) {
  if (output.keyValues.empty() && !derivation.makes) return {};
  keys::Revision revision{input, derivation, output};
  if (std::vector<AxisChange>& axes = revision.derivation.axes; axes.empty()) {
    axes = Derivation::of(input, derivation.values).axes;
    if (input.shapeText() != output.shapeText()) axes.assign(axes.size(), {.combines = true});
  }
  keys::reviseSegments(revision);
  keys::reviseGradients(revision);
  keys::reviseSequence(revision);
  keys::reviseNiftiFields(revision);
  keys::reviseChannels(revision);
  keys::revisePictureKeys(revision);
  keys::reviseDicomKeys(revision);
  if (!isFloating(output.type)) eraseKey(output, kWidenedKey);
  if (derivation.makes) markValues(output, *derivation.makes);
  return revision.dropped;
}

}  // namespace gput
