#include "io/formats/dicom/segment_table.h"

#include <cmath>

#include "io/limits.h"
#include "io/messages.h"

namespace gput::io::dicom {
namespace {

std::optional<Vector3> colourOf(const Dataset& segment, int64_t number, const Palette& palette) {
  const std::vector<double> lab = segment.hints(Tag::RecommendedDisplayCIELabValue);
  if (lab.size() == 3) return rgbOfLab(firstThree(lab));
  const int64_t entry = number - palette.first;
  if (entry < 0 || entry >= std::ssize(palette.colours)) return std::nullopt;
  const auto [red, green, blue] = palette.colours[entry];
  const double full = palette.hasWords ? 65535 : 255;
  return Vector3{red / full, green / full, blue / full};
}

}  // namespace

Segmentation readSegmentation(Dataset& attributes, const PixelFormat& format) {
  using enum Segmentation::Kind;
  const std::string_view type = attributes.text(Tag::SegmentationType);
  Segmentation result;
  if (type == "LABELMAP") {
    result.kind = LabelMap;
    result.background = attributes.integer(Tag::PixelPaddingValue, 0, 65535, 0);
  } else if (type == "FRACTIONAL") {
    result.kind = Fractional;
    result.fullValue = attributes.integer(Tag::MaximumFractionalValue, 1, 255, 255);
  } else if (type != "BINARY") {
    throw Error("it is a segmentation of type {}, which gput does not read", excerpt(type));
  }
  const bool takesWords = result.kind == LabelMap && format.type == SampleType::UShort;
  if (format.samples != 1 || (format.type != SampleType::UChar && !takesWords)) {
    throw Error("it is a segmentation with samples of {}", shortName(format.type));
  }
  for (const Dataset& segment : attributes.items(Tag::SegmentSequence)) {
    const int64_t number =
        segment.integer(Tag::SegmentNumber, result.kind == LabelMap ? 0 : 1, 65535);
    SegmentStyle style{.colour = colourOf(segment, number, format.palette)};
    if (segment.has(Tag::SegmentLabel)) style.name = segment.text(Tag::SegmentLabel);
    if (!result.segments.emplace(number, std::move(style)).second) {
      throw Error("two of its segments have the number {}", number);
    }
  }
  if (result.segments.size() > kMaxNamedLabels) {
    throw Error("it is over the limit of {} segments", kMaxNamedLabels);
  }
  return result;
}

// The standard names the white point D50, but dcmqi, highdicom and 3D Slicer, which write nearly
// all segmentations, use D65. So this gives back the colours that their users chose.
Vector3 rgbOfLab(const Vector3& lab) {
  const auto expanded = [](double t) {
    return t > 6.0 / 29 ? t * t * t : 108.0 / 841 * (t - 4.0 / 29);
  };
  const double y = (lab[0] * 100 / 65535 + 16) / 116;
  const Vector3 xyz{0.950456 * expanded(y + (lab[1] / 257 - 128) / 500), expanded(y),
                    1.088754 * expanded(y - (lab[2] / 257 - 128) / 200)};
  Vector3 rgb{dot({3.2406, -1.5372, -0.4986}, xyz), dot({-0.9689, 1.8758, 0.0415}, xyz),
              dot({0.0557, -0.2040, 1.0570}, xyz)};
  for (double& level : rgb) {
    level = std::clamp(level, 0.0, 1.0);
    level = level < 0.0031308 ? 12.92 * level : 1.055 * std::pow(level, 1 / 2.4) - 0.055;
    level = std::round(255 * level) / 255;
  }
  return rgb;
}

}  // namespace gput::io::dicom
