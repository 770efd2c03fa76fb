#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "io/formats/dicom/tags.h"

// What gput asks of DCMTK. That is a C++ library, for which no stubs can be made, so module/ wraps
// it in a shared library that is loaded on first use. The module has a C++ runtime of its own, so
// nothing that owns memory passes through this interface.
namespace gput::io::dicom {

enum class Syntax { MetaHeader, Implicit, Explicit, ExplicitBigEndian };

// Supplies a header's bytes, and receives those of its attributes that tags.h lists.
class HeaderListener {
 public:
  // Returns the input from its start on: at least `least` bytes, if there are so many.
  virtual std::span<const std::byte> input(size_t least) = 0;

  // Text is in UTF-8, and numbers are text with \ between them. OW is 16-bit words.
  virtual void addValue(Tag tag, std::string_view value) = 0;

  virtual void beginItem(Tag sequence) = 0;
  virtual void endItem() = 0;

 protected:
  ~HeaderListener() = default;
};

class Toolkit {
 public:
  struct Outcome {
    size_t bytesRead;
    const char* failure;  // null on success, or else valid until this thread's next call
  };

  // Parses the meta header, or a data set as far as its pixel data. After a failure, the listener
  // still gets the attributes that came before it.
  virtual Outcome parse(Syntax syntax, HeaderListener& listener) const = 0;

  // Decodes one JPEG into interleaved components, with no change of colour space. Samples take one
  // byte if `precision` is at most 8, and else two. Returns a failure, as above.
  virtual const char* decodeJpeg(std::span<const std::byte> stream, int precision,
                                 std::span<std::byte> samples) const = 0;

 protected:
  ~Toolkit() = default;
};

// Loads the module, once. Throws Error if it or DCMTK is not installed.
const Toolkit& toolkit();

}  // namespace gput::io::dicom
