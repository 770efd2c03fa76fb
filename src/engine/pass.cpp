#include "engine/pass.h"

#include <map>

namespace gput::engine {

Pass::Pass(const Array& root, std::span<const Array> retained, Goal goal,
           std::function<void()> beforeWork)
    : goal_(goal), beforeWork_(std::move(beforeWork)) {
  std::map<int64_t, Array> found{{root->number, root}};
  for (const Array& array : retained) found.emplace(array->number, array);
  // Inputs have lower numbers, so going backward visits each one that is added.
  for (auto next = found.end(); next != found.begin();) {
    for (const Array& input : (--next)->second->inputs) found.emplace(input->number, input);
  }
  for (const auto& [number, array] : found) {
    Entry entry{array, array->stored ? nullptr : array->source.get(), array->node.get()};
    for (const Array& input : array->inputs) entry.inputs.push_back(idOf(input));
    entries_.push_back(std::move(entry));
  }
  for (const Array& array : retained) entries_[idOf(array)].isRetained = true;
  root_ = idOf(root);
}

size_t Pass::idOf(const Array& array) const {
  const auto numberOf = [](const Entry& entry) { return entry.array->number; };
  return std::ranges::lower_bound(entries_, array->number, {}, numberOf) - entries_.begin();
}

}  // namespace gput::engine
