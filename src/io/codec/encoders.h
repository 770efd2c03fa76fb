#pragma once

#include <memory>
#include <optional>

#include "core/header.h"
#include "io/file/output_file.h"

namespace gput::io {

// Turns samples into the data of a NRRD. It borrows its output.
class Encoder {
 public:
  Encoder() = default;
  Encoder(const Encoder&) = delete;
  Encoder& operator=(const Encoder&) = delete;
  virtual ~Encoder() = default;

  virtual void write(ConstBytes bytes) = 0;
  virtual void finish() {}
};

std::unique_ptr<Encoder> encodeGzip(OutputFile& output, std::optional<int> level);
std::unique_ptr<Encoder> encodeBzip2(OutputFile& output, std::optional<int> level);
std::unique_ptr<Encoder> encodeHex(OutputFile& output);

// Takes whole samples in the host's byte order.
std::unique_ptr<Encoder> encodeAscii(OutputFile& output, const Header& header, bool asUnu);

}  // namespace gput::io
