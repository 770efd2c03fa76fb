// LZW as in section 13 of TIFF 6. A new code stands for the last string and the first byte of the
// next, which lie side by side in the output. So the table need only hold where each string began.

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <vector>

#include "io/codec/decoders.h"
#include "io/formats/tiff/strip_codecs.h"

namespace gput::io {
namespace {

class LzwCodec : public StripCodec {
 public:
  // Before TIFF 6, codes had their lowest bit first.
  bool begin(ConstBytes compressed) override {
    input_.resize(compressed.size() + sizeof(uint32_t));
    std::ranges::copy(compressed, input_.begin());
    inputBits_ = 8 * compressed.size();
    bitsRead_ = paddingBytes_ = 0;
    ready_ = {};
    hasEnded_ = false;
    return compressed.size() < 2 || compressed[0] != std::byte{0} ||
           (compressed[1] & std::byte{1}) == std::byte{0};
  }

  size_t read(Bytes bytes) override {
    size_t filled = 0;
    while (!bytes.empty() && !(ready_.empty() && hasEnded_)) {
      if (ready_.empty()) decodeToClearCode();
      filled += copyAndAdvance(ready_, bytes);
    }
    return filled;
  }

  [[nodiscard]] size_t paddingBytes() const override { return paddingBytes_; }

 private:
  static constexpr size_t kClearCode = 256;
  static constexpr size_t kEndCode = 257;
  static constexpr size_t kFirstFreeCode = 258;
  static constexpr size_t kWidestCode = 12;

  // Some writers go on a little after the table is full.
  static constexpr size_t kMostStrings = 5120;

  // Short strings are copied as one block of this size.
  static constexpr size_t kBlock = 16;

  // Short strings need no test for room, since there is always half this much.
  static constexpr size_t kSpareRoom = 2 * kMostStrings * kBlock;

  // The input has spare bytes after its end.
  static size_t codeAt(const std::byte* input, size_t bit, size_t width) {
    uint32_t word = 0;
    std::memcpy(&word, input + bit / 8, sizeof word);
    if (std::endian::native == std::endian::little) word = __builtin_bswap32(word);
    return word << bit % 8 >> (32 - width);
  }

  void decodeToClearCode() {
    strings_ = end_ = 0;
    for (size_t width = 9;; ++width) {
      // The width grows one code early.
      const size_t limit =
          width < kWidestCode ? (size_t{1} << width) - kFirstFreeCode : kMostStrings;
      const size_t codesLeft = (inputBits_ - bitsRead_) / width;
      if (const std::optional<size_t> code =
              decodeStrings(width, std::min(limit, strings_ + codesLeft))) {
        hasEnded_ = *code != kClearCode;
        // Some writers give the end code the wrong width.
        if (*code > kEndCode && bitsRead_ + width <= inputBits_) throw DamagedData();
        break;
      }
      if (strings_ == kMostStrings) throw DamagedData();
      if (strings_ == limit) continue;
      // Others leave it out.
      paddingBytes_ = strings_ > 0 ? end_ - starts_[strings_ - 1] : 0;
      hasEnded_ = true;
      break;
    }
    ready_ = std::span(output_).first(end_);
  }

  // Decodes until there are `limit` strings. Stops at any code that is not a string, and returns
  // it.
  std::optional<size_t> decodeStrings(size_t width, size_t limit) {
    const std::byte* const input = input_.data();
    uint32_t* const starts = starts_.data();
    std::byte* output = output_.data();
    size_t bit = bitsRead_;
    size_t end = end_;
    size_t strings = strings_;
    std::optional<size_t> stop;
    for (; strings < limit; ++strings) {
      const size_t code = codeAt(input, bit, width);
      bit += width;
      starts[strings] = static_cast<uint32_t>(end);
      if (code < kClearCode) {
        output[end++] = static_cast<std::byte>(code);
        continue;
      }
      const size_t entry = code - kFirstFreeCode;
      if (entry >= strings) {
        stop = code;
        break;
      }
      const size_t from = starts[entry];
      const size_t length = starts[entry + 1] - from;
      if (length < kBlock) {
        std::array<std::byte, kBlock> block;
        std::memcpy(block.data(), output + from, kBlock);
        std::memcpy(output + end, block.data(), kBlock);
      } else {
        if (output_.size() < end + length + kSpareRoom / 2) output_.resize(2 * end + kSpareRoom);
        output = output_.data();
        std::memcpy(output + end, output + from, length);
      }
      // This last byte may be the first that was just written.
      output[end + length] = output[from + length];
      end += length + 1;
    }
    bitsRead_ = bit;
    end_ = end;
    strings_ = strings;
    return stop;
  }

  std::vector<std::byte> input_;
  size_t inputBits_ = 0;
  size_t bitsRead_ = 0;
  bool hasEnded_ = false;
  size_t paddingBytes_ = 0;

  // Since the last clear code.
  size_t strings_ = 0;
  size_t end_ = 0;
  std::array<uint32_t, kMostStrings> starts_{};
  std::vector<std::byte> output_ = std::vector<std::byte>(kSpareRoom);
  ConstBytes ready_;
};

}  // namespace

std::unique_ptr<StripCodec> makeLzwCodec() { return std::make_unique<LzwCodec>(); }

}  // namespace gput::io
