#include <algorithm>

#include "io/formats/tiff/appearance.h"
#include "io/formats/tiff/chunk_decoder.h"
#include "io/formats/tiff/descriptions.h"
#include "io/formats/tiff/tiff.h"
#include "io/images.h"
#include "io/messages.h"
#include "io/reader.h"

namespace gput::io {
namespace {

// One image of a TIFF.
struct TiffImage {
  TiffImage(const PageList& list, Stack pages) : bytes(list.bytes), stack(std::move(pages)) {
    const FirstTags tags = list.tagsOf(stack.pages[0]);
    description = {.header = headerOfStack(stack, tags), .encoding = tags.compression};
    description.turn = applyOrientation(stack, tags, description.header);
  }

  FileBytes bytes;
  Stack stack;
  Description description;
};

ImageList imagesOf(const PageList& pages, const Stacks& stacks) {
  return {stacks.count, [&](int64_t number) {
            const TiffImage image(pages, stacks.at(number));
            return ImageSummary{image.stack.name, image.description.header};
          }};
}

// Returns the offset of the samples, if they all lie in the main file just as they do in memory.
std::optional<int64_t> startOfPlainSamples(const Stack& stack) {
  const Page& first = stack.pages[0];
  if (stack.widening().apply || (first.isSwapped && first.format.bits > 8)) return std::nullopt;
  int64_t next = first.rawStart.value_or(0);
  for (const Page& page : stack.pages) {
    if (page.file != 0 || page.rawStart != next) return std::nullopt;
    next += first.format.bytesInPage();
  }
  return first.rawStart;
}

// The strips or tiles of an image. A compressed strip larger than `memory` bytes is not decoded
// whole, but counts as many chunks of a few rows, which must then be read once and in order.
class TiffChunks : public ChunkedFile {
 public:
  TiffChunks(TiffImage image, int64_t memory)
      : image_(std::move(image)),
        format_(image_.stack.pages[0].format),
        widening_(image_.stack.widening()),
        memory_(memory),
        grid_{Box::whole(storedHeader(image_.description))} {
    int64_t width = 1;
    int64_t height = 1;
    for (const Page& page : image_.stack.pages) {
      width = std::max(width, page.chunkWidth());
      height = std::max(height, rowsAtOnce(page));
      isSequential_ |= isRowByRow(page);
    }
    grid_.extents.assign(grid_.region.axes.size(), 1);
    if (pixelAxis_) grid_.extents[*pixelAxis_] = format_.samples;
    if (xAxis_) grid_.extents[*xAxis_] = std::min(width, format_.width);
    if (yAxis_) grid_.extents[*yAxis_] = std::min(height, format_.height);
  }

  [[nodiscard]] bool isSequential() const { return isSequential_; }
  [[nodiscard]] std::vector<int64_t> chunkSizes() const override { return grid_.extents; }

  void read(const Box& box, Bytes samples) override {
    const auto decode = [&](std::span<const int64_t> chunks) {
      const std::shared_ptr<ChunkDecoder> decoder = decoders_.take(1);
      for (const int64_t chunk : chunks)
        decoder->decode(regionOf(grid_.tile(chunk).within(box), box, samples));
    };
    if (isSequential_)
      return grid_.forEachTouching(box, [&](int64_t chunk) { decode({&chunk, 1}); });
    decodeChunks(grid_, box, std::ssize(samples) >= kMiB, decode);
  }

 private:
  [[nodiscard]] int64_t rowBytes() const {
    return format_.samplesInRow(format_.width) * sizeOf(widening_.type);
  }

  [[nodiscard]] bool isRowByRow(const Page& page) const {
    return !page.rawStart && !page.needsWholeChunks && page.chunkRows * rowBytes() > memory_;
  }

  [[nodiscard]] int64_t rowsAtOnce(const Page& page) const {
    constexpr int64_t kRawBytes = int64_t{64} << 10;
    if (page.rawStart) return kRawBytes / rowBytes();
    return isRowByRow(page) ? kMiB / rowBytes() : page.chunkRows;
  }

