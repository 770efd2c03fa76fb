#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <mutex>

namespace gput {

// Lends blocks of memory again and again, because fresh pages cost more than most kernels. A
// block returns when its last handle goes, on any thread.
template <class Block>
class Pool {
 public:
  using Maker = std::function<std::shared_ptr<Block>(int64_t bytes)>;

  explicit Pool(Maker make) : make_(std::move(make)) {}

  std::shared_ptr<Block> take(int64_t bytes) {
    Loan loan = shelf_->take(bytes);
    if (!loan.block) loan = {make_(bytes), bytes};
    return {loan.block.get(), [shelf = shelf_, loan](Block*) { shelf->put(loan); }};
  }

 private:
  struct Loan {
    std::shared_ptr<Block> block;
    int64_t bytes = 0;
    int64_t returnedAt = 0;
  };

  class Shelf {
   public:
    Loan take(int64_t bytes) {
      const std::scoped_lock lock(mutex_);
      ++clock_;
      loans_.remove_if([&](const Loan& loan) { return clock_ - loan.returnedAt > kShelfLife; });
      const auto found = std::find_if(loans_.begin(), loans_.end(), [&](const Loan& loan) {
        return loan.bytes >= bytes && loan.bytes <= bytes + bytes / 2;
      });
      if (found == loans_.end()) return {};
      Loan loan = std::move(*found);
      loans_.erase(found);
      return loan;
    }

    void put(Loan loan) {
      const std::scoped_lock lock(mutex_);
      loan.returnedAt = clock_;
      loans_.push_front(std::move(loan));
    }

   private:
    // In requests. Blocks of a size that is no longer asked for are then freed.
    static constexpr int64_t kShelfLife = 48;

    std::mutex mutex_;
    std::list<Loan> loans_;
    int64_t clock_ = 0;
  };

  Maker make_;
  std::shared_ptr<Shelf> shelf_ = std::make_shared<Shelf>();
};

}  // namespace gput
