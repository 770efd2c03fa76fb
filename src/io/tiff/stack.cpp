#include "io/tiff/stack.h"

#include <algorithm>
#include <cmath>

#include "core/axes.h"
#include "core/length.h"
#include "core/value_kind.h"
#include "io/limits.h"
#include "io/messages.h"

namespace gput::io {
namespace {

// libtiff rounds a resolution to a float. This is the shortest number that gives that float.
double stepOfResolution(double resolution, double unitLength) {
  constexpr int kDigitsOfFloat = 9;
  for (int digits = 1; digits <= kDigitsOfFloat; ++digits) {
    const double step =
        toNumber(fmt::format("{:.{}g}", unitLength / resolution, digits)).value_or(0);
    if (static_cast<float>(unitLength / step) == static_cast<float>(resolution)) return step;
  }
  return unitLength / resolution;
}

// As ImageJ writes a stack of over 4 GiB, and MetaMorph any.
void addPagesWithoutDirectories(std::vector<Page>& pages, int64_t count, int64_t fileSize) {
  Page page = pages[0];
  if (pages.size() > 1 || !page.rawStart) return;
  int64_t start = *page.rawStart;
  const auto directory = static_cast<int64_t>(page.directory);
  const int64_t room = (directory > start ? directory : fileSize) - start;
  const int64_t bytes = page.format.bytesInPage();
  while (std::ssize(pages) < std::min(count, room / bytes)) {
    page.rawStart = start += bytes;
    pages.push_back(page);
  }
}

void checkPages(const std::vector<Page>& pages) {
  for (size_t i = 0; i < pages.size(); ++i) {
    const Page& page = pages[i];
    if (!page.trouble.empty()) throw Error("page {}: {}", i + 1, page.trouble);
    if (page.format != pages[0].format) {
      throw Error(
          "the pages are of mixed sizes or types, so they make no stack: the first is {}, and page "
          "{} is {}; libtiff's `tiffsplit` makes a file of each",
          pages[0].format.text(), i + 1, page.format.text());
    }
  }
}

Axis axisOfDimension(const Dimension& dimension, bool isRgb) {
  Axis axis{.size = dimension.size, .kind = "list"};
  const char letter = dimension.letter;
  if (letter == 'X' || letter == 'Y' || letter == 'Z') {
    axis.kind = "domain";
  } else if (letter == 'T') {
    axis.kind = "time";
  } else if (isRgb && (axis.size == 3 || axis.size == 4)) {
    axis.kind = axis.size == 3 ? "RGB-color" : "RGBA-color";
  } else if (letter == 'C' || letter == 'S') {
    axis.label = kChannelLabel;
  }
  return axis;
}

// Lengths are brought to one unit, since commands compare them as numbers.
void applyScale(const Scale& scale, const std::string& commonUnit, Axis& axis) {
  const bool converts = inNanometres(scale.unit) > 0 && inNanometres(commonUnit) > 0;
  const double factor = converts ? inNanometres(scale.unit) / inNanometres(commonUnit) : 1;
  const double step = std::abs(scale.step) * factor;
  if (!std::isnormal(step)) return;
  axis.spacing = step;
  axis.unit = shortUnit(converts ? commonUnit : scale.unit);
  const double end = scale.start * factor + step * static_cast<double>(axis.size);
  if (!std::isfinite(end)) return;
  axis.min = scale.start * factor;
  axis.max = end;
  axis.centering = Centering::Cell;
}

}  // namespace

int64_t Arrangement::sizeOf(char letter) const {
  const auto found = std::ranges::find(dimensions, letter, &Dimension::letter);
  return found != dimensions.end() ? found->size : 1;
}

std::vector<Dimension> dimensionsOfPages(const PixelFormat& format,
                                         const std::vector<Dimension>& outer) {
  std::vector<Dimension> dimensions{{'X', format.width}, {'Y', format.height}};
  if (format.samples > 1) {
    dimensions.insert(format.isPlanar ? dimensions.end() : dimensions.begin(),
                      {'S', format.samples});
  }
  std::ranges::copy_if(outer, std::back_inserter(dimensions),
                       [](const Dimension& dimension) { return dimension.size > 1; });
  return dimensions;
}

std::map<char, Scale> scalesOfResolution(const FirstTags& tags, bool isCalibrated) {
  const auto [x, y] = tags.resolution;
  const bool isInches = tags.resolutionUnit == "inch";
  const bool isDefault = x == y && (x == 1 ? isInches || tags.resolutionUnit.empty()
                                           : isInches && (x == 72 || x == 96));
  if (!(x > 0) || (isDefault && !isCalibrated)) return {};
  // ITK writes millimetres as inches.
  const bool converts = isInches && !isCalibrated;
  const auto scaleOf = [&](double resolution) {
    return Scale{stepOfResolution(resolution, converts ? 25.4 : 1),
                 converts ? "mm" : tags.resolutionUnit};
  };
  return {{'X', scaleOf(x)}, {'Y', scaleOf(y > 0 ? y : x)}};
}

Stack plainStack(const PageList& list) {
  Stack stack;
  std::ranges::remove_copy_if(list.pages, std::back_inserter(stack.pages), &Page::isAside);
  stack.dimensions = dimensionsOfPages(stack.pages[0].format, {{'Z', std::ssize(stack.pages)}});
  stack.scales = scalesOfResolution(list.tags);
  return stack;
}

Stack plainStackDespite(std::string_view source, const PageList& list) {
  Stack stack = plainStack(list);
  stack.warnings.push_back(fmt::format("{} does not fit the file, so its {} read as plain slices",
                                       source, stack.pages.size() == 1 ? "page is" : "pages are"));
  return stack;
}

std::optional<Stack> stackOfPages(const PageList& list, const std::vector<Dimension>& outer,
                                  std::string_view source) {
  const int64_t count = countPages(outer, source);
  Stack stack = plainStack(list);
  if (std::ssize(stack.pages) > count) return std::nullopt;
  checkPages(stack.pages);
  addPagesWithoutDirectories(stack.pages, count, list.bytes.size);
  if (std::ssize(stack.pages) < count) {
    throw Error("{} has {}, but the file holds only {}; it is truncated, or is a part of the stack",
                source, counted(count, "plane"), stack.pages.size());
  }
  stack.dimensions = dimensionsOfPages(stack.pages[0].format, outer);
  return stack;
}

int64_t countPages(const std::vector<Dimension>& outer, std::string_view source) {
  int64_t count = 1;
  for (const Dimension& dimension : outer) {
    if (dimension.size < 1) throw Error("{} has a size of {}", source, dimension.size);
    if (dimension.size > kMaxTiffPages / count) {
      throw Error("{} is over the limit of {} planes", source, kMaxTiffPages);
    }
    count *= dimension.size;
  }
  return count;
}

Header headerOfStack(const Stack& stack, const FirstTags& tags) {
  checkPages(stack.pages);
  Header header;
  header.type = stack.widening().type;
  const std::string commonUnit = stack.scales.contains('X') ? stack.scales.at('X').unit : "";
  for (const Dimension& dimension : stack.dimensions) {
    Axis& axis =
        header.axes.emplace_back(axisOfDimension(dimension, tags.isRgb && dimension.letter == 'S'));
    if (const auto scale = stack.scales.find(dimension.letter); scale != stack.scales.end()) {
      applyScale(scale->second, commonUnit, axis);
    }
  }
  if (isLabelMark(kValueKindKey, stack.mark))
    header.keyValues.emplace_back(kValueKindKey, stack.mark);
  header.checkSampleCount();
  return header;
}

}  // namespace gput::io
