#include "figure/draw/annotations.h"

#include <fmt/core.h>

#include "array/geometry/length.h"

namespace gput::figure {
namespace {

constexpr int64_t kLowestKey = 96;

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

std::string numberText(double number) {
  const std::string digits = fmt::format("{:.12g}", std::abs(number));
  return number < 0 ? "−" + digits : digits;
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

}  // namespace

void drawSides(Canvas& canvas, const Rectangle& panel, std::string_view letters) {
  const int64_t size = textSizeFor(panel.y.size());
  const Rectangle inner = panel.grown(-size / 3);
  for (size_t edge = 0; edge < 4; ++edge) {
    const Lettering letter(letters.substr(edge, 1), size);
    // In halves of the room that there is.
    const int64_t across = std::array{0, 2, 1, 1}[edge];
    const int64_t down = std::array{1, 1, 0, 2}[edge];
    canvas.writeOver(letter, inner.x.begin + (inner.x.size() - letter.width) * across / 2,
                     inner.y.begin + (inner.y.size() - letter.height) * down / 2);
  }
}

void drawScaleBar(Canvas& canvas, const Rectangle& panel, double pixelSize,
                  const std::string& unit) {
  const int64_t size = textSizeFor(panel.y.size());
  const double room = 0.3 * static_cast<double>(std::min(panel.x.size(), 2 * panel.y.size()));
  const auto [most, shownUnit] = inHandyUnit(room * pixelSize, unit);
  const double length = roundBelow(most);
  const Rectangle inner = panel.grown(-2 * size / 3);
  const Rectangle bar{{inner.x.end - std::llround(room * length / most), inner.x.end},
                      {inner.y.end - size / 4, inner.y.end}};
  canvas.fill(bar.grown(1), kBlack);
  canvas.fill(bar, kWhite);
  const Lettering label(numberText(length) + (unit.empty() ? "" : " " + shownUnit), size,
                        panel.x.size());
  canvas.writeOver(label, bar.x.end - std::max(label.width, (bar.x.size() + label.width) / 2),
                   bar.y.begin - label.height - 2);
}

Canvas drawColourBar(const ColourMap& map, ops::ValueRange range, int64_t height,
                     const std::string& title) {
  height = std::max(height, kLowestKey);
  const int64_t size = textSizeFor(height);
  const Rectangle bar{{size, 2 * size}, {title.empty() ? size : 5 * size / 2, height - size}};
  const std::vector<double> ticks =
      ticksIn(range, std::min<int64_t>(10, bar.y.size() / size / 2 + 1));
  std::vector<Lettering> labels;
  labels.reserve(ticks.size());
  for (const double tick : ticks) labels.emplace_back(numberText(tick), size);
  const int64_t left = bar.x.end + 2 * size / 3;
  const std::optional<Lettering> heading =
      title.empty() ? std::nullopt : std::optional(Lettering(title, size, 10 * size));
  const int64_t right = std::max(left + std::ranges::max(labels, {}, &Lettering::width).width,
                                 heading ? bar.x.begin + heading->width : 0);
  Canvas canvas(right + size / 2, height);
  if (heading) canvas.write(*heading, bar.x.begin, size / 3, kWhite);
  const int64_t line = 1 + size / 24;
  const auto last = static_cast<double>(bar.y.size() - 1);
  canvas.fill(bar.grown(line), 0.6 * kWhite);
  for (int64_t y = bar.y.begin; y < bar.y.end; ++y) {
    canvas.fill({bar.x, {y, y + 1}}, map.at(static_cast<double>(bar.y.end - 1 - y) / last));
  }
  for (size_t i = 0; i < ticks.size(); ++i) {
    const double place = (ticks[i] - range.low) / (range.high - range.low);
    const int64_t y = bar.y.end - 1 - (std::isfinite(place) ? std::llround(place * last) : 0);
    canvas.fill({{bar.x.end, bar.x.end + size / 3}, Range{0, line} + (y - line / 2)}, kWhite);
    canvas.write(labels[i], left, y - 5 * size / 8, kWhite);
  }
  return canvas;
}

Canvas drawLegend(int64_t count, const std::function<LegendEntry(int64_t)>& entryAt,
                  int64_t height) {
  height = std::max(height, kLowestKey);
  const int64_t size = textSizeFor(height) * 7 / 8;
  const int64_t pitch = 3 * size / 2;
  const int64_t room = (height - size) / pitch;
  const int64_t listed = count > room ? room - 1 : count;
  std::vector<Lettering> lines;
  lines.reserve(room);
  for (int64_t i = 0; i < listed; ++i) lines.emplace_back(entryAt(i).name, size, 16 * size);
  if (listed < count) lines.emplace_back(fmt::format("and {} more", count - listed), size);
  const int64_t left = 5 * size / 2;
  Canvas canvas(left + std::ranges::max(lines, {}, &Lettering::width).width + size, height);
  for (int64_t i = 0; i < std::ssize(lines); ++i) {
    const int64_t top = (height - pitch * std::ssize(lines)) / 2 + i * pitch;
    if (i < listed)
      canvas.fill({{size, 2 * size}, Range{0, size} + top + size / 6}, entryAt(i).colour);
    canvas.write(lines[i], left, top, kWhite);
  }
  return canvas;
}

}  // namespace gput::figure
