#include "app/cli/word_file.h"

#include <filesystem>
#include <iomanip>
#include <sstream>

#include "base/error.h"
#include "base/words.h"
#include "io/file/input_file.h"
#include "io/limits.h"

namespace gput::app {
namespace {

void appendWordsOf(const std::string& path, Words& words) {
  std::string text;
  io::InputFile(path).drainInto([&](io::ConstBytes piece) {
    if ((text += io::textOf(piece)).size() > io::kMaxHeaderBytes) {
      throw Error("it is over the limit of {}", formatByteSize(io::kMaxHeaderBytes));
    }
  });
  if (text.find('\0') != std::string::npos) throw Error("not text in UTF-8; is it UTF-16?");
  std::istringstream stream{std::string(withoutByteOrderMark(text))};
  for (std::string word; (stream >> std::ws).good();) {
    if (stream.peek() == '#') {
      std::getline(stream, word);
    } else if (stream >> std::quoted(word)) {
      words.push_back(word);
    } else {
      throw Error("a closing quote is missing");
    }
  }
}

}  // namespace

Words expandWordFiles(const Words& words) {
  Words expanded;
  for (const std::string& word : words) {
    std::error_code absent;
    if (word.starts_with('@') && !std::filesystem::exists(word, absent)) {
      inContext(word, [&] { appendWordsOf(word.substr(1), expanded); });
    } else {
      expanded.push_back(word);
    }
  }
  return expanded;
}

}  // namespace gput::app
