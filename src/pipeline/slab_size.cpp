#include "pipeline/slab_size.h"

namespace gput::pipeline {
namespace {

int64_t widestSample(std::span<const Header> inputs) {
  int64_t bytes = 1;
  for (const Header& input : inputs) bytes = std::max(bytes, sizeOf(input.type));
  return bytes;
}

// The largest slab that making this output takes or gives. A fold's pieces are sized apart.
int64_t slabBytes(const Stage& stage, std::span<const Header> inputs, Range made) {
  int64_t bytes = made.size() * sizeOf(stage.output.type);
  if (dynamic_cast<const Fold*>(&stage) != nullptr) return bytes;
  for (size_t input = 0; input < inputs.size(); ++input) {
    bytes = std::max(bytes, stage.needs(input, made).size() * sizeOf(inputs[input].type));
  }
  return bytes;
}

}  // namespace

Range SlabSize::output(const Stage& stage, std::span<const Header> inputs, Range wanted) const {
  const auto grains = [&](int64_t count) {
    return Range{wanted.begin, wanted.begin + count * stage.grain};
  };
  // With a wide halo, slabs grow so that most of each is new.
  const int64_t halo =
      2 * slabBytes(stage, inputs, grains(1)) -
      slabBytes(stage, inputs, grains(std::min<int64_t>(2, wanted.size() / stage.grain)));
  const int64_t allowed = std::min(limitBytes, std::max(preferredBytes, 3 * halo));
  const auto fits = [&](Range made) {
    return slabBytes(stage, inputs, made) <= allowed && stage.scratchBytes(made, 0) <= limitBytes;
  };
  int64_t fitting = 1;
  for (int64_t tooMany = wanted.size() / stage.grain + 1; tooMany - fitting > 1;) {
    const int64_t middle = (fitting + tooMany) / 2;
    (fits(grains(middle)) ? fitting : tooMany) = middle;
  }
  return grains(fitting);
}

Range SlabSize::piece(const Fold& fold, std::span<const Header> inputs, Range wanted) const {
  const int64_t bytes = fold.prefersOnePiece ? limitBytes : std::min(limitBytes, preferredBytes);
  const int64_t samples = bytes / widestSample(inputs);
  if (wanted.size() <= samples) return wanted;
  const int64_t grains = std::max<int64_t>(1, (samples - 2 * fold.halo) / fold.pieceGrain);
  return {wanted.begin, wanted.begin + grains * fold.pieceGrain};
}

int64_t SlabSize::surveyed(std::span<const Header> inputs) const {
  return std::max<int64_t>(1, std::min(limitBytes, preferredBytes) / widestSample(inputs));
}

Range withHalo(const Fold& fold, Range piece, Range needed) {
  return Range{piece.begin - fold.halo, piece.end + fold.halo}.within(needed);
}

}  // namespace gput::pipeline
