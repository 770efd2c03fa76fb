// Where and how a MetaImage keeps its samples.

#include <filesystem>

#include "base/folder.h"
#include "base/words.h"
#include "io/formats/metaimage/metaimage.h"
#include "io/limits.h"
#include "io/messages.h"

namespace gput::io {
namespace {

// In a NRRD, "-" is standard input.
DataFile metaDataFile(std::string_view name, int64_t byteSkip) {
  return {name == "-" ? "./-" : std::string(name), byteSkip};
}

// "LIST 2D" says that each file has two of the NDims axes. By default it has all but the last.
void readMetaList(const MetaFields& fields, const Header& shape, Storage& storage) {
  std::string_view word = fields.requiredText("ElementDataFile");
  takeWord(word);
  if (word.ends_with('D') || word.ends_with('d')) word.remove_suffix(1);
  const int64_t dimension = fields.integers("NDims", 1, 1, kMaxMetaImageAxes)[0];
  int64_t axes = toInteger(word).value_or(0);
  if (axes < 1 || axes > dimension) axes = dimension - 1;
  for (const std::string& name : fields.listedFiles) {
    storage.files.push_back(metaDataFile(name, storage.byteSkip));
  }
  storage.fileCount = std::ssize(storage.files);
  checkFileCount(storage.fileCount, shape.axes.size() - (dimension - axes), shape);
}

// Reads "s%03d.raw FIRST LAST STEP", whose numbers may be left out from the end. Returns false if
// the text is no pattern.
bool readMetaPattern(std::string_view text, const Header& shape, Storage& storage) {
  std::vector<int64_t> numbers;
  for (const std::string_view word : takeTrailingIntegers(text, 3)) {
    numbers.push_back(parseInteger(word, -kMaxMetaImageSide, kMaxMetaImageSide));
  }
  std::optional<NamePattern> pattern = toPattern(text);
  if (!pattern) return false;
  pattern->first = numbers.empty() ? 1 : numbers[0];
  if (numbers.size() > 2) pattern->step = numbers[2];
  storage.setPattern(*pattern,
                     numbers.size() > 1 ? numbers[1] : pattern->first + shape.axes.back().size - 1);
  checkFileCount(storage.fileCount, shape.axes.size() - 1, shape);
  return true;
}

void readMetaDataFiles(const MetaFields& fields, const std::string& headerPath, Storage& storage) {
  const Header shape = shapeOfMetaImage(fields);
  if (fields.listsDataFiles()) return readMetaList(fields, shape, storage);
  std::string name(fields.requiredText("ElementDataFile"));
  const std::string path = std::filesystem::path(headerPath).parent_path() / name;
  if (!isRegularFile(path)) {
    if (name.find('%') != kNowhere && readMetaPattern(name, shape, storage)) return;
    // ITK too finds a data file that was gzipped after its header was written.
    if (isRegularFile(path + ".gz") && storage.encoding != Encoding::Ascii) {
      name += ".gz";
      storage.encoding = Encoding::Gzip;
    }
  }
  storage.files = {metaDataFile(name, storage.byteSkip)};
  storage.fileCount = 1;
}

}  // namespace

// CompressedDataSize is not needed, since compressed data marks its own end.
Storage storageOfMetaImage(const MetaFields& fields, const std::string& headerPath) {
  static_cast<void>(fields.requiredText("ElementDataFile"));
  Storage storage;
  if (fields.flag({"CompressedData"}).value_or(false)) storage.encoding = Encoding::Zlib;
  if (!fields.flag({"BinaryData"}).value_or(true)) storage.encoding = Encoding::Ascii;
  const bool isBig = fields.flag({"BinaryDataByteOrderMSB", "ElementByteOrderMSB"}).value_or(false);
  storage.byteOrder = isBig ? std::endian::big : std::endian::little;
  for (const int64_t size : fields.integers("HeaderSize", 1, kSkipToTail, kMaxSkip)) {
    storage.byteSkip = size;
  }
  if (storage.byteSkip == kSkipToTail && storage.encoding == Encoding::Ascii) {
    throw Error("HeaderSize = -1 cannot be used with text data");
  }
  if (storage.byteSkip == kSkipToTail && storage.encoding == Encoding::Zlib) storage.byteSkip = 0;
  if (!fields.hasLocalData()) {
    try {
      readMetaDataFiles(fields, headerPath, storage);
    } catch (const Error& error) {
      throw Error("ElementDataFile: {}", error.what());
    }
  } else if (storage.byteSkip > 0) {
    // It counts from the start of the file.
    if (storage.byteSkip < fields.byteCount) {
      throw Error("HeaderSize is {}, but the header itself takes {} bytes", storage.byteSkip,
                  fields.byteCount);
    }
    storage.byteSkip -= fields.byteCount;
  }
  return storage;
}

}  // namespace gput::io
