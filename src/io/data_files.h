#pragma once

#include "io/data_stream.h"

// The samples of a NRRD or a MetaImage, which follow a text header or lie in files that it names.
namespace gput::io {

inline constexpr int64_t kMaxSkip = int64_t{1} << 60;

struct DataFile {
  std::string name;
  int64_t byteSkip = 0;
};

// A pattern of file names, as "s%03d.raw 1 90 1". Names are made on demand: there may be billions.
struct NamePattern {
  std::string prefix;
  std::string suffix;
  int width = 0;
  bool padsWithZeros = false;
  int64_t first = 0;
  int64_t step = 1;
};

// Where and how a file keeps its samples. Each data file holds an equal share.
struct Storage {
  Encoding encoding = Encoding::Raw;
  std::endian byteOrder = std::endian::native;
  int64_t lineSkip = 0;
  int64_t byteSkip = 0;
  int64_t fileCount = 0;  // 0 when the data is attached
  std::vector<DataFile> files;
  std::optional<NamePattern> pattern;

  [[nodiscard]] DataFile file(int64_t index) const;

  // Names the files by a pattern. Throws Error if its steps do not lead to the number `last`.
  void setPattern(const NamePattern& names, int64_t last);
};

// Removes up to `most` whole numbers from the end of `text`, as those that follow a pattern.
std::vector<std::string_view> takeTrailingIntegers(std::string_view& text, size_t most);

// Takes one "%d", "%3d" or "%03d", and any "%%". The text never reaches printf.
std::optional<NamePattern> toPattern(std::string_view format);

// Throws Error unless `count` files, each with the first `axesPerFile` axes, make up the array.
void checkFileCount(int64_t count, size_t axesPerFile, const Header& header);

// Returns the paths of the data files, which are named from the header's folder.
Words pathsOf(const Storage& storage, const std::string& headerPath);

// Refuses data that is missing or too short. The location's file must have been read to the end of
// its header.
Samples openStorage(const Location& location, const Header& header, const Storage& storage);

}  // namespace gput::io
