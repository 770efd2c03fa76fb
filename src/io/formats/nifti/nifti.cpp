#include <algorithm>

#include "array/keys/gradients.h"
#include "array/values/value_kind.h"
#include "base/folder.h"
#include "base/lazy_library.h"
#include "io/codec/decoders.h"
#include "io/formats/nifti/components.h"
#include "io/formats/nifti/fsl_gradients.h"
#include "io/formats/nifti/header.h"
#include "io/formats/table.h"
#include "io/limits.h"
#include "io/messages.h"

namespace gput::io {
namespace {

bool startsLikeNifti(BufferedSource& input) {
  return statesNiftiSize(peekDecoded(input, sizeof(uint32_t)));
}

// Either half of a pair may be gzipped. Empty unless `path` has the suffix `own`.
Words namesOfOtherHalf(const std::string& path, std::string_view own, const std::string& other) {
  const std::string stem =
      lowercase(path).ends_with(".gz") ? path.substr(0, path.size() - 3) : path;
  if (!lowercase(stem).ends_with(own)) return {};
  const std::string base = stem.substr(0, stem.size() - own.size());
  Words names{base + other, base + other + ".gz"};
  if (stem != path) std::ranges::reverse(names);
  names.push_back(base + uppercase(other));
  names.push_back(base + uppercase(other + ".gz"));
  return names;
}

std::optional<std::string> firstFileAmong(const Words& names) {
  for (const std::string& name : names) {
    if (isRegularFile(name)) return name;
  }
  return std::nullopt;
}

// Returns up to `count` bytes. A named file is opened again if they exceed what can be peeked at.
std::vector<std::byte> bytesBeforeSamples(InputFile& input, const std::string& path, size_t count) {
  if (path == "-" || !input.remaining() || count <= InputFile::kCapacity / 4) {
    return peekDecoded(input, count);
  }
  InputFile again(path);
  std::vector<std::byte> bytes(count);
  bytes.resize(startsLikeGzip(again) ? decodeGzip(again)->read(bytes) : again.read(bytes));
  return bytes;
}

void readExtensions(const NiftiStart& start, InputFile& input, const std::string& path,
                    SampleBlock& block) {
  const size_t count =
      std::min<size_t>(start.isPair ? kMaxHeaderBytes : block.offset, kMaxHeaderBytes);
  try {
    const std::vector<std::byte> bytes = bytesBeforeSamples(input, path, count);
    readNiftiExtensions(niftiExtensions(start, bytes), block.header, block.warnings);
    if (!start.isPair && !input.remaining() && bytes.size() < count) throw CutShort();
  } catch (const CutShort&) {
    block.warnings.emplace_back(
        "the extensions are cut short or too long for a pipe, so any label table or comment is "
        "ignored");
  }
}

SampleBlock parseNifti(const Location& location) {
  InputFile& input = *location.file;
  const std::string& path = location.path;
  lazy::nifti.load();
  const NiftiStart start = decodeNiftiStart(peekDecoded(input, kLongestNiftiStart));
  SampleBlock block = blockOfNifti(start);
  if (start.hasExtensions) readExtensions(start, input, path, block);
  if (path != "-") readFslGradients(path, block.header, block.warnings);
  block.encoding = startsLikeGzip(input) ? Encoding::Gzip : Encoding::Raw;
  if (!start.isPair) return block;
  // A compressed header has its checksum at its end.
  if (startsLikeGzip(input)) decodeGzip(input)->skip(INT64_MAX);
  const Words names = namesOfOtherHalf(path, ".hdr", ".img");
  if (names.empty()) {
    throw Error("this is the header of a pair, so it must be named .hdr, and lie beside its .img");
  }
  block.dataFiles = {firstFileAmong(names).value_or(names[0])};
  block.encoding = lowercase(block.dataFiles[0]).ends_with(".gz") ? Encoding::Gzip : Encoding::Raw;
  return block;
}

// Other programs tell by the name whether a file is compressed.
std::unique_ptr<Encoder> encodeNifti(Destination& to, const Header& header,
                                     const WriteOptions& asked) {
  WriteOptions options = asked;
  Encoding& encoding = options.compression.encoding;
  if (lowercase(to.path).ends_with(".gz")) encoding = Encoding::Gzip;
  if (lowercase(to.path).ends_with(".nii") && encoding == Encoding::Gzip) {
    throw UsageError("a compressed NIfTI must be named .nii.gz");
  }
  const std::string start =
      encodeNiftiStart(niftiFieldsOf(header), extensionsOf(header), options.byteOrder);
  writeFslGradients(to, header);
  return openEncoder(*to.file, header, options, bytesOf(start));
}

Words niftiNotes(const Header& header) {
  const NiftiFields fields = niftiFieldsOf(header);
  Header beyond = header;
  if (gradientsOf(header)) forgetGradients(beyond);
  Words notes = noteLosses("NIfTI", beyond, isLabelMap(header));
  if (fields.sform_code != 0 && fields.qform_code == 0) {
    notes.emplace_back(
        "the axes are sheared, which only NIfTI's sform can hold; nibabel reads it, but ITK "
        "refuses such a file");
  }
  return notes;
}

std::optional<std::string> headerOfNiftiPair(const std::string& path) {
  std::optional<std::string> header = firstFileAmong(namesOfOtherHalf(path, ".img", ".hdr"));
  if (!header) return std::nullopt;
  InputFile file(*header);
  return startsLikeNifti(file) ? header : std::nullopt;
}

}  // namespace

Format niftiFormat() {
  return {.name = "nifti",
          .suffixes = {".nii", ".nii.gz"},
          .recognizes = startsLikeNifti,
          .findHeader = headerOfNiftiPair,
          .parse = [](auto& location) { return parsedBlockFile(location, parseNifti(location)); },
          .encodings = {Encoding::Raw, Encoding::Gzip},
          .adapt = adaptToNifti,
          .encode = encodeNifti,
          .notes = niftiNotes,
          .dataFilesRead = [](auto& location) { return parseNifti(location).dataFiles; }};
}

}  // namespace gput::io
