#include "io/formats/tiff/stack.h"

#include <algorithm>
#include <cmath>

#include "array/axes/axes.h"
#include "array/geometry/length.h"
#include "array/keys/picture_keys.h"
#include "array/values/value_kind.h"
#include "io/formats/tiff/appearance.h"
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

// MetaMorph, and ImageJ above 4 GiB, write one directory and put the other pages after its samples.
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
          "{} is {}",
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
  } else if (const size_t type = kModuloLetters.find(letter); type != std::string_view::npos) {
    axis.label = kSeriesLabels.at(type);
  }
  return axis;
}

// Lengths are brought to one unit, since commands compare them as numbers.
void applyScale(Scale scale, const std::string& commonUnit, Axis& axis) {
  if (axis.kind == "domain") scale = inUnit(scale, commonUnit);
  const double step = std::abs(scale.step);
  if (!std::isnormal(step)) return;
  axis.spacing = step;
  axis.unit = shortUnit(scale.unit);
  const double end = scale.start + step * static_cast<double>(axis.size);
  if (!std::isfinite(end)) return;
  axis.min = scale.start;
  axis.max = end;
  axis.centering = Centering::Cell;
}

// Returns 72 or 96 if the resolution is that placeholder value in dpi, and otherwise 0.
int printersResolution(const FirstTags& tags) {
  const auto [x, y] = tags.resolution;
  const double perInch = x * (tags.resolutionUnit == "cm" ? 2.54 : 1);
  for (const int usual : {72, 96}) {
    // In centimetres it is rounded, as 28.35.
    const double slack = tags.resolutionUnit == "cm" ? 0.03 : 0;
    if (x == y && !tags.resolutionUnit.empty() && std::abs(perInch - usual) <= slack) return usual;
  }
  return 0;
}

// Records the resolution tags in a key, so that a copy has them for programs that read only those.
void noteResolution(const Stack& stack, const FirstTags& tags, Header& header) {
  if (tags.resolutionUnit.empty() || !(tags.resolution[0] > 0)) return;
  const Scale scale = stack.scales.contains('X') ? stack.scales.at('X') : Scale{};
  const double inUnitOfTags = inUnit(scale, tags.resolutionUnit).step;
  if (inNanometres(scale.unit) > 0 && std::abs(inUnitOfTags * tags.resolution[0] - 1) < 1e-5) {
    if (scale.unit != "cm" && !stack.isOme) setKey(header, kResolutionKey, tags.resolutionUnit);
  } else if (std::isnan(scale.step) && printersResolution(tags) > 0) {
    setKey(header, kResolutionKey,
           fmt::format("{} {}", static_cast<float>(tags.resolution[0]), tags.resolutionUnit));
  }
}

}  // namespace

char moduloLetterOf(std::string_view label) {
  const size_t type = std::ranges::find(kSeriesLabels, label) - kSeriesLabels.begin();
  return type < kModuloLetters.size() ? kModuloLetters[type] : '\0';
}

Scale inUnit(const Scale& scale, const std::string& unit) {
  const double factor = inNanometres(scale.unit) / inNanometres(unit);
  if (!std::isnormal(factor)) return scale;
  // Without the last digits, which only the conversion would have made.
  const auto converted = [&](double length) {
    return factor == 1 ? length
                       : toNumber(fmt::format("{:.14g}", length * factor)).value_or(kUnset);
  };
  return {converted(scale.step), unit, converted(scale.start)};
}

Stacks Stacks::of(Stack only) {
  return {1, [stack = std::move(only)](int64_t) { return stack; }};
}

int64_t Arrangement::pageCount() const {
  int64_t count = 1;
  for (const auto& [letter, size] : dimensions) {
    if (letter != 'S' && letter != 'X' && letter != 'Y') count *= size;
  }
  return count;
}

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
  const bool isDefault =
      (x == 1 && y == 1 && tags.resolutionUnit != "cm") || printersResolution(tags) > 0;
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
    Axis& axis = header.axes.emplace_back(
        axisOfDimension(dimension, tags.photometric == PHOTOMETRIC_RGB && dimension.letter == 'S'));
    if (const auto scale = stack.scales.find(dimension.letter); scale != stack.scales.end()) {
      applyScale(scale->second, commonUnit, axis);
    }
  }
  if (isLabelMark(kValueKindKey, stack.mark))
    header.keyValues.emplace_back(kValueKindKey, stack.mark);
  header.checkSampleCount();
  header.sampleUnits = stack.valueUnit;
  std::ranges::copy(stack.keyValues, std::back_inserter(header.keyValues));
  const std::optional<size_t> channelAxis = namedChannelAxis(header);
  if (std::ssize(stack.channels) == (channelAxis ? header.axes[*channelAxis].size : 1)) {
    setChannels(header, stack.channels);
  }
  noteResolution(stack, tags, header);
  readAppearance(stack, tags, header);
  return header;
}

}  // namespace gput::io
