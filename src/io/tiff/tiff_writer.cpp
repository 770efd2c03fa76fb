#include <algorithm>
#include <cmath>

#include "core/axes.h"
#include "core/error.h"
#include "core/geometry.h"
#include "core/length.h"
#include "core/value_kind.h"
#include "io/codec/encoders.h"
#include "io/codec/parallel_deflate.h"
#include "io/limits.h"
#include "io/losses.h"
#include "io/tiff/descriptions.h"
#include "io/tiff/directories.h"
#include "io/tiff/tiff.h"

namespace gput::io {
namespace {

// The order of ImageJ's hyperstacks.
constexpr std::string_view kTiffPlaces = "SXYCZT";

// Which of an array's axes has each place.
struct TiffPlaces {
  explicit TiffPlaces(const Header& header) : parts(header, {.listsMayBeChannels = false}) {
    const bool isPlain = !parts.declaresOthers;
    // Where nothing says what five axes are, they stay in their order.
    const bool keepsOrder = isPlain && parts.series.size() == 2 && parts.channels.empty();
    for (const size_t axis : parts.space) place(axis, keepsOrder ? "XYC" : "XYZ");
    const auto hasLength = [&](size_t axis) { return header.axes[axis].size > 1; };
    for (const size_t axis : parts.channels) {
      // ImageJ opens no stack of other pixels than RGB of 8 bits.
      const bool suitsImageJ = header.axes.size() <= 3 ||
                               (header.type == SampleType::UChar && header.axes[axis].size >= 3);
      const bool isPixel = (isPlain || parts.roles[axis] == AxisRole::Colour) && suitsImageJ;
      if (hasLength(axis)) place(axis, isPixel ? "SCTZ" : "CTZ");
    }
    for (const size_t axis : parts.series) {
      const bool isInVolume = !parts.space.empty() && axis < parts.space.back();
      const bool isLikeChannels = isInVolume && parts.roles[axis] != AxisRole::Time;
      if (hasLength(axis)) place(axis, keepsOrder ? "ZT" : isLikeChannels ? "CTZ" : "TCZ");
    }
  }

  // In the first of those that is free.
  void place(size_t axis, std::string_view letters) {
    const auto* const free =
        std::ranges::find_if(letters, [&](char letter) { return !axes.contains(letter); });
    isCrowded |= free == letters.end();
    if (free != letters.end()) axes[*free] = axis;
  }

