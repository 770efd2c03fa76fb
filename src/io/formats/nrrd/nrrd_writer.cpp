#include <array>
#include <filesystem>

#include "base/text.h"
#include "base/words.h"
#include "io/as_unu.h"
#include "io/codec/encoders.h"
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
  const std::string name = nameInHeader(options.dataFile.empty() ? beside : options.dataFile);
  const bool isMarked = isAsUnu() && formatHeader(header, {}) < "NRRD0004" &&
                        !name.starts_with('/') && !name.starts_with("./");
  fields.emplace_back("data file", (isMarked ? "./" : "") + name);
  return fields;
}

class NrrdWriter : public Writer {
 public:
  NrrdWriter(const std::string& path, const Header& header, const WriteOptions& options)
      : files_{std::make_shared<OutputFile>(path)} {
    const std::string dataPath = dataFileBeside(path, options);
    if (!dataPath.empty() && std::filesystem::path(path).lexically_normal() ==
                                 std::filesystem::path(dataPath).lexically_normal()) {
      throw UsageError("-od names the header itself");
    }
    files_[0]->write(bytesOf(formatHeader(header, storageFields(header, options, dataPath))));
    if (dataPath.empty()) {
      files_[0]->write(bytesOf("\n"));
    } else {
      inContext("data file " + dataPath,
                [&] { files_.insert(files_.begin(), std::make_shared<OutputFile>(dataPath)); });
    }
    encoder_ = openEncoder(*files_[0], header, options);
  }

  void write(ConstBytes samples) override { encoder_->write(samples); }

  std::vector<std::shared_ptr<OutputFile>> complete() override {
    encoder_->finish();
    for (const auto& file : files_) file->complete();
    return files_;
  }

 private:
  std::vector<std::shared_ptr<OutputFile>> files_;  // the header is the last
  std::unique_ptr<Encoder> encoder_;
};

}  // namespace

std::unique_ptr<Writer> openNrrdWriter(const std::string& path, const Header& header,
                                       const WriteOptions& options) {
  return std::make_unique<NrrdWriter>(path, header, options);
}

std::vector<std::string> dataFilesBeside(const std::string& path, const WriteOptions& options) {
  const std::string dataPath = dataFileBeside(path, options);
  return dataPath.empty() ? std::vector<std::string>() : std::vector{dataPath};
}

}  // namespace gput::io
