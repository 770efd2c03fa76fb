#pragma once

#include "cmds/parsing/options.h"
#include "figure/compose/frame.h"
#include "figure/compose/page.h"

namespace gput::cmds {

// -s, with one number or two. The height must lie in `heights`; a width has the same least value,
// and may reach the longest side of a picture.
Option sizeOption(std::string help, Range heights,
                  const std::function<void(std::optional<int64_t> width, int64_t height)>& set);

Option backgroundOption(std::optional<figure::Colour>& colour, std::string_view usual = "black");

Option frameOption(std::optional<int64_t>& number);

// Returns one job's picker for --frame, which takes first frames if the job makes a still picture.
inline figure::FramePicker pickerFor(const JobIo& job, std::optional<int64_t> number) {
  return {number, job.destination != Destination::Anything};
}

// The options that every figure has: -s, --background, --bar and --frame.
class PageOptions {
 public:
  // `usualSize` ends the help of -s, and `bar` is that of --bar.
  Options options(const std::string& usualSize, Range heights, std::string bar);

  [[nodiscard]] const figure::PageStyle& style() const { return style_; }

  [[nodiscard]] figure::FramePicker picker(const JobIo& job) const {
    return pickerFor(job, frame_);
  }

  // Calls `draw` with the job's style. The picker's caption goes into the figure, or else to the
  // sheet that follows.
  Array drawn(Graph& graph, const JobIo& job, const figure::FramePicker& picker,
              const std::function<Array(const figure::PageStyle&)>& draw) const;

 private:
  figure::PageStyle style_;
  std::optional<figure::Colour> background_;
  std::optional<int64_t> frame_;
};

}  // namespace gput::cmds
