#include "io/picture.h"

#include <fmt/core.h>

#include "array/anonymous.h"
#include "array/axes/axes.h"
#include "array/keys/channels.h"
#include "array/keys/picture_keys.h"
#include "io/as_unu.h"
#include "io/messages.h"

namespace gput::io {

std::string objectToColours(const Header& header) {
  const Axis& first = header.axes[0];
  if (isAsUnu() || header.axes.size() != 3 || first.size == 1) return {};
  const Axes axes(header);
  if (axes.isSeries(0)) {
    return fmt::format(
        "the first axis of {} is a series, not colours; put {{frame}} in -o for a picture of each, "
        "or take one with `slice -a 0`",
        header.shapeText());
  }
  if (axes.isSpace(0) && !(first.kind.empty() && first.direction.empty())) {
    return fmt::format(
        "{} is a volume, and its first axis is not colours; write a .nrrd, or make a picture with "
        "mip, project, slice or view",
        header.shapeText());
  }
  if (const std::string model = colourModelOf(header); !model.empty() && model != kIndexedModel) {
    return fmt::format("its colours are {}; write a .tif, or draw them with `color`",
                       excerpt(model));
  }
  if (first.kind == "list" && first.size != 3) {
    return fmt::format(
        "the last of these {} channels would become transparency; draw them with `color`, or say "
        "that it is alpha with `axinfo -a 0 -k {}`",
        first.size, first.size == 2 ? kGreyAlphaKind : "RGBA-color");
  }
  return {};
}

Header headerOfPicture(Header header) {
  if (isAsUnu()) return header;
  if (header.axes.size() == 3 && header.axes[0].size == 3 && header.axes[0].kind == "list") {
    header.axes[0] = {.size = 3, .kind = "RGB-color"};
  }
  header = anonymous(std::move(header));
  // Of its channel's colours, a picture shows only a LUT.
  const ColourTable lut = lutOf(header);
  if (lut.empty() || isPlainGrey(lut)) setChannels(header, {});
  return header;
}

}  // namespace gput::io
