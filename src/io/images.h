#pragma once

#include <functional>
#include <optional>

#include "array/description.h"

// Sources that hold several images, of which FILE#N picks one.
namespace gput::io {

// What is wanted of a source.
struct ReadChoice {
  std::optional<int64_t> image;

  // Set to describe a source of several images by their list, when none is picked.
  bool listsImages = false;

  // Set to read a picture with a palette as its indices, and not as their colours.
  bool wantsIndices = false;
};

// The images of one source. Only those that are asked about need be looked at.
struct ImageList {
  int64_t count = 1;

  // Throws Error for an image that cannot be read.
  std::function<ImageSummary(int64_t image)> summarize;

  // Throws Error, with the list, unless the choice names one of them or there is only one.
  [[nodiscard]] int64_t pick(const ReadChoice& choice, const std::string& path) const;

  [[nodiscard]] std::vector<ImageSummary> summaries(int64_t most) const;
};

// Throws Error when the choice is of an image that a source of `count` images lacks.
void checkImageNumber(const ReadChoice& choice, int64_t count);

}  // namespace gput::io
