#include <bzlib.h>

#include <algorithm>
#include <new>

#include "base/error.h"
#include "io/codec/decoders.h"
#include "io/codec/encoders.h"

namespace gput::io {
namespace {

constexpr size_t kMostBzip2Bytes = size_t{1} << 20;

void point(bz_stream& stream, ConstBytes input, Bytes output) {
  stream.next_in = cPointer<char>(input);
  stream.avail_in = static_cast<unsigned>(input.size());
  stream.next_out = cPointer<char>(output);
  stream.avail_out = static_cast<unsigned>(output.size());
}

class Bzip2Decoder : public ByteSource {
 public:
  explicit Bzip2Decoder(BufferedSource& input) : input_(input) {
    if (!startStream()) {
      throw Error("the header says \"encoding: bzip2\", but the data is not bzip2");
    }
  }
  ~Bzip2Decoder() override { BZ2_bzDecompressEnd(&stream_); }

  size_t readSome(Bytes bytes) override {
    bytes = bytes.first(std::min(bytes.size(), kMostBzip2Bytes));
    for (;;) {
      if (streamEnded_ && !startStream()) return 0;
      const ConstBytes compressed = input_.peek();
      point(stream_, compressed, bytes);
      const int status = BZ2_bzDecompress(&stream_);
      input_.consume(compressed.size() - stream_.avail_in);
      if (status == BZ_MEM_ERROR) throw std::bad_alloc();
      if (status < 0) throw DamagedData();
      streamEnded_ = status == BZ_STREAM_END;
      if (stream_.avail_out < bytes.size()) return bytes.size() - stream_.avail_out;
      if (compressed.empty() && !streamEnded_) throw CutShort();
    }
  }

 private:
  bool startStream() {
    if (!startsAnotherStream(input_, "BZh")) return false;
    BZ2_bzDecompressEnd(&stream_);
    if (BZ2_bzDecompressInit(&stream_, 0, 0) != BZ_OK) throw std::bad_alloc();
    streamEnded_ = false;
    return true;
  }

  BufferedSource& input_;
  bz_stream stream_{};
  bool streamEnded_ = false;
};

// One stream, on one thread: unu does not read several.
class Bzip2Encoder : public Encoder {
 public:
  Bzip2Encoder(OutputFile& output, int level) : output_(output) {
    if (BZ2_bzCompressInit(&stream_, level, 0, 0) != BZ_OK) throw std::bad_alloc();
  }
  ~Bzip2Encoder() override { BZ2_bzCompressEnd(&stream_); }

  void write(ConstBytes bytes) override {
    while (!bytes.empty()) {
      const ConstBytes piece = bytes.first(std::min(bytes.size(), kMostBzip2Bytes));
      compress(piece, BZ_RUN);
      bytes = bytes.subspan(piece.size() - stream_.avail_in);
    }
  }

  void finish() override {
    while (compress({}, BZ_FINISH) != BZ_STREAM_END) {
    }
  }

 private:
  int compress(ConstBytes bytes, int action) {
    const Bytes room = compressed_.reserve(kMostBzip2Bytes);
    point(stream_, bytes, room);
    const int status = BZ2_bzCompress(&stream_, action);
    if (status < 0) throw Error("bzip2 compression failed with code {}", status);
    output_.write(room.first(room.size() - stream_.avail_out));
    return status;
  }

  OutputFile& output_;
  bz_stream stream_{};
  Scratch compressed_;
};

}  // namespace

std::unique_ptr<ByteSource> decodeBzip2(BufferedSource& input) {
  return std::make_unique<Bzip2Decoder>(input);
}

std::unique_ptr<Encoder> encodeBzip2(OutputFile& output, std::optional<int> level) {
  return std::make_unique<Bzip2Encoder>(output, level.value_or(9));
}

}  // namespace gput::io
