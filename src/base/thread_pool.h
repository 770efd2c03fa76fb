#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace gput {

template <class Result>
class Task;

// Worker threads for CPU-bound work. A thread that waits for a result runs queued work meanwhile,
// so a pool for N CPUs starts at most N - 1 threads, on demand. Work must not block on a pipe or on
// other work; reading and writing have threads of their own.
class ThreadPool {
 public:
  explicit ThreadPool(int64_t cpus) : mostWorkers_(cpus - 1) {}
  ~ThreadPool();

  // Calls body(begin, end) on ranges that cover 0 to `count`, and returns when all are done. Unless
  // `isLong` is true, the caller runs alone for 100 µs before it wakes workers. If `body` throws,
  // the loop ends early and rethrows.
  void parallelFor(int64_t count, bool isLong, const std::function<void(int64_t, int64_t)>& body);

  // Queues `work` and returns its Task. With `isDeferred` it runs only in Task::get(), so that a
  // small job with one task starts no thread.
  template <class Work>
  auto submit(Work work, bool isDeferred = false) {
    std::packaged_task<decltype(work())()> task(std::move(work));
    auto result = task.get_future();
    const auto shared = std::make_shared<decltype(task)>(std::move(task));
    const auto job = std::make_shared<Job>([shared] { (*shared)(); });
    if (!isDeferred) post(job, 1, false);
    return Task(*this, job, std::move(result));
  }

 private:
  template <class Result>
  friend class Task;

  struct Job {
    explicit Job(std::function<void()> action) : work(std::move(action)) {}

    std::function<void()> work;
    int64_t openSlots = 0;  // how many more threads may start it
    bool wasStarted = false;
    std::atomic<int64_t> running = 0;
  };
  using Lock = std::unique_lock<std::mutex>;

  void post(const std::shared_ptr<Job>& job, int64_t threads, bool isUrgent);

  // Runs the job if no thread has begun it, and otherwise runs other jobs until it ends.
  void complete(const std::shared_ptr<Job>& job);

  // Removes the job from the queue, and waits for the threads that are running it.
  void withdraw(const std::shared_ptr<Job>& job);

  void run(std::shared_ptr<Job> job, Lock& lock);
  void addWorker();
  void serve();

  std::mutex mutex_;
  std::condition_variable posted_, ended_;
  std::deque<std::shared_ptr<Job>> queue_;
  std::atomic<int64_t> openSlots_ = 0;  // the sum over all queued jobs
  std::vector<std::thread> workers_;
  int64_t mostWorkers_;
  int64_t idleWorkers_ = 0;
  bool isClosing_ = false;
};

// The future result of ThreadPool::submit. Destroying it cancels the work, or waits if the work has
// begun, so the work may refer to anything that outlives the Task.
template <class Result>
class Task {
 public:
  Task() = default;
  Task(ThreadPool& pool, const std::shared_ptr<ThreadPool::Job>& job, std::future<Result> result)
      : pool_(&pool), job_(job), result_(std::move(result)) {}
  Task(Task&&) noexcept = default;
  Task& operator=(Task other) noexcept {
    std::swap(pool_, other.pool_);
    std::swap(job_, other.job_);
    std::swap(result_, other.result_);
    return *this;
  }
  ~Task() {
    if (job_) pool_->withdraw(job_);
  }

  // Waits for the result, or throws what the work threw. Call it once.
  Result get() {
    pool_->complete(std::exchange(job_, nullptr));
    return result_.get();
  }

 private:
  ThreadPool* pool_ = nullptr;
  std::shared_ptr<ThreadPool::Job> job_;
  std::future<Result> result_;
};

// Returns the process's one pool, sized for the CPUs that the process may use.
ThreadPool& threadPool();

}  // namespace gput