  // A description may rename axes, and add or omit those of size 1, so they are found by stride.
  [[nodiscard]] std::optional<size_t> findAxis(int64_t stride, int64_t size) const {
    if (size == 1) return std::nullopt;
    size_t axis = 0;
    while (grid_.region.stride(axis + 1) <= stride) ++axis;
    return axis;
  }

  // `part` lies in one page and in `box`, whose buffer is `samples`.
  [[nodiscard]] PageRegion regionOf(const Box& part, const Box& box, Bytes samples) const {
    const auto along = [&](std::optional<size_t> axis) { return axis ? part[*axis] : Range{0, 1}; };
    const int64_t sampleBytes = sizeOf(widening_.type);
    const int64_t plane = grid_.region.offsetOf(part) * sampleBytes / rowBytes() / format_.height;
    const auto page = static_cast<size_t>(plane / format_.planes());
    return {.page = page,
            .plane = plane % format_.planes(),
            .pixelSamples = along(pixelAxis_),
            .columns = along(xAxis_),
            .rows = along(yAxis_),
            .target = samples.subspan(box.offsetOf(part) * sampleBytes),
            .targetRowBytes = yAxis_ ? box.stride(*yAxis_) * sampleBytes : rowBytes(),
            .isRowByRow = isRowByRow(image_.stack.pages[page])};
  }

  TiffImage image_;
  PixelFormat format_;
  Widening widening_;
  int64_t memory_;
  Tiling grid_;
  std::optional<size_t> pixelAxis_ = findAxis(1, format_.samplesInRow(1));
  std::optional<size_t> xAxis_ = findAxis(format_.samplesInRow(1), format_.width);
  std::optional<size_t> yAxis_ = findAxis(format_.samplesInRow(format_.width), format_.height);
  bool isSequential_ = false;
  Pool<ChunkDecoder> decoders_{[this](int64_t) {
    return std::make_shared<ChunkDecoder>(image_.stack, image_.bytes, widening_);
  }};
};

Samples openTiffSamples(TiffImage image, const Location& location) {
  printWarnings(inputName(location.path), image.stack.warnings);
  Samples samples{.dataFiles = image.stack.otherFiles};
  const std::optional<int64_t> start = startOfPlainSamples(image.stack);
  if (start && location.file->remaining()) samples.mapped = location.file->mapRest(*start);
  const Header stored = storedHeader(image.description);
  const auto chunks = std::make_shared<TiffChunks>(
      std::move(image), std::max(location.options.memory, ChunkReader::kLeastMemory));
  if (chunks->isSequential()) {
    samples.stream = std::make_shared<ChunkReader>(chunks, stored, 0);
  } else {
    samples.chunked = chunks;
  }
  return samples;
}

}  // namespace

bool startsLikeTiff(BufferedSource& input) {
  using namespace std::string_view_literals;
  const std::string_view magic = input.peekText(4).substr(0, 4);
  return magic == "II*\0"sv || magic == "MM\0*"sv || magic == "II+\0"sv || magic == "MM\0+"sv;
}

ParsedFile parseTiff(const Location& location) {
  const PageList pages = listPages(FileBytes::of(*location.file));
  const Stacks stacks = findStacks(pages, location.path);
  const ImageList images = imagesOf(pages, stacks);
  if (images.count > 1 && location.options.listsImages && !location.options.image) {
    return {{.images = images.summaries(images.count)}};
  }
  TiffImage image(pages, stacks.at(images.pick(location)));
  return {image.description, [image = std::move(image), location]() mutable {
            return openTiffSamples(std::move(image), location);
          }};
}

Words dataFilesOfTiff(const Location& location) {
  const PageList pages = listPages(FileBytes::of(*location.file));
  const Stacks stacks = findStacks(pages, location.path);
  return stacks.at(imagesOf(pages, stacks).pick(location)).otherFiles;
}

}  // namespace gput::io
