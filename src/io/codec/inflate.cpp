#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <bit>

#include "base/error.h"
#include "base/lazy_library.h"
#include "io/codec/decoders.h"

namespace gput::io {
namespace {

constexpr std::string_view kGzipMagic = "\x1f\x8b";

class Inflater : public ByteSource {
 public:
  Inflater(BufferedSource& input, uint32_t wrapper) : input_(input), wrapper_(wrapper) {
    lazy::isal.load();
    isal_inflate_init(&state_);
    state_.crc_flag = wrapper_;
    if (wrapper_ == ISAL_GZIP && !atGzipMember() && !input_.peek().empty()) {
      throw Error("the header says \"encoding: gzip\", but the data is not gzip");
    }
  }

  size_t readSome(Bytes bytes) override {
    constexpr size_t kMostAtOnce = size_t{1} << 30;
    bytes = bytes.first(std::min(bytes.size(), kMostAtOnce));
    for (;;) {
      if (state_.block_state == ISAL_BLOCK_FINISH && !startNextMember()) return 0;
      const ConstBytes compressed = input_.peek();
      state_.next_in = cPointer(compressed);
      state_.avail_in = static_cast<uint32_t>(compressed.size());
      state_.next_out = cPointer(bytes);
      state_.avail_out = static_cast<uint32_t>(bytes.size());
      const int status = isal_inflate(&state_);
      if (status != ISAL_DECOMP_OK) {
        throw DamagedData(status == ISAL_INCORRECT_CHECKSUM ? "its checksum is wrong" : "");
      }
      // After an error, avail_in means nothing.
      input_.consume(compressed.size() - state_.avail_in);
      if (state_.avail_out < bytes.size()) return bytes.size() - state_.avail_out;
      // ISA-L reports success when its input runs out.
      if (compressed.empty() && state_.block_state != ISAL_BLOCK_FINISH) throw CutShort();
    }
  }

 private:
  // ISA-L forgets the flags of a gzip header that arrives in two parts, so all of it is buffered.
  bool atGzipMember() {
    return input_.peekText(BufferedSource::kCapacity / 2).starts_with(kGzipMagic);
  }

  bool startNextMember() {
    if (wrapper_ != ISAL_GZIP || !startsAnotherStream(input_, "\x1f\x8b\x08") || !atGzipMember()) {
      return false;
    }
    isal_inflate_reset(&state_);
    state_.crc_flag = wrapper_;
    return true;
  }

  BufferedSource& input_;
  uint32_t wrapper_;
  inflate_state state_;
};

// A stream of another stream's buffered bytes, for decoding them without consuming them.
class Preview : public BufferedSource {
 public:
  explicit Preview(BufferedSource& source) : bytes_(source.peek(kCapacity / 2)) {}

 private:
  size_t fetch(Bytes bytes) override { return copyAndAdvance(bytes_, bytes); }

  ConstBytes bytes_;
};

}  // namespace

bool startsLikeGzip(BufferedSource& input) { return input.peekText(3).starts_with("\x1f\x8b\x08"); }

bool startsAnotherStream(BufferedSource& input, std::string_view magic) {
  const std::string_view start = input.peekText(magic.size());
  if (start.size() < magic.size()) return false;
  int wrongBits = 0;
  for (size_t i = 0; i < magic.size(); ++i) {
    wrongBits += std::popcount(static_cast<uint8_t>(start[i] ^ magic[i]));
  }
  if (wrongBits == 1) throw DamagedData();
  return wrongBits == 0;
}

std::unique_ptr<ByteSource> decodeGzip(BufferedSource& input) {
  return std::make_unique<Inflater>(input, ISAL_GZIP);
}

std::unique_ptr<ByteSource> decodeZlib(BufferedSource& input) {
  return std::make_unique<Inflater>(input, ISAL_ZLIB);
}

std::unique_ptr<ByteSource> decodeRawDeflate(BufferedSource& input) {
  return std::make_unique<Inflater>(input, ISAL_DEFLATE);
}

std::vector<std::byte> peekDecoded(BufferedSource& input, size_t count) {
  if (!startsLikeGzip(input)) {
    const ConstBytes bytes = input.peek(std::min(count, BufferedSource::kCapacity));
    return {bytes.begin(), bytes.begin() + static_cast<int64_t>(std::min(count, bytes.size()))};
  }
  Preview compressed(input);
  std::vector<std::byte> bytes(count);
  bytes.resize(decodeGzip(compressed)->read(bytes));
  return bytes;
}

}  // namespace gput::io
