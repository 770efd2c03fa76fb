#include "pipeline/slab_cache.h"

namespace gput::pipeline {

SlabCache::SlabCache(gpu::Device& device, const Header& header, bool holds, Maker make)
    : device_(device),
      total_(header.sampleCount()),
      sampleBytes_(sizeOf(header.type)),
      holds_(holds),
      make_(std::move(make)) {}

Slab SlabCache::get(Range range, bool afresh) {
  if (last_.range.begin == range.begin && last_.range.contains(range)) return {last_.buffer, range};
  if (afresh) {
    pieces_.clear();
    last_ = {};
  }
  Slab joined{nullptr, range};
  for (int64_t at = range.begin; at < range.end;) {
    const int64_t first = (at % total_ + total_) % total_;
    const Range wanted{first, std::min(total_, first + range.end - at)};
    const Slab piece = pieceAt(wanted);
    const Range part = piece.range.within(wanted);
    if (part == range && piece.range.begin == range.begin) return last_ = {piece.buffer, range};
    if (!joined.buffer) joined.buffer = device_.allocate(range.size() * sampleBytes_);
    const Range inPiece{part.begin - piece.range.begin, part.end - piece.range.begin};
    device_.copy(piece.buffer, inPiece * sampleBytes_, joined.buffer,
                 (at - range.begin) * sampleBytes_);
    at += part.size();
  }
  return last_ = joined;
}

Slab SlabCache::pieceAt(Range wanted) {
  const Range first{wanted.begin, wanted.begin + 1};
  if (last_.range.contains(first) && last_.range.end <= total_) return last_;
  if (const auto found = pieces_.upper_bound(wanted.begin);
      found != pieces_.end() && found->second.range.contains(first)) {
    return found->second;
  }
  if (!holds_) pieces_.clear();
  while (true) {
    // What is held has no gaps, since a stream could not go back to fill them.
    if (holds_) wanted.begin = pieces_.empty() ? 0 : pieces_.rbegin()->first;
    Slab piece = make_(wanted);
    pieces_[piece.range.end] = piece;
    if (piece.range.contains(first)) return piece;
  }
}

}  // namespace gput::pipeline
