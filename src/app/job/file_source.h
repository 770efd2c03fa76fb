#pragma once

#include <deque>
#include <memory>
#include <string>

#include "array/description.h"
#include "base/bounded_queue.h"
#include "engine/source.h"
#include "io/reader.h"

namespace gput::app {

// An array in a file. One that cannot be mapped is a stream, which a thread of its own reads ahead.
class FileSource : public Source {
 public:
  // Deferred reads the header alone, and opens the file again as a stream when samples are wanted.
  enum class Opening { Now, Deferred };

  // `allowance` is the memory that reading ahead may take, and so may decoding.
  FileSource(const std::string& path, int64_t allowance, Opening opening,
             const io::ReadChoice& choice = {});

  // Samples that are mapped already.
  FileSource(std::string name, Header header, std::shared_ptr<MappedFile> samples);

  ~FileSource() override;
  FileSource(const FileSource&) = delete;
  FileSource& operator=(const FileSource&) = delete;

  [[nodiscard]] const std::string& name() const override { return name_; }
  [[nodiscard]] const Header& header() const override { return stored_; }
  [[nodiscard]] const MappedFile* file() const override { return mapped_.get(); }
  [[nodiscard]] Access access() const override { return mapped_ ? Access::Mapped : Access::Stream; }
  [[nodiscard]] Tiling tiles(const Box&) const override { return chunks(); }
  SharedBytes read(const Box& box) override;
  std::vector<std::byte> peek(int64_t bytes) override;

  // Reads a stream to its end, so that its checksum is verified and its producer is not cut off.
  void finish() override;

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const std::vector<std::string>& dataFiles() const { return dataFiles_; }

  // Unless it is deferred, this has just the header and its order. The source itself has the axes
  // of a transposed or turned file as its samples do.
  [[nodiscard]] const Description& description() const { return description_; }

  // Starts to read ahead, or to bring a mapped file into the page cache.
  void prefetch();

  // Has `later` prefetched once this one's samples are wanted.
  void precede(const std::shared_ptr<FileSource>& later) { followers_.push_back(later); }

  // Copies a stream to a temporary file, which can then be mapped.
  void spill();

  // Throws Error when samples that a mapped file gave were not its own. Any thread may call it.
  void verify() const;

 private:
  [[nodiscard]] Tiling chunks() const;
  std::optional<SharedBytes> takeChunk();
  void startReading(std::shared_ptr<io::Reader> reader);

  std::string path_;
  io::ReadChoice choice_;
  std::string name_;
  std::vector<std::string> dataFiles_;
  Description description_;
  Header stored_;
  int64_t allowance_;
  bool isWanted_;
  std::shared_ptr<MappedFile> mapped_;
  std::shared_ptr<BoundedQueue<SharedBytes>> arrived_;
  std::deque<SharedBytes> peeked_;
  bool hasGivenChunk_ = false;
  std::vector<std::weak_ptr<FileSource>> followers_;
};

}  // namespace gput::app
