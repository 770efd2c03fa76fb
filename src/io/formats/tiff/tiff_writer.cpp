#include <algorithm>
#include <cmath>

#include "array/axes/axes.h"
#include "array/geometry/geometry.h"
#include "array/geometry/length.h"
#include "array/keys/picture_keys.h"
#include "array/values/value_kind.h"
#include "base/error.h"
#include "io/codec/parallel_deflate.h"
#include "io/formats/tiff/appearance.h"
#include "io/formats/tiff/descriptions.h"
#include "io/formats/tiff/directories.h"
#include "io/formats/tiff/imagej.h"
#include "io/formats/tiff/places.h"
#include "io/formats/tiff/tiff.h"
#include "io/messages.h"

namespace gput::io {
namespace {

constexpr const char* kOmeTiffName = "ome-tiff";

Arrangement arrangementOf(const Header& header, TiffOrder order) {
  const TiffPlaces places(header, order);
  const std::vector<size_t>& space = places.parts.space;
  const Geometry grid(header, space);
  std::vector<Axis> axes = header.axes;
  for (size_t i = 0; i < space.size(); ++i) {
    Axis& axis = axes[space[i]] = grid.header.axes[i];
    axis.unit = grid.isOriented() ? grid.unit : shortUnit(axis.unit);
  }
  Arrangement arrangement;
  if (isMaskOrLabels(header)) arrangement.mark = isLabelMap(header) ? "labels" : "mask";
  arrangement.valueUnit = header.sampleUnits;
  arrangement.keyValues = {header.keyValues.begin(), header.keyValues.end()};
  arrangement.dimensions = places.dimensions;
  for (const auto& [letter, number] : places.axes) {
    const Axis& axis = axes[number];
    const double step = axis.worldStep();
    if (letter == 'S' || letter == 'C' || !std::isnormal(step)) continue;
    if (axis.isReversed()) arrangement.keyValues[kLostSignKey] = "true";
    arrangement.scales[letter] = {step, axis.unit,
                                  axis.min - (axis.centering == Centering::Node ? step / 2 : 0)};
  }
  const std::optional<size_t> named = namedChannelAxis(header);
  const bool isOneChannel = !named || header.axes[*named].size == 1;
  if (places.axes.contains('C') ? named == places.axes.at('C') : isOneChannel) {
    arrangement.channels = channelsOf(header);
  }
  return arrangement;
}

bool isNamedOme(const std::string& path) {
  return lowercase(path).ends_with(".ome.tif") || lowercase(path).ends_with(".ome.tiff");
}

// Other programs than ImageJ and Bio-Formats know only the tags' inch and cm. ImageJ takes its unit
// from the description, but heeds tags in cm if that is um.
void setResolution(Arrangement& arrangement, bool isOme, Directories& tiff) {
  const Words stated = split(arrangement.keyValues[kResolutionKey], ' ');
  const std::string before = stated.empty() ? "" : stated.back();
  std::map<char, Scale>& scales = arrangement.scales;
  const std::string own = scales.contains('X') ? scales.at('X').unit : "";
  std::string unit;
  if (!scales.contains('X') && !scales.contains('Y') && stated.size() == 2) {
    tiff.resolution.fill(toNumber(stated[0]).value_or(1));
    unit = before;
  } else if (isOme ? inNanometres(own) > 0 : own == "cm" || (own == "um" && before == "cm")) {
    unit = "cm";
  } else if (own == "mm" && before == "inch" && stated.size() == 1) {
    unit = before;
  }
  if (!unit.empty()) tiff.resolutionUnit = unit == "cm" ? RESUNIT_CENTIMETER : RESUNIT_INCH;
  for (const char letter : {'X', 'Y'}) {
    if (!scales.contains(letter)) continue;
    const Scale scale = inUnit(scales.at(letter), unit);
    tiff.resolution.at(letter - 'X') = 1 / scale.step;
    if (unit == "inch") scales.at(letter) = scale;
  }
}

void addImageJMetadata(const Arrangement& arrangement, Directories& tiff) {
  const auto [byteCounts, contents] = formatImageJMetadata(arrangement, tiff.byteOrder);
  tiff.firstPageTags = {{ImageJTags::kByteCountsTag, TIFF_LONG, byteCounts},
                        {ImageJTags::kContentsTag, TIFF_BYTE, {contents.begin(), contents.end()}}};
}

Directories directoriesOf(const std::string& path, const Header& header,
                          const WriteOptions& options) {
  const bool hasOwnOrder = options.format->name == kOmeTiffName;
  Arrangement arrangement = arrangementOf(header, hasOwnOrder ? TiffOrder::Ome : TiffOrder::ImageJ);
  const bool isOme = hasOwnOrder || isNamedOme(path);
  Directories tiff{.format = {.width = arrangement.sizeOf('X'),
                              .height = arrangement.sizeOf('Y'),
                              .samples = static_cast<uint16_t>(arrangement.sizeOf('S')),
                              .bits = static_cast<uint16_t>(8 * sizeOf(header.type)),
                              .sampleFormat = sampleFormatOf(header.type)},
                   .isDeflated = options.compression.encoding == Encoding::Gzip,
                   .pageCount = arrangement.pageCount(),
                   .rowsInStrip = arrangement.sizeOf('Y'),
                   .byteOrder = options.byteOrder};
  if (tiff.isDeflated) {
    const int64_t rows =
        int64_t{ParallelDeflate::kUsualBlockBytes} / tiff.format.bytesInRow(tiff.format.width);
    tiff.rowsInStrip = std::clamp<int64_t>(rows, 1, tiff.format.height);
  }
  setResolution(arrangement, isOme, tiff);
  tiff.description = isOme ? formatOmeDescription(arrangement, header.type, options.byteOrder)
                           : formatImageJDescription(arrangement, header.type);
  writeAppearance(header, tiff);
  if (!isOme) addImageJMetadata(arrangement, tiff);
  return tiff;
}

// Makes a zlib stream of each strip.
class StripEncoder : public Encoder {
 public:
  StripEncoder(const Directories& tiff, std::optional<int> level,
               std::function<void(ConstBytes)> takeStrip)
      : pageBytes_(tiff.format.bytesInPage()),
        deflate_({.wrapper = Wrapper::Zlib,
                  .level = level,
                  .blockBytes = pageBytes_ / tiff.format.height * tiff.rowsInStrip,
                  .separatesBlocks = true},
                 std::move(takeStrip)) {}

