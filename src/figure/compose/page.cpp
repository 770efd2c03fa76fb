#include "figure/compose/page.h"

#include "base/error.h"
#include "figure/compose/blending.h"
#include "figure/compose/scene.h"
#include "ops/rearrange/rearrange.h"
#include "ops/rearrange/reshape.h"

namespace gput::figure {

std::optional<int64_t> widthBeside(const std::vector<Canvas>& keys, const PageStyle& style,
                                   int64_t least) {
  if (!style.width) return std::nullopt;
  int64_t width = 0;
  int64_t height = 0;
  for (const Canvas& key : keys) {
    width += key.width();
    height = std::max(height, key.height());
  }
  if (*style.width - width < least || height > style.height) {
    throw Error(
        "-s {} {} leaves no room for the picture beside its key of {}x{} pixels; give a larger "
        "size, or only a height",
        *style.width, style.height.value_or(0), width, height);
  }
  return *style.width - width;
}

void Page::place(Array picture, int64_t x, int64_t y) {
  patches_.push_back({std::move(picture), {0, x, y}});
}

void Page::place(const Canvas& canvas, int64_t x, int64_t y) {
  if (canvas.width() > 0) place(canvas.asArray(graph_, patches_[0].array->name), x, y);
}

void Page::place(const Lettering& text, int64_t x, int64_t y) {
  place(Canvas(text, background_), x, y);
}

void Page::addKeys(const std::vector<Canvas>& keys) {
  for (const Canvas& key : keys) {
    place(key, size_[0], 0);
    size_ = {size_[0] + key.width(), std::max(size_[1], key.height())};
  }
}

Array Page::compose() const {
  const auto& [first, corner] = patches_[0];
  const Header& own = first->header();
  Box box = Box::whole(own);
  for (const size_t axis : {1, 2}) box[axis] = Range{0, size_[axis - 1]} - corner[axis];
  if (patches_.size() == 1 && box == Box::whole(own)) return asFigure(graph_, first);

  // Only the header of this is used.
  const Array padded = ops::pad(graph_, first, box, {ops::Boundary::Pad});
  std::vector<ops::Patch> patches{{plainLike(graph_, padded, background_)}};
  patches.insert(patches.end(), patches_.begin(), patches_.end());
  return asFigure(graph_, ops::collage(graph_, padded->header(), patches));
}

SinglePicture::SinglePicture(std::array<int64_t, 2> size, bool keepsShape, const PageStyle& style)
    : size_(size),
      keepsShape_(keepsShape),
      style_(style),
      textSize_(textSizeFor(style.height.value_or(size[1]))),
      footer_(style.caption.empty() ? 0 : lineHeightFor(textSize_)) {
  if (style.height && 2 * footer_ > *style.height) footer_ = 0;
}

// Beside a tall, narrow picture, a key of its height would dwarf it.
KeyStyle SinglePicture::keyStyle() const {
  const auto [width, height] = sizeWithin(std::nullopt);
  const int64_t fitting = std::min({height, std::max<int64_t>(512, 3 * width), int64_t{4096}});
  return {fitting, textSizeFor(fitting), style_.background};
}

Array SinglePicture::compose(Graph& graph, const std::vector<Canvas>& keys,
                             const std::function<Array(std::array<int64_t, 2>)>& draw) const {
  const std::optional<int64_t> room = widthBeside(keys, style_, 1);
  const auto [width, height] = sizeWithin(room);
  const int64_t indent = textSize_ / 2;
  const Lettering caption(footer_ > 0 ? style_.caption : "", textSize_,
                          room.value_or(INT32_MAX) - indent);
  const std::array size{
      room.value_or(std::max(width, footer_ > 0 ? caption.width + 2 * indent : 0)),
      style_.height.value_or(height + footer_)};
  if (footer_ == 0 && !style_.caption.empty()) graph.note("this shows " + style_.caption);
  Page page(graph, size, style_.background);
  page.place(draw({width, height}), (size[0] - width) / 2, (size[1] - footer_ - height) / 2);
  page.place(caption, indent, size[1] - footer_);
  page.addKeys(keys);
  return page.compose();
}

std::array<int64_t, 2> SinglePicture::sizeWithin(std::optional<int64_t> width) const {
  if (!style_.height) return size_;
  const int64_t height = *style_.height - footer_;
  if (!keepsShape_) return {width.value_or(*style_.height), height};
  const auto ratio = [](int64_t a, int64_t b) {
    return static_cast<double>(a) / static_cast<double>(b);
  };
  const double scale =
      std::min(ratio(height, size_[1]), ratio(width.value_or(kLongestSide), size_[0]));
  const auto scaled = [&](int64_t side) {
    return std::max<int64_t>(1, std::llround(scale * static_cast<double>(side)));
  };
  return {scaled(size_[0]), scaled(size_[1])};
}

}  // namespace gput::figure
