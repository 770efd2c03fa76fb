#include <array>
#include <filesystem>

#include "base/text.h"
#include "base/words.h"
#include "io/formats/nrrd/header_format.h"
#include "io/formats/nrrd/nrrd.h"
#include "io/messages.h"

namespace gput::io {
namespace {

constexpr std::string_view kDetachedSuffix = ".nhdr";

// Empty unless `path` names a detached header.
std::string dataFileBeside(const std::string& path, const WriteOptions& options) {
  if (!lowercase(path).ends_with(kDetachedSuffix)) return {};
  if (!options.dataFile.empty()) {
    return std::filesystem::path(path).parent_path() / options.dataFile;
  }
  constexpr std::array kSuffixes{".raw", ".raw.gz", ".raw.bz2", ".ascii", ".hex"};
  std::string stem = path.substr(0, path.size() - kDetachedSuffix.size());
  // Teem and ITK take a name with %d or %03d for a pattern.
  for (size_t at = stem.rfind('/') + 1; (at = stem.find('%', at)) != kNowhere;) {
    const size_t end = stem.find_first_not_of("0123456789", ++at);
    if (end != kNowhere && stem[end] == 'd') stem.insert(at, 1, '_');
  }
  return stem + kSuffixes.at(static_cast<size_t>(options.compression.encoding));
}

std::string nameInHeader(const std::string& name) {
  if (name.find_first_of("\r\n") != std::string::npos) {
    throw Error("a header cannot name a data file that has a line break in its name");
  }
  // Teem takes any name that begins with LIST for a list.
  const bool misleads =
      name.starts_with("LIST") || name.starts_with("SKIPLIST") || isBlank(name.front());
  return misleads ? "./" + name : name;
}

std::vector<Field> storageFields(const Header& header, const WriteOptions& options,
                                 const std::string& dataPath) {
  const Encoding encoding = options.compression.encoding;
  std::vector<Field> fields;
  if (dependsOnByteOrder(header.type, encoding)) {
    fields.emplace_back("endian", options.byteOrder == std::endian::big ? "big" : "little");
  }
  fields.emplace_back("encoding", encoding == Encoding::Ascii ? "ASCII" : encodingName(encoding));
  if (dataPath.empty()) return fields;
  const std::string beside = std::filesystem::path(dataPath).filename();
  fields.emplace_back("data file",
                      nameInHeader(options.dataFile.empty() ? beside : options.dataFile));
  return fields;
}

std::unique_ptr<Encoder> encodeNrrd(Destination& to, const Header& header,
                                    const WriteOptions& options) {
  const std::string dataPath = dataFileBeside(to.path, options);
  to.file->write(bytesOf(formatHeader(header, storageFields(header, options, dataPath))));
  if (dataPath.empty()) {
    to.file->write(bytesOf("\n"));
    return openEncoder(*to.file, header, options);
  }
  if (std::filesystem::path(to.path).lexically_normal() ==
      std::filesystem::path(dataPath).lexically_normal()) {
    throw UsageError("-od names the header itself");
  }
  inContext("data file " + dataPath, [&] { to.addSideFile(dataPath); });
  return openEncoder(*to.sideFiles[0], header, options);
}

// Other formats obey -e and -en too, where they can.
std::vector<FormatOption> nrrdOptions() {
  static const Words byteOrders{"little", "big"};
  return {{"-e,--encoding",
           "ENCODING",
           "raw, gzip, bzip2, ascii or hex; gz:9 sets the compression level. Default: raw.",
           [](auto& word, auto& options) { options.compression = parseEncoding(word); },
           {"raw", "gzip", "bzip2", "ascii", "hex"}},
          {"-en,--endian", "ORDER", "little or big. Default: this machine's.",
           [](auto& word, auto& options) {
             const bool isLittle = parseChoice("byte order", word, byteOrders) == 0;
             options.byteOrder = isLittle ? std::endian::little : std::endian::big;
           },
           byteOrders},
          {"-od,--outputdata", "NAME", "The data file of a .nhdr or .mhd. Default: named after it.",
           [](auto& word, auto& options) { options.dataFile = word; }}};
}

}  // namespace

Format nrrdFormat() {
  return {.name = "nrrd",
          .suffixes = {".nrrd", ".nhdr"},
          .recognizes = startsLikeNrrd,
          .parse = parseNrrd,
          .options = nrrdOptions(),
          .encode = encodeNrrd,
          .dataFilesRead = dataFilesOfNrrd,
          .dataFilesWritten = [](const std::string& path, const WriteOptions& options) {
            const std::string dataPath = dataFileBeside(path, options);
            return dataPath.empty() ? Words() : Words{dataPath};
          }};
}

}  // namespace gput::io
