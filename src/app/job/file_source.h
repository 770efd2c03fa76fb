#pragma once

#include <atomic>
#include <deque>

#include "base/bounded_queue.h"
#include "engine/source.h"
#include "io/reader.h"

namespace gput::app {

// An array in a file, as the engine sees it. Raw samples are mapped, separately encoded chunks are
// decoded on the thread pool, and anything else is a stream that a thread of its own reads ahead.
class FileSource : public Source {
 public:
  enum class Opening {
    Now,
    Deferred,  // reads only the header; the file is opened again, as a stream, for its samples
    Spilled,   // copies the samples to a temporary file, so that a pipe can be read many times
  };

  // Shared by the inputs of a batch: true if the latest job read all of its input, in file order.
  using ReadsWhole = std::shared_ptr<std::atomic_bool>;

  FileSource(const std::string& path, Opening opening, const io::ReadOptions& options,
             ReadsWhole readsWhole = nullptr);

  ~FileSource() override;
  FileSource(const FileSource&) = delete;
  FileSource& operator=(const FileSource&) = delete;

  [[nodiscard]] Access access() const override {
    return chunks_ ? Access::Chunked : Source::access();
  }
  [[nodiscard]] Tiling tiles(const Box& region) const override;
  [[nodiscard]] int64_t decodedSamples(const Box& box) const override;
  [[nodiscard]] bool isStore() const override { return chunks_ && description_.isStore; }
  [[nodiscard]] std::shared_ptr<Source> coarser() const override;
  void expect(const std::vector<Box>& boxes) override;
  SharedBytes read(const Box& box) override;
  std::vector<std::byte> peek(int64_t bytes) override;

  // Reads a stream to its end, so that its checksum is verified and its producer is not cut off.
  void finish() override;

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] const Words& dataFiles() const { return dataFiles_; }

  // The description's header is of the upright array, whereas header() has the axes in stored
  // order. Its `format` and `fields` are set only for Opening::Deferred.
  [[nodiscard]] const Description& description() const { return description_; }

  // Starts to read ahead, or to bring a mapped file into the page cache. Chunks are decoded only if
  // the batch is known to want them all.
  void prefetch();

  // Arranges for `later` to be prefetched when this source is first read.
  void precede(const std::shared_ptr<FileSource>& later) { followers_.push_back(later); }

  // Throws Error if a mapped file has shrunk or failed while it was read. Any thread may call it.
  void verify() const;

 private:
  [[nodiscard]] Tiling allTiles() const { return tiles(Box::whole(header_)); }
  SharedBytes nextSlab();
  void spill();
  void startStream(std::shared_ptr<io::Reader> reader);

  std::string path_;
  io::ReadOptions options_;
  Words dataFiles_;
  Description description_;

  std::shared_ptr<io::ChunkReader> chunks_;
  ReadsWhole readsWhole_;  // null once the engine has said what it wants
  bool expectsWhole_ = false;

  bool isWanted_ = true;  // false until a deferred source is first read
  std::shared_ptr<BoundedQueue<SharedBytes>> arrived_;
  std::deque<SharedBytes> peeked_;
  bool hasGivenSlab_ = false;
  std::vector<std::weak_ptr<FileSource>> followers_;
};

}  // namespace gput::app
