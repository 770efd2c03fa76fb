#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace gput {

class Stopwatch {
 public:
  [[nodiscard]] double milliseconds() const {
    return std::chrono::duration<double, std::milli>(Clock::now() - start_).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

// Where the process spent its time, for --timing. Any thread may add to it.
class TimeLog {
 public:
  struct Entry {
    std::string activity;
    double milliseconds = 0;
    int64_t calls = 0;
  };

  // Adds one call and its duration to an activity, such as "transfer".
  void add(std::string_view activity, double milliseconds);

  // Returns the totals, in order of first appearance, and empties the log.
  std::vector<Entry> take();

 private:
  std::mutex mutex_;
  std::vector<Entry> entries_;
};

TimeLog& timeLog();

// A scoped timer: adds the time from its construction to its destruction to timeLog().
class Timed {
 public:
  explicit Timed(std::string_view activity) : activity_(activity) {}
  ~Timed() { timeLog().add(activity_, stopwatch_.milliseconds()); }

 private:
  std::string_view activity_;
  Stopwatch stopwatch_;
};

}  // namespace gput
