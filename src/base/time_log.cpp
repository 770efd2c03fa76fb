#include "base/time_log.h"

#include <algorithm>
#include <utility>

namespace gput {

void TimeLog::add(std::string_view activity, double milliseconds) {
  const std::scoped_lock lock(mutex_);
  auto entry = std::ranges::find(entries_, activity, &Entry::activity);
  if (entry == entries_.end()) entry = entries_.insert(entry, {std::string(activity)});
  entry->milliseconds += milliseconds;
  ++entry->calls;
}

std::vector<TimeLog::Entry> TimeLog::take() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(entries_, {});
}

TimeLog& timeLog() {
  // Never destroyed: a reader that waits on a pipe may outlive main.
  static auto* const log = new TimeLog;
  return *log;
}

}  // namespace gput
