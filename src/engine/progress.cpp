#include "engine/progress.h"

#include <unistd.h>

#include <cmath>
#include <string>

#include "base/error.h"

namespace gput::engine {

Progress::Part::Part(Progress& progress, Range part, Range whole) : progress_(progress) {
  const Share outer = progress.shares_.back();
  const double unit = outer.size / static_cast<double>(whole.size());
  progress.shares_.push_back({outer.done + unit * static_cast<double>(part.begin - whole.begin),
                              unit * static_cast<double>(part.size())});
  progress.show();
}

Progress::Part::~Part() { progress_.shares_.pop_back(); }

Progress::Progress() : visible_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() { printStatus(""); }

void Progress::show() {
  constexpr int kWidth = 30;
  const double done = shares_.back().done;
  const double milliseconds = stopwatch_.milliseconds();
  if (!visible_ || done <= 0 || milliseconds < nextShowing_) return;
  nextShowing_ = milliseconds + 200;
  const auto secondsLeft = std::lround(milliseconds / 1000 * (1 - done) / done);
  printStatus(fmt::format("[{:<{}}] {:3.0f}%  {:.0f} MB/s  {}:{:02} left",
                          std::string(std::lround(done * kWidth), '#'), kWidth, done * 100,
                          static_cast<double>(bytesRead_) / 1000 / milliseconds, secondsLeft / 60,
                          secondsLeft % 60));
}

}  // namespace gput::engine
