#pragma once

#include <map>

#include "array/header.h"
#include "array/keys/channels.h"
#include "base/text.h"
#include "io/formats/tiff/pages.h"

namespace gput::io {

// The letters are those of OME and tifffile: X, Y, Z, C for channels, T for time, and S for the
// samples of a pixel. Any other is a list.
struct Dimension {
  char letter;
  int64_t size;
};

// The letters of OME's Modulo axes, in the order of kSeriesLabels.
inline constexpr std::string_view kModuloLetters = "APRHEO";

// 0 for a label that is no type of Modulo axis.
char moduloLetterOf(std::string_view label);

struct Scale {
  double step = kUnset;
  std::string unit;
  double start = kUnset;  // where the first sample's cell begins
};

// The same length in another unit. It stays as it is unless both units are known.
Scale inUnit(const Scale& scale, const std::string& unit);

// How pages make up an array.
struct Arrangement {
  std::vector<Dimension> dimensions;  // fastest first
  std::map<char, Scale> scales;
  std::string mark;  // the value of kValueKindKey, or empty
  std::string valueUnit;
  std::vector<Channel> channels;  // one for each position of C, or none
  std::map<std::string, std::string> keyValues;

  // 1 for one that it lacks.
  [[nodiscard]] int64_t sizeOf(char letter) const;

  [[nodiscard]] int64_t pageCount() const;
};

struct Stack : Arrangement {
  std::vector<Page> pages;  // in the order of the array
  Words otherFiles;         // of the pages whose `file` is 1 or more
  std::string name;
  bool isOme = false;

  // Set when the stored values are not the measured ones, and when those fall as they rise.
  std::optional<Widening> calibrated;
  bool reversesValues = false;

  Words warnings;

  [[nodiscard]] Widening widening() const {
    return calibrated ? *calibrated : pages[0].format.widening();
  }
};

// The images of a file. `at` borrows the list of pages, and throws Error for a faulty image.
struct Stacks {
  static Stacks of(Stack only);

  int64_t count = 1;
  std::function<Stack(int64_t image)> at;
};

// Those of one page, in the order of its samples, then `outer`. Only X and Y may have a size of 1.
std::vector<Dimension> dimensionsOfPages(const PixelFormat& format,
                                         const std::vector<Dimension>& outer = {});

// The steps on X and Y. Unless `isCalibrated`, inches become millimetres, and those that programs
// write for want of any, such as 72 an inch in either unit, are left out.
std::map<char, Scale> scalesOfResolution(const FirstTags& tags, bool isCalibrated = false);

// The file's full pages, as slices.
Stack plainStack(const PageList& list);

// That, with a warning that what `source` says of the file is out of date.
Stack plainStackDespite(std::string_view source, const PageList& list);

// A stack of the file's pages, which `source` says make up `outer`, fastest first. If only the
// first has a directory, the others follow its samples. Throws Error when the file has too few, and
// gives nothing when it has more.
std::optional<Stack> stackOfPages(const PageList& list, const std::vector<Dimension>& outer,
                                  std::string_view source);

// Throws Error for more than kMaxTiffPages.
int64_t countPages(const std::vector<Dimension>& outer, std::string_view source);

// Throws Error when the pages cannot be read, or differ.
Header headerOfStack(const Stack& stack, const FirstTags& tags);

}  // namespace gput::io
