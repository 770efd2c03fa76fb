#include <array>

#include "base/words.h"
#include "io/codec/decoders.h"
#include "io/codec/encoders.h"
#include "io/messages.h"

namespace gput::io {
namespace {

int valueOfDigit(char digit) {
  if (digit >= '0' && digit <= '9') return digit - '0';
  if (digit >= 'a' && digit <= 'f') return digit - 'a' + 10;
  if (digit >= 'A' && digit <= 'F') return digit - 'A' + 10;
  throw Error("the data has {}, which is not a hexadecimal digit", excerpt({&digit, 1}));
}

class HexDecoder : public ByteSource {
 public:
  explicit HexDecoder(BufferedSource& input) : input_(input) {}

  size_t readSome(Bytes bytes) override {
    size_t filled = 0;
    for (; filled < bytes.size(); ++filled) {
      const std::optional<char> high = nextDigit();
      const std::optional<char> low = nextDigit();
      if (!high || !low) break;
      bytes[filled] = static_cast<std::byte>(valueOfDigit(*high) * 16 + valueOfDigit(*low));
    }
    return filled;
  }

  // Surplus text is only counted: it need not be digits.
  int64_t skip(int64_t count) override {
    int64_t digits = 0;
    while (digits / 2 < count && nextDigit()) ++digits;
    return (digits + 1) / 2;
  }

 private:
  std::optional<char> nextDigit() {
    for (;;) {
      const std::string_view text = input_.peekText();
      if (text.empty()) return std::nullopt;
      input_.consume(1);
      if (!isBlank(text[0])) return text[0];
    }
  }

  BufferedSource& input_;
};

class HexEncoder : public Encoder {
 public:
  explicit HexEncoder(OutputFile& output) : output_(output) {}

  void write(ConstBytes bytes) override {
    constexpr std::string_view kDigits = "0123456789abcdef";
    for (const std::byte byte : bytes) {
      line_[length_++] = kDigits[std::to_integer<size_t>(byte) / 16];
      line_[length_++] = kDigits[std::to_integer<size_t>(byte) % 16];
      if (length_ == kDigitsPerLine) endLine();
    }
  }

  void finish() override {
    if (length_ > 0) endLine();
  }

 private:
  static constexpr size_t kDigitsPerLine = 70;

  void endLine() {
    line_[length_] = '\n';
    output_.write(bytesOf({line_.data(), length_ + 1}));
    length_ = 0;
  }

  OutputFile& output_;
  std::array<char, kDigitsPerLine + 1> line_{};
  size_t length_ = 0;
};

}  // namespace

std::unique_ptr<ByteSource> decodeHex(BufferedSource& input) {
  return std::make_unique<HexDecoder>(input);
}

std::unique_ptr<Encoder> encodeHex(OutputFile& output) {
  return std::make_unique<HexEncoder>(output);
}

}  // namespace gput::io
