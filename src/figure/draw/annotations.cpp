#include "figure/draw/annotations.h"

#include <fmt/core.h>

#include "array/geometry/length.h"

namespace gput::figure {
namespace {

// Stated in docs/pictures.md.
constexpr int64_t kLowestKey = 96;
constexpr int64_t kMostLegendColumns = 3;

// In multiples of the text size.
constexpr int64_t kLongestBar = 31;

// The greatest of 1, 2 or 5 times a power of ten that is no more than `most`.
double roundBelow(double most) {
  const double power = std::pow(10.0, std::floor(std::log10(most)));
  const double leading = most / power;
  return power * (leading >= 5 ? 5 : (leading >= 2 ? 2 : 1));
}

// A known unit gives way to the one that makes the number 1 to 999.
std::pair<double, std::string> inHandyUnit(double length, const std::string& unit) {
  const double nanometres = length * inNanometres(unit);
  if (nanometres == 0) return {length, unit};
  for (const char* const name : {"m", "mm", "µm"}) {
    if (nanometres >= inNanometres(name)) return {nanometres / inNanometres(name), name};
  }
  return {nanometres, "nm"};
}

std::vector<double> ticksIn(ops::ValueRange range, int64_t most) {
  const auto [low, high] = std::minmax(range.low, range.high);
  // No more than half the range, so that there are two.
  const double step = roundBelow((high - low) * std::min(0.5, 2.5 / static_cast<double>(most)));
  if (!std::isnormal(step)) return {low};
  std::vector<double> ticks;
  for (int64_t i = 0; i <= std::max<int64_t>(most, 5); ++i) {
    const double tick = (std::ceil(low / step - 1e-9) + static_cast<double>(i)) * step;
    if (tick <= high + 1e-9 * step) ticks.push_back(tick);
  }
  return ticks.empty() ? std::vector{low} : ticks;
}

// Puts ticks at the marks, in place of those between them or within `crowded` of one.
void addMarks(std::vector<double>& ticks, const std::vector<double>& marks, double crowded) {
  const auto [low, high] = std::ranges::minmax(marks);
  std::erase_if(ticks, [low = low, high = high, crowded](double tick) {
    return tick > low - crowded && tick < high + crowded;
  });
  ticks.push_back(high);
  if (high - low >= crowded) ticks.push_back(low);
}

}  // namespace

std::string numberText(double number) {
  const std::string digits = fmt::format("{:.12g}", std::abs(number));
  return number < 0 ? "−" + digits : digits;
}

Canvas drawScaleBar(double room, double pixelSize, const std::string& unit, int64_t textSize,
                    const Colour& background) {
  const auto [most, shownUnit] = inHandyUnit(room * pixelSize, unit);
  const double length = roundBelow(most);
  const Lettering label(numberText(length) + (unit.empty() ? "" : " " + shownUnit), textSize);
  const Range along = Range{0, std::llround(room * length / most)} + (label.width + textSize / 2);
  Canvas canvas(along.end, label.height, background);
  canvas.write(label, 0, 0, inkFor(background));
  canvas.fill({along, Range{0, textSize / 4} + textSize / 2}, inkFor(background));
  return canvas;
}

Canvas drawColourBar(const ColourMap& map, ops::ValueRange range, const KeyStyle& style,
                     const std::vector<double>& marks, bool isClipped) {
  const int64_t height = std::max(style.height, kLowestKey);
  const int64_t size = style.textSize;
  const Colour ink = inkFor(style.background);
  const int64_t spare = std::max<int64_t>(0, height - kLongestBar * size) / 2;
  const Rectangle bar{{size, 2 * size},
                      {spare + (style.title.empty() ? size : 5 * size / 2), height - spare - size}};
  const auto last = static_cast<double>(bar.y.size() - 1);
  std::vector<double> ticks = ticksIn(range, std::min<int64_t>(10, bar.y.size() / size / 2 + 1));
  if (!marks.empty()) {
    const double crowded = 1.2 * static_cast<double>(size) / last * (range.high - range.low);
    addMarks(ticks, marks, crowded);
  }
  std::vector<Lettering> labels;
  labels.reserve(ticks.size());
  for (const double tick : ticks) labels.emplace_back(numberText(tick), size);
  const int64_t left = bar.x.end + 2 * size / 3;
  const Lettering title(style.title, size, 10 * size);
  const int64_t right = std::max(left + std::ranges::max(labels, {}, &Lettering::width).width,
                                 bar.x.begin + title.width);
  Canvas canvas(right + size / 2, height, style.background);
  canvas.write(title, bar.x.begin, spare + size / 3, ink);
  const int64_t line = 1 + size / 24;
  canvas.fill(bar.grown(line), 0.6 * kWhite);
  for (int64_t y = bar.y.begin; y < bar.y.end; ++y) {
    canvas.fill({bar.x, {y, y + 1}}, map.at(static_cast<double>(bar.y.end - 1 - y) / last));
  }
  for (int64_t row = 0; isClipped && row < size / 2 + line; ++row) {
    const Range across{bar.x.begin - line + row, bar.x.end + line - row};
    if (range.high > 0)
      canvas.fill({across, Range{0, 1} + (bar.y.begin - line - 1 - row)}, map.at(1));
    if (-range.low >= range.high)
      canvas.fill({across, Range{0, 1} + (bar.y.end + line + row)}, map.at(0));
  }
  for (size_t i = 0; i < ticks.size(); ++i) {
    const double place = (ticks[i] - range.low) / (range.high - range.low);
    const int64_t y = bar.y.end - 1 - (std::isfinite(place) ? std::llround(place * last) : 0);
    canvas.fill({{bar.x.end, bar.x.end + size / 3}, Range{0, line} + (y - line / 2)}, ink);
    canvas.write(labels[i], left, y - 5 * size / 8, ink);
  }
  return canvas;
}

Canvas drawLegend(int64_t count, const std::function<LegendEntry(int64_t)>& entryAt,
                  const KeyStyle& style) {
  const int64_t height = std::max(style.height, kLowestKey);
  const int64_t size = style.textSize * 7 / 8;
  const int64_t pitch = 3 * size / 2;
  const int64_t titleRows = style.title.empty() ? 0 : 1;
  const int64_t mostRows = (height - size) / pitch - titleRows;

  // A list that cannot be whole is only a sample, so it gets one column.
  const int64_t listed = count > kMostLegendColumns * mostRows ? mostRows - 1 : count;
  std::vector<Lettering> lines;
  lines.reserve(listed + 1);
  for (int64_t i = 0; i < listed; ++i) lines.emplace_back(entryAt(i).name, size, 16 * size);
  if (listed < count) lines.emplace_back(fmt::format("and {} more", count - listed), size);
  const int64_t rows = ceilDiv(std::ssize(lines), ceilDiv(std::ssize(lines), mostRows));

  const int64_t indent = 5 * size / 2;
  std::vector<int64_t> lefts(1 + ceilDiv(std::ssize(lines), rows));
  for (int64_t i = 0; i < std::ssize(lines); ++i) {
    lefts[i / rows + 1] = std::max(lefts[i / rows + 1], lefts[i / rows] + indent + lines[i].width);
  }
  const Lettering title(style.title, size, 16 * size);
  const Colour ink = inkFor(style.background);
  Canvas canvas(std::max(lefts.back(), size + title.width) + size, height, style.background);
  const int64_t first = (height - pitch * (rows - titleRows)) / 2;
  canvas.write(title, size, first - pitch, ink);
  for (int64_t i = 0; i < std::ssize(lines); ++i) {
    const int64_t left = lefts[i / rows];
    const int64_t top = first + i % rows * pitch;
    canvas.write(lines[i], left + indent, top, ink);
    if (i == listed) continue;
    const Rectangle swatch{Range{size, 2 * size} + left, Range{0, size} + top + size / 6};
    // Pale colours need a frame on a pale page.
    if (ink == kBlack) canvas.fill(swatch.grown(1), 0.6 * kWhite);
    canvas.fill(swatch, entryAt(i).colour);
  }
  return canvas;
}

}  // namespace gput::figure
