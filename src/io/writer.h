#pragma once

#include <bit>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/header.h"

namespace gput::io {

enum class Format { Nrrd, Png };
enum class Encoding { Raw, Gzip, Bzip2, Ascii, Hex };

struct Compression {
  Encoding encoding = Encoding::Raw;
  std::optional<int> level;
};

// "gzip", "gz", "gz:9", "gz:9f", "bz2", "txt" and the like. Throws UsageError.
Compression parseEncoding(std::string_view text);

// From .nrrd, .nhdr or .png in any letter case.
std::optional<Format> formatOfSuffix(std::string_view path);

struct WriteOptions {
  Format format = Format::Nrrd;
  Compression compression;
  std::endian byteOrder = std::endian::native;
};

// Errors name the file. Destroyed before commit, it leaves nothing behind and an older file as it
// was. It may be used from any one thread at a time.
class Writer {
 public:
  virtual ~Writer() = default;

  // Takes the next whole samples, in the host's byte order. How they are divided among calls does
  // not change the file.
  virtual void write(std::span<const std::byte> samples) = 0;

  // Completes the file and gives it its name.
  virtual void commit() = 0;
};

// "-" is standard output. A NRRD named .nhdr gets a data file beside it.
std::unique_ptr<Writer> openWriter(const std::string& path, const Header& header,
                                   const WriteOptions& options);

// Every file that openWriter would make.
std::vector<std::string> filesWritten(const std::string& path, const WriteOptions& options);

bool pngHoldsType(SampleType type);

// Throws Error unless the array is WxH, or CxWxH with C from 1 to 4.
void checkPngShape(const Header& header);

}  // namespace gput::io
