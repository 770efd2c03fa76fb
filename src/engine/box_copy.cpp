#include "engine/box_copy.h"

#include <cstring>

namespace gput::engine {
namespace {

// Shorter runs are not worth a system call each, and are copied out of mapped windows.
constexpr int64_t kLongRunBytes = 2048;
constexpr int64_t kWindowBytes = 4 * kMiB;

// A copy as nested loops over runs of bytes, with as few loops as there can be.
struct Loops {
  struct Loop {
    int64_t count, fromStep, toStep;
  };

  Loops(const Box& box, int64_t sampleBytes, const Box& from, const Box& to)
      : fromStart(from.offsetOf(box) * sampleBytes), toStart(to.offsetOf(box) * sampleBytes) {
    loops.push_back({sampleBytes, 1, 1});
    for (size_t axis = 0; axis < box.axes.size(); ++axis) {
      const Loop next{box[axis].size(), from.stride(axis) * sampleBytes,
                      to.stride(axis) * sampleBytes};
      Loop& last = loops.back();
      if (next.fromStep == last.count * last.fromStep && next.toStep == last.count * last.toStep) {
        last.count *= next.count;
      } else if (next.count > 1) {
        loops.push_back(next);
      }
    }
  }

  // Gives `visit` where each turn of all but the first `inner` loops starts, on both sides.
  template <class Visitor>
  void forEach(size_t inner, const Visitor& visit) const {
    std::vector<int64_t> turns(loops.size());
    for (int64_t from = fromStart, to = toStart;;) {
      visit(from, to);
      size_t level = inner;
      for (; level < loops.size() && ++turns[level] == loops[level].count; ++level) {
        turns[level] = 0;
        from -= (loops[level].count - 1) * loops[level].fromStep;
        to -= (loops[level].count - 1) * loops[level].toStep;
      }
      if (level >= loops.size()) return;
      from += loops[level].fromStep;
      to += loops[level].toStep;
    }
  }

  int64_t fromStart, toStart;
  std::vector<Loop> loops;
};

}  // namespace

std::vector<Piece> piecesOf(const Box& request, const Box& whole) {
  std::vector<Piece> pieces{{request, request}};
  for (size_t axis = 0; axis < whole.axes.size(); ++axis) {
    if (whole[axis].contains(request[axis])) continue;
    const int64_t size = whole[axis].size();
    std::vector<Piece> split;
    for (int64_t at = request[axis].begin; at < request[axis].end;) {
      const int64_t turn = at - (at % size + size) % size;
      for (Piece piece : pieces) {
        piece.frame[axis] = request[axis] - turn;
        piece.box[axis] = piece.frame[axis].within(whole[axis]);
        split.push_back(std::move(piece));
      }
      at = turn + size;
    }
    pieces = std::move(split);
  }
  return pieces;
}

void copyBox(gpu::Device& device, const Box& box, int64_t sampleBytes, const Tile& from,
             const Tile& to) {
  const Loops copy(box, sampleBytes, from.box, to.box);
  const std::vector<Loops::Loop>& loops = copy.loops;
  gpu::CopyRegion block{loops[0].count};
  if (loops.size() > 1) {
    const auto [rows, fromPitch, toPitch] = loops[1];
    const auto [planes, fromStep, toStep] =
        loops.size() > 2 ? loops[2]
                         : Loops::Loop{1, from.count() * sampleBytes, to.count() * sampleBytes};
    block = {block.width, rows, planes, {0, fromPitch, fromStep}, {0, toPitch, toStep}};
  }
  copy.forEach(3, [&](int64_t fromStart, int64_t toStart) {
    block.from.start = fromStart;
    block.to.start = toStart;
    device.copy(from.buffer, to.buffer, block);
  });
}

void readBox(const MappedFile& file, int64_t start, const Box& stored, const Piece& piece,
             int64_t sampleBytes, std::byte* to) {
  const Loops copy(piece.box, sampleBytes, stored, piece.frame);
  const int64_t run = copy.loops[0].count;
  // A window covers no more of the file than the runs that lie close together.
  size_t close = 1;
  int64_t span = run;
  for (; close < copy.loops.size() && copy.loops[close].fromStep <= kWindowBytes / 4; ++close) {
    span += (copy.loops[close].count - 1) * copy.loops[close].fromStep;
  }
  if (run >= kLongRunBytes || close == 1) {
    return copy.forEach(1, [&](int64_t from, int64_t at) {
      file.read(start + from, {to + at, static_cast<size_t>(run)});
    });
  }
  SharedBytes window;
  Range mapped;
  Range group;
  copy.forEach(1, [&](int64_t from, int64_t at) {
    if (!mapped.contains({from, from + run})) {
      if (from >= group.end) group = {from, from + span};
      mapped = {from, std::min(group.end, from + kWindowBytes)};
      window = {};
      window = file.map(start + from, mapped.size());
    }
    std::memcpy(to + at, window.bytes.data() + (from - mapped.begin), run);
  });
}

}  // namespace gput::engine