  Axes parts;
  std::map<char, size_t> axes;
  bool isCrowded = false;
};

Arrangement arrangementOf(const Header& header) {
  const TiffPlaces places(header);
  const std::vector<size_t>& space = places.parts.space;
  const Geometry grid(header, space);
  std::vector<Axis> axes = header.axes;
  for (size_t i = 0; i < space.size(); ++i) {
    Axis& axis = axes[space[i]] = grid.header.axes[i];
    axis.unit = grid.isOriented() ? grid.unit : shortUnit(axis.unit);
  }
  Arrangement arrangement;
  if (isMaskOrLabels(header)) arrangement.mark = isLabelMap(header) ? "labels" : "mask";
  for (const char letter : kTiffPlaces) {
    if (!places.axes.contains(letter)) continue;
    const Axis& axis = axes[places.axes.at(letter)];
    arrangement.dimensions.push_back({letter, axis.size});
    const double step = axis.worldStep();
    if (letter == 'S' || letter == 'C' || !std::isnormal(step)) continue;
    arrangement.scales[letter] = {step, axis.unit,
                                  axis.min - (axis.centering == Centering::Node ? step / 2 : 0)};
  }
  return arrangement;
}

bool isNamedOme(const std::string& path) {
  return lowercase(path).ends_with(".ome.tif") || lowercase(path).ends_with(".ome.tiff");
}

// ImageJ takes the unit from its description. Other programs know only the tag's inch and cm.
void setResolution(const Arrangement& arrangement, bool isOme, Directories& tiff) {
  for (const char letter : {'X', 'Y'}) {
    if (!arrangement.scales.contains(letter)) continue;
    const Scale& scale = arrangement.scales.at(letter);
    const double centimetres = isOme ? inNanometres(scale.unit) / inNanometres("cm") : 0;
    if (centimetres > 0) tiff.resolutionUnit = RESUNIT_CENTIMETER;
    tiff.resolution.at(letter - 'X') = 1 / (scale.step * (centimetres > 0 ? centimetres : 1));
  }
}

Directories directoriesOf(const std::string& path, const Header& header,
                          const WriteOptions& options) {
  const Arrangement arrangement = arrangementOf(header);
  const bool isOme = isNamedOme(path);
  Directories tiff{
      .format = {.width = arrangement.sizeOf('X'),
                 .height = arrangement.sizeOf('Y'),
                 .samples = static_cast<uint16_t>(arrangement.sizeOf('S')),
                 .bits = static_cast<uint16_t>(8 * sizeOf(header.type)),
                 .sampleFormat = sampleFormatOf(header.type)},
      .isRgb = arrangement.sizeOf('S') >= 3,
      .isDeflated = options.compression.encoding == Encoding::Gzip,
      .pageCount = arrangement.sizeOf('C') * arrangement.sizeOf('Z') * arrangement.sizeOf('T'),
      .rowsInStrip = arrangement.sizeOf('Y'),
      .description = isOme ? formatOmeDescription(arrangement, header.type, options.byteOrder)
                           : formatImageJDescription(arrangement),
      .byteOrder = options.byteOrder};
  if (tiff.isDeflated) {
    const int64_t rows =
        int64_t{ParallelDeflate::kUsualBlockBytes} / tiff.format.bytesInRow(tiff.format.width);
    tiff.rowsInStrip = std::clamp<int64_t>(rows, 1, tiff.format.height);
  }
  setResolution(arrangement, isOme, tiff);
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
class TiffWriter : public Writer {
 public:
  TiffWriter(const std::string& path, const Header& header, const WriteOptions& options)
      : tiff_(directoriesOf(path, header, options)), file_(std::make_shared<OutputFile>(path)) {
    if (!tiff_.isDeflated) {
      encoder_ = openEncoder(*file_, header, options, bytesOf(tiff_.start()));
      return;
    }
    if (file_->canRewrite()) {
      file_->write(bytesOf(std::string(Directories::kFirstStrip, '\0')));
    } else {
      waiting_ = Descriptor::temporary();
    }
    encoder_ = inByteOrder(options.byteOrder, header.type,
                           std::make_unique<StripEncoder>(tiff_, options.compression.level,
                                                          [this](auto strip) { addStrip(strip); }));
  }

  void write(ConstBytes samples) override { encoder_->write(samples); }

  std::vector<std::shared_ptr<OutputFile>> complete() override {
    const auto append = [&](ConstBytes bytes) { file_->write(bytes); };
    encoder_->finish();
    if (waiting_.isOpen()) {
      append(bytesOf(tiff_.start()));
      waiting_.seek(0);
      InputFile(std::move(waiting_)).drainInto(append);
    }
    tiff_.writeRest(append);
    if (tiff_.isDeflated && file_->canRewrite()) file_->rewriteStart(bytesOf(tiff_.start()));
    file_->complete();
    return {file_};
  }

 private:
  void addStrip(ConstBytes strip) {
    if (waiting_.isOpen()) {
      inContext("temporary file in " + temporaryFolder(), [&] { waiting_.write(strip); });
    } else {
      file_->write(strip);
    }
    std::vector<int64_t>& ends = tiff_.stripEnds;
    ends.push_back((ends.empty() ? Directories::kFirstStrip : ends.back()) + std::ssize(strip));
  }

  Directories tiff_;
  std::shared_ptr<OutputFile> file_;
  Descriptor waiting_;
  std::unique_ptr<Encoder> encoder_;
};

}  // namespace

std::unique_ptr<Writer> openTiffWriter(const std::string& path, const Header& header,
                                       const WriteOptions& options) {
  checkEncoding(options, {Encoding::Raw, Encoding::Gzip});
  return std::make_unique<TiffWriter>(path, header, options);
}

std::string objectToTiffShape(const Header& header) {
  if (TiffPlaces(header).isCrowded) {
    return fmt::format(
        "a TIFF holds colours, three axes of space, channels and time, not {}; write a .nrrd",
        header.shapeText());
  }
  const Arrangement sizes = arrangementOf(header);
  const int64_t rowSamples = sizes.sizeOf('S') * sizes.sizeOf('X');
  if (rowSamples * sizeOf(header.type) > kMaxTiffRowBytes || sizes.sizeOf('Y') > kMaxTiffSide ||
      header.sampleCount() / rowSamples / sizes.sizeOf('Y') > kMaxTiffPages) {
    return fmt::format(
        "{} is over a TIFF's limit of {} in a row, {} rows or {} pages; write a .nrrd",
        header.shapeText(), formatByteSize(kMaxTiffRowBytes), kMaxTiffSide, kMaxTiffPages);
  }
  return {};
}

std::vector<size_t> tiffAxisOrder(const Header& header) {
  const TiffPlaces places(header);
  std::vector<size_t> order;
  for (const char letter : kTiffPlaces) {
    if (places.axes.contains(letter)) order.push_back(places.axes.at(letter));
  }
  for (size_t axis = 0; axis < header.axes.size(); ++axis) {
    if (std::ranges::count(order, axis) == 0) order.push_back(axis);
  }
  return order;
}

Words tiffNotes(const Header& header) { return noteLosses("TIFF", header); }

}  // namespace gput::io
