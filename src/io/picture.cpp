#include "io/picture.h"

#include <fmt/core.h>

#include "array/anonymous.h"
#include "array/axes/axes.h"
#include "array/keys/channels.h"
#include "array/keys/picture_keys.h"
#include "io/messages.h"

namespace gput::io {
namespace {

// Returns why the first of three axes cannot be taken for colours and alpha, or nothing.
std::string refuseColours(const Header& header) {
  const Axis& first = header.axes[0];
  if (header.axes.size() != 3 || first.size == 1) return {};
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

// Grey is read back as WxH, and an array from a NIfTI may have a series of one.
// One DICOM slice is a volume one voxel thick.
std::optional<size_t> findSpareAxis(const Header& header, bool isAnyAxis) {
  const size_t count = header.axes.size();
  if (header.axes[0].size == 1 && (count == 3 || (count > 3 && isAnyAxis))) return 0;
  if (count < 3 || !isAnyAxis) return std::nullopt;
  const Axes axes(header);
  for (const size_t axis : axes.others) {
    if (header.axes[axis].size == 1) return axis;
  }
  const bool isOneSlice = axes.space.size() == 3 && header.axes[axes.space[2]].size == 1;
  if (isOneSlice && !header.axes[axes.space[2]].direction.empty()) return axes.space[2];
  return std::nullopt;
}

}  // namespace

Adaptation adaptToPicture(const Header& header, const Policies& policies,
                          std::string (*refuseShape)(const Header&)) {
  Adaptation needs{.spareAxis = findSpareAxis(header, policies.interpretsPictures),
                   .refusal = refuseShape(header),
                   .types = {SampleType::UChar}};
  if (!policies.interpretsPictures) return needs;
  needs.convertsToRgb = needs.appliesPalette = needs.appliesLut = true;
  if (needs.refusal.empty()) needs.refusal = refuseColours(header);
  // A TIFF may have a plane for each colour.
  needs.movesColoursFirst = !needs.refusal.empty() && header.axes.size() == 3 &&
                            Axes(header).roles[2] == AxisRole::Colour;
  return needs;
}

Header headerOfPicture(Header header, const Policies& policies) {
  if (policies.interpretsPictures && header.axes.size() == 3 && header.axes[0].size == 3 &&
      header.axes[0].kind == "list") {
    header.axes[0] = {.size = 3, .kind = "RGB-color"};
  }
  if (policies.anonymizesPictures) header = anonymous(std::move(header));
  if (!policies.interpretsPictures) return header;
  // A picture can store a channel's LUT, but not its name or single colour.
  const ColourTable lut = lutOf(header);
  if (lut.empty() || isPlainGrey(lut)) setChannels(header, {});
  return header;
}

}  // namespace gput::io
