#include "ops/rearrange/join.h"

#include <cmath>
#include <set>

#include "array/axes/axes.h"
#include "array/geometry/geometry.h"
#include "array/keys/channels.h"
#include "array/keys/gradients.h"
#include "array/values/value_kind.h"
#include "base/error.h"
#include "ops/rearrange/joined_grid.h"
#include "ops/rearrange/move.h"
#include "ops/rearrange/rearrange.h"
#include "ops/rearrange/reshape.h"

namespace gput::ops {
namespace {

// More inputs than this are joined along a slowest axis, one after another, and then permuted.
constexpr size_t kMostSideBySide = 4;

class Concatenation : public Node {
 public:
  // The inputs are joined along their `axis`, which is the result's at `place`.
  Concatenation(std::span<const Array> inputs, Header result, size_t axis, size_t place)
      : axis_(axis), place_(place), order_(orderMoving(result.axes.size(), axis, place)) {
    output = result;
    for (size_t i = 0; i < order_.size(); ++i) output.axes[i] = result.axes[order_[i]];
    for (const Array& input : inputs) {
      hasAxis_.push_back(input->header().axes.size() == order_.size());
      starts_.push_back(starts_.back() + (hasAxis_.back() ? input->header().axes[axis].size : 1));
    }
    output.axes[place].size = starts_.back();
    tilePreferences.isInOrder = place + 1 == order_.size();
    derivation.values = Derivation::Values::Kept;
    for (size_t own = 0; own < order_.size(); ++own) {
      const size_t becomes = std::ranges::find(order_, own) - order_.begin();
      if (own != axis) {
        derivation.axes.push_back({becomes});
      } else if (hasAxis_[0]) {
        derivation.axes.push_back({.becomes = becomes, .reach = INFINITY, .combines = true});
      }
    }
  }

  [[nodiscard]] Parts parts(const Box& outputBox, PartSize) const override {
    const auto inputAt = [&](int64_t position) {
      return std::ranges::upper_bound(starts_, position) - starts_.begin() - 1;
    };
    const int64_t first = inputAt(outputBox[place_].begin);
    return {inputAt(outputBox[place_].end - 1) + 1 - first,
            [this, outputBox, first](int64_t number) {
              const size_t input = first + number;
              Box share = outputBox;
              share[place_] = outputBox[place_].within({starts_[input], starts_[input + 1]});
              Box box = inOwnOrder(share);
              box[axis_] = box[axis_] - starts_[input];
              if (!hasAxis_[input])
                box.axes.erase(box.axes.begin() + static_cast<std::ptrdiff_t>(axis_));
              return Part{{{input, box}}, share};
            }};
  }

  [[nodiscard]] double effort(const Box&) const override { return 0.5; }

  void run(gpu::Device& device, const Work& work) override {
    placeShare(device, work, output.type, inOwnOrder(work.part.share), order_);
  }

 private:
  [[nodiscard]] Box inOwnOrder(const Box& outputBox) const {
    Box box = outputBox;
    for (size_t i = 0; i < order_.size(); ++i) box[order_[i]] = outputBox[i];
    return box;
  }

