#include "io/formats/gif/gif_encoder.h"

#include <gif_lib.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/lazy_library.h"

namespace gput::io {
namespace {

int appendGifBytes(GifFileType* gif, const GifByteType* bytes, int count) {
  static_cast<std::string*>(gif->UserData)->append(reinterpret_cast<const char*>(bytes), count);
  return count;
}

// In hundredths of a second. Rounding the moments and not the delays keeps the mean rate.
int delayOfFrame(int64_t frame, double framesPerSecond) {
  const auto startOf = [&](int64_t number) {
    return std::llround(static_cast<double>(100 * number) / framesPerSecond);
  };
  return static_cast<int>(startOf(frame + 1) - startOf(frame));
}

}  // namespace

void GifEncoder::Closer::operator()(GifFileType* gif) const { EGifCloseFile(gif, nullptr); }

GifEncoder::GifEncoder(OutputFile& output, const Film& film, const Palette& palette)
    : output_(output), film_(film) {
  lazy::gif.load();
  gif_.reset(EGifOpen(&encoded_, appendGifBytes, nullptr));
  if (!gif_) throw std::bad_alloc();
  EGifSetGifVersion(gif_.get(), true);
  putScreen(palette);
  if (film_.frames > 1) putEndlessLoop();
}

void GifEncoder::write(ConstBytes indices) {
  // A copy, because giflib writes to the pixels that it is given.
  std::array<GifPixelType, 1 << 14> piece;
  while (!indices.empty()) {
    if (pixelsLeftInFrame_ == 0) startFrame();
    const auto count =
        std::min<int64_t>({std::ssize(indices), std::ssize(piece), pixelsLeftInFrame_});
    std::copy_n(cPointer(indices), count, piece.begin());
    check(EGifPutLine(gif_.get(), piece.data(), static_cast<int>(count)));
    flush();
    indices = indices.subspan(count);
    pixelsLeftInFrame_ -= count;
  }
}

void GifEncoder::finish() {
  gif_.reset();  // adds the trailer
  flush();
}

void GifEncoder::putScreen(const Palette& palette) {
  constexpr int kBits = 8;
  std::array<GifColorType, kPaletteSize> entries{};
  std::ranges::transform(palette, entries.begin(), [](Rgb colour) {
    return GifColorType{colour[0], colour[1], colour[2]};
  });
  const ColorMapObject map{.ColorCount = kPaletteSize,
                           .BitsPerPixel = kBits,
                           .SortFlag = false,
                           .Colors = entries.data()};
  check(EGifPutScreenDesc(gif_.get(), film_.width, film_.height, kBits, 0, &map));
}

void GifEncoder::putEndlessLoop() {
  constexpr std::string_view kApplication = "NETSCAPE2.0";
  constexpr std::array<GifByteType, 3> kForever{1, 0, 0};
  check(EGifPutExtensionLeader(gif_.get(), APPLICATION_EXT_FUNC_CODE));
  check(EGifPutExtensionBlock(gif_.get(), kApplication.size(), kApplication.data()));
  check(EGifPutExtensionBlock(gif_.get(), kForever.size(), kForever.data()));
  check(EGifPutExtensionTrailer(gif_.get()));
}

void GifEncoder::startFrame() {
  if (film_.frames > 1) {
    const GraphicsControlBlock control{
        .DisposalMode = DISPOSE_DO_NOT,
        .UserInputFlag = false,
        .DelayTime = delayOfFrame(framesStarted_, film_.framesPerSecond),
        .TransparentColor = NO_TRANSPARENT_COLOR};
    std::array<GifByteType, 4> block{};
    EGifGCBToExtension(&control, block.data());
    check(EGifPutExtension(gif_.get(), GRAPHICS_EXT_FUNC_CODE, block.size(), block.data()));
  }
  check(EGifPutImageDesc(gif_.get(), 0, 0, film_.width, film_.height, false, nullptr));
  ++framesStarted_;
  pixelsLeftInFrame_ = int64_t{film_.width} * film_.height;
}

void GifEncoder::check(int status) const {
  if (status == GIF_OK) return;
  const char* const cause = GifErrorString(gif_->Error);
  throw Error("cannot write a GIF: {}", cause != nullptr ? cause : "giflib gives no cause");
}

void GifEncoder::flush() {
  output_.write(bytesOf(encoded_));
  encoded_.clear();
}

}  // namespace gput::io
