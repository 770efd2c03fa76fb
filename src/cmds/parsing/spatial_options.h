#pragma once

#include "array/geometry/length.h"
#include "cmds/parsing/options.h"
#include "ops/render/sampler.h"

namespace gput::cmds {

// Unset for an axis that is left alone.
using Spacings = std::vector<std::optional<Length>>;

// Leaves an item unset for =.
template <class Item, class Parser>
Setter storeEachOrNone(std::vector<std::optional<Item>>& target, Parser parse) {
  return storeEach(target, [parse](const std::string& word) {
    return word == "=" ? std::nullopt : std::optional<Item>(parse(word));
  });
}

// --spacing.
Option spacingOption(Spacings& spacings, const std::string& purpose);

// -k.
Option samplerOption(std::optional<ops::Sampler>& sampler);

// The spatial axes, for an option that has `count` values. Three are a sign that a short first axis
// holds no channels. Throws Error unless there is a value for each axis, or one for all.
std::vector<size_t> axesFor(std::string_view option, size_t count, const Header& header,
                            AxisHints hints);

// The values of such an option, by the number of their axis.
template <class Item>
std::vector<std::optional<Item>> onEachAxis(std::string_view option,
                                            const std::vector<std::optional<Item>>& values,
                                            const Header& header, const AxisHints& hints) {
  std::vector<std::optional<Item>> placed(header.axes.size());
  if (values.empty()) return placed;
  size_t next = 0;
  for (const size_t axis : axesFor(option, values.size(), header, hints)) {
    placed[axis] = values[next++ % values.size()];
  }
  return placed;
}

}  // namespace gput::cmds
