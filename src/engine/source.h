#pragma once

#include <algorithm>
#include <any>
#include <string>

#include "array/tiling.h"
#include "base/mapped_file.h"

namespace gput {

// An array that comes from outside the graph. This class serves for raw samples that can be mapped.
// A chunked source or a stream derives from it.
class Source {
 public:
  enum class Access {
    Mapped,   // file() has the raw samples
    Chunked,  // read() decodes any box, any number of times
    Stream,   // read() gives each of tiles() once, in order
  };

  // `name` is what messages show.
  Source(std::string name, Header header, std::shared_ptr<MappedFile> samples = nullptr)
      : name_(std::move(name)), header_(std::move(header)), file_(std::move(samples)) {}
  virtual ~Source() = default;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Header& header() const { return header_; }
  [[nodiscard]] const MappedFile* file() const { return file_.get(); }
  [[nodiscard]] virtual Access access() const { return file_ ? Access::Mapped : Access::Stream; }

  // The boxes in which to read `region`. A stream gives slabs of the whole array. A chunked source
  // cuts the region, perhaps rounded out, where its chunks meet.
  [[nodiscard]] virtual Tiling tiles(const Box& /*region*/) const { return {}; }

  // The samples of all the chunks that a box touches.
  [[nodiscard]] virtual int64_t decodedSamples(const Box& box) const {
    return tiles(box).region.count();
  }

  // True for a chunked source that may be far larger than TMPDIR, and so is never copied there for
  // a later pass.
  [[nodiscard]] virtual bool isStore() const { return false; }

  // Opens the next level of its pyramid, or returns null if there is none.
  [[nodiscard]] virtual std::shared_ptr<Source> coarser() const { return nullptr; }

  // Tells a chunked source which boxes the next pass will read, in order, so it can decode ahead.
  virtual void expect(const std::vector<Box>& /*boxes*/) {}

  // The samples of a box, in file order. It is not called for a mapped source.
  virtual SharedBytes read(const Box& /*box*/) { return {}; }

  // The first bytes of an unmapped source, without consuming them. Empty if they cannot be had.
  virtual std::vector<std::byte> peek(int64_t /*bytes*/) { return {}; }

  // Says that no more will be read. Throws Error if the rest of a stream turns out to be damaged.
  virtual void finish() {}

  // For ops::recogniseValues to cache its verdict in, so that a dry run's survey is not repeated.
  std::any surveyCache;

 protected:
  std::string name_;
  Header header_;
  std::shared_ptr<MappedFile> file_;
};

// Bytes in host memory, which act as a mapped file.
class MappedBytes : public MappedFile {
 public:
  explicit MappedBytes(SharedBytes bytes) : all_(std::move(bytes)) {}

  [[nodiscard]] SharedBytes map(int64_t offset, int64_t length) const override {
    return {all_.bytes.subspan(offset, length), all_.owner};
  }
  void read(int64_t offset, std::span<std::byte> bytes) const override {
    std::ranges::copy(all_.bytes.subspan(offset, bytes.size()), bytes.begin());
  }
  void verify() const override {}
  void prefetch(int64_t, int64_t) const override {}

 private:
  SharedBytes all_;
};

}  // namespace gput