  size_t axis_;
  size_t place_;
  std::vector<size_t> order_;
  std::vector<bool> hasAxis_;
  std::vector<int64_t> starts_{0};
};

size_t axisCountOf(std::span<const Array> inputs, const JoinParams& params) {
  const auto countOf = [](Array input) { return input->header().axes.size(); };
  const auto [fewest, most] = std::ranges::minmax(inputs, {}, countOf);
  if (countOf(most) > countOf(fewest) + 1) {
    throw Error("{} is {} and {} is {}; they may differ by one axis at most", most->name,
                most->header().shapeText(), fewest->name, fewest->header().shapeText());
  }
  const bool isNew =
      countOf(most) == countOf(fewest) && (params.inserts || params.axis >= countOf(most));
  const size_t count = countOf(most) + (isNew ? 1 : 0);
  if (params.axis >= count) {
    throw Error("-a may be up to {} for these arrays, not {}", count - 1, params.axis);
  }
  if (count > kMaxAxes) throw Error("there is no room for one more axis");
  return count;
}

// Returns the header's axes with `joined` at `axis`, replacing or inserting as needed.
std::vector<Axis> axesOf(const Header& header, size_t count, size_t axis, const Axis& joined) {
  std::vector<Axis> axes = header.axes;
  if (axes.size() < count) axes.emplace(axes.begin() + static_cast<std::ptrdiff_t>(axis));
  axes[axis] = joined;
  return axes;
}

// Returns a header with no space and the key/values that all share. Throws Error on a mismatch.
Header sharedHeader(std::span<const Array> inputs, const JoinParams& params) {
  const size_t count = axisCountOf(inputs, params);
  const Header& first = inputs[0]->header();
  Header output{.type = first.type,
                .axes = axesOf(first, count, params.axis, params.description),
                .comments = first.comments,
                .keyValues = first.keyValues};
  for (const Array& input : inputs) {
    const Header& header = input->header();
    if (header.type != first.type) {
      throw Error("{} has {} samples, not {}; give it one type with `copy -t`", input->name,
                  shortName(header.type), shortName(first.type));
    }
    if (!std::ranges::equal(axesOf(header, count, params.axis, params.description), output.axes, {},
                            &Axis::size, &Axis::size)) {
      throw Error("{} is {}, which does not fit {} along axis {}", input->name, header.shapeText(),
                  first.shapeText(), params.axis);
    }
    const std::set others(header.keyValues.begin(), header.keyValues.end());
    std::erase_if(output.keyValues, [&](const auto& entry) { return !others.contains(entry); });
  }
  for (Axis& axis : output.axes) axis.direction.clear();
  output.recordOperation("join", std::to_string(params.axis));
  return output;
}

Array concatenate(Graph& graph, std::span<const Array> inputs, const Header& output, size_t axis) {
  const size_t count = output.axes.size();
  const size_t place = inputs.size() > kMostSideBySide ? count - 1 : axis;
  const Array joined =
      graph.add(std::make_shared<Concatenation>(inputs, output, axis, place), inputs);
  return place == axis ? joined : permute(graph, joined, orderMoving(count, place, axis));
}

template <class Field>
void keepIfShared(std::span<const Array> inputs, Field Header::*field, Header& output) {
  const Field& first = inputs[0]->header().*field;
  const auto agrees = [&](Array input) { return input->header().*field == first; };
  if (std::ranges::all_of(inputs, agrees)) output.*field = first;
}

// True if the joined axis is the one that counts layers or diffusion volumes.
bool joinsVolumes(const Header& joined, size_t axis) {
  return Axes(joined, {3}).others == std::vector{axis};
}

void addLabels(Graph& graph, const JoinedGrid& grid, const Header& shared, size_t axis,
               Header& joined) {
  const std::vector<Array>& inputs = grid.inputs();
  const auto isMarked = [](Array input) { return isMaskOrLabels(input->header()); };
  if (!std::ranges::all_of(inputs, isMarked)) {
    const auto hasNames = [](Array input) { return !segmentNames(input->header()).empty(); };
    if (std::ranges::any_of(inputs, hasNames)) graph.noteDropped({"SegmentN_*"});
    return;
  }
  std::ranges::copy_if(shared.keyValues, std::back_inserter(joined.keyValues),
                       [](const auto& entry) { return isLabelMark(entry.first, entry.second); });
  const bool addsLayers = joinsVolumes(joined, axis);
  for (size_t i = 0; i < inputs.size(); ++i) {
    const auto firstLayer = addsLayers ? std::optional(grid.shareOf(i).begin) : std::nullopt;
    if (const auto conflict = joinSegments(inputs[i]->header(), firstLayer, joined)) {
      throw Error("with {}, {}", inputs[i]->name, *conflict);
    }
  }
}

// Gradients are given in the space, and go with it.
void addGradients(Graph& graph, std::span<const Header* const> scans,
                  std::span<const int64_t> volumes, const Header& shared, size_t axis,
                  Header& joined) {
  bool hasAny = false;
  bool areShared = true;
  bool keepsSpace = true;
  for (const Header* const scan : scans) {
    const auto count = std::ranges::count_if(scan->keyValues, isGradientKey);
    hasAny |= count > 0;
    areShared &= count == std::ranges::count_if(shared.keyValues, isGradientKey);
    keepsSpace &= scan->space == joined.space && scan->measurementFrame == joined.measurementFrame;
  }
  if (!hasAny) return;
  const bool addsVolumes = !Axes(joined, {3}).isSpace(axis);
  if (keepsSpace && areShared && !addsVolumes) {
    std::ranges::copy_if(shared.keyValues, std::back_inserter(joined.keyValues), isGradientKey);
  } else if (!joinsVolumes(joined, axis) || !joinGradients(scans, volumes, joined)) {
    graph.noteDropped({"DWMRI_*"});
  }
}

}  // namespace

Array joinArrays(Graph& graph, std::span<const Array> inputs, const JoinParams& params) {
  return concatenate(graph, inputs, sharedHeader(inputs, params), params.axis);
}

Array joinInWorld(Graph& graph, std::span<const Array> inputs, const JoinParams& params) {
  const JoinedGrid grid(graph, inputs, params, axisCountOf(inputs, params));
  const Header shared = sharedHeader(grid.inputs(), params);
  Header output = grid.describe();
  output.type = shared.type;
  output.content = shared.content;
  output.comments = shared.comments;
  keepIfShared(inputs, &Header::sampleUnits, output);
  keepIfShared(inputs, &Header::oldMin, output);
  keepIfShared(inputs, &Header::oldMax, output);
  if (output.spaceDimension > 0) keepIfShared(inputs, &Header::measurementFrame, output);

  // Labels and gradients come from all the inputs, which a Derivation cannot describe.
  output.keyValues = shared.keyValues;
  if (isMaskOrLabels(inputs[0]->header())) forgetLabels(output);
  std::erase_if(output.keyValues, [&](const auto& entry) {
    return isGradientKey(entry) || (entry.first == kFormCodeKey && output.spaceDimension == 0);
  });
  if (namedChannelAxis(output) == params.axis) setChannels(output, {});
  const Array joined = concatenate(graph, grid.inputs(), output, params.axis);
  output = joined->header();
  std::vector<const Header*> headers;
  std::vector<int64_t> sizes;
  for (const Array& input : grid.inputs()) {
    sizes.push_back(grid.shareOf(headers.size()).size());
    headers.push_back(&input->header());
  }
  joinChannels(headers, sizes, params.axis, output);
  addLabels(graph, grid, shared, params.axis, output);
  addGradients(graph, headers, sizes, shared, params.axis, output);
  return output.keyValues == joined->header().keyValues
             ? joined
             : withHeader(graph, joined, std::move(output));
}

}  // namespace gput::ops
