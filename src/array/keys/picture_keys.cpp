#include "array/keys/picture_keys.h"

#include <algorithm>

#include "array/axes/axes.h"
#include "array/keys/revision.h"
#include "base/text.h"

namespace gput {

ColourTable paletteOf(const Header& header) {
  return parseColourTable(valueOfKey(header, kPaletteKey).value_or(""));
}

std::string colourModelOf(const Header& header) {
  const std::string text = valueOfKey(header, kColourModelKey).value_or("");
  return text.substr(0, text.find(' '));
}

std::vector<double> numbersOfColourModel(const Header& header) {
  const std::string text = valueOfKey(header, kColourModelKey).value_or("");
  return toFiniteNumbers(text.substr(colourModelOf(header).size()));
}

namespace keys {
namespace {

bool keepsColourModel(const Revision& revision) {
  if (colourModelOf(revision.input) == kIndexedModel) {
    return valueOfKey(revision.output, kPaletteKey) && !isMaskOrLabels(revision.output);
  }
  const std::vector<size_t> channels = Axes(revision.input).channels;
  return !revision.derivation.makes && !channels.empty() && revision.isUntouched(channels[0]) &&
         Axes(revision.output).channels.size() == channels.size();
}

// True if the output has the same planes in the same order, whatever was done within them.
bool keepsPlanes(const Revision& revision) {
  const Axes axes(revision.input);
  if (axes.space.size() < 2 || revision.output.axes.size() != axes.roles.size()) return false;
  for (size_t axis = axes.space[1] + 1; axis < axes.roles.size(); ++axis) {
    if (!revision.staysInPlace(axis) || revision.derivation.axes[axis].becomes != axis)
      return false;
  }
  return true;
}

}  // namespace

// These keys are dropped without a note, since they only say how the input file was displayed.
void revisePictureKeys(Revision& revision) {
  const auto eraseUnless = [&](const char* key, const auto& isTrue) {
    if (valueOfKey(revision.input, key) && !isTrue()) eraseKey(revision.output, key);
  };
  eraseUnless(kPaletteKey, [&] { return revision.derivation.values == Derivation::Values::Kept; });
  eraseUnless(kColourModelKey, [&] { return keepsColourModel(revision); });
  eraseUnless(kSliceLabelsKey, [&] { return keepsPlanes(revision); });
  if (!valueOfKey(revision.input, "OME_PositionX") &&
      !valueOfKey(revision.input, "OME_PositionY") &&
      !valueOfKey(revision.input, "OME_PositionZ")) {
    return;
  }
  const auto staysInPlace = [&](size_t axis) {
    return revision.staysInPlace(axis) && revision.derivation.axes[axis].becomes == axis;
  };
  if (std::ranges::all_of(Axes(revision.input).space, staysInPlace)) return;
  revision.editEach([](const Entry& entry) { return !entry.first.starts_with("OME_Position"); });
}

}  // namespace keys
}  // namespace gput
