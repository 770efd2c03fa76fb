#pragma once

#include <array>
#include <vector>

#include "array/geometry/geometry.h"
#include "array/geometry/orientation.h"
#include "engine/graph.h"
#include "ops/boundary.h"

namespace gput::ops {

// These give unu's samples and geometry. They throw Error for an axis that the array lacks.

Array crop(Graph& graph, Array input, const Box& box, bool asUnu = false);

// `box` may also leave some of the array out.
Array pad(Graph& graph, Array input, const Box& box, const Edges& edges);

// Drops each of `axes`, of which `box` has one position.
Array slice(Graph& graph, Array input, const Box& box, const std::vector<size_t>& axes);

Array flip(Graph& graph, Array input, size_t axis);

// `order` lists the input's axes as the result has them. The content is left as it is, unless an
// operation is named.
Array permute(Graph& graph, Array input, const std::vector<size_t>& order,
              std::string_view operation = {}, std::string_view arguments = {});

// Permutes and flips `spatial` so that they run toward these sides, in this order. Of a picture,
// the side that it does not extend toward is passed over.
Array reorient(Graph& graph, Array input, const std::vector<size_t>& spatial,
               const std::vector<Side>& sides);

// Each of `spatial` in turn takes the one of them that its match names.
Array reorder(Graph& graph, Array input, const std::vector<size_t>& spatial,
              const std::vector<AxisMatch>& matches, std::string_view operation = {});

// Splits the first of `axes`, and merges its fast and slow part into the other two.
Array tile(Graph& graph, Array input, std::array<size_t, 3> axes, std::array<int64_t, 2> sizes);

// The samples over and over, in file order, until they fill the model's shape.
Array repeatToFill(Graph& graph, Array input, const Header& model);

// 0, 1, 2 and so on.
std::vector<size_t> axesInOrder(size_t count);

// The order that takes one axis to another place.
std::vector<size_t> orderMoving(size_t count, size_t from, size_t to);

}  // namespace gput::ops
