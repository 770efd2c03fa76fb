#pragma once

#include <bit>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "array/header.h"
#include "io/formats/table.h"

namespace gput::io {

class OutputFile;

enum class Encoding { Raw, Gzip, Bzip2, Ascii, Hex };

struct Compression {
  Encoding encoding = Encoding::Raw;
  std::optional<int> level;
};

// "raw", "gzip", "bzip2", "ascii" or "hex".
std::string_view encodingName(Encoding encoding);

bool dependsOnByteOrder(SampleType type, Encoding encoding);

// By any of Teem's names.
std::optional<Encoding> findEncoding(std::string_view name);

// "gzip", "gz", "gz:9", "gz:9f", "bz2", "txt" and the like. Throws UsageError.
Compression parseEncoding(std::string_view text);

struct WriteOptions {
  const Format* format = formats().data();
  Compression compression;
  std::endian byteOrder = std::endian::native;

  // For a .nhdr: its data file, from the header's folder. Empty for one named after the header.
  std::string dataFile;

  // For a PNG: the rendering intent of an sRGB chunk, as PNG numbers it.
  std::optional<int> srgbIntent;

  // For a GIF.
  double framesPerSecond = 25;
};

// Throws UsageError unless the encoding of `options` is one of those that its format takes.
void checkEncoding(const WriteOptions& options, std::initializer_list<Encoding> taken);

// Errors name the file. Until its files are published, it leaves nothing behind and an older file
// as it was. It may be used from any one thread at a time.
class Writer {
 public:
  virtual ~Writer() = default;

  // Takes the next whole samples, in the host's byte order. How they are divided among calls does
  // not change the file.
  virtual void write(std::span<const std::byte> samples) = 0;

  // Closes the files, for OutputFile::publish to give them their names.
  virtual std::vector<std::shared_ptr<OutputFile>> complete() = 0;
};

// "-" is standard output. A NRRD named .nhdr gets a data file beside it. The writer takes the
// samples with their axes in the format's axisOrder, after its componentMap.
std::unique_ptr<Writer> openWriter(const std::string& path, const Header& header,
                                   const WriteOptions& options);

// Every file that openWriter would make.
std::vector<std::string> filesWritten(const std::string& path, const WriteOptions& options);

}  // namespace gput::io
