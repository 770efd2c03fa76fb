#include "io/formats/teem/text_table.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/text.h"
#include "base/words.h"
#include "io/formats/nrrd/header_format.h"
#include "io/limits.h"
#include "io/messages.h"

namespace gput::io {
namespace {

// A float that was itself written with few digits, as 1.2345679e+08, loses nothing.
bool needsDouble(std::string_view word, double number) {
  if (!std::isfinite(number)) return false;
  if (std::abs(number) > std::numeric_limits<float>::max()) return true;
  const auto rounded = static_cast<float>(number);
  if (rounded == number) return false;
  if (number != std::trunc(number)) return rounded == 0;
  return toInteger(word) || (toNumber(fmt::format("{:.8g}", rounded)) != number &&
                             toNumber(fmt::format("{}", rounded)) != number);
}

// A spreadsheet's error, such as #N/A, is a cell without a number. As a comment it would hide a
// row.
size_t startOfComment(std::string_view line) {
  constexpr std::array kErrors{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"};
  const size_t start = line.find('#');
  const auto isThere = [&](const char* error) { return line.substr(start).starts_with(error); };
  return start == std::string_view::npos || std::ranges::any_of(kErrors, isThere) ? line.size()
                                                                                  : start;
}

// The numbers after an empty field would move into its column. Spreadsheets end rows with such.
void checkFields(std::string_view row) {
  row = row.substr(0, row.find_last_not_of(", \t") + 1);
  for (int64_t field = 1; !row.empty(); ++field) {
    const size_t end = std::min(row.find(','), row.size() - 1);
    if (trimmed(row.substr(0, end + 1)) == ",") {
      throw Error("field {} is empty; write nan for a missing value", field);
    }
    row.remove_prefix(end + 1);
  }
}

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

  SampleType finish() {
    endLine();
    if (columns_ == 0) throw Error("it has comments, but no numbers");
    copy_.write(bytesOf(clean_));
    if (areIntegers_ && exceedsDouble_) return SampleType::Long;
    return exceedsFloat_ ? SampleType::Double : SampleType::Float;
  }

 private:
  void endLine() {
    const std::string_view line = trimmed(withoutByteOrderMark(line_));
    const size_t comment = startOfComment(line);
    if (columns_ == 0 && comment == 0 && !line.empty()) {
      clean_.append(line) += '\n';
    } else {
      inContext(fmt::format("line {}", number_), [&] { addRow(line.substr(0, comment)); });
    }
    line_.clear();
    ++number_;
    if (clean_.size() > BufferedSource::kCapacity) copy_.write(bytesOf(std::exchange(clean_, "")));
  }

  void addRow(std::string_view row) {
    checkFields(row);
    std::string spaced(row);
    std::ranges::replace(spaced, ',', ' ');
    int64_t count = 0;
    for (std::string_view rest = trimmed(spaced); !rest.empty(); ++count) {
      const std::string_view word = takeWord(rest);
      const std::optional<double> number = toStoredNumber(word);
      if (!number) {
        throw Error("{} is not a number; a table has numbers with blanks or commas between them",
                    excerpt(word));
      }
      areIntegers_ = areIntegers_ && toInteger(word);
      exceedsFloat_ |= needsDouble(word, *number);
      exceedsDouble_ |= std::abs(*number) >= 0x1p53;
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
  bool areIntegers_ = true;
  bool exceedsFloat_ = false;
  bool exceedsDouble_ = false;
};

}  // namespace

bool startsLikeTextTable(BufferedSource& input) {
  constexpr size_t kEnoughForANumber = 64;
  const std::string_view start = trimmed(withoutByteOrderMark(input.peekText(kEnoughForANumber)));
  return start.starts_with('#') || start.starts_with(',') ||
         toStoredNumber(start.substr(0, start.find_first_of(" ,;\t\r\n")));
}

SampleType copyTextTable(BufferedSource& input, const TeemFile& copy) {
  TableCopier copier(copy);
  input.drainInto([&](ConstBytes piece) {
    for (const char letter : textOf(piece)) copier.take(letter);
  });
  return copier.finish();
}

TeemFile nrrdOfTable(const TeemFile& copy, const Header& header) {
  const std::string text = copy.text();
  std::string_view rows = text;
  while (rows.starts_with('#')) rows.remove_prefix(rows.find('\n') + 1);
  TeemFile array;
  array.write(bytesOf(formatHeader(header, {{"encoding", "ascii"}}) + '\n'));
  array.write(bytesOf(rows));
  return array;
}

}  // namespace gput::io
