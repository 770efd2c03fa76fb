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

// Runs work that keeps a CPU busy. A thread that waits for the pool works for it meanwhile, so a
// pool for N CPUs starts at most N - 1 threads, and only when there is work for them. Work must not
// block on a pipe or on other work; reading and writing have threads of their own.
class ThreadPool {
 public:
  explicit ThreadPool(int64_t cpus) : mostWorkers_(cpus - 1) {}
  ~ThreadPool();

  // Calls body(begin, end) on ranges that cover 0 to `count`, and returns when all are done. The
  // caller begins alone, unless the loop `isLong`, and wakes others if it lasts. If `body` throws,
  // the loop ends early and throws that.
  void parallelFor(int64_t count, bool isLong, const std::function<void(int64_t, int64_t)>& body);

  // With `isDeferred` no other thread is woken for it, which suits the only task of a small job.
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
    int64_t vacancies = 0;  // how many more threads may start it
    bool wasStarted = false;
    std::atomic<int64_t> running = 0;
  };
  using Lock = std::unique_lock<std::mutex>;

  void post(const std::shared_ptr<Job>& job, int64_t threads, bool isUrgent);

  // Runs the job if no thread has begun it, and otherwise runs other jobs until it ends.
  void complete(const std::shared_ptr<Job>& job);

  // No thread starts the job after this. Waits for those that have.
  void withdraw(const std::shared_ptr<Job>& job);

  void run(std::shared_ptr<Job> job, Lock& lock);
  void addWorker();
  void serve();

  std::mutex mutex_;
  std::condition_variable posted_, ended_;
  std::deque<std::shared_ptr<Job>> queue_;
  std::atomic<int64_t> vacancies_ = 0;  // of the whole queue
  std::vector<std::thread> workers_;
  int64_t mostWorkers_;
  int64_t idleWorkers_ = 0;
  bool isClosing_ = false;
};

// The result of ThreadPool::submit. Dropping it cancels the work, or waits if that has begun, so
// the work may refer to whatever outlives the task.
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

  [[nodiscard]] bool isPending() const { return job_ != nullptr; }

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

// The pool of the process, for the CPUs that the job may use.
ThreadPool& threadPool();

}  // namespace gput
