#include <algorithm>
#include <deque>

#include "base/host_limits.h"
#include "base/range.h"
#include "base/thread_pool.h"
#include "io/formats/tiff/appearance.h"
#include "io/formats/tiff/band_decoder.h"
#include "io/formats/tiff/descriptions.h"
#include "io/formats/tiff/tiff.h"
#include "io/messages.h"

namespace gput::io {
namespace {

// What one thread takes at a time, unless a band is larger.
constexpr int64_t kBatchBytes = kMiB;
constexpr size_t kMostBandsInBatch = 256;
constexpr int64_t kLeastAllowance = 3 * kBatchBytes;

struct TiffArray {
  TiffArray(const PageList& list, Stack image) : bytes(list.bytes), stack(std::move(image)) {
    const FirstTags tags = list.tagsOf(stack.pages[0]);
    compression = tags.compression;
    header = headerOfStack(stack, tags);
    turn = applyOrientation(stack, tags, header);
  }

  TiffBytes bytes;
  std::string compression;
  Stack stack;
  Header header;
  PictureTurn turn;
};

// The images of one file.
class TiffImages {
 public:
  TiffImages(InputFile& input, const std::string& path)
      : pages_(listPages(TiffBytes::of(input))), stacks_(findStacks(pages_, path)) {}
  TiffImages(const TiffImages&) = delete;
  TiffImages& operator=(const TiffImages&) = delete;

  [[nodiscard]] TiffArray at(int64_t image) const { return {pages_, stacks_.at(image)}; }

  [[nodiscard]] ImageList list() const {
    return {stacks_.count, [this](int64_t image) {
              const TiffArray array = at(image);
              return ImageSummary{array.stack.name, array.header};
            }};
  }

 private:
  PageList pages_;
  Stacks stacks_;
};

TiffArray chosenArray(InputFile& input, const std::string& path) {
  const TiffImages images(input, path);
  return images.at(images.list().pick(input.choice, path));
}

// Decodes batches of bands on several threads, ahead of the reads that take them in order.
class TiffReader : public Reader {
 public:
  TiffReader(TiffArray array, const InputFile& input)
      : array_(std::move(array)),
        format_(pages()[0].format),
        widening_(array_.stack.widening()),
        rowBytes_(format_.samplesInRow(format_.width) * sizeOf(widening_.type)) {
    if (const std::optional<int64_t> start = startOfPlainSamples(); start && input.remaining()) {
      mapped_ = input.mapRest(*start);
    }
  }

  [[nodiscard]] const Header& header() const override { return array_.header; }
  [[nodiscard]] std::shared_ptr<MappedFile> mappable() const override { return mapped_; }
  [[nodiscard]] PictureTurn turn() const override { return array_.turn; }
  [[nodiscard]] Words dataFiles() const override { return array_.stack.otherFiles; }

  void allowMemory(int64_t bytes) override { allowance_ = std::max(bytes, kLeastAllowance); }

  void read(Bytes samples) override {
    while (!samples.empty()) {
      if (ready_.empty()) ready_ = nextBatch();
      const size_t count = std::min(samples.size(), ready_.size());
      std::copy_n(ready_.begin(), count, samples.begin());
      ready_ = ready_.subspan(count);
      samples = samples.subspan(count);
    }
  }

  void finish() override {}

 private:
  struct Worker {
    BandDecoder decoder;
    Scratch samples;
    Task<ConstBytes> decoded;  // last, so that it waits before the buffers go
  };

  [[nodiscard]] const std::vector<Page>& pages() const { return array_.stack.pages; }

  // Set when the whole array lies in the file as it would in memory.
  [[nodiscard]] std::optional<int64_t> startOfPlainSamples() const {
    const std::optional<int64_t> start = pages()[0].rawStart;
    if (!start || widening_.apply || (pages()[0].isSwapped && format_.bits > 8))
      return std::nullopt;
    int64_t next = *start;
    for (const Page& page : pages()) {
      if (page.file != 0 || page.rawStart != next) return std::nullopt;
      next += format_.bytesInPage();
    }
    return start;
  }

  [[nodiscard]] bool goesRowByRow(const Page& page) const {
    return !page.rawStart && !page.needsWholeBands && page.bandRows * rowBytes_ > allowance_;
  }

