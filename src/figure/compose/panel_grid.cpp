#include "figure/compose/panel_grid.h"

#include <numbers>
#include <numeric>

#include "base/error.h"

namespace gput::figure {
namespace {

// Stated in docs/pictures.md.
constexpr double kWidestPanel = 3;
constexpr double kUsualRowHeight = 512;
constexpr int64_t kTallestFigure = 4096;

double totalOf(const std::vector<double>& extents) {
  return std::accumulate(extents.begin(), extents.end(), 0.0);
}

int64_t centredIn(Range range, int64_t size) { return range.begin + (range.size() - size) / 2; }

}  // namespace

int64_t columnsFor(int64_t count, double aspect, int64_t most) {
  const double fitting = std::ceil(std::sqrt(1.3 * static_cast<double>(count) * aspect));
  return ceilDiv(count, ceilDiv(count, std::clamp<int64_t>(std::llround(fitting), 1, most)));
}

PanelGrid::PanelGrid(const Placement& placement, std::vector<PanelPlan> plans,
                     const GridStyle& style, const PageStyle& page)
    : placement_(&placement), plans_(std::move(plans)), style_(style), page_(page) {
  const int64_t count = std::ssize(plans_);
  const int64_t usual = style.isLightbox ? columnsFor(count, extentOf(0)[1] / extentOf(0)[0])
                                         : (count <= 3 ? count : ceilDiv(count, 2));
  columns_ = std::min(count, style.columns.value_or(usual));
  rows_ = ceilDiv(count, columns_);
  columnExtents_.resize(columns_);
  rowExtents_.resize(rows_);
  for (int64_t i = 0; i < count; ++i) {
    const auto [across, down] = extentOf(i);
    columnExtents_[i % columns_] = std::max(columnExtents_[i % columns_], across);
    rowExtents_[i / columns_] = std::max(rowExtents_[i / columns_], down);
  }
  height_ = page.height.value_or(usualHeight());
  textSize_ = textSizeFor(std::llround(static_cast<double>(height_) / std::sqrt(rows_)));
  if (page.width) textSize_ = std::min(textSize_, textSizeFor(*page.width));
  line_ = style.isBare ? 0 : lineHeightFor(textSize_);
  const Margins margins = findMargins();
  if (2 * margins.height() > height_ ||
      2 * margins.width(columns_) > page.width.value_or(INT32_MAX)) {
    line_ = 0;
  }
  layOut(findMargins(), page.width);
}

std::vector<Panel> PanelGrid::slices() const {
  std::vector<Panel> found;
  for (size_t i = 0; i < plans_.size(); ++i) {
    if (isSlice(plans_[i].kind)) found.push_back(panels_[i]);
  }
  return found;
}

int64_t PanelGrid::Margins::height() const {
  return std::reduce(tops.begin(), tops.end()) + std::reduce(bottoms.begin(), bottoms.end()) +
         (std::ssize(tops) - 1) * gap + footer;
}

std::array<double, 2> PanelGrid::extentOf(size_t panel) const {
  const auto [right, down] = directionsOf(plans_[panel].plane);
  return {placement_->extentAlong(right),
          placement_->extentAlong(
              rotated(down, right, -plans_[panel].elevation * std::numbers::pi / 180))};
}

int64_t PanelGrid::usualHeight() const {
  const double tallest = std::ranges::max(rowExtents_);
  double height = kUsualRowHeight * totalOf(rowExtents_) / tallest;
  if (style_.isLightbox) {
    height *= (rows_ == 1 ? 0.75 : 0.5) *
              std::clamp(1.5 * tallest / std::ranges::max(columnExtents_), 0.4, 1.0);
  }
  return std::min<int64_t>(kTallestFigure, std::llround(height));
}

PanelGrid::Margins PanelGrid::findMargins() const {
  const int64_t forLetters = placement_->grid().namesSides() ? line_ : 0;
  const int64_t allRound = style_.isLightbox ? 0 : forLetters;
  Margins margins{.tops = std::vector(rows_, allRound),
                  .bottoms = std::vector(rows_, allRound),
                  .side = allRound,
                  .gap = rowHeight() / 64};
  for (size_t i = 0; i < plans_.size(); ++i) {
    if (startsPlane(i)) margins.tops[i / columns_] = forLetters;
    if (hasTitle(i)) margins.bottoms[i / columns_] = allRound + line_;
  }
  margins.footer = placement_->statesSpacing() || !page_.caption.empty() ? line_ + line_ / 4 : 0;
  return margins;
}

void PanelGrid::layOut(const Margins& margins, std::optional<int64_t> width) {
  const int64_t down = height_ - margins.height();
  const int64_t across = width.value_or(INT32_MAX) - margins.width(columns_);
  if (down < 2 * rows_ || across < 2 * columns_) {
    throw Error("this size has no room for {} by {} panels; give a larger -s", columns_, rows_);
  }
  const auto room = static_cast<double>(down);
  const double pixelSize =
      std::max(totalOf(rowExtents_) / room,
               width ? totalOf(columnExtents_) / static_cast<double>(across)
                     : std::ranges::max(columnExtents_) / (kWidestPanel * room));

  // Rows share out the height. So do columns a width that is given, but they stay together.
  const auto shareOut = [](const std::vector<double>& extents, double perPixel, int64_t before,
                           int64_t between) {
    std::vector<Range> ranges;
    double sum = 0;
    for (const double extent : extents) {
      const int64_t begin = std::llround(sum / perPixel);
      sum += extent;
      ranges.push_back(Range{begin, std::max<int64_t>(begin + 1, std::llround(sum / perPixel))} +
                       before);
      before += between;
    }
    return ranges;
  };
  std::vector<Range> rows = shareOut(rowExtents_, totalOf(rowExtents_) / room, 0, margins.gap);
  for (int64_t row = 0, strips = 0; row < rows_; strips += margins.bottoms[row++]) {
    strips += margins.tops[row];
    rows[row] = rows[row] + strips;
  }
  const int64_t between = 2 * margins.side + margins.gap;
  std::vector<Range> columns;
  if (width) {
    const int64_t spare = across - std::llround(totalOf(columnExtents_) / pixelSize);
    columns = shareOut(columnExtents_, pixelSize, margins.side + spare / 2, between);
  } else {
    for (const double extent : columnExtents_) {
      const int64_t left = columns.empty() ? margins.side : columns.back().end + between;
      columns.push_back(
          Range{0, std::max<int64_t>({1, down / rows_ / 4, std::llround(extent / pixelSize)})} +
          left);
    }
  }
  width_ = width.value_or(columns.back().end + margins.side);

  for (size_t i = 0; i < plans_.size(); ++i) {
    // Text stands next to the volume, however much room the panel has.
    const auto fitted = [&](Range cell, double extent) {
      const int64_t size = std::clamp<int64_t>(std::llround(extent / pixelSize), 1, cell.size());
      return hasText() ? Range{0, size} + centredIn(cell, size) : cell;
    };
    const Rectangle& cell =
        cells_.emplace_back(Rectangle{columns[i % columns_], rows[i / columns_]});
    const Rectangle& area = areas_.emplace_back(
        Rectangle{fitted(cell.x, extentOf(i)[0]), fitted(cell.y, extentOf(i)[1])});
    panels_.push_back(
        {plans_[i].plane, plans_[i].centre, pixelSize, {area.x.size(), area.y.size()}});
  }
}

bool PanelGrid::startsPlane(size_t panel) const {
  return panel == 0 || plans_[panel - 1].kind != plans_[panel].kind;
}

bool PanelGrid::hasTitle(size_t panel) const {
  return plans_[panel].kind != PanelKind::Render && !placement_->onlyPlane() &&
         (style_.isLightbox || placement_->statesSpacing());
}

// A position is in the file's own coordinates, as -at takes them, to a tenth of a voxel or better.
// On an axis with no spacing it is an index.
std::string PanelGrid::titleOf(size_t panel, bool isShort) const {
  if (!isSlice(plans_[panel].kind)) return "MIP";
  const size_t c = normalOf(plans_[panel].plane);
  if (!placement_->statesSpacing(c)) {
    const int64_t number = std::llround(placement_->indexOf(plans_[panel].centre)[c]);
    return fmt::format("{}{}", isShort ? "" : fmt::format("{} index ", "xyz"[c]), number);
  }
  const double step = placement_->stepAlong(AffineMap().columns[c]);
  const double unit = std::pow(10.0, std::floor(std::log10(step * (1 + 1e-6))) - 1);
  std::string number =
      numberText(std::round(placement_->inOwnSpace(plans_[panel].centre)[c] / unit) * unit);
  if (isShort) return number;
  const std::string& name = placement_->grid().unit;
  return fmt::format("{} = {}{}{}", "xyz"[c], number, name.empty() ? "" : " ",
                     name == "um" ? "µm" : name);
}

void PanelGrid::annotate(Page& page) const {
  if (!hasText()) return;
  for (size_t i = 0; i < panels_.size(); ++i) {
    if (placement_->grid().namesSides()) {
      writeSides(page, i);
    } else if (!style_.isLightbox && i % columns_ > 0) {
      drawDivider(page, i);
    }
    if (hasTitle(i)) writeTitle(page, i);
  }
  int64_t right =
      std::ranges::max(areas_, {}, [](const Rectangle& area) { return area.x.end; }).x.end;
  right = std::min(right, width_ - textSize_ / 2);
  if (placement_->statesSpacing()) {
    const int64_t widest =
        std::ranges::max(panels_, {}, [](const Panel& panel) { return panel.size[0]; }).size[0];
    const double room = 0.3 * static_cast<double>(std::min(widest, 2 * rowHeight()));
    const Canvas bar = drawScaleBar(room, panels_[0].pixelSize, placement_->grid().unit, textSize_,
                                    page_.background);
    if (bar.width() <= right) page.place(bar, right -= bar.width(), height_ - line_);
  }
  page.place(Lettering(page_.caption, textSize_, right - textSize_), textSize_ / 2,
             height_ - line_);
}

// With no letters between them, two dark panels would run together.
void PanelGrid::drawDivider(Page& page, size_t panel) const {
  const Range gap{cells_[panel - 1].x.end, cells_[panel].x.begin};
  const Range rows = areas_[panel - 1].y.hull(areas_[panel].y);
  const int64_t width = std::min(gap.size(), 1 + rowHeight() / 1000);
  const Colour grey = 0.65 * page_.background + 0.35 * inkFor(page_.background);
  page.place(Canvas(width, rows.size(), grey), centredIn(gap, width), rows.begin);
}

// In a lightbox, only the first slice of each plane has letters: for left and right, above it.
void PanelGrid::writeSides(Page& page, size_t panel) const {
  if (style_.isLightbox && !startsPlane(panel)) return;
  const auto [x, y] = areas_[panel];
  const Rectangle outer = areas_[panel].grown(line_);
  const Range above{outer.y.begin, y.begin};
  std::vector<Rectangle> places{{{outer.x.begin, x.begin}, y}, {{x.end, outer.x.end}, y}};
  if (style_.isLightbox) {
    const int64_t room = std::min(line_, x.size() / 2);
    places = {{{x.begin, x.begin + room}, above}, {{x.end - room, x.end}, above}};
  } else if (plans_[panel].elevation == 0) {
    places.insert(places.end(), {{x, above}, {x, {y.end, outer.y.end}}});
  }
  for (size_t edge = 0; edge < places.size(); ++edge) {
    const Lettering letter(sideLettersOf(plans_[panel].plane).substr(edge, 1), textSize_);
    page.place(letter, centredIn(places[edge].x, letter.width),
               centredIn(places[edge].y, letter.height));
  }
}

void PanelGrid::writeTitle(Page& page, size_t panel) const {
  const auto [x, y] = areas_[panel];
  const int64_t forLetters = placement_->grid().namesSides() && !style_.isLightbox ? line_ : 0;
  for (const bool isShort : {false, true}) {
    const Lettering title(titleOf(panel, isShort), textSize_);
    if (title.width > x.size() + 2 * forLetters) continue;
    return page.place(title, centredIn(x, title.width), y.end + forLetters + 1);
  }
}

}  // namespace gput::figure
