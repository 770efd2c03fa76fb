#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>

#include "base/text.h"
#include "base/words.h"
#include "io/codec/decoders.h"
#include "io/codec/encoders.h"
#include "io/messages.h"

namespace gput::io {
namespace {

// The largest double takes 309 digits without an exponent.
constexpr size_t kLongestWord = 1024;

template <class Sample>
std::optional<Sample> toSample(std::string_view word) {
  Sample sample{};
  const auto [end, error] = std::from_chars(word.begin(), word.end(), sample);
  if (error == std::errc{} && end == word.end()) return sample;

  // Rarer spellings: "+3", "3.0" or "1e3" for an integer, and a float so small that it is zero.
  const std::optional<double> number = toStoredNumber(word);
  if (!number) return std::nullopt;
  using Limits = std::numeric_limits<Sample>;
  if (std::isfinite(*number) && (*number < static_cast<double>(Limits::lowest()) ||
                                 *number > static_cast<double>(Limits::max()))) {
    return std::nullopt;
  }
  const bool isExactInteger = std::abs(*number) < 0x1p53 && *number == std::trunc(*number);
  if (Limits::is_integer && !isExactInteger) return std::nullopt;
  return static_cast<Sample>(*number);
}

class AsciiDecoder : public ByteSource {
 public:
  AsciiDecoder(BufferedSource& input, SampleType type) : input_(input), type_(type) {}

  size_t readSome(Bytes bytes) override {
    return visitType(type_, [&](auto zero) { return readSamples<decltype(zero)>(bytes); });
  }

  // Surplus words are only counted: they need not be numbers.
  int64_t skip(int64_t count) override {
    int64_t skipped = 0;
    while (skipped < count && !nextWord().empty()) skipped += sizeOf(type_);
    return skipped;
  }

 private:
  template <class Sample>
  size_t readSamples(Bytes bytes) {
    size_t filled = 0;
    for (; filled + sizeof(Sample) <= bytes.size(); filled += sizeof(Sample)) {
      const std::string_view word = nextWord();
      if (word.empty()) break;
      const std::optional<Sample> sample = toSample<Sample>(word);
      if (!sample || word.size() >= kLongestWord) refuse(word);
      std::memcpy(&bytes[filled], &*sample, sizeof(Sample));
    }
    return filled;
  }

  // A comma may follow a value. One inside a word could be a decimal comma, so it stays there.
  std::string_view nextWord() {
    for (;;) {
      const std::string_view text = input_.peekText(kLongestWord).substr(0, kLongestWord);
      if (text.empty()) return text;
      std::string_view word(text.begin(), std::ranges::find_if(text, isBlank));
      input_.consume(std::min(word.size() + 1, text.size()));
      if (word.ends_with(',')) word.remove_suffix(1);
      if (!word.empty()) {
        ++wordCount_;
        return word;
      }
    }
  }

  [[noreturn]] void refuse(std::string_view word) const {
    const std::string value = fmt::format("value {} of the data, {},", wordCount_, excerpt(word));
    if (word.find(',') != std::string_view::npos) {
      throw Error("{} has a comma; write decimal points, and spaces between values", value);
    }
    if (!toStoredNumber(word)) throw Error("{} is not a number", value);
    throw Error("{} does not fit the type {}", value, nrrdName(type_));
  }

  BufferedSource& input_;
  SampleType type_;
  int64_t wordCount_ = 0;
};

class AsciiEncoder : public Encoder {
 public:
  AsciiEncoder(OutputFile& output, const Header& header, TextStyle style)
      : output_(output),
        type_(header.type),
        style_(style),
        valuesPerLine_(header.axes.size() > 1 ? header.axes[0].size : 1),
        fillsLines_(style == TextStyle::Rounded &&
                    (header.axes.size() > 2 || valuesPerLine_ > kMostValuesInRow)) {}

  void finish() override { output_.write(bytesOf("\n")); }

  void write(ConstBytes bytes) override {
    visitType(type_, [&](auto sample) {
      for (size_t offset = 0; offset < bytes.size(); offset += sizeof sample) {
        std::memcpy(&sample, &bytes[offset], sizeof sample);
        writeSample(sample);
      }
    });
  }

 private:
  // Teem fills lines to a length, unless the array is a table of short rows.
  static constexpr int64_t kMostValuesInRow = 8;
  static constexpr int64_t kFilledLineLength = 75;

  // By itself, to_chars gives the fewest digits that read back as the same value.
  template <class Sample>
  char* print(char* begin, char* end, Sample sample) const {
    if constexpr (std::is_floating_point_v<Sample>) {
      if (std::isnan(sample)) sample = std::numeric_limits<Sample>::quiet_NaN();
      const int digits = sizeof sample == sizeof(float) ? 8 : 17;
      if (style_ == TextStyle::Table && digits > 8) return fmt::format_to(begin, "{}", sample);
      if (style_ != TextStyle::Exact)
        return std::to_chars(begin, end, sample, std::chars_format::general, digits).ptr;
    }
    return std::to_chars(begin, end, sample).ptr;
  }

  template <class Sample>
  void writeSample(Sample sample) {
    std::array<char, 32> text;
    char* const end = print(&text[1], text.end(), sample);
    const int64_t room = fillsLines_ ? kFilledLineLength + 1 : valuesPerLine_;
    const int64_t size = fillsLines_ ? end - text.begin() : 1;
    const bool isFirst = used_ == 0;
    text[0] = used_ + size <= room ? ' ' : '\n';
    used_ = size + (text[0] == ' ' ? used_ : 0);
    output_.write(bytesOf({&text[isFirst ? 1 : 0], end}));
  }

  OutputFile& output_;
  SampleType type_;
  TextStyle style_;
  int64_t valuesPerLine_;
  bool fillsLines_;

  // Of this line: in letters when lines are filled, else in values.
  int64_t used_ = 0;
};

}  // namespace

std::unique_ptr<ByteSource> decodeAscii(BufferedSource& input, SampleType type) {
  return std::make_unique<AsciiDecoder>(input, type);
}

std::unique_ptr<Encoder> encodeAscii(OutputFile& output, const Header& header, TextStyle style) {
  return std::make_unique<AsciiEncoder>(output, header, style);
}

}  // namespace gput::io
