#include "pipeline/frames.h"

#include "core/axis_kinds.h"
#include "core/error.h"

namespace gput::pipeline {

int64_t countFrames(const Header& array) {
  constexpr int64_t kMostFrames = 10'000'000;
  if (array.axes.size() < 3 || (array.axes.size() == 3 && array.axes[0].kind.ends_with("color"))) {
    throw Error("{{frame}} needs a series of pictures, as mip --turntable makes, not one of {}",
                array.shapeText());
  }
  const int64_t frames = array.axes[frameAxis(array)].size;
  if (frames > kMostFrames)
    throw Error("{{frame}} makes up to {} files, not {}", kMostFrames, frames);
  return frames;
}

FileHeader headerOfFile(const Header& array, std::optional<int64_t> frame, bool isPng) {
  Header file = array;
  Derivation derivation = Derivation::of(array, Derivation::Values::Kept);
  if (frame) {
    derivation.dropAxis(array.axes.size() - 1, frame);
    file.dropAxis(array.axes.size() - 1);
    file.origin.clear();
  }
  // Grey is read as WxH.
  if (isPng && file.axes.size() == 3 && file.axes[0].size == 1) {
    derivation.dropAxis(0, 0);
    file.dropAxis(0);
  }
  DroppedKeys dropped = reviseKeys(array, derivation, file);
  return {std::move(file), std::move(dropped)};
}

}  // namespace gput::pipeline
