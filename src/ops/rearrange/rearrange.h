#pragma once

#include <array>
#include <vector>

#include "array/geometry/geometry.h"
#include "array/geometry/orientation.h"
#include "engine/graph.h"
#include "ops/boundary.h"

namespace gput::ops {

// These give unu's samples and geometry. They throw Error for an axis that the array lacks.

// Crops to `box`. With `guessesKinds`, part of a vector or masked tensor keeps a kind, as in unu.
Array crop(Graph& graph, Array input, const Box& box, bool guessesKinds = false);

// Extends the array to `box`, whose indices may lie outside it. The box may also crop.
Array pad(Graph& graph, Array input, const Box& box, const Edges& edges);

// Crops to `box`, and drops each of `axes`, on which the box must have size 1.
Array slice(Graph& graph, Array input, const Box& box, const std::vector<size_t>& axes);

Array flip(Graph& graph, Array input, size_t axis);

// Output axis i is input axis order[i]. If `operation` is given, it is recorded in `content`.
Array permute(Graph& graph, Array input, const std::vector<size_t>& order,
              std::string_view operation = {}, std::string_view arguments = {});

// Permutes and flips the `spatial` axes to run toward these anatomical directions, in this order.
// For a 2-D image, the direction that is normal to it is ignored.
Array reorient(Graph& graph, Array input, const std::vector<size_t>& spatial,
               const std::vector<Side>& sides);

// Output axis spatial[i] is input axis spatial[matches[i].axis], flipped if the match is reversed.
Array reorder(Graph& graph, Array input, const std::vector<size_t>& spatial,
              const std::vector<AxisMatch>& matches, std::string_view operation = {},
              std::string_view arguments = {});

// Makes a montage: splits axes[0] into `sizes`, and merges the two parts into axes[1] and axes[2].
Array tile(Graph& graph, Array input, std::array<size_t, 3> axes, std::array<int64_t, 2> sizes);

// Repeats the samples, in file order, until they fill the model's shape.
Array repeatToFill(Graph& graph, Array input, const Header& model);

// Returns 0, 1, ... count - 1.
std::vector<size_t> axesInOrder(size_t count);

// Returns the `order` for permute() that moves axis `from` to place `to`.
std::vector<size_t> orderMoving(size_t count, size_t from, size_t to);

}  // namespace gput::ops
