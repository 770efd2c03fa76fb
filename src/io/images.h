#pragma once

#include "io/format.h"

namespace gput::io {

// The images of a file that may hold several, of which FILE#N picks one.
struct ImageList {
  int64_t count = 1;

  // Describes one image on demand. Throws Error if that image cannot be read.
  std::function<ImageSummary(int64_t image)> summarize;

  // Returns the number of the image to read. Throws Error, with the list, if there are several and
  // the location names none.
  [[nodiscard]] int64_t pick(const Location& location) const;

  [[nodiscard]] std::vector<ImageSummary> summaries(int64_t most) const;
};

// Throws Error if the options name an image that a file of `count` images lacks.
void checkImageNumber(const ReadOptions& options, int64_t count);

}  // namespace gput::io
