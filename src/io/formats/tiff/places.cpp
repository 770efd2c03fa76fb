#include "io/formats/tiff/places.h"

#include <fmt/core.h>

#include <algorithm>

#include "io/formats/tiff/appearance.h"
#include "io/limits.h"

namespace gput::io {

TiffPlaces::TiffPlaces(const Header& header, TiffOrder order)
    : parts(header, {.listsMayBeChannels = false}) {
  for (size_t axis = 0; axis < header.axes.size() && order == TiffOrder::Ome; ++axis) {
    const char letter = moduloLetterOf(header.axes[axis].label);
    if (letter == 0 || !parts.isSeries(axis) || header.axes[axis].size == 1) continue;
    if (axes.emplace(letter, axis).second) modulos_.push_back(axis);
  }
  placeUsualAxes(header);
  const std::string letters = lettersInOrder(header, order);
  for (size_t i = 0; i < letters.size(); ++i) {
    if (axes.contains(letters[i])) {
      dimensions.push_back(
          {letters[i], header.axes[axisOrder.emplace_back(axes[letters[i]])].size});
    } else if (i > 0 && kModuloLetters.find(letters[i - 1]) != std::string_view::npos) {
      dimensions.push_back({letters[i], 1});
    }
  }
  for (size_t axis = 0; axis < header.axes.size(); ++axis) {
    if (std::ranges::count(axisOrder, axis) == 0) axisOrder.push_back(axis);
  }
  checkLimits(header);
}

// Assigns the axis to the first of these letters that is still free.
void TiffPlaces::place(size_t axis, std::string_view letters) {
  const auto* const free =
      std::ranges::find_if(letters, [&](char letter) { return !axes.contains(letter); });
  isCrowded_ |= free == letters.end();
  if (free != letters.end()) axes[*free] = axis;
}

void TiffPlaces::placeUsualAxes(const Header& header) {
  const bool isPlain = !parts.declaresOthers;
  // Where nothing says what five axes are, they stay in their order.
  const bool keepsOrder = isPlain && parts.series.size() == 2 && parts.channels.empty();
  for (const size_t axis : parts.space) place(axis, keepsOrder ? "XYC" : "XYZ");
  const auto needsPlace = [&](size_t axis) {
    return header.axes[axis].size > 1 && std::ranges::count(modulos_, axis) == 0;
  };
  for (const size_t axis : parts.channels) {
    // ImageJ opens no stack of other pixels than RGB of 8 bits.
    const bool suitsImageJ = header.axes.size() <= 3 ||
                             (header.type == SampleType::UChar && header.axes[axis].size >= 3);
    const bool isPixel = ((isPlain || parts.roles[axis] == AxisRole::Colour) && suitsImageJ &&
                          channelsOf(header).size() < 2) ||
                         (axis == parts.channels[0] && hasOwnPixelSamples(header));
    if (needsPlace(axis)) place(axis, isPixel ? "SCTZ" : "CTZ");
  }
  for (const size_t axis : parts.series) {
    const bool isInVolume = !parts.space.empty() && axis < parts.space.back();
    const bool isLikeChannels = isInVolume && parts.roles[axis] != AxisRole::Time;
    if (needsPlace(axis)) place(axis, keepsOrder ? "ZT" : isLikeChannels ? "CTZ" : "TCZ");
  }
}

// An array that has its planes first, as one from a TIFF does, keeps its order in OME.
std::string TiffPlaces::lettersInOrder(const Header& header, TiffOrder order) {
  std::map<char, size_t> starts;
  std::string outer = "CZT";
  for (const char letter : outer) {
    if (axes.contains(letter)) starts[letter] = axes[letter];
  }
  const bool hasPlanesFirst =
      axes.contains('Y') && std::ranges::all_of(starts, [&](auto entry) {
        return entry.second > axes['Y'] &&
               (entry.first != 'C' || header.axes[entry.second].label == kChannelLabel);
      });
  if (order == TiffOrder::ImageJ || (modulos_.empty() && !hasPlanesFirst)) return "SXY" + outer;

  // Each Modulo axis lies within the axis that follows it, else within one that the array lacks.
  std::map<char, char> moduloOf;
  for (const size_t axis : modulos_) {
    const auto rank = [&](char letter) {
      if (moduloOf.contains(letter)) return 3;
      return !axes.contains(letter) ? 1 : (axes[letter] == axis + 1 ? 0 : 2);
    };
    const char parent = std::ranges::min(std::string_view("TZC"), {}, rank);
    isCrowded_ |= !moduloOf.emplace(parent, moduloLetterOf(header.axes[axis].label)).second;
    starts.emplace(parent, axis);
  }
  std::ranges::stable_sort(
      outer, {}, [&](char letter) { return starts.contains(letter) ? starts[letter] : kMaxAxes; });
  std::string letters = "SXY";
  for (const char letter : outer) {
    if (moduloOf.contains(letter)) letters += moduloOf[letter];
    letters += letter;
  }
  return letters;
}

void TiffPlaces::checkLimits(const Header& header) {
  const Arrangement sizes{dimensions};
  const int64_t rowSamples = sizes.sizeOf('S') * sizes.sizeOf('X');
  if (isCrowded_) {
    refusal = fmt::format(
        "a TIFF holds colours, three axes of space, channels and time, not {}; write a .nrrd",
        header.shapeText());
  } else if (rowSamples * sizeOf(header.type) > kMaxTiffRowBytes ||
             sizes.sizeOf('Y') > kMaxTiffSide || sizes.pageCount() > kMaxTiffPages) {
    refusal = fmt::format(
        "{} is over a TIFF's limit of {} in a row, {} rows or {} pages; write a .nrrd",
        header.shapeText(), formatByteSize(kMaxTiffRowBytes), kMaxTiffSide, kMaxTiffPages);
  }
}

}  // namespace gput::io
