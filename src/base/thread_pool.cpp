#include "base/thread_pool.h"

#include <algorithm>
#include <chrono>

#include "base/host_limits.h"

namespace gput {
namespace {

using namespace std::chrono_literals;
using std::chrono::steady_clock;

// About what it costs to start a thread.
constexpr auto kTimeAlone = 100us;

// Idle workers spin this long, since kernel launches come faster than a thread can be woken.
constexpr auto kSpinTime = 50us;

template <class Condition>
void spinUntil(const Condition& isMet) {
  const auto deadline = steady_clock::now() + kSpinTime;
  while (!isMet() && steady_clock::now() < deadline) std::this_thread::yield();
}

}  // namespace

ThreadPool::~ThreadPool() {
  {
    const Lock lock(mutex_);
    isClosing_ = true;
  }
  posted_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

void ThreadPool::parallelFor(int64_t count, bool isLong,
                             const std::function<void(int64_t, int64_t)>& body) {
  const int64_t threads = mostWorkers_ + 1;
  int64_t done = 0;
  if (!isLong) {
    const auto deadline = steady_clock::now() + kTimeAlone;
    while (done < count && steady_clock::now() < deadline) {
      const int64_t end = done + 1 + std::min(done, count - done - 1) / 4;
      body(std::exchange(done, end), end);
    }
  }
  if (done == count) return;
  if (threads == 1 || done + 1 == count) return body(done, count);

  std::atomic<int64_t> next = done;
  std::exception_ptr failure;
  const auto job = std::make_shared<Job>([&] {
    // Ranges shrink toward the end, so that the threads finish together.
    for (int64_t begin = next; begin < count;) {
      const int64_t end = begin + 1 + (count - begin - 1) / (4 * threads);
      if (!next.compare_exchange_weak(begin, end)) continue;
      try {
        body(begin, end);
      } catch (...) {
        const Lock lock(mutex_);
        failure = std::current_exception();
        next = count;
      }
      begin = next;
    }
  });
  post(job, std::min(threads, count - done) - 1, true);
  job->work();
  withdraw(job);
  if (failure) std::rethrow_exception(failure);
}

void ThreadPool::post(const std::shared_ptr<Job>& job, int64_t threads, bool isUrgent) {
  {
    const Lock lock(mutex_);
    queue_.insert(isUrgent ? queue_.begin() : queue_.end(), job);
    openSlots_ += job->openSlots = threads;
    addWorker();
  }
  threads > 1 ? posted_.notify_all() : posted_.notify_one();
}

void ThreadPool::complete(const std::shared_ptr<Job>& job) {
  Lock lock(mutex_);
  if (!job->wasStarted) run(job, lock);
  while (job->running > 0) {
    if (queue_.empty()) {
      ended_.wait(lock);
    } else {
      run(queue_.front(), lock);
    }
  }
}

void ThreadPool::withdraw(const std::shared_ptr<Job>& job) {
  Lock lock(mutex_);
  std::erase(queue_, job);
  openSlots_ -= std::exchange(job->openSlots, 0);
  lock.unlock();
  const auto hasEnded = [&] { return job->running == 0; };
  spinUntil(hasEnded);
  if (hasEnded()) return;
  lock.lock();
  ended_.wait(lock, hasEnded);
}

// The job is taken by value, since it may leave the queue.
// NOLINTNEXTLINE(performance-unnecessary-value-param)
void ThreadPool::run(std::shared_ptr<Job> job, Lock& lock) {
  if (job->openSlots > 0) {
    --openSlots_;
    if (--job->openSlots == 0) std::erase(queue_, job);
  }
  job->wasStarted = true;
  ++job->running;
  lock.unlock();
  job->work();
  lock.lock();
  if (--job->running == 0) ended_.notify_all();
}

// Call it with the lock held.
void ThreadPool::addWorker() {
  if (openSlots_ <= idleWorkers_ || std::ssize(workers_) >= mostWorkers_ || isClosing_) return;
  try {
    workers_.emplace_back([this] { serve(); });
    ++idleWorkers_;
  } catch (const std::system_error&) {
    // Under a low `ulimit`, the existing threads do the work.
  }
}

void ThreadPool::serve() {
  Lock lock(mutex_);
  while (true) {
    if (queue_.empty()) {
      lock.unlock();
      spinUntil([&] { return openSlots_ > 0; });
      lock.lock();
    }
    posted_.wait(lock, [&] { return isClosing_ || !queue_.empty(); });
    if (isClosing_) return;
    // Workers start each other while work remains, so a short loop does not pay for them all.
    addWorker();
    --idleWorkers_;
    run(queue_.front(), lock);
    ++idleWorkers_;
  }
}

ThreadPool& threadPool() {
  // Never destroyed, since a detached reader may still be using it.
  static ThreadPool& pool = *new ThreadPool(usableCpus());
  return pool;
}

}  // namespace gput
