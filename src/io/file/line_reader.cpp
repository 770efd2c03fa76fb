#include "io/file/line_reader.h"

#include "base/error.h"
#include "base/text.h"
#include "base/words.h"
#include "io/limits.h"

namespace gput::io {
namespace {

constexpr size_t kLookahead = 4096;

}  // namespace

LineReader::LineReader(BufferedSource& input) : input_(input) {
  const std::string_view start = input_.peekText(kLookahead);
  const size_t end = start.find_first_of("\r\n");
  const size_t next = start.find_first_not_of('\r', end);
  if (next != kNowhere && start[next] != '\n') terminator_ = '\r';
  byteCount_ = start.size() - withoutByteOrderMark(start).size();
  input_.consume(byteCount_);
}

std::optional<std::string> LineReader::next() {
  if (input_.peek().empty()) return std::nullopt;
  if (++lineCount_ > kMaxHeaderLines) {
    throw Error("the header is over the limit of {} lines", kMaxHeaderLines);
  }
  std::string line;
  for (bool ended = false; !ended;) {
    const std::string_view text = input_.peekText();
    const size_t length = std::min(text.find(terminator_), text.size());
    ended = length < text.size() || text.empty();
    line += text.substr(0, length);
    input_.consume(std::min(length + 1, text.size()));
    if (byteCount_ + line.size() >= kMaxHeaderBytes) {
      throw Error("the header is over the limit of {}", formatByteSize(kMaxHeaderBytes));
    }
  }
  byteCount_ += line.size() + 1;
  while (line.ends_with('\r')) line.pop_back();
  return line;
}

std::string_view LineReader::upcoming() {
  std::string_view text = input_.peekText(kLookahead).substr(0, kLookahead);
  while (!text.empty()) {
    const size_t length = std::min(text.find(terminator_), text.size() - 1) + 1;
    const std::string_view line = trimmed(text.substr(0, length));
    if (!line.empty() && !line.starts_with('#')) return line;
    text.remove_prefix(length);
  }
  return text;
}

}  // namespace gput::io
