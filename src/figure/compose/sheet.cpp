#include "figure/compose/sheet.h"

#include "array/values/value_kind.h"
#include "base/error.h"
#include "figure/compose/picture.h"
#include "figure/compose/view.h"
#include "ops/segment/recognition.h"

namespace gput::figure {
namespace {

// Stated in docs/pictures.md.
constexpr int64_t kWidestSheet = 65535;
constexpr double kWidestCell = 4;

constexpr Colour kGutter{0.14, 0.14, 0.14};
constexpr Colour kAlarm{1, 0.35, 0.3};

Array asPicture(Graph& graph, Array input, const SheetStyle& style, bool takesOneSlice) {
  const Header& header = input->header();
  const Axes axes(header);
  const bool isRgb = std::ranges::count(axes.roles, AxisRole::Colour) > 0;
  PageStyle page{.background = style.background.value_or(kBlack), .hasBar = style.hasBar && !isRgb};
  const auto isThick = [&](size_t axis) { return header.axes[axis].size > 1; };
  const bool isSliced = takesOneSlice && std::ranges::count_if(axes.space, isThick) == 3;
  // Text and slices are drawn at their final size.
  if (page.hasBar || isSliced) page.height = style.cellHeight;
  if (isSliced)
    return view(graph, input, {.panels = {PanelKind::Axial}, .page = page, .isBare = true});
  input = ops::recogniseLabels(graph, asShown(graph, input, {}), "`color --map gray then sheet`");
  return isLabelMap(input->header()) ? colourLabels(graph, input, {}, page)
                                     : colourValues(graph, input, {}, page);
}

class SheetRows : public Source {
 public:
  SheetRows(const SheetStyle& style, std::vector<Sheet::Cell> cells,
            std::shared_ptr<SpillFile> file)
      : Source("the sheet", {}),
        cells_(std::move(cells)),
        pictures_(std::move(file)),
        background_(style.background),
        textSize_(style.isBare ? 0 : std::max<int64_t>(11, style.cellHeight / 18)),
        gap_(textSize_ / 2),
        width_(std::ranges::max(cells_, {}, &Sheet::Cell::width).width),
        height_(std::ranges::max(cells_, {}, &Sheet::Cell::height).height) {
    if (width_ == 0) width_ = height_ = style.cellHeight;
    width_ = style.cellWidth.value_or(std::max(width_, 6 * textSize_));
    if (style.cellWidth) height_ = style.cellHeight;
    const int64_t count = std::ssize(cells_);
    const int64_t widest = (kWidestSheet - gap_) / (width_ + gap_);
    const double aspect = static_cast<double>(bandHeight()) / static_cast<double>(width_);
    columns_ = std::min(count, style.columns.value_or(columnsFor(count, aspect, widest)));
    if (columns_ > widest) {
      throw Error("a sheet may be {} pixels wide, which is {} of these cells", kWidestSheet,
                  widest);
    }
    header_ = makeHeader(SampleType::UChar, {3, columns_ * (width_ + gap_) + gap_,
                                             ceilDiv(count, columns_) * bandHeight()});
    header_.axes[0].kind = "RGB-color";
    header_.axes[1].kind = header_.axes[2].kind = "domain";
  }

  [[nodiscard]] Tiling tiles(const Box&) const override {
    return Tiling::slabs(Box::whole(header_), kMiB, 2);
  }

  SharedBytes read(const Box& slab) override {
    const Range rows = slab[2];
    const auto bytes = std::make_shared<std::vector<std::byte>>();
    for (int64_t y = rows.begin; y < rows.end; ++y) {
      if (y % bandHeight() == 0) drawBand(y / bandHeight());
      const std::span<const std::byte> row = band_.row(y % bandHeight());
      bytes->insert(bytes->end(), row.begin(), row.end());
    }
    return {*bytes, bytes};
  }

 private:
  [[nodiscard]] int64_t bandHeight() const {
    return height_ + Lettering::heightAt(textSize_) + 2 * gap_;
  }

  void drawBand(int64_t number) {
    band_ = Canvas(header_.axes[1].size, bandHeight(),
                   background_.value_or(textSize_ > 0 ? kGutter : kBlack));
    const Range cells = (Range{0, columns_} + number * columns_).within({0, std::ssize(cells_)});
    for (int64_t i = cells.begin; i < cells.end; ++i) {
      drawCell(cells_[i], {Range{0, width_} + (gap_ + i % columns_ * (width_ + gap_)),
                           Range{0, height_} + gap_});
    }
  }

