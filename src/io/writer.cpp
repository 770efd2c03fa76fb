#include "io/writer.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "array/teem_names.h"
#include "base/text.h"
#include "io/bytes.h"
#include "io/file/standard_output.h"
#include "io/messages.h"
#include "io/picture.h"

namespace gput::io {
namespace {

// Names the file in errors, and holds its caller to the size of the array.
class NamedWriter : public Writer {
 public:
  NamedWriter(std::unique_ptr<Writer> writer, std::string name, int64_t byteCount)
      : writer_(std::move(writer)), name_(std::move(name)), unwritten_(byteCount) {}

  void write(ConstBytes samples) override {
    unwritten_ -= std::ssize(samples);
    if (unwritten_ < 0) throw std::logic_error("write beyond the last sample");
    inContext(name_, [&] { writer_->write(samples); });
  }

  std::vector<std::shared_ptr<OutputFile>> complete() override {
    if (unwritten_ != 0) throw std::logic_error("complete before the last sample");
    return inContext(name_, [&] { return writer_->complete(); });
  }

 private:
  std::unique_ptr<Writer> writer_;
  std::string name_;
  int64_t unwritten_;
};

bool isText(const WriteOptions& options) {
  const Encoding encoding = options.compression.encoding;
  return options.format->isText || (options.format->name != "png" &&
                                    (encoding == Encoding::Ascii || encoding == Encoding::Hex));
}

// unu's letter for a zlib strategy (default, Huffman, filtered) is accepted and has no effect.
std::optional<int> parseLevel(std::string_view text, Encoding encoding) {
  if (encoding == Encoding::Gzip && text.find_last_of("dhf") + 1 == text.size() && !text.empty()) {
    text.remove_suffix(1);
    if (text.empty()) return std::nullopt;
  }
  return static_cast<int>(parseInteger(text, encoding == Encoding::Gzip ? 0 : 1, 9));
}

}  // namespace

std::string_view encodingName(Encoding encoding) {
  constexpr std::array<std::string_view, 5> kNames{"raw", "gzip", "bzip2", "ascii", "hex"};
  return kNames.at(static_cast<size_t>(encoding));
}

bool dependsOnByteOrder(SampleType type, Encoding encoding) {
  return sizeOf(type) > 1 && encoding != Encoding::Ascii;
}

std::optional<Encoding> findEncoding(std::string_view name) {
  const Words names{"raw", "gz", "bz2", "ascii", "hex"};
  const auto found =
      std::ranges::find(names, lowercase(teem::find(teem::Names::Encoding, name).value_or("")));
  if (found == names.end()) return std::nullopt;
  return static_cast<Encoding>(found - names.begin());
}

Compression parseEncoding(std::string_view text) {
  const std::string_view name = text.substr(0, text.find(':'));
  const std::optional<Encoding> encoding = findEncoding(name);
  if (!encoding) throwUnknown("encoding", name, {"raw", "gzip", "bzip2", "ascii", "hex"});
  if (name.size() == text.size()) return {.encoding = *encoding};
  if (encoding != Encoding::Gzip && encoding != Encoding::Bzip2) {
    throw UsageError("\"{}\": only gzip and bzip2 take a level", text);
  }
  return {.encoding = *encoding, .level = parseLevel(text.substr(name.size() + 1), *encoding)};
}

void checkEncoding(const WriteOptions& options, std::initializer_list<Encoding> taken) {
  if (std::ranges::count(taken, options.compression.encoding) > 0) return;
  Words names;
  for (const Encoding encoding : taken) names.emplace_back(encodingName(encoding));
  throw UsageError("the {} format takes only -e {}", options.format->name, join(names, " or -e "));
}

std::unique_ptr<Writer> openWriter(const std::string& path, const Header& header,
                                   const WriteOptions& options) {
  if (path == "-" && !isText(options) && isatty(STDOUT_FILENO) == 1) {
    throw UsageError(
        "standard output is a terminal, and the result is binary; add -o FILE, pipe it to another "
        "command, or add -e ascii");
  }
  const std::string name(path == "-" ? kStandardOutput : path);
  if (const std::string objection = options.format->objectToShape(header); !objection.empty()) {
    throw Error("{}: {}", name, objection);
  }
  const Header stored = options.format->isPicture ? headerOfPicture(header) : header;
  return std::make_unique<NamedWriter>(
      inContext(name, [&] { return options.format->openWriter(path, stored, options); }), name,
      header.byteCount());
}

std::vector<std::string> filesWritten(const std::string& path, const WriteOptions& options) {
  if (path == "-") return {};
  std::vector<std::string> files;
  if (options.format != nullptr && options.format->dataFilesWritten != nullptr) {
    files = options.format->dataFilesWritten(path, options);
  }
  files.insert(files.begin(), path);
  return files;
}

}  // namespace gput::io
