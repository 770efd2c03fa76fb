#include "io/formats/tiff/appearance.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "array/axes/axes.h"
#include "array/keys/picture_keys.h"
#include "base/error.h"

namespace gput::io {
namespace {

struct PixelModel {
  const char* name;
  uint16_t photometric;
  uint16_t samples;
};

constexpr std::array kPixelModels{PixelModel{kCmykModel, PHOTOMETRIC_SEPARATED, 4},
                                  PixelModel{kYCbCrModel, PHOTOMETRIC_YCBCR, 3},
                                  PixelModel{kLabModel, PHOTOMETRIC_CIELAB, 3}};

// Null unless the header names one, and has its samples.
const PixelModel* pixelModelOf(const Header& header) {
  const std::string name = colourModelOf(header);
  const std::vector<size_t> channels = Axes(header).channels;
  for (const PixelModel& model : kPixelModels) {
    const bool fits = !channels.empty() && header.axes[channels[0]].size >= model.samples;
    if (name == model.name && fits) return &model;
  }
  return nullptr;
}

size_t placeOfLetter(const Stack& stack, char letter) {
  return std::ranges::find(stack.dimensions, letter, &Dimension::letter) - stack.dimensions.begin();
}

// An array of one sample a pixel shows its values through a table.
void readColourMap(const Stack& stack, const FirstTags& tags, Header& header) {
  const PixelFormat& format = stack.pages[0].format;
  ColourTable table = tags.colourMap;
  const bool isInverted = tags.photometric == PHOTOMETRIC_MINISWHITE;
  if (isInverted) {
    table = invertedGreys();
    if (format.bits < 8) {
      const ColourTable greys = stretchedLut(table);
      const size_t last = (size_t{1} << format.bits) - 1;
      table.clear();
      for (size_t level = 0; level <= last; ++level) table.push_back(greys[level * 255 / last]);
    }
  }
  if (table.size() > kTableEntries) {
    // Of a palette for 16 bits, either few entries are used or it is a LUT.
    while (table.size() > kTableEntries && table.back() == TableColour{}) table.pop_back();
    if (table.size() > kTableEntries) {
      const ColourTable all = std::exchange(table, {});
      for (size_t i = 0; i < kTableEntries; ++i) table.push_back(all[i * (all.size() - 1) / 255]);
      if (!isSmooth(table)) return;
    }
  }
  if (table.empty()) return;
  const bool isLut = isSmooth(table) || stack.calibrated.has_value() ||
                     (format.bits >= 8 && tags.photometric != PHOTOMETRIC_PALETTE);
  if (!isLut) {
    while (table.size() > 1 && table.back() == TableColour{}) table.pop_back();
    return setKey(header, kPaletteKey, formatColourTable(table));
  }
  // With several channels, ImageJ's map is only that of the one that it was showing.
  if (stack.sizeOf('C') > (isInverted ? kMostDescribedChannels : 1)) return;
  if (stack.reversesValues) std::ranges::reverse(table);
  std::vector<Channel> channels = channelsOf(header);
  channels.resize(stack.sizeOf('C'));
  for (Channel& channel : channels) {
    if (channels.size() == 1 || !channel.colour()) channel.setLut(table);
  }
  setChannels(header, channels);
}

TiffTag colourMapTag(const ColourTable& table, size_t entries) {
  TiffTag tag{TIFFTAG_COLORMAP, TIFF_SHORT, std::vector<int64_t>(3 * entries)};
  for (size_t entry = 0; entry < table.size(); ++entry) {
    for (size_t i = 0; i < 3; ++i) tag.values[i * entries + entry] = table[entry].levels[i];
  }
  return tag;
}

void writeColourMap(const Header& header, Directories& tiff) {
  const std::vector<Channel> channels = channelsOf(header);
  const auto isInverted = [](const Channel& channel) { return channel.lut() == invertedGreys(); };
  const ColourTable palette = paletteOf(header);
  const ColourTable lut = lutOf(header);
  if (!palette.empty() && (header.type == SampleType::UChar || header.type == SampleType::UShort)) {
    tiff.photometric = PHOTOMETRIC_PALETTE;
    tiff.pageTags.push_back(colourMapTag(palette, size_t{1} << tiff.format.bits));
  } else if (!channels.empty() && std::ranges::all_of(channels, isInverted)) {
    tiff.photometric = PHOTOMETRIC_MINISWHITE;
  } else if (!lut.empty()) {
    // As ImageJ writes it, for samples of any depth.
    if (header.type == SampleType::UChar) tiff.photometric = PHOTOMETRIC_PALETTE;
    tiff.pageTags.push_back(colourMapTag(stretchedLut(lut), kTableEntries));
  }
}

void writeYCbCr(const Header& header, Directories& tiff) {
  const std::vector<double> numbers = numbersOfColourModel(header);
  tiff.pageTags.push_back({TIFFTAG_YCBCRSUBSAMPLING, TIFF_SHORT, {1, 1}});
  if (numbers.size() != 9) return;
  tiff.pageTags.push_back(rationalTag(TIFFTAG_YCBCRCOEFFICIENTS, std::span(numbers).first(3)));
  tiff.pageTags.push_back(rationalTag(TIFFTAG_REFERENCEBLACKWHITE, std::span(numbers).last(6)));
}

}  // namespace

void readAppearance(const Stack& stack, const FirstTags& tags, Header& header) {
  const uint16_t samples = stack.pages[0].format.samples;
  if (samples == 1) return readColourMap(stack, tags, header);
  for (const PixelModel& model : kPixelModels) {
    if (model.photometric != tags.photometric || samples < model.samples) continue;
    setKey(header, kColourModelKey,
           tags.yCbCr.empty() ? model.name
                              : fmt::format("{} {}", model.name, fmt::join(tags.yCbCr, " ")));
  }
  const bool hasAlpha = tags.firstExtraSample != EXTRASAMPLE_UNSPECIFIED;
  if (samples == 2 && hasAlpha && tags.photometric == PHOTOMETRIC_MINISBLACK) {
    header.axes.at(placeOfLetter(stack, 'S')) = {.size = 2, .kind = kGreyAlphaKind};
  }
  if (samples == 4 && tags.photometric == PHOTOMETRIC_RGB &&
      tags.firstExtraSample == EXTRASAMPLE_ASSOCALPHA) {
    setKey(header, kColourModelKey, kPremultipliedModel);
  }
}

PictureTurn applyOrientation(const Stack& stack, const FirstTags& tags, Header& header) {
  if (tags.orientation <= ORIENTATION_TOPLEFT || tags.orientation > ORIENTATION_LEFTBOT) return {};
  // 1 to 4 begin at the top left, top right, bottom right and bottom left. So do 5 to 8, by
  // columns.
  const int corner = (tags.orientation - 1) % 4;
  const PictureTurn turn{.xAxis = placeOfLetter(stack, 'X'),
                         .swapsAxes = tags.orientation >= ORIENTATION_LEFTTOP,
                         .flipsX = corner == 1 || corner == 2,
                         .flipsY = corner >= 2};
  if (placeOfLetter(stack, 'Y') != turn.xAxis + 1 || turn.xAxis + 1 >= header.axes.size()) {
    throw Error("the Orientation tag turns the pages, but the description has no X and Y for it");
  }
  if (turn.swapsAxes) std::swap(header.axes[turn.xAxis], header.axes[turn.xAxis + 1]);
  return turn;
}

bool hasOwnPixelSamples(const Header& header) {
  return pixelModelOf(header) != nullptr || isGreyWithAlpha(header);
}

void writeAppearance(const Header& header, Directories& tiff) {
  int64_t extras = tiff.format.samples - 1;
  if (extras == 0) return writeColourMap(header, tiff);
  int64_t extra = isGreyWithAlpha(header) ? EXTRASAMPLE_UNASSALPHA : EXTRASAMPLE_UNSPECIFIED;
  const PixelModel* const model = pixelModelOf(header);
  if (model != nullptr && tiff.format.samples >= model->samples) {
    tiff.photometric = model->photometric;
    extras = tiff.format.samples - model->samples;
    if (model->photometric == PHOTOMETRIC_YCBCR) writeYCbCr(header, tiff);
  } else if (extras >= 2) {
    tiff.photometric = PHOTOMETRIC_RGB;
    extras -= 2;
    const bool isPremultiplied = colourModelOf(header) == kPremultipliedModel;
    if (extras == 1) extra = isPremultiplied ? EXTRASAMPLE_ASSOCALPHA : EXTRASAMPLE_UNASSALPHA;
  }
  tiff.pageTags.push_back({TIFFTAG_EXTRASAMPLES, TIFF_SHORT, std::vector(extras, extra)});
}

}  // namespace gput::io
