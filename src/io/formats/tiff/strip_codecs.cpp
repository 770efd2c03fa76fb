#include "io/formats/tiff/strip_codecs.h"

#include <isa-l/igzip_lib.h>
#include <libdeflate.h>
#include <tiff.h>
#include <zstd.h>

#include <algorithm>

#include "base/lazy_library.h"
#include "io/codec/decoders.h"
#include "io/codec/pack_bits.h"

namespace gput::io {
namespace {

// ISA-L can stop anywhere, and is the faster on a long strip. libdeflate starts sooner.
class DeflateCodec : public StripCodec {
 public:
  bool begin(ConstBytes compressed) override {
    unread_ = compressed;
    stage_ = Stage::Start;
    return true;
  }

  size_t read(Bytes bytes) override {
    constexpr size_t kLongestShortStrip = size_t{128} << 10;
    if (stage_ == Stage::Start) {
      if (bytes.size() <= kLongestShortStrip && readWhole(bytes)) {
        stage_ = Stage::ReadWhole;
        return bytes.size();
      }
      lazy::isal.load();
      isal_inflate_init(&state_);
      state_.crc_flag = ISAL_ZLIB;
      stage_ = Stage::Streaming;
    }
    return stage_ == Stage::Streaming ? readSome(bytes) : 0;
  }

 private:
  enum class Stage { Start, Streaming, ReadWhole };

  // Returns whether the strip has just these bytes, and the right checksum.
  bool readWhole(Bytes bytes) {
    lazy::deflate.load();
    if (!whole_) whole_.reset(libdeflate_alloc_decompressor());
    return whole_ &&
           libdeflate_zlib_decompress(whole_.get(), unread_.data(), unread_.size(), bytes.data(),
                                      bytes.size(), nullptr) == LIBDEFLATE_SUCCESS;
  }

  size_t readSome(Bytes bytes) {
    constexpr size_t kMostAtOnce = size_t{1} << 30;
    size_t filled = 0;
    while (filled < bytes.size() && state_.block_state != ISAL_BLOCK_FINISH) {
      const size_t given = std::min(unread_.size(), kMostAtOnce);
      const size_t room = std::min(bytes.size() - filled, kMostAtOnce);
      state_.next_in = cPointer(unread_);
      state_.avail_in = static_cast<uint32_t>(given);
      state_.next_out = cPointer(bytes.subspan(filled));
      state_.avail_out = static_cast<uint32_t>(room);
      if (const int status = isal_inflate(&state_); status != ISAL_DECOMP_OK) {
        throw DamagedData(status == ISAL_INCORRECT_CHECKSUM ? "its checksum is wrong" : "");
      }
      // ISA-L reports success when its input runs out.
      if (state_.avail_in == given && state_.avail_out == room &&
          state_.block_state != ISAL_BLOCK_FINISH) {
        throw DamagedData("it has no end");
      }
      unread_ = unread_.subspan(given - state_.avail_in);
      filled += room - state_.avail_out;
    }
    return filled;
  }

  Stage stage_ = Stage::Start;
  std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> whole_{
      nullptr, libdeflate_free_decompressor};
  inflate_state state_;
  ConstBytes unread_;
};

class ZstdCodec : public StripCodec {
 public:
  ZstdCodec() {
    lazy::zstd.load();
    context_.reset(ZSTD_createDCtx());
    if (!context_) throw std::bad_alloc();
  }

  bool begin(ConstBytes compressed) override {
    ZSTD_DCtx_reset(context_.get(), ZSTD_reset_session_only);
    input_ = {compressed.data(), compressed.size(), 0};
    hasEnded_ = false;
    return true;
  }

  size_t read(Bytes bytes) override {
    ZSTD_outBuffer output{bytes.data(), bytes.size(), 0};
    while (output.pos < output.size && !hasEnded_) {
      const size_t status = ZSTD_decompressStream(context_.get(), &output, &input_);
      if (ZSTD_isError(status) != 0) throw DamagedData(ZSTD_getErrorName(status));
      hasEnded_ = status == 0;
      if (!hasEnded_ && output.pos < output.size && input_.pos == input_.size) {
        throw DamagedData("it has no end");
      }
    }
    return output.pos;
  }

 private:
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{nullptr, ZSTD_freeDCtx};
  ZSTD_inBuffer input_{};
  bool hasEnded_ = false;
};

}  // namespace

std::unique_ptr<StripCodec> makeStripCodec(uint16_t compression) {
  switch (compression) {
    case COMPRESSION_ADOBE_DEFLATE:
    case COMPRESSION_DEFLATE: return std::make_unique<DeflateCodec>();
    case COMPRESSION_ZSTD: return std::make_unique<ZstdCodec>();
    case COMPRESSION_LZW: return makeLzwCodec();
    case COMPRESSION_PACKBITS: return makePackBitsCodec();
    default: return nullptr;
  }
}

}  // namespace gput::io
