#include "figure/draw/canvas.h"

#include "ops/pointwise/pointwise.h"
#include "ops/rearrange/inset.h"
#include "ops/rearrange/rearrange.h"

namespace gput::figure {

Canvas::Canvas(int64_t width, int64_t height)
    : width_(width),
      height_(height),
      premultiplied_(3 * width * height),
      alpha_(premultiplied_.size()) {}

void Canvas::fill(const Rectangle& area, const Colour& colour) {
  const Range columns = area.x.within({0, width_});
  const Range rows = area.y.within({0, height_});
  const Colour levels{levelOf(colour[0]), levelOf(colour[1]), levelOf(colour[2])};
  for (int64_t y = rows.begin; y < rows.end; ++y) {
    for (int64_t i = 3 * (y * width_ + columns.begin); i < 3 * (y * width_ + columns.end); i += 3) {
      for (int64_t c = 0; c < 3; ++c) premultiplied_[i + c] = static_cast<uint8_t>(levels[c]);
      std::fill_n(&alpha_[i], 3, 255);
    }
  }
}

void Canvas::write(const Lettering& text, int64_t left, int64_t top, const Colour& colour) {
  for (int64_t y = 0; y < text.height; ++y) {
    for (int64_t x = 0; x < text.width; ++x) {
      blendPixel(left + x, top + y, colour, text.cover[y * text.width + x]);
    }
  }
}

void Canvas::writeOver(const Lettering& text, int64_t left, int64_t top) {
  const int64_t edge = 1 + text.height / 40;
  for (const int64_t down : {-edge, int64_t{0}, edge}) {
    for (const int64_t right : {-edge, int64_t{0}, edge})
      write(text, left + right, top + down, kBlack);
  }
  write(text, left, top, kWhite);
}

Array Canvas::over(Graph& graph, Array picture) const {
  const Array premultiplied = repeatedForSeries(graph, picture, premultiplied_);
  return layOver(graph, picture, premultiplied, repeatedForSeries(graph, picture, alpha_));
}

Array Canvas::rightOf(Graph& graph, Array picture) const {
  Box box = Box::whole(picture->header());
  std::vector<int64_t> corner(box.axes.size());
  corner[1] = box[1].end;
  box[1].end += width_;
  box[2].end = std::max(box[2].end, height_);
  const Array wider = ops::pad(graph, picture, box, {ops::Boundary::Pad});
  return ops::inset(graph, wider, repeatedForSeries(graph, picture, premultiplied_), corner);
}

void Canvas::blendPixel(int64_t x, int64_t y, const Colour& colour, int alpha) {
  if (alpha == 0 || x < 0 || x >= width_ || y < 0 || y >= height_) return;
  const auto mixed = [alpha](int below, double above) {
    return static_cast<uint8_t>((below * (255 - alpha) + static_cast<int>(above) * alpha + 127) /
                                255);
  };
  for (int64_t c = 0; c < 3; ++c) {
    const int64_t i = 3 * (y * width_ + x) + c;
    premultiplied_[i] = mixed(premultiplied_[i], levelOf(colour[c]));
    alpha_[i] = mixed(alpha_[i], 255);
  }
}

Array Canvas::repeatedForSeries(Graph& graph, Array picture,
                                const std::vector<uint8_t>& samples) const {
  const auto bytes = std::as_bytes(std::span(samples));
  const Array one = graph.addSamples(makeHeader(SampleType::UChar, {3, width_, height_}),
                                     {bytes.begin(), bytes.end()}, picture->name);
  Header series = picture->header();
  if (series.axes.size() == 3) return one;
  series.axes[1].size = width_;
  series.axes[2].size = height_;
  return ops::repeatToFill(graph, one, series);
}

Array layOver(Graph& graph, Array picture, Array premultiplied, Array alpha) {
  using ops::Expression;
  const Expression clear(OP_SUBTRACT, {255.0, Expression(alpha)});
  const Expression through(OP_MULTIPLY, {{OP_MULTIPLY, {Expression(picture), clear}}, 1.0 / 255});
  const Expression rounded(OP_ADD, {{OP_ADD, {through, Expression(premultiplied)}}, 0.5});
  return ops::addPointwise(graph, {picture, rounded, {SampleType::UChar, ops::Overflow::Clamps}});
}

}  // namespace gput::figure
