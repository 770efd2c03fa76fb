#include "app/manual/roff.h"

#include <utility>

#include "base/text.h"

namespace gput::manual {
namespace {

// mandoc objects to longer lines of text.
constexpr size_t kSourceWidth = 80;

std::string withBoldCode(std::string_view text) {
  std::string marked;
  bool isCode = false;
  for (const std::string& part : split(text, '`')) {
    marked += std::exchange(isCode, !isCode) ? bold(part) : literal(part);
  }
  return marked;
}

}  // namespace

std::string literal(std::string_view text) {
  std::string escaped;
  for (const char character : text) {
    switch (character) {
      case '\\': escaped += "\\e"; break;
      case '-': escaped += "\\-"; break;
      case '\'': escaped += "\\(aq"; break;
      case '`': escaped += "\\(ga"; break;
      case '^': escaped += "\\(ha"; break;
      case '~': escaped += "\\(ti"; break;
      default: escaped += character;
    }
  }
  return escaped;
}

std::string prose(std::string_view text) {
  std::string done;
  std::string line;
  for (const std::string& word : split(withBoldCode(text), ' ')) {
    if (!line.empty() && line.size() + 1 + word.size() > kSourceWidth) {
      done += std::exchange(line, "") + '\n';
    }
    if (!line.empty()) line += ' ';
    // A line that starts with a dot is a request.
    if (line.empty() && word.starts_with('.')) line = "\\&";
    line += word;
  }
  return done + line + '\n';
}

std::string bold(std::string_view text) { return "\\fB" + literal(text) + "\\fR"; }

std::string italic(std::string_view text) { return "\\fI" + literal(text) + "\\fR"; }

}  // namespace gput::manual
