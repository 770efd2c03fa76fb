#include "ops/rearrange/alignment.h"

#include <algorithm>

#include "array/geometry/geometry.h"
#include "array/keys/dicom_keys.h"
#include "array/keys/picture_keys.h"
#include "base/error.h"
#include "base/text.h"
#include "ops/rearrange/rearrange.h"
#include "ops/rearrange/reshape.h"
#include "ops/rearrange/sparse_slices.h"

namespace gput::ops {
namespace {

// A header may say nothing of its axes, so they are taken to be like the model's where they can be.
std::vector<size_t> spaceLike(const Header& header, const Header& model,
                              const std::vector<size_t>& ofModel) {
  const Axes axes(header);
  if (Geometry(header, axes.space).isOriented() && axes.space.size() == ofModel.size())
    return axes.space;
  if (header.shapeText() == model.shapeText()) return ofModel;
  return header.axes.size() == ofModel.size() && !axes.declaresOthers ? axesInOrder(ofModel.size())
                                                                      : axes.space;
}

// Drops key/values in advance, so that the user gets no note about an operand's lost keys.
Array withoutKeys(Graph& graph, Array array, const std::string& pattern) {
  Header header = array->header();
  const auto matches = [&](const auto& entry) { return matchesPattern(entry.first, pattern); };
  return std::erase_if(header.keyValues, matches) > 0 ? withHeader(graph, array, header) : array;
}

Array inShape(Graph& graph, Array array, const std::vector<int64_t>& sizes) {
  return withHeader(graph, array, makeHeader(array->header().type, sizes));
}

// Returns the array's axis, if any, for each of the model's, or nullopt if one is left over.
std::optional<std::vector<std::optional<size_t>>> pairAxes(const Aligned& aligned,
                                                           const Header& model, const Axes& axes) {
  const Header& header = aligned.array->header();
  std::vector<std::optional<size_t>> partners(model.axes.size());
  const std::vector<size_t> ownSpace = withoutStubs(header, aligned.space, 0);
  const std::vector<size_t> space = withoutStubs(model, axes.space, 0);
  for (size_t i = 0; i < space.size(); ++i) partners[space[i]] = ownSpace[i];
  const Axes own(header);
  for (size_t axis = 0; axis < header.axes.size(); ++axis) {
    if (header.axes[axis].size == 1 || std::ranges::count(ownSpace, axis) > 0) continue;
    std::vector<size_t> free = axes.others;
    std::erase_if(free, [&](size_t other) {
      return partners[other] || model.axes[other].size != header.axes[axis].size;
    });
    if (free.empty()) return std::nullopt;
    const auto alike = std::ranges::find(free, own.isSeries(axis),
                                         [&](size_t other) { return axes.isSeries(other); });
    partners[alike == free.end() ? free[0] : *alike] = axis;
  }
  return partners;
}

// Such an array may run either way along its partner.
void refuseLostSign(const Array& array, const Array& model) {
  if (!valueOfKey(array->header(), kLostSignKey) && !valueOfKey(model->header(), kLostSignKey))
    return;
  throw Error(
      "{} and {} seem to run opposite ways, but one has been through a TIFF, which lost the sign "
      "of "
      "its spacing; if their voxels are in the same order, give one the other's grid with `gput "
      "geometry --like`",
      array->name, model->name);
}

}  // namespace

std::vector<size_t> withoutStubs(const Header& header, std::vector<size_t> axes, size_t least) {
  for (auto i = std::ssize(axes); i-- > 0 && axes.size() > least;) {
    if (header.axes[axes[i]].size == 1) axes.erase(axes.begin() + i);
  }
  return axes;
}

Aligned alignTo(Graph& graph, Array array, Array model, const AxisHints& hints) {
  const std::vector<size_t> ofModel = Axes(model->header(), hints).space;
  if (isDicomSegmentation(array->header()))
    array = withEmptySlices(graph, array, Geometry(model->header(), ofModel));
  Aligned aligned{
      array, withoutStubs(array->header(), spaceLike(array->header(), model->header(), ofModel),
                          ofModel.size())};
  const Geometry wanted(model->header(),
                        withoutStubs(model->header(), ofModel, aligned.space.size()));
  const auto matches = Geometry(array->header(), aligned.space).matchAxes(wanted);
  if (!matches) return aligned;
  if (!wanted.isOriented() && std::ranges::any_of(*matches, &AxisMatch::isReversed))
    refuseLostSign(array, model);
  for (size_t i = 0; i < matches->size() && aligned.array == array; ++i) {
    if ((*matches)[i] == AxisMatch{i}) continue;
    aligned.array =
        reorder(graph, withoutKeys(graph, array, "Segment*Extent*"), aligned.space, *matches);
  }
  aligned.coincides = Geometry(aligned.array->header(), aligned.space).coincidesWith(wanted);
  if (aligned.coincides) wanted.checkSameOrder(Geometry(array->header(), aligned.space));
  return aligned;
}

Aligned onGridOf(Graph& graph, Array array, Array model, const AxisHints& hints) {
  Aligned aligned = alignTo(graph, array, model, hints);
  if (aligned.coincides) return aligned;
  const std::string own = Geometry(aligned.array->header(), aligned.space).header.shapeText();
  const std::string wanted =
      Geometry(model->header(), Axes(model->header(), hints).space).header.shapeText();
  // A pipe has no name that could be typed.
  const std::string like = model->name == kStandardInputName ? "FILE" : model->name;
  if (own != wanted) {
    throw Error("{} is on another grid ({}, not {}); resample it with `gput reslice --like {}`",
                array->name, own, wanted, like);
  }
  throw Error(
      "{0} is on another grid (its origin, directions or spacings differ); resample it with `gput "
      "reslice --like {1}`, or if its header is wrong, mend that with `gput geometry --like {1}`",
      array->name, like);
}

Array repeatLike(Graph& graph, Array array, Array model, const AxisHints& hints) {
  const Header& wanted = model->header();
  const Axes axes(wanted, hints);
  const Aligned aligned = onGridOf(graph, array, model, hints);
  const Header& header = aligned.array->header();
  if (header.shapeText() == wanted.shapeText() &&
      withoutStubs(header, aligned.space, 0) == withoutStubs(wanted, axes.space, 0)) {
    return aligned.array;
  }
  const auto partners = pairAxes(aligned, wanted, axes);
  if (!partners) {
    throw Error(
        "the shapes {} and {} differ in their channels or series; take one position with `slice`",
        wanted.shapeText(), array->header().shapeText());
  }
  std::vector<size_t> order;
  std::vector<int64_t> sizes;
  for (const std::optional<size_t>& partner : *partners) {
    if (partner) order.push_back(*partner);
    sizes.push_back(partner ? header.axes[*partner].size : 1);
  }
  Array result = withoutKeys(graph, aligned.array, "*");
  if (!std::ranges::is_sorted(order)) {
    for (size_t axis = 0; axis < header.axes.size(); ++axis) {
      if (header.axes[axis].size == 1) order.push_back(axis);
    }
    result = permute(graph, result, order);
  }
  result = inShape(graph, result, sizes);
  return header.sampleCount() == wanted.sampleCount()
             ? result
             : pad(graph, result, Box::whole(wanted), {Boundary::Bleed});
}

}  // namespace gput::ops