  void write(ConstBytes bytes) override {
    while (!bytes.empty()) {
      const size_t count = std::min(bytes.size(), pageBytes_ - inPage_);
      deflate_.write(bytes.first(count));
      bytes = bytes.subspan(count);
      inPage_ = (inPage_ + count) % pageBytes_;
      if (inPage_ == 0) deflate_.endBlock();
    }
  }

  void finish() override { deflate_.finish(); }

 private:
  size_t pageBytes_;
  size_t inPage_ = 0;
  ParallelDeflate deflate_;
};

// The start of the file tells where the strips end. For compressed ones it is filled in afterwards,
// so on their way to a pipe they wait in a temporary file.
class TiffEncoder : public Encoder {
 public:
  TiffEncoder(Destination& to, const Header& header, const WriteOptions& options)
      : tiff_(directoriesOf(to.path, header, options)), file_(*to.file) {
    if (!tiff_.isDeflated) {
      encoder_ = openEncoder(file_, header, options, bytesOf(tiff_.start()));
      return;
    }
    if (file_.canRewrite()) {
      file_.write(bytesOf(std::string(Directories::kFirstStrip, '\0')));
    } else {
      waiting_ = Descriptor::temporary();
    }
    encoder_ = inByteOrder(options.byteOrder, header.type,
                           std::make_unique<StripEncoder>(tiff_, options.compression.level,
                                                          [this](auto strip) { addStrip(strip); }));
  }

  void write(ConstBytes samples) override { encoder_->write(samples); }

  void finish() override {
    const auto append = [&](ConstBytes bytes) { file_.write(bytes); };
    encoder_->finish();
    if (waiting_.isOpen()) {
      append(bytesOf(tiff_.start()));
      waiting_.seek(0);
      InputFile(std::move(waiting_)).drainInto(append);
    }
    tiff_.writeRest(append);
    if (tiff_.isDeflated && file_.canRewrite()) file_.rewriteStart(bytesOf(tiff_.start()));
  }

 private:
  void addStrip(ConstBytes strip) {
    if (waiting_.isOpen()) {
      inContext("temporary file in " + temporaryFolder(), [&] { waiting_.write(strip); });
    } else {
      file_.write(strip);
    }
    std::vector<int64_t>& ends = tiff_.stripEnds;
    ends.push_back((ends.empty() ? Directories::kFirstStrip : ends.back()) + std::ssize(strip));
  }

  Directories tiff_;
  OutputFile& file_;
  Descriptor waiting_;
  std::unique_ptr<Encoder> encoder_;
};

template <TiffOrder Order>
Adaptation adaptToTiff(const Header& header, const Policies& policies) {
  const TiffPlaces places(header, Order);
  // A TIFF's palette has no alpha.
  return {.appliesPalette = policies.interpretsPictures && colourModelOf(header) == kIndexedModel &&
                            hasTransparency(paletteOf(header)),
          .refusal = places.refusal,
          .axisOrder = places.axisOrder};
}

}  // namespace

Format omeTiffFormat() {
  return {.name = kOmeTiffName,
          .suffixes = {".ome.tif", ".ome.tiff"},
          .holdsPalette = true,
          .encodings = {Encoding::Raw, Encoding::Gzip},
          .adapt = adaptToTiff<TiffOrder::Ome>,
          .encode = makeEncoder<TiffEncoder>,
          .notes = [](const Header& header) { return noteLosses("TIFF", header); }};
}

Format tiffFormat() {
  Format format = omeTiffFormat();
  format.name = "tiff";
  format.suffixes = {".tif", ".tiff"};
  format.holdsSeveralImages = true;
  format.recognizes = startsLikeTiff;
  format.parse = parseTiff;
  format.adapt = adaptToTiff<TiffOrder::ImageJ>;
  format.dataFilesRead = dataFilesOfTiff;
  return format;
}

}  // namespace gput::io
