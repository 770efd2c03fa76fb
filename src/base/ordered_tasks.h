#pragma once

#include <deque>

#include "base/thread_pool.h"

namespace gput {

// An ordered parallel map: tasks run on the thread pool in any order, and their results are taken
// in the order of submission. One thread both submits and takes.
template <class Result>
class OrderedTasks {
 public:
  explicit OrderedTasks(size_t capacity) : capacity_(capacity) {}
  ~OrderedTasks() { cancel(); }

  [[nodiscard]] bool empty() const { return tasks_.empty(); }
  [[nodiscard]] bool isFull() const { return tasks_.size() >= capacity_; }

  // The only task of a small job wakes no thread: it runs when its result is taken.
  template <class Work>
  void submit(Work work, bool isOnlyTask = false) {
    tasks_.push_back(threadPool().submit(std::move(work), isOnlyTask));
  }

  // Waits for the oldest task, and returns its result or throws its exception.
  Result take() {
    Task<Result> oldest = std::move(tasks_.front());
    tasks_.pop_front();
    return oldest.get();
  }

  // Drops all tasks, and waits for those that have started.
  void cancel() {
    while (!tasks_.empty()) tasks_.pop_back();
  }

 private:
  size_t capacity_;
  std::deque<Task<Result>> tasks_;
};

}  // namespace gput
