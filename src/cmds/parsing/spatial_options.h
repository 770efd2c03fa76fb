#pragma once

#include "array/geometry/length.h"
#include "cmds/parsing/options.h"
#include "ops/render/sampler.h"

namespace gput::cmds {

// A spacing for each axis; unset for an axis that is left alone.
using Spacings = std::vector<std::optional<Length>>;

// As storeEach, but the word "=" leaves its item unset.
template <class Item, class Parser>
Setter storeEachOrNone(std::vector<std::optional<Item>>& target, Parser parse) {
  return storeEach(target, [parse](const std::string& word) {
    return word == "=" ? std::nullopt : std::optional<Item>(parse(word));
  });
}

// --spacing. `purpose` is the first sentence of its help.
Option spacingOption(Spacings& spacings, const std::string& purpose);

// -k, which chooses the interpolation.
Option samplerOption(std::optional<ops::Sampler>& sampler);

// Returns the spatial axes that an option with `count` values applies to. With three values, a
// short first axis counts as spatial. Throws Error unless `count` is 1 or one for each axis.
std::vector<size_t> axesFor(std::string_view option, size_t count, const Header& header,
                            AxisHints hints);

// Returns such an option's values indexed by axis number, unset for the axes that are not spatial.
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
