#include "io/codec/pack_bits.h"

#include "io/codec/decoders.h"

namespace gput::io {
namespace {

// Each run begins with a signed count: n + 1 bytes follow as they are, or one stands for 1 - n.
class PackBitsCodec : public StripCodec {
 public:
  bool begin(ConstBytes compressed) override {
    unread_ = compressed;
    leftInRun_ = 0;
    return true;
  }

  size_t read(Bytes bytes) override {
    size_t filled = 0;
    // A last byte by itself is padding.
    while (filled < bytes.size() && (leftInRun_ > 0 || unread_.size() > 1)) {
      if (leftInRun_ == 0) beginRun();
      const size_t count = std::min(leftInRun_, bytes.size() - filled);
      if (repeats_) {
        std::fill_n(&bytes[filled], count, repeated_);
      } else {
        std::copy_n(unread_.begin(), count, &bytes[filled]);
        unread_ = unread_.subspan(count);
      }
      leftInRun_ -= count;
      filled += count;
    }
    return filled;
  }

 private:
  void beginRun() {
    constexpr int kNoOperation = 128;
    const int code = static_cast<int>(unread_[0]);
    repeats_ = code > kNoOperation;
    repeated_ = unread_[1];
    unread_ = unread_.subspan(repeats_ ? 2 : 1);
    leftInRun_ = repeats_ ? 257 - code : (code == kNoOperation ? 0 : code + 1);
    if (!repeats_ && leftInRun_ > unread_.size()) throw DamagedData("it has no end");
  }

  ConstBytes unread_;
  size_t leftInRun_ = 0;
  bool repeats_ = false;
  std::byte repeated_{};
};

}  // namespace

std::unique_ptr<StripCodec> makePackBitsCodec() { return std::make_unique<PackBitsCodec>(); }

}  // namespace gput::io
