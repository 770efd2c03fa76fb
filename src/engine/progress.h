#pragma once

#include <cstdint>
#include <vector>

#include "base/range.h"
#include "base/time_log.h"

namespace gput::engine {

// A bar with rate and time left, shown on long work when standard error is a terminal.
class Progress {
 public:
  // Narrows the bar's current span to `part` of `whole`, for as long as this object lives.
  class Part {
   public:
    Part(Progress& progress, Range part, Range whole);
    ~Part();

   private:
    Progress& progress_;
  };

  Progress();
  ~Progress();

  void addBytesRead(int64_t bytes) { bytesRead_ += bytes; }

 private:
  struct Share {
    double done;
    double size;
  };

  void show();

  bool visible_;
  Stopwatch stopwatch_;
  double nextShowing_ = 1000;
  int64_t bytesRead_ = 0;
  std::vector<Share> shares_{{0, 1}};
};

}  // namespace gput::engine
