#include "io/teem/text_table.h"

#include <algorithm>

#include "core/text.h"
#include "core/words.h"
#include "io/limits.h"
#include "io/messages.h"

namespace gput::io {
namespace {

class TableCopier {
 public:
  explicit TableCopier(const TeemFile& copy) : copy_(copy) {}

  void take(char letter) {
    const bool followsReturn = std::exchange(last_, letter) == '\r';
    if (letter == '\n' && followsReturn) return;
    if (letter == '\n' || letter == '\r') return endLine();
    if ((line_ += letter).size() > kMaxHeaderBytes) {
      throw Error("line {} is over the limit of {}", number_, formatByteSize(kMaxHeaderBytes));
    }
  }

  void finish() {
    endLine();
    if (columns_ == 0) throw Error("it has comments, but no numbers");
    copy_.write(bytesOf(clean_));
  }

 private:
  void endLine() {
    const std::string_view line = trimmed(withoutByteOrderMark(line_));
    if (columns_ == 0 && line.starts_with('#')) {
      clean_.append(line) += '\n';
    } else {
      inContext(fmt::format("line {}", number_), [&] { addRow(line.substr(0, line.find('#'))); });
    }
    line_.clear();
    ++number_;
    if (clean_.size() > BufferedSource::kCapacity) copy_.write(bytesOf(std::exchange(clean_, "")));
  }

  void addRow(std::string_view row) {
    std::string spaced(row);
    std::ranges::replace(spaced, ',', ' ');
    int64_t count = 0;
    for (std::string_view rest = trimmed(spaced); !rest.empty(); ++count) {
      const std::string_view word = takeWord(rest);
      if (!toStoredNumber(word)) {
        throw Error("{} is not a number; a table has numbers with blanks or commas between them",
                    excerpt(word));
      }
      if (count == kMaxTableColumns) {
        throw Error("a row is over the limit of {} numbers; give one a line", kMaxTableColumns);
      }
    }
    if (count == 0) return;
    if (columns_ > 0 && count != columns_) {
      throw Error("it has {}, but the first row has {}", counted(count, "number"), columns_);
    }
    columns_ = count;
    clean_.append(spaced) += '\n';
  }

  const TeemFile& copy_;
  std::string line_;
  std::string clean_;
  char last_ = '\n';
  int64_t number_ = 1;
  int64_t columns_ = 0;
};

}  // namespace

bool startsLikeTextTable(BufferedSource& input) {
  constexpr size_t kEnoughForANumber = 64;
  const std::string_view start = trimmed(withoutByteOrderMark(input.peekText(kEnoughForANumber)));
  return start.starts_with('#') ||
         toStoredNumber(start.substr(0, start.find_first_of(" ,;\t\r\n")));
}

void copyTextTable(BufferedSource& input, const TeemFile& copy) {
  TableCopier copier(copy);
  input.drainInto([&](ConstBytes piece) {
    for (const char letter : textOf(piece)) copier.take(letter);
  });
  copier.finish();
}

}  // namespace gput::io
