#pragma once

#include "engine/graph.h"
#include "ops/surface/triangles.h"

namespace gput::ops {

// Smooths a closed mesh in voxel indices, and then offsets it to the volume that it had. It runs a
// pass that holds the whole mesh, which has this many vertices and triangles.
MeshSource smoothMesh(Graph& graph, const MeshSource& mesh, int64_t vertices, int64_t triangles,
                      int64_t rounds);

}  // namespace gput::ops
