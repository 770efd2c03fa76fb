#pragma once

#include <memory>
#include <optional>

#include "array/header.h"
#include "io/file/output_file.h"
#include "io/options.h"

namespace gput::io {

// Turns samples into the bytes of a file, which must outlive it. finish() follows the last write.
class Encoder {
 public:
  Encoder() = default;
  Encoder(const Encoder&) = delete;
  Encoder& operator=(const Encoder&) = delete;
  virtual ~Encoder() = default;

  virtual void write(ConstBytes bytes) = 0;
  virtual void finish() {}
};

// Returns an encoder for the encoding and byte order of `options`. It takes whole samples in the
// host's byte order. `prefix` is a binary header that goes before them, and is compressed too.
std::unique_ptr<Encoder> openEncoder(OutputFile& output, const Header& header,
                                     const WriteOptions& options, ConstBytes prefix = {});

// Wraps an encoder so that it gets the samples in the given byte order.
std::unique_ptr<Encoder> inByteOrder(std::endian order, SampleType type,
                                     std::unique_ptr<Encoder> encoder);

std::unique_ptr<Encoder> encodeGzip(OutputFile& output, std::optional<int> level);
std::unique_ptr<Encoder> encodeBzip2(OutputFile& output, std::optional<int> level);
std::unique_ptr<Encoder> encodeHex(OutputFile& output);

enum class TextStyle {
  Exact,    // the fewest digits that read back as the same value
  Rounded,  // as Teem writes ascii: 8 digits for a float, 17 for a double, and filled lines
  Table,    // 8 digits for a float, and otherwise exact
};

// Takes whole samples in the host's byte order.
std::unique_ptr<Encoder> encodeAscii(OutputFile& output, const Header& header, TextStyle style);

}  // namespace gput::io
