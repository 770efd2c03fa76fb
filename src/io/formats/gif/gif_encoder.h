#pragma once

#include "io/codec/encoders.h"
#include "io/formats/gif/palette.h"

struct GifFileType;

namespace gput::io {

// The size in pixels, the length and the rate of an animation.
struct Film {
  int width;
  int height;
  int64_t frames;
  double framesPerSecond;
};

// Writes whole frames with one palette, through giflib. More than one frame makes an endless loop.
class GifEncoder : public Encoder {
 public:
  GifEncoder(OutputFile& output, const Film& film, const Palette& palette);

  // Takes the next pixels, as indices into the palette, however they are divided.
  void write(ConstBytes indices) override;
  void finish() override;

 private:
  struct Closer {
    void operator()(GifFileType* gif) const;
  };

  void putScreen(const Palette& palette);
  void putEndlessLoop();
  void startFrame();
  void check(int status) const;
  void flush();

  OutputFile& output_;
  Film film_;
  int64_t framesStarted_ = 0;
  int64_t pixelsLeftInFrame_ = 0;

  // giflib's bytes wait here, so that a failed write does not unwind through C, and so that a film
  // that is given up gets no trailer.
  std::string encoded_;
  std::unique_ptr<GifFileType, Closer> gif_;
};

}  // namespace gput::io
