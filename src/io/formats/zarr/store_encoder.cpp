#include "io/formats/zarr/store_encoder.h"

#include <cmath>

#include "io/formats/zarr/chunks.h"
#include "io/formats/zarr/level_writer.h"
#include "io/formats/zarr/metadata_writing.h"

namespace gput::io::zarr {
namespace {

class ImageEncoder : public StoreEncoder {
 public:
  ImageEncoder(StoreFolders folders, Header header, Shrinking way, int version)
      : folders_(std::move(folders)),
        header_(std::move(header)),
        way_(way),
        version_(version),
        stored_(header_),
        pyramid_(stored_),
        files_(listFiles()),
        finest_(pyramid_, files_, 0, way, bloscSettingsFor(version)) {}

  [[nodiscard]] StoreLayout layout() const override {
    return {pyramid_.levels[0].chunks, pyramid_.blocksOf(0), stored_.spatialCount};
  }

  void write(const Box& box, ConstBytes samples) override { finest_.write(box, samples); }

  Words flush() override {
    finest_.flush();
    Words paths;
    for (const ShardFiles& level : files_)
      std::ranges::copy(level.finished(), std::back_inserter(paths));
    return paths;
  }

  void complete() override {
    for (size_t level = 0; level < files_.size(); ++level)
      writeNode(std::to_string(level), nodeOf(level));
    for (size_t base = pyramid_.depth; base + 1 < files_.size(); base += pyramid_.depth)
      writeLevelsAfter(base);
    const ChannelRange rangeOf = std::bind_front(&ImageEncoder::rangeOfChannel, this);
    writeNode("", describeImage(header_, stored_, pyramid_, way_, rangeOf, version_));
  }

 private:
  [[nodiscard]] StoreNode nodeOf(size_t level) const {
    return describeLevel(stored_, pyramid_.levels[level], header_.type, version_);
  }

  [[nodiscard]] std::vector<ShardFiles> listFiles() const {
    std::vector<ShardFiles> files;
    files.reserve(pyramid_.levels.size());
    for (size_t level = 0; level < pyramid_.levels.size(); ++level)
      files.emplace_back(folders_, std::to_string(level), ArrayMetadata(nodeOf(level)));
    return files;
  }

  [[nodiscard]] std::shared_ptr<ChunkedFile> readBack(size_t level) const {
    return openChunks(folders_.root / std::to_string(level), files_[level].array());
  }

  void writeLevelsAfter(size_t base) {
    LevelWriter writer(pyramid_, files_, base, way_, bloscSettingsFor(version_));
    const std::shared_ptr<ChunkedFile> written = readBack(base);
    const Tiling& chunks = pyramid_.levels[base].chunks;
    const Tiling blocks = pyramid_.blocksOf(base);
    Scratch buffer;
    for (int64_t block = 0; block < blocks.count(); ++block) {
      const Tiling boxes = chunks.grouped(blocks.tile(block), usableCpus() * chunks.tileSamples());
      for (int64_t number = 0; number < boxes.count(); ++number) {
        const Box box = boxes.tile(number);
        const Bytes samples = buffer.reserve(box.count() * sizeOf(header_.type));
        written->read(box, samples);
        writer.write(box, samples);
      }
    }
    writer.flush();
  }

  // The extremes of the coarsest level, at the first time point.
  [[nodiscard]] std::array<double, 2> rangeOfChannel(int64_t channel) const {
    Box box = pyramid_.levels.back().chunks.region;
    for (size_t axis = stored_.spatialCount; axis < box.axes.size(); ++axis)
      box[axis] = Range{0, 1} + (stored_.axes[axis].name == 'c' ? channel : 0);
    double least = kUnset;
    double greatest = kUnset;
    visitType(header_.type, [&]<class Sample>(Sample) {
      std::vector<Sample> samples(box.count());
      readBack(files_.size() - 1)->read(box, std::as_writable_bytes(std::span(samples)));
      for (const Sample sample : samples) {
        const auto value = static_cast<double>(sample);
        if (std::isinf(value)) continue;
        least = std::fmin(least, value);
        greatest = std::fmax(greatest, value);
      }
    });
    if (std::isnan(least)) return {0, 1};
    return {least, greatest > least ? greatest : least + 1};
  }

  void writeNode(const std::filesystem::path& folder, StoreNode node) const {
    if (version_ == 3) {
      node.metadata["attributes"] = node.attributes;
      return writeStoreFile(folders_, folder / "zarr.json", formatJson(node.metadata));
    }
    writeStoreFile(folders_, folder / (node.isArray ? ".zarray" : ".zgroup"),
                   formatJson(node.metadata));
    writeStoreFile(folders_, folder / ".zattrs", formatJson(node.attributes));
  }

  StoreFolders folders_;
  Header header_;
  Shrinking way_;
  int version_;
  StoredAxes stored_;
  Pyramid pyramid_;
  std::vector<ShardFiles> files_;  // for each level
  LevelWriter finest_;
};

}  // namespace

std::unique_ptr<StoreEncoder> makeStoreEncoder(const StoreFolders& folders, const Header& header,
                                               Shrinking way, int version) {
  return std::make_unique<ImageEncoder>(folders, header, way, version);
}

}  // namespace gput::io::zarr