  void drawCell(const Sheet::Cell& cell, const Rectangle& area) {
    band_.fill(area, background_.value_or(kBlack));
    if (cell.width == 0) crossOut(area);
    const int64_t left = area.x.begin + (width_ - cell.width) / 2;
    const int64_t top = area.y.begin + (height_ - cell.height) / 2;
    std::vector<std::byte> pixels(3 * cell.width * cell.height);
    pictures_->read(cell.offset, pixels);
    for (int64_t y = 0; y < cell.height; ++y) {
      std::copy_n(&pixels[3 * cell.width * y], 3 * cell.width, &band_.row(top + y)[3 * left]);
    }
    if (textSize_ == 0) return;
    const Lettering caption(cell.caption, textSize_, width_);
    band_.write(caption, area.x.begin + (width_ - caption.width) / 2, area.y.end + gap_ / 2,
                cell.width == 0 ? kAlarm : inkFor(background_.value_or(kBlack)));
  }

  void crossOut(const Rectangle& area) {
    band_.fill(area, 0.25 * kAlarm);
    const int64_t reach = std::min(width_, height_) / 6;
    const int64_t x = area.x.begin + width_ / 2;
    const int64_t y = area.y.begin + height_ / 2;
    for (int64_t along = -reach; along <= reach; ++along) {
      for (const int64_t down : {along, -along}) {
        band_.fill(Rectangle{Range{0, 1} + x + along, Range{0, 1} + y + down}.grown(reach / 12),
                   kAlarm);
      }
    }
  }

  std::vector<Sheet::Cell> cells_;
  std::shared_ptr<SpillFile> pictures_;
  std::optional<Colour> background_;
  int64_t textSize_;
  int64_t gap_;
  int64_t width_, height_;  // of a cell, without its caption
  int64_t columns_;
  Canvas band_{0, 0, kBlack};
};

}  // namespace

Sheet::Sheet(const SheetStyle& style, Words captions, std::shared_ptr<SpillFile> file)
    : style_(style), captions_(std::move(captions)), file_(std::move(file)) {
  if (std::ssize(captions_) > kMostCells) {
    throw Error("a sheet holds up to {} pictures, not {}", kMostCells, captions_.size());
  }
}

void Sheet::offer(Graph& graph, Array input, std::string remark, bool takesOneSlice) {
  remark_ = std::move(remark);
  const Array picture = asPicture(graph, input, style_, takesOneSlice);
  const Header& header = picture->header();
  if (const int64_t count = header.sampleCount() / header.stride(3);
      std::ssize(cells_) + count > kMostCells) {
    throw Error(
        "a sheet holds up to {} pictures, and this has {} more; make one of it with `mip`, "
        "`view` or `slice`",
        kMostCells, count);
  }
  const auto width = static_cast<double>(header.axes[1].size);
  const auto height = static_cast<double>(header.axes[2].size);
  const auto cellHeight = static_cast<double>(style_.cellHeight);
  const double widest =
      style_.cellWidth ? static_cast<double>(*style_.cellWidth) / cellHeight : kWidestCell;
  const double scale = cellHeight / std::max(height, width / widest);
  const Array cells = resized(
      graph, picture, 1,
      {std::max(1LL, std::llround(scale * width)), std::max(1LL, std::llround(scale * height))},
      "cubic:0,0.5", SampleType::UChar);
  offered_ = cells->header();
  graph.retainOnly({});
  int64_t offset = stored_;
  graph.drain(cells, [&](const gpu::Download& slab) {
    slab([&](std::span<const std::byte> bytes) {
      file_->write(std::exchange(offset, offset + std::ssize(bytes)), bytes);
    });
  });
}

void Sheet::accept() {
  std::string name = captions_[inputs_++];
  if (!remark_.empty()) name += (name.empty() ? "" : ", ") + remark_;
  const int64_t count = offered_.sampleCount() / offered_.stride(3);
  for (int64_t number = 0; number < count; ++number) {
    const std::string numbered =
        fmt::format("{}{}", captions_.size() > 1 ? name + " " : "", number);
    cells_.push_back(
        {count > 1 ? numbered : name, stored_, offered_.axes[1].size, offered_.axes[2].size});
    stored_ += offered_.stride(3);
  }
}

void Sheet::markFailed() {
  if (inputs_ < captions_.size()) cells_.push_back({captions_[inputs_++]});
}

Array Sheet::compose(Graph& graph) const {
  return graph.add(std::make_shared<SheetRows>(style_, cells_, file_));
}

}  // namespace gput::figure
