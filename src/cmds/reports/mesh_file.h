#pragma once

#include "cmds/command.h"
#include "ops/surface/meshes.h"

namespace gput::cmds {

enum class MeshFormat { Stl, Ply, Obj };

// Goes by the suffix. Throws UsageError for any other.
MeshFormat meshFormatOf(const std::string& path);

// Writes binary STL, binary PLY or OBJ. A comment says that the mesh is in LPS, as 3D Slicer reads
// it, and names the unit unless that is empty.
void writeMesh(MeshFormat format, const ops::Meshes::Surface& surface, const ops::MeshSource& mesh,
               const std::string& unit, const Printer& print);

}  // namespace gput::cmds
