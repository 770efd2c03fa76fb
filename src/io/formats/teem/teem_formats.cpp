#include <algorithm>

#include "base/error.h"
#include "base/words.h"
#include "io/formats/table.h"
#include "io/formats/teem/teem_process.h"
#include "io/formats/teem/text_table.h"
#include "io/messages.h"
#include "io/picture.h"

namespace gput::io {
namespace {

TeemFile convert(const TeemFile& file, const std::string& format, const std::string& encoding) {
  return runTeem({"save", "-f", format, "-e", encoding, "-i", file.path()}, {file.number()})
      .printed;
}

void copyAsItIs(BufferedSource& input, const TeemFile& copy) {
  input.drainInto([&](ConstBytes piece) { copy.write(piece); });
}

// Teem wants the magic on a line of its own.
void copyPnm(BufferedSource& input, const TeemFile& copy) {
  const std::string_view start = input.peekText(3);
  if (start[2] == ' ' || start[2] == '\t') {
    copy.write(bytesOf(fmt::format("{}\n", start.substr(0, 2))));
    input.consume(3);
  }
  copyAsItIs(input, copy);
}

// The description is of the original file, so it lacks the text of Teem's NRRD.
ParsedFile parseConverted(const TeemFile& nrrd) {
  ParsedFile parsed = nrrd.parse();
  parsed.description = {.header = parsed.description.header, .encoding = "raw"};
  return parsed;
}

ParsedFile parseByTeem(const TeemFile& copy) {
  try {
    return parseConverted(convert(copy, "nrrd", "raw"));
  } catch (const UsageError& error) {
    // Teem reads a file as it parses the arguments.
    throw Error("{}", error.what());
  }
}

template <void (*Copy)(BufferedSource&, const TeemFile&)>
ParsedFile copyAndParse(const Location& location) {
  const TeemFile copy;
  Copy(*location.file, copy);
  return parseByTeem(copy);
}

// Teem reads floats, so for a table that needs another type only its header is used.
ParsedFile parseTextTable(const Location& location) {
  const TeemFile copy;
  const SampleType type = copyTextTable(*location.file, copy);
  ParsedFile floats = parseByTeem(copy);
  if (type == SampleType::Float || !location.options.policies.keepsTextExact) return floats;
  floats.description.header.type = type;
  return parseConverted(nrrdOfTable(copy, floats.description.header));
}

class TeemEncoder : public Encoder {
 public:
  TeemEncoder(Destination& to, const Header& header, const WriteOptions& options)
      : format_(options.format->name),
        isAscii_(options.compression.encoding == Encoding::Ascii),
        file_(*to.file) {
    checkTeemCanHold(header.byteCount());
    array_.writeHeader(header);
  }

  void write(ConstBytes samples) override { array_.write(samples); }
  void finish() override { convert(array_, format_, isAscii_ ? "ascii" : "raw").copyTo(file_); }

 private:
  std::string format_;
  bool isAscii_;
  OutputFile& file_;
  TeemFile array_;
};

// True if the array has `axes` axes, perhaps after one more with a number of `channels`.
bool hasShape(const Header& header, size_t axes, std::initializer_list<int64_t> channels) {
  return header.axes.size() == axes ||
         (header.axes.size() == axes + 1 && std::ranges::count(channels, header.axes[0].size) > 0);
}

std::string refuseUnless(bool fits, std::string_view holds, const Header& header) {
  if (fits) return {};
  return fmt::format("{}, not {} of {}; write a .nrrd", holds, header.shapeText(),
                     shortName(header.type));
}

bool startsLikePnm(BufferedSource& input) {
  const std::string_view start = input.peekText(3);
  return start.size() >= 3 && matchesPattern(std::string(start.substr(0, 2)), "P[2356]") &&
         isBlank(start[2]);
}

std::string refusePnmShape(const Header& header) {
  return refuseUnless(hasShape(header, 2, {1, 3}), "a PGM or PPM is WxH or 3xWxH", header);
}

std::string refuseEpsShape(const Header& header) {
  return refuseUnless(hasShape(header, 2, {1, 3, 4}), "an EPS picture is WxH, 3xWxH or 4xWxH",
                      header);
}

Adaptation adaptToVtk(const Header& header, const Policies& /*policies*/) {
  const bool isLong = sizeOf(header.type) == 8 && !isFloating(header.type);
  return {.refusal = refuseUnless(
              hasShape(header, 3, {3, 9}) && !isLong,
              "a VTK file is a volume with 1, 3 or 9 channels and no 64-bit integers", header)};
}

Adaptation adaptToText(const Header& header, const Policies& /*policies*/) {
  return {.refusal =
              refuseUnless(header.axes.size() <= 2, "a text table has one or two axes", header)};
}

}  // namespace

Format pnmFormat() {
  return {.name = "pnm",
          .suffixes = {".pgm", ".ppm"},
          .isPicture = true,
          .recognizes = startsLikePnm,
          .parse = copyAndParse<copyPnm>,
          .encodings = {Encoding::Raw, Encoding::Ascii},
          .adapt = [](auto& header,
                      auto& policies) { return adaptToPicture(header, policies, refusePnmShape); },
          .encode = makeEncoder<TeemEncoder>,
          .notes = [](const Header& header) { return noteLosses("PNM", header); }};
}

Format vtkFormat() {
  static constexpr std::string_view kMagic = "# vtk DataFile";
  return {
      .name = "vtk",
      .suffixes = {".vtk"},
      .recognizes = [](auto& input) { return input.peekText(kMagic.size()).starts_with(kMagic); },
      .parse = copyAndParse<copyAsItIs>,
      .encodings = {Encoding::Raw, Encoding::Ascii},
      .adapt = adaptToVtk,
      .encode = makeEncoder<TeemEncoder>};
}

Format epsFormat() {
  return {.name = "eps",
          .suffixes = {".eps"},
          .isPicture = true,
          .isText = true,
          .adapt = [](auto& header,
                      auto& policies) { return adaptToPicture(header, policies, refuseEpsShape); },
          .encode = makeEncoder<TeemEncoder>,
          .notes = [](const Header& header) { return noteLosses("EPS", header); }};
}

Format textFormat() {
  return {.name = "text",
          .suffixes = {".txt", ".text", ".ascii"},
          .isText = true,
          .recognizes = startsLikeTextTable,
          .parse = parseTextTable,
          .adapt = adaptToText,
          .encode = [](Destination& to, const Header& header, const WriteOptions& options) {
            return options.policies.keepsTextExact ? encodeAscii(*to.file, header, TextStyle::Table)
                                                   : makeEncoder<TeemEncoder>(to, header, options);
          }};
}

}  // namespace gput::io
