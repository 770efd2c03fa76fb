#include "ops/convolve/group_layout.h"

namespace gput::ops {
namespace {

// Equal parts of at most `most` outputs, in samples of rows that have `channels` interleaved.
std::vector<GroupSpan> divide(const Taps& taps, int64_t most, int64_t channels) {
  const int64_t parts = ceilDiv(taps.made, most);
  std::vector<GroupSpan> spans;
  for (int64_t part = 0; part < parts; ++part) {
    const Range made{taps.made * part / parts, taps.made * (part + 1) / parts};
    const Range read{taps.reach(made.begin).begin, taps.reach(made.end - 1).end};
    const auto column = [&](int64_t position) { return static_cast<int32_t>(position * channels); };
    spans.push_back({column(made.begin), column(made.end), column(read.begin), column(read.end)});
  }
  return spans;
}

// The kernel copies columns past the edge from others in the same patch.
bool isUsable(const GroupSpan& span, const Taps& x, int64_t channels, Boundary boundary,
              int64_t lanes) {
  const Range read = Range{span.readBegin, span.readEnd} / channels;
  return read.contains(sourcesOf(read, x.size, boundary)) &&
         read.within({0, x.size}).size() * channels >= lanes &&
         span.madeEnd - span.madeBegin >= lanes;
}

GroupLayout makeLayout(std::vector<GroupSpan> columns, std::vector<GroupSpan> rows, int64_t lanes) {
  GroupLayout layout{std::move(columns), std::move(rows)};
  for (const GroupSpan& span : layout.columns) {
    layout.pitch = std::max(layout.pitch, span.readEnd - span.readBegin);
  }
  layout.pitch = static_cast<int32_t>(roundUp(layout.pitch, lanes));
  for (const GroupSpan& span : layout.rows) {
    layout.mostRowsRead = std::max<int64_t>(layout.mostRowsRead, span.readEnd - span.readBegin);
    layout.mostRowsMade = std::max<int64_t>(layout.mostRowsMade, span.madeEnd - span.madeBegin);
  }
  return layout;
}

}  // namespace

std::optional<GroupLayout> chooseGroupLayout(const Taps& x, const Taps& y, int64_t channels,
                                             Boundary boundary, int64_t room, int64_t lanes) {
  constexpr int64_t kLeastWidth = 64;
  constexpr int64_t kLeastHeight = 4;
  const bool wraps = boundary == Boundary::Wrap && !x.isIdentity();
  int64_t width = wraps ? x.made : 1024 / channels;
  // Tall enough that most rows which a patch reads are its own.
  int64_t height = std::min(y.made, std::max<int64_t>(32, 3 * y.count * y.made / y.size));
  while (true) {
    GroupLayout layout = makeLayout(divide(x, width, channels), divide(y, height, 1), lanes);
    if ((layout.mostRowsRead + layout.mostRowsMade) * layout.pitch <= room) {
      for (const GroupSpan& span : layout.columns) {
        if (!isUsable(span, x, channels, boundary, lanes)) return std::nullopt;
      }
      return layout;
    }
    if (!wraps && width * channels > kLeastWidth) {
      width /= 2;
    } else if (height > kLeastHeight) {
      height /= 2;
    } else {
      return std::nullopt;
    }
  }
}

}  // namespace gput::ops
