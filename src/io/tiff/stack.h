#pragma once

#include <map>

#include "core/header.h"
#include "core/text.h"
#include "io/tiff/pages.h"

namespace gput::io {

// The letters are those of OME and tifffile: X, Y, Z, C for channels, T for time, and S for the
// samples of a pixel. Any other is a list.
struct Dimension {
  char letter;
  int64_t size;
};

struct Scale {
  double step = kUnset;
  std::string unit;
  double start = kUnset;  // where the first sample's cell begins
};

// How pages make up an array.
struct Arrangement {
  std::vector<Dimension> dimensions;  // fastest first
  std::map<char, Scale> scales;
  std::string mark;  // the value of kValueKindKey, or empty

  // 1 for one that it lacks.
  [[nodiscard]] int64_t sizeOf(char letter) const;
};

struct Stack : Arrangement {
  std::vector<Page> pages;  // in the order of the array
  Words otherFiles;         // of the pages whose `file` is 1 or more
  bool hasShiftedShorts = false;
  Words warnings;

  [[nodiscard]] Widening widening() const {
    return hasShiftedShorts ? fromShiftedShorts() : pages[0].format.widening();
  }
};

// Those of one page, in the order of its samples, then `outer`. Only X and Y may have a size of 1.
std::vector<Dimension> dimensionsOfPages(const PixelFormat& format,
                                         const std::vector<Dimension>& outer = {});

// The steps on X and Y. Unless `isCalibrated`, inches become millimetres, and those that programs
// write for want of any, such as 72 an inch, are left out.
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
