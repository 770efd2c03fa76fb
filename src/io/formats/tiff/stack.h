#pragma once

#include <map>

#include "array/geometry/geometry.h"
#include "array/header.h"
#include "array/keys/channels.h"
#include "array/keys/picture_keys.h"
#include "base/text.h"
#include "io/formats/tiff/pages.h"

namespace gput::io {

// One axis, named as in OME and tifffile: X, Y, Z, C for channels, T for time, and S for the
// samples of a pixel. Any other letter is a plain list.
struct Dimension {
  char letter;
  int64_t size;
};

// The letters of OME's Modulo axes, in the order of kSeriesLabels.
inline constexpr std::string_view kModuloLetters = "APRHEO";

// Returns the letter for an axis label, or 0 if the label is not a type of Modulo axis.
char moduloLetterOf(std::string_view label);

// Key/values that a description carries, as a line NAME=true.
inline constexpr std::array kTiffFlagKeys{kLostSignKey, kReorderedKey};

// The spacing along one axis.
struct Scale {
  double step = kUnset;
  std::string unit;
  double start = kUnset;  // where the first sample's cell begins
};

// Converts a scale to another unit. It is returned unchanged unless both units are known.
Scale inUnit(const Scale& scale, const std::string& unit);

// How pages make up an array, and the metadata that goes with it.
struct Arrangement {
  std::vector<Dimension> dimensions;  // fastest first
  std::map<char, Scale> scales;
  std::string mark;  // the value of kValueKindKey, or empty
  std::string valueUnit;
  std::vector<Channel> channels;  // one for each position of C, or none
  std::map<std::string, std::string> keyValues;

  [[nodiscard]] int64_t sizeOf(char letter) const;  // 1 for a missing axis
  [[nodiscard]] int64_t pageCount() const;
};

// One image of a file that is being read: an arrangement, and its pages.
struct Stack : Arrangement {
  std::vector<Page> pages;  // in the order of the array
  Words otherFiles;         // of the pages whose `file` is 1 or more
  std::string name;
  bool isOme = false;

  // ImageJ's calibration from stored to measured values, if any, and whether it is decreasing.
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

// Returns the axes of one page, then `outer`. Axes of size 1 are left out, except X and Y.
std::vector<Dimension> dimensionsOfPages(const PixelFormat& format,
                                         const std::vector<Dimension>& outer = {});

// Returns the X and Y spacings from the resolution tags. Unless `isCalibrated`, inches become
// millimetres, and placeholder values such as 72 dpi are ignored.
std::map<char, Scale> scalesOfResolution(const FirstTags& tags, bool isCalibrated = false);

// Returns the file's full-size pages as slices along Z.
Stack plainStack(const PageList& list);

// Returns the same, with a warning that the metadata named by `source` does not fit the file.
Stack plainStackDespite(std::string_view source, const PageList& list);

// Arranges the file's pages along the `outer` axes, fastest first, which `source` states. If only
// the first page has a directory, the others follow its samples. Throws Error if the file has too
// few pages, and returns nothing if it has too many.
std::optional<Stack> stackOfPages(const PageList& list, const std::vector<Dimension>& outer,
                                  std::string_view source);

// Returns the product of the sizes of `outer`. Throws Error if that exceeds kMaxTiffPages.
int64_t countPages(const std::vector<Dimension>& outer, std::string_view source);

// Returns the array's header. Throws Error if the pages cannot be read, or differ.
Header headerOfStack(const Stack& stack, const FirstTags& tags);

}  // namespace gput::io
