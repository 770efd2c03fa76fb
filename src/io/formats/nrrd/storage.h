#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "array/header.h"
#include "io/data_stream.h"
#include "io/formats/nrrd/header_lines.h"

namespace gput::io {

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

// Where and how a NRRD keeps its samples. Each data file holds an equal share.
struct Storage {
  Encoding encoding = Encoding::Raw;
  std::endian byteOrder = std::endian::native;
  int64_t lineSkip = 0;
  int64_t byteSkip = 0;
  int64_t fileCount = 0;  // 0 when the data is attached
  std::vector<DataFile> files;
  std::optional<NamePattern> pattern;

  [[nodiscard]] DataFile file(int64_t index) const;
};

Storage parseStorage(const HeaderText& text, const Header& header);

}  // namespace gput::io
