// 3D Slicer's sequences, whose keys begin "axis N ", and its older multi-volumes.

#include <fmt/core.h>

#include <map>

#include "array/keys/revision.h"
#include "base/text.h"
#include "base/words.h"

namespace gput::keys {
namespace {

// Keeps the items of a per-frame list whose frames the output has. Returns false if it cannot.
bool followList(const Revision& revision, size_t axis, char separator, std::string& list) {
  if (revision.staysInPlace(axis)) return true;
  std::vector<std::string> items = split(trimmed(list), separator);
  std::erase(items, "");
  const std::optional<std::vector<int64_t>> picks = revision.picks(axis);
  if (!picks || std::ssize(items) != revision.input.axes[axis].size) return false;
  std::vector<std::string> kept;
  for (const int64_t position : *picks) kept.push_back(items[position]);
  list = join(kept, {&separator, 1});
  return true;
}

void reviseAxisKeys(Revision& revision) {
  // For each axis, the output index of each input index.
  std::map<size_t, std::map<int64_t, size_t>> places;
  const auto followItem = [&](size_t axis, const NumberedKey& item, std::string& rest) {
    if (revision.staysInPlace(axis)) return true;
    if (!places.contains(axis)) {
      const std::vector<int64_t> picks = revision.picks(axis).value_or(std::vector<int64_t>());
      std::map<int64_t, size_t>& own = places[axis];
      for (size_t place = 0; place < picks.size(); ++place) own.emplace(picks[place], place);
    }
    if (places[axis].empty()) revision.dropped.insert("axis N item *");
    if (!places[axis].contains(item.number)) return false;
    rest = fmt::format(" item {:04}{}", places[axis][item.number], item.rest);
    return true;
  };
  revision.editEach([&](Entry& entry) {
    std::optional<NumberedKey> key = parseNumberedKey(entry.first, "axis ");
    if (!key || !key->rest.starts_with(' ') || key->number >= std::ssize(revision.input.axes)) {
      return true;
    }
    const auto axis = static_cast<size_t>(key->number);
    const std::optional<size_t> becomes = revision.derivation.axes[axis].becomes;
    if (!becomes ||
        (key->rest == " index values" && !followList(revision, axis, ' ', entry.second))) {
      revision.dropped.insert(becomes ? "axis N index values" : "axis N *");
      return false;
    }
    const std::optional<NumberedKey> item = parseNumberedKey(key->rest, " item ");
    if (item && !followItem(axis, *item, key->rest)) return false;
    entry.first = fmt::format("axis {}{}", *becomes, key->rest);
    return true;
  });
}

void reviseMultiVolume(Revision& revision) {
  const std::optional<size_t> axis = revision.listAxis();
  if (!axis || revision.staysInPlace(*axis)) return;
  const std::optional<size_t> becomes = revision.derivation.axes[*axis].becomes;
  if (!becomes) return revision.drop("MultiVolume.*");
  revision.drop("MultiVolume.FrameFileList");
  revision.editEach([&](Entry& entry) {
    if (entry.first == "MultiVolume.NumberOfFrames") {
      entry.second = std::to_string(revision.output.axes[*becomes].size);
    }
    if (entry.first != "MultiVolume.FrameLabels" ||
        followList(revision, *axis, ',', entry.second)) {
      return true;
    }
    revision.dropped.insert(entry.first);
    return false;
  });
}

}  // namespace

void reviseSequence(Revision& revision) {
  reviseAxisKeys(revision);
  reviseMultiVolume(revision);
}

}  // namespace gput::keys