  [[nodiscard]] int64_t rowsInBand(const Page& page) const {
    if (!page.rawStart && !goesRowByRow(page)) return page.bandRows;
    return std::max<int64_t>(1, kBatchBytes / rowBytes_);
  }

  // Two for each core, since some wait for their turn to be read.
  [[nodiscard]] int64_t workerCount() const {
    int64_t largest = kBatchBytes;
    for (const Page& page : pages()) {
      if (goesRowByRow(page)) return 1;
      largest = std::max(largest, rowsInBand(page) * rowBytes_);
    }
    return std::clamp<int64_t>(allowance_ / largest, 1, 2 * usableCpus());
  }

  ConstBytes nextBatch() {
    if (workers_.empty()) {
      for (int64_t count = workerCount(); count > 0 && next_.page < pages().size(); --count) {
        start(workers_.emplace_back(Worker{{array_.stack, array_.bytes, widening_}}));
      }
    } else {
      start(workers_[current_]);
      current_ = (current_ + 1) % workers_.size();
    }
    return workers_[current_].decoded.get();
  }

  void start(Worker& worker) {
    std::vector<Band> bands;
    int64_t bytes = 0;
    while (next_.page < pages().size() && bytes < kBatchBytes && bands.size() < kMostBandsInBatch) {
      bytes += bands.emplace_back(takeBand()).rows * rowBytes_;
    }
    if (bands.empty()) return;
    const bool isWhole = bytes == array_.header.byteCount();
    worker.decoded = threadPool().submit(
        [this, &worker, bands = std::move(bands), bytes] {
          const Bytes samples = worker.samples.reserve(bytes);
          decodeAll(worker.decoder, bands, samples);
          return ConstBytes(samples);
        },
        isWhole);
  }

  void decodeAll(BandDecoder& decoder, const std::vector<Band>& bands, Bytes samples) const {
    for (const Band& band : bands) {
      inContext(fmt::format("page {}", band.page + 1),
                [&] { decoder.decode(band, samples.first(band.rows * rowBytes_)); });
      samples = samples.subspan(band.rows * rowBytes_);
    }
  }

  Band takeBand() {
    Band band = next_;
    band.rows = std::min(rowsInBand(pages()[band.page]), format_.height - band.firstRow);
    band.isRowByRow = goesRowByRow(pages()[band.page]);
    next_.firstRow += band.rows;
    if (next_.firstRow == format_.height) next_ = {.page = band.page, .plane = band.plane + 1};
    if (next_.plane == format_.planes()) next_ = {.page = band.page + 1};
    return band;
  }

  TiffArray array_;
  PixelFormat format_;
  Widening widening_;
  int64_t rowBytes_;
  std::shared_ptr<MappedFile> mapped_;
  int64_t allowance_ = kLeastAllowance;
  Band next_;
  ConstBytes ready_;
  size_t current_ = 0;
  std::deque<Worker> workers_;
};

}  // namespace

bool startsLikeTiff(BufferedSource& input) {
  using namespace std::string_view_literals;
  const std::string_view magic = input.peekText(4).substr(0, 4);
  return magic == "II*\0"sv || magic == "MM\0*"sv || magic == "II+\0"sv || magic == "MM\0+"sv;
}

std::unique_ptr<Reader> openTiffReader(std::unique_ptr<InputFile> file, const std::string& path) {
  TiffArray array = chosenArray(*file, path);
  printWarnings(inputName(path), array.stack.warnings);
  return std::make_unique<TiffReader>(std::move(array), *file);
}

Description describeTiff(InputFile& input, const std::string& path) {
  const TiffImages images(input, path);
  const ImageList list = images.list();
  if (list.count > 1 && input.choice.listsImages && !input.choice.image) {
    return {.images = list.summaries(list.count)};
  }
  const TiffArray array = images.at(list.pick(input.choice, path));
  Description description = describeArray(array.header);
  description.turn = array.turn;
  description.encoding = array.compression;
  return description;
}

Words dataFilesOfTiff(InputFile& input, const std::string& path) {
  return chosenArray(input, path).stack.otherFiles;
}

}  // namespace gput::io
