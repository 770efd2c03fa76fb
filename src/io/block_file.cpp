#include "io/block_file.h"

#include <algorithm>

#include "io/codec/byte_order.h"
#include "io/codec/encoders.h"
#include "io/data_stream.h"
#include "io/messages.h"

namespace gput::io {
namespace {

class BlockReader : public Reader {
 public:
  BlockReader(std::unique_ptr<InputFile> file, SampleBlock block, const std::string& name)
      : block_(std::move(block)),
        stream_(std::move(file),
                {.encoding = block_.encoding,
                 .byteSkip = block_.offset,
                 .byteCount = block_.widening.storedBytes(block_.header.sampleCount())},
                name) {
    stream_.warnOfKnownSurplus();
    printWarnings(name, block_.warnings);
    if (!needsSwap() && !block_.widening.apply) mapped_ = stream_.map();
  }

  [[nodiscard]] const Header& header() const override { return block_.header; }
  [[nodiscard]] std::shared_ptr<MappedFile> mappable() const override { return mapped_; }
  [[nodiscard]] bool isTransposed() const override { return block_.isTransposed; }
  [[nodiscard]] std::optional<ComponentMap> components() const override {
    return block_.components;
  }
  [[nodiscard]] Words dataFiles() const override { return block_.dataFiles; }

  void read(Bytes samples) override {
    const Widening& widening = block_.widening;
    if (!widening.apply) return readStored(samples);
    constexpr size_t kPiece = size_t{256} << 10;
    while (!samples.empty()) {
      const Bytes piece = samples.first(std::min(samples.size(), kPiece));
      const Bytes stored =
          stored_.reserve(widening.storedBytes(std::ssize(piece) / sizeOf(widening.type)));
      readStored(stored);
      widening.apply(stored, piece);
      samples = samples.subspan(piece.size());
    }
  }

  void finish() override { stream_.finish(); }

 private:
  [[nodiscard]] bool needsSwap() const {
    return block_.byteOrder != std::endian::native && block_.widening.storedBits > 8;
  }

  void readStored(Bytes stored) {
    stream_.read(stored);
    if (needsSwap()) swapByteOrder(stored, block_.widening.storedBytes(1));
  }

  SampleBlock block_;
  DataStream stream_;
  std::shared_ptr<MappedFile> mapped_;
  Scratch stored_;
};

class BlockWriter : public Writer {
 public:
  BlockWriter(const std::string& path, ConstBytes prefix, const Header& header,
              const WriteOptions& options)
      : file_(std::make_shared<OutputFile>(path)),
        encoder_(openEncoder(*file_, header, options, prefix)) {}

  void write(ConstBytes samples) override { encoder_->write(samples); }

  std::vector<std::shared_ptr<OutputFile>> complete() override {
    encoder_->finish();
    file_->complete();
    return {file_};
  }

 private:
  std::shared_ptr<OutputFile> file_;
  std::unique_ptr<Encoder> encoder_;
};

}  // namespace

std::unique_ptr<Reader> openBlockReader(std::unique_ptr<InputFile> file, SampleBlock block,
                                        const std::string& name) {
  return std::make_unique<BlockReader>(std::move(file), std::move(block), name);
}

Description describeBlock(const SampleBlock& block) {
  Description description = describeArray(block.header);
  description.encoding = encodingName(block.encoding);
  description.isTransposed = block.isTransposed;
  description.components = block.components;
  return description;
}

std::unique_ptr<Writer> openBlockWriter(const std::string& path, ConstBytes prefix,
                                        const Header& header, const WriteOptions& options) {
  return std::make_unique<BlockWriter>(path, prefix, header, options);
}

}  // namespace gput::io
