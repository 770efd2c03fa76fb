#include "ops/rearrange/rearrange.h"

#include <fmt/ranges.h>
#include <bit>
#include <cmath>
#include <numeric>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "ops/rearrange/rearrangement.h"
#include "ops/rearrange/reshape.h"

namespace gput::ops {
namespace {

// The range may run past the ends.
void reframeAxis(Axis& axis, Range kept) {
  const int64_t last = axis.centering == Centering::Node ? 1 : 0;
  if (kept != Range{0, axis.size}) {
    const double start = axis.min;
    const double step = (axis.max - start) / static_cast<double>(axis.size - last);
    axis.min = start + step * static_cast<double>(kept.begin);
    axis.max = start + step * static_cast<double>(kept.end - last);
  }
  const std::string kind = axis.kind;
  axis.resize(kept.size());
  if (kept != Range{0, 3}) return;
  if (kind == "RGBA-color") axis.kind = "RGB-color";
  if (kind == "4-color") axis.kind = "3-color";
}

// unu takes any part of a vector for a shorter one, and a masked matrix without its mask for a
// matrix. Empty for other kinds.
std::string kindOfPartInUnu(const Axis& axis, Range kept) {
  constexpr std::string_view kMasked = "masked-";
  if (matchesPattern(axis.kind, "[34]-vector") && kept.size() > 1) {
    return fmt::format("{}-vector", kept.size());
  }
  const size_t masked = axis.kind.find(kMasked);
  if (masked == std::string::npos || kept != Range{1, axis.size}) return {};
  return std::string(axis.kind).erase(masked, kMasked.size());
}

Header reframed(Header header, const Box& box) {
  for (size_t axis = 0; axis < header.axes.size(); ++axis) {
    header.shiftOrigin(axis, static_cast<double>(box[axis].begin));
    reframeAxis(header.axes[axis], box[axis]);
  }
  return header;
}

std::string boundsText(const Box& box) {
  Words bounds;
  for (const Range& range : box.axes)
    bounds.push_back(fmt::format("[{},{}]", range.begin, range.end - 1));
  return join(bounds, "x");
}

std::vector<AxisOrigin> originsOf(const Box& box) {
  std::vector<AxisOrigin> origins;
  for (const Range& range : box.axes) origins.push_back({origins.size(), range.begin});
  return origins;
}

AxisOrigin flipAxis(Header& header, size_t axis) {
  const int64_t last = header.axisAt(axis).size - 1;
  header.shiftOrigin(axis, static_cast<double>(last));
  Axis& flipped = header.axes[axis];
  std::swap(flipped.min, flipped.max);
  flipped.spacing = -flipped.spacing;
  for (double& component : flipped.direction) component = 0 - component;
  if (last > 0) flipped.forgetFixedKind();
  return {axis, last, -1};
}

// As a C cast gives it: toward zero and wrapping round, with 0 for what 64 bits cannot hold.
uint64_t bitsOf(double value, SampleType type) {
  if (type == SampleType::Double) return std::bit_cast<uint64_t>(value);
  if (type == SampleType::Float) return std::bit_cast<uint32_t>(static_cast<float>(value));
  if (!(value >= -0x1p63 && value < 0x1p64)) return 0;
  return value < 0 ? static_cast<uint64_t>(static_cast<int64_t>(value))
                   : static_cast<uint64_t>(value);
}

}  // namespace

Array crop(Graph& graph, Array input, const Box& box, bool asUnu) {
  Header output = reframed(input->header(), box);
  for (size_t axis = 0; axis < output.axes.size() && asUnu; ++axis) {
    std::string& kind = output.axes[axis].kind;
    if (kind.empty()) kind = kindOfPartInUnu(input->header().axes[axis], box[axis]);
  }
  output.recordOperation("crop", boundsText(box));
  return graph.add(std::make_shared<Rearrangement>(input->header(), output, originsOf(box)), input);
}

Array pad(Graph& graph, Array input, const Box& box, const Edges& edges) {
  const Header& header = input->header();
  const bool hasValue = edges.boundary == Boundary::Pad;
  Header output = reframed(header, box);
  output.checkSampleCount();
  output.recordOperation("pad", fmt::format("{},{}{}", boundsText(box),
                                            kBoundaryNames[static_cast<size_t>(edges.boundary)],
                                            hasValue ? fmt::format("({:g})", edges.pad) : ""));
  const auto node = std::make_shared<Rearrangement>(header, output, originsOf(box), edges.boundary,
                                                    bitsOf(edges.pad, header.type));
  for (size_t axis = 0; axis < header.axes.size(); ++axis) {
    const bool addsValues = !hasValue || edges.pad != 0;
    if (addsValues && box[axis].size() > header.axes[axis].size)
      node->derivation.axes[axis].reach = INFINITY;
  }
  if (hasValue && edges.pad != 0 && edges.pad != 1 && valueKindOf(header) == ValueKind::Mask) {
    node->derivation.makes = ValueKind::Labels;
  }
  return graph.add(node, input);
}

Array slice(Graph& graph, Array input, const Box& box, const std::vector<size_t>& axes) {
  Header output = input->header();
  std::vector<AxisOrigin> origins = originsOf(box);
  for (const size_t axis : std::set<size_t, std::greater<>>(axes.begin(), axes.end())) {
    output.shiftOrigin(axis, static_cast<double>(box[axis].begin));
    output.dropAxis(axis);
    output.recordOperation("slice", fmt::format("{},{}", axis, box[axis].begin));
    origins[axis].becomes.reset();
    for (AxisOrigin& other : origins) {
      if (other.becomes > axis) --*other.becomes;
    }
  }
  return graph.add(std::make_shared<Rearrangement>(input->header(), output, origins), input);
}

Array flip(Graph& graph, Array input, size_t axis) {
  Header output = input->header();
  const AxisOrigin flipped = flipAxis(output, axis);
  output.recordOperation("flip", std::to_string(axis));
  std::vector<AxisOrigin> origins = originsOf(Box::whole(output));
  origins[axis] = flipped;
  return graph.add(std::make_shared<Rearrangement>(input->header(), output, origins), input);
}

Array permute(Graph& graph, Array input, const std::vector<size_t>& order,
              std::string_view operation, std::string_view arguments) {
  Header output = input->header();
  std::vector<AxisOrigin> origins(order.size());
  for (size_t place = 0; place < order.size(); ++place) {
    output.axes[place] = input->header().axisAt(order[place]);
    origins[order[place]].becomes = place;
  }
  if (!operation.empty()) output.recordOperation(operation, arguments);
  return graph.add(std::make_shared<Rearrangement>(input->header(), output, origins), input);
}

Array reorient(Graph& graph, Array input, const std::vector<size_t>& spatial,
               const std::vector<Side>& sides) {
  const Header& header = input->header();
  const Geometry geometry(header, spatial);
  if (!geometry.namesSides()) {
    throw Error("it has no orientation; say which way its axes run with `geometry --axes`");
  }
  geometry.checkInvertible();
  const std::vector<Side> own = nearestSides(geometry.toLps, spatial.size());
  std::vector<AxisMatch> matches;
  for (const Side& side : sides) {
    const auto found = std::ranges::find(own, side.coordinate, &Side::coordinate);
    if (found == own.end()) continue;
    matches.push_back({static_cast<size_t>(found - own.begin()), found->sign != side.sign});
  }
  if (matches.size() != spatial.size()) throw Error("the code has no letter for one of its axes");
  return reorder(graph, input, spatial, matches, "reorient");
}

Array reorder(Graph& graph, Array input, const std::vector<size_t>& spatial,
              const std::vector<AxisMatch>& matches, std::string_view operation) {
  const Header& header = input->header();
  Header output = header;
  if (!operation.empty()) output.recordOperation(operation);
  std::vector<AxisOrigin> origins = originsOf(Box::whole(header));
  for (size_t i = 0; i < spatial.size(); ++i) {
    const size_t axis = spatial[matches[i].axis];
    output.axes[spatial[i]] = header.axes[axis];
    origins[axis] = matches[i].isReversed ? flipAxis(output, spatial[i]) : AxisOrigin{spatial[i]};
  }
  return graph.add(std::make_shared<Rearrangement>(header, output, origins), input);
}

Array tile(Graph& graph, Array input, std::array<size_t, 3> axes, std::array<int64_t, 2> sizes) {
  for (const size_t axis : axes) std::ignore = input->header().axisAt(axis);
  const size_t split = axes[0];
  std::vector<size_t> order;
  std::set<size_t, std::greater<>> merged;
  for (size_t axis = 0; axis < input->header().axes.size(); ++axis) {
    if (axis != split) order.push_back(axis + (axis > split ? 1 : 0));
    if (axis != axes[1] && axis != axes[2]) continue;
    merged.insert(order.size() - 1);
    order.push_back(split + (axis == axes[2] ? 1 : 0));
  }
  Array tiled = permute(graph, splitAxis(graph, input, split, sizes), order, "permute",
                        fmt::format("{}", fmt::join(order, ",")));
  for (const size_t axis : merged) tiled = mergeAxes(graph, tiled, axis);
  return tiled;
}

Array repeatToFill(Graph& graph, Array input, const Header& model) {
  const Header& header = input->header();
  const int64_t count = header.sampleCount();
  const Array line = withHeader(graph, input, makeHeader(header.type, {count}));
  const Box wanted{{{0, model.sampleCount()}}};
  const Array filled = count == wanted.count() ? line : pad(graph, line, wanted, {Boundary::Wrap});
  Header output{.type = header.type, .content = header.content};
  for (const Axis& axis : model.axes) output.axes.push_back({.size = axis.size});
  return withHeader(graph, filled, std::move(output));
}

std::vector<size_t> axesInOrder(size_t count) {
  std::vector<size_t> axes(count);
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

std::vector<size_t> orderMoving(size_t count, size_t from, size_t to) {
  std::vector<size_t> order = axesInOrder(count);
  std::erase(order, from);
  order.insert(order.begin() + static_cast<std::ptrdiff_t>(to), from);
  return order;
}

}  // namespace gput::ops
