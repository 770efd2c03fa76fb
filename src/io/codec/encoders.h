#pragma once

#include <memory>
#include <optional>

#include "array/header.h"
#include "io/file/output_file.h"
#include "io/writer.h"

namespace gput::io {

// Turns samples into the data of a file. It borrows its output.
class Encoder {
 public:
  Encoder() = default;
  Encoder(const Encoder&) = delete;
  Encoder& operator=(const Encoder&) = delete;
  virtual ~Encoder() = default;

  virtual void write(ConstBytes bytes) = 0;
  virtual void finish() {}
};

// For the encoding and the byte order of `options`. It takes whole samples in the host's order.
// `prefix` is a binary header that is compressed with them.
std::unique_ptr<Encoder> openEncoder(OutputFile& output, const Header& header,
                                     const WriteOptions& options, ConstBytes prefix = {});

// Gives `encoder` the samples in that byte order.
std::unique_ptr<Encoder> inByteOrder(std::endian order, SampleType type,
                                     std::unique_ptr<Encoder> encoder);

std::unique_ptr<Encoder> encodeRaw(OutputFile& output);
std::unique_ptr<Encoder> encodeGzip(OutputFile& output, std::optional<int> level);
std::unique_ptr<Encoder> encodeBzip2(OutputFile& output, std::optional<int> level);
std::unique_ptr<Encoder> encodeHex(OutputFile& output);

// Takes whole samples in the host's byte order.
std::unique_ptr<Encoder> encodeAscii(OutputFile& output, const Header& header, bool asUnu);

}  // namespace gput::io
