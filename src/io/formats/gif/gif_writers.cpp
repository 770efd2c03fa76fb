#include "io/formats/gif/gif_writers.h"

#include <algorithm>

#include "io/file/file_windows.h"
#include "io/file/output_file.h"
#include "io/formats/gif/colour_histogram.h"
#include "io/formats/gif/nearest_colour.h"
#include "io/formats/gif/palette_choice.h"

namespace gput::io {
namespace {

Palette everyGrey() {
  Palette greys(kPaletteSize);
  uint8_t level = 0;
  for (Rgb& grey : greys) grey.fill(level++);
  return greys;
}

class GreyGifWriter : public Writer {
 public:
  GreyGifWriter(const std::string& path, const Film& film)
      : file_(std::make_shared<OutputFile>(path)), encoder_(*file_, film, everyGrey()) {}

  void write(ConstBytes samples) override { encoder_.write({cPointer(samples), samples.size()}); }

  std::vector<std::shared_ptr<OutputFile>> complete() override {
    encoder_.complete();
    return {file_};
  }

 private:
  std::shared_ptr<OutputFile> file_;
  GifEncoder encoder_;
};

// The palette comes first in the file but depends on every frame, so the frames wait on disk.
class ColourGifWriter : public Writer {
 public:
  ColourGifWriter(const std::string& path, const Film& film)
      : file_(std::make_shared<OutputFile>(path)), film_(film) {}

  void write(ConstBytes samples) override {
    spill_->write(spilledBytes_, samples);
    spilledBytes_ += std::ssize(samples);
  }

  std::vector<std::shared_ptr<OutputFile>> complete() override {
    ColourHistogram histogram;
    replay([&](std::span<const Rgb> pixels) { histogram.add(pixels); });
    const Palette palette = choosePalette(histogram);

    GifEncoder encoder(*file_, film_, palette);
    NearestColour nearest(palette);
    std::vector<uint8_t> indices;
    replay([&](std::span<const Rgb> pixels) {
      indices.resize(pixels.size());
      std::ranges::transform(pixels, indices.begin(), [&](Rgb pixel) { return nearest(pixel); });
      encoder.write(indices);
    });
    encoder.complete();
    return {file_};
  }

 private:
  template <class Take>
  void replay(Take take) const {
    constexpr int64_t kPixelsAtOnce = 1 << 16;
    constexpr int64_t kPixelBytes = sizeof(Rgb);
    std::vector<Rgb> pixels;
    for (int64_t offset = 0; offset < spilledBytes_; offset += kPixelsAtOnce * kPixelBytes) {
      pixels.resize(std::min(kPixelsAtOnce, (spilledBytes_ - offset) / kPixelBytes));
      spill_->read(offset, std::as_writable_bytes(std::span(pixels)));
      take(pixels);
    }
  }

  std::shared_ptr<OutputFile> file_;
  Film film_;
  std::shared_ptr<SpillFile> spill_ = openSpillFile();
  int64_t spilledBytes_ = 0;
};

}  // namespace

std::unique_ptr<Writer> openGreyGifWriter(const std::string& path, const Film& film) {
  return std::make_unique<GreyGifWriter>(path, film);
}

std::unique_ptr<Writer> openColourGifWriter(const std::string& path, const Film& film) {
  return std::make_unique<ColourGifWriter>(path, film);
}

}  // namespace gput::io
