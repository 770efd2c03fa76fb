// Writes a .mha, or a .mhd and its data file.

#include <filesystem>

#include "base/error.h"
#include "base/words.h"
#include "io/codec/parallel_deflate.h"
#include "io/formats/metaimage/metaimage.h"
#include "io/limits.h"

namespace gput::io {
namespace {

// Returns the value of ElementDataFile, and adds any data file to the destination.
std::string openMetaDataFile(Destination& to, const WriteOptions& options) {
  const Words paths = dataFilesOfMhd(to.path, options);
  if (paths.empty()) return "LOCAL";
  const std::filesystem::path path = paths[0];
  if (path.lexically_normal() == std::filesystem::path(to.path).lexically_normal()) {
    throw UsageError("-od names the header itself");
  }
  const std::string name = options.dataFile.empty() ? path.filename().string() : options.dataFile;
  if (name.find_first_of("%\r\n") != kNowhere || isBlank(name.back())) {
    throw UsageError(
        "a .mhd cannot name a data file with a %, a line break or a final blank; give another "
        "name with -od, or write a .mha");
  }
  inContext("data file " + paths[0], [&] { to.addSideFile(paths[0]); });
  const bool misleads = name.starts_with("LIST") || lowercase(name) == "local" ||
                        isBlank(name[0]) || name.find_first_of("=:") == 0;
  return misleads ? "./" + name : name;
}

// The header, whose length does not depend on the size of the compressed data.
class MetaHeaderText {
 public:
  MetaHeaderText(const Header& header, std::endian byteOrder, std::string dataFile)
      : dataFile_(std::move(dataFile)) {
    const std::vector<Field> fields = metaFieldsOf(header);
    for (const auto& [name, value] : fields) start_ += fmt::format("{} = {}\n", name, value);
    start_ += fmt::format("BinaryData = True\nBinaryDataByteOrderMSB = {}\n",
                          byteOrder == std::endian::big ? "True" : "False");
    constexpr size_t kStorageLines = 5;
    if (fields.size() + kStorageLines > kMaxHeaderLines || text(0).size() >= kMaxHeaderBytes) {
      throw Error("the key/values are too many for a MetaImage header; write a .nrrd");
    }
  }

  [[nodiscard]] std::string text(std::optional<int64_t> compressedBytes) const {
    const std::string compression =
        compressedBytes ? fmt::format("True\nCompressedDataSize = {:<15}", *compressedBytes)
                        : "False";
    return fmt::format("{}CompressedData = {}\nElementDataFile = {}\n", start_, compression,
                       dataFile_);
  }

 private:
  std::string start_;
  std::string dataFile_;
};

// ITK reads attached data as noise unless the header has its compressed size. So the header is
// written last, and data that is to follow it into a pipe waits in a temporary file.
class CompressedMetaEncoder : public Encoder {
 public:
  CompressedMetaEncoder(Destination& to, MetaHeaderText header, std::optional<int> level)
      : header_(std::move(header)),
        headerFile_(*to.file),
        dataFile_(to.sideFiles.empty() ? *to.file : *to.sideFiles[0]),
        rewrites_(to.sideFiles.empty() && headerFile_.canRewrite()) {
    if (rewrites_) {
      headerFile_.write(bytesOf(header_.text(0)));
    } else if (to.sideFiles.empty()) {
      waiting_ = Descriptor::temporary();
    }
    deflate_ = std::make_unique<ParallelDeflate>(
        ParallelDeflate::Options{.wrapper = Wrapper::Zlib, .level = level},
        [this](ConstBytes bytes) { emit(bytes); });
  }

  void write(ConstBytes bytes) override { deflate_->write(bytes); }

  void finish() override {
    deflate_->finish();
    const std::string text = header_.text(compressedBytes_);
    if (rewrites_) return headerFile_.rewriteStart(bytesOf(text));
    headerFile_.write(bytesOf(text));
    if (!waiting_.isOpen()) return;
    waiting_.seek(0);
    InputFile(std::move(waiting_)).drainInto([&](ConstBytes piece) { dataFile_.write(piece); });
  }

 private:
  void emit(ConstBytes bytes) {
    compressedBytes_ += std::ssize(bytes);
    if (!waiting_.isOpen()) return dataFile_.write(bytes);
    inContext("temporary file under TMPDIR", [&] { waiting_.write(bytes); });
  }

  MetaHeaderText header_;
  OutputFile& headerFile_;
  OutputFile& dataFile_;
  bool rewrites_;
  Descriptor waiting_;
  int64_t compressedBytes_ = 0;
  std::unique_ptr<ParallelDeflate> deflate_;
};

}  // namespace

Words dataFilesOfMhd(const std::string& path, const WriteOptions& options) {
  constexpr std::string_view kSuffix = ".mhd";
  if (!lowercase(path).ends_with(kSuffix)) return {};
  if (!options.dataFile.empty()) {
    return {(std::filesystem::path(path).parent_path() / options.dataFile).string()};
  }
  return {path.substr(0, path.size() - kSuffix.size()) +
          (options.compression.encoding == Encoding::Raw ? ".raw" : ".zraw")};
}

std::unique_ptr<Encoder> encodeMetaImage(Destination& to, const Header& header,
                                         const WriteOptions& options) {
  MetaHeaderText text(header, options.byteOrder, openMetaDataFile(to, options));
  if (options.compression.encoding == Encoding::Raw) {
    to.file->write(bytesOf(text.text(std::nullopt)));
    return openEncoder(to.sideFiles.empty() ? *to.file : *to.sideFiles[0], header, options);
  }
  return inByteOrder(
      options.byteOrder, header.type,
      std::make_unique<CompressedMetaEncoder>(to, std::move(text), options.compression.level));
}

}  // namespace gput::io
