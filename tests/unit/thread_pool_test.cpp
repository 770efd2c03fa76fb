#include "base/thread_pool.h"

#include <gtest/gtest.h>

#include <latch>
#include <numeric>
#include <set>

// These also run under ThreadSanitizer, which is why they write to plain variables.
namespace gput {
namespace {

TEST(Pooling, LoopVisitsEachIndexOnce) {
  for (const int64_t cpus : {1, 2, 7}) {
    ThreadPool pool(cpus);
    for (const int64_t count : {0, 1, 2, 3, 64, 200'001}) {
      for (const bool isLong : {false, true}) {
        std::vector<int> visits(count);
        pool.parallelFor(count, isLong, [&](int64_t begin, int64_t end) {
          while (begin < end) ++visits[begin++];
        });
        EXPECT_EQ(visits, std::vector<int>(count, 1)) << cpus << " CPUs, " << count;
      }
    }
  }
}

TEST(Pooling, LoopSeesTheOneBeforeIt) {
  ThreadPool pool(4);
  std::vector<int64_t> from(97), to(97);
  std::iota(from.begin(), from.end(), 0);
  for (int round = 0; round < 97 * 20; ++round, from.swap(to)) {
    pool.parallelFor(97, true, [&](int64_t begin, int64_t end) {
      for (; begin < end; ++begin) to[begin] = from[(begin + 1) % 97] + 1;
    });
  }
  EXPECT_EQ(from[5], 5 + 97 * 20);
}

TEST(Pooling, EveryCpuWorksAndNoMore) {
  constexpr int kCpus = 5;
  ThreadPool pool(kCpus);
  std::latch together(kCpus);
  pool.parallelFor(kCpus, true, [&](int64_t, int64_t) { together.arrive_and_wait(); });

  std::vector<Task<std::thread::id>> tasks(500);
  for (auto& task : tasks) task = pool.submit([] { return std::this_thread::get_id(); });
  std::set<std::thread::id> threads;
  for (auto& task : tasks) threads.insert(task.get());
  EXPECT_LE(threads.size(), kCpus);
}

TEST(Pooling, TasksAndLoopsOfSeveralThreadsShareIt) {
  for (const int64_t cpus : {1, 3}) {
    ThreadPool pool(cpus);
    const auto sumUpTo = [&](int64_t count) {
      std::atomic<int64_t> sum = 0;
      pool.parallelFor(count, true, [&](int64_t begin, int64_t end) {
        while (begin < end) sum += ++begin;
      });
      return sum.load();
    };
    const auto useIt = [&] {
      std::vector<Task<int64_t>> tasks(200);
      for (int i = 0; i < 200; ++i) tasks[i] = pool.submit([&, i] { return sumUpTo(i); });
      for (int i = 0; i < 200; ++i) EXPECT_EQ(tasks[i].get() + sumUpTo(i), i * (i + 1));
    };
    const std::jthread first(useIt), second(useIt);
    useIt();
  }
}

TEST(Pooling, LoopThrowsWhatAnyThreadThrew) {
  ThreadPool pool(3);
  std::latch together(3);
  const auto failElsewhere = [&, caller = std::this_thread::get_id()](int64_t, int64_t) {
    together.arrive_and_wait();
    if (std::this_thread::get_id() != caller) throw std::range_error("far");
  };
  EXPECT_THROW(pool.parallelFor(3, true, failElsewhere), std::range_error);
}

TEST(Pooling, TaskThrowsWhatItsWorkThrew) {
  ThreadPool pool(2);
  EXPECT_THROW(pool.submit([] { throw std::range_error("far"); }).get(), std::range_error);
  EXPECT_EQ(pool.submit([] { return 7; }).get(), 7);
}

TEST(Pooling, DeferredTaskRunsOnTheThreadThatAsks) {
  ThreadPool pool(4);
  EXPECT_EQ(pool.submit([] { return std::this_thread::get_id(); }, true).get(),
            std::this_thread::get_id());
}

TEST(Pooling, DroppedTaskEndsOrNeverStarts) {
  ThreadPool pool(2);
  std::latch started(1), released(1);
  bool firstEnded = false, secondStarted = false;
  {
    const Task<void> first = pool.submit([&] {
      started.count_down();
      released.wait();
      firstEnded = true;
    });
    started.wait();
    std::ignore = pool.submit([&] { secondStarted = true; });
    released.count_down();
  }
  EXPECT_TRUE(firstEnded);
  pool.submit([] {}).get();
  EXPECT_FALSE(secondStarted);
}

}  // namespace
}  // namespace gput
