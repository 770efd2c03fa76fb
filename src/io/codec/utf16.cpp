#include "io/codec/utf16.h"

#include <filesystem>

#include "io/messages.h"

namespace gput::io {

// A path is the one converter of the standard library that is not deprecated.
std::u16string toUtf16(std::string_view text) {
  try {
    return std::filesystem::path(text).u16string();
  } catch (const std::filesystem::filesystem_error&) {
    throw Error("the text {} is not UTF-8", excerpt(text));
  }
}

std::string toUtf8(std::u16string_view text) {
  try {
    return std::filesystem::path(text).string();
  } catch (const std::filesystem::filesystem_error&) {
    throw Error("a name in the file is not valid Unicode");
  }
}

}  // namespace gput::io
