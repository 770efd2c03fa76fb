#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "array/geometry/length.h"
#include "array/geometry/vector3.h"
#include "array/keys/keys.h"
#include "array/keys/nifti_keys.h"
#include "io/formats/nifti/header.h"

namespace gput::io {
namespace {

// The steps along three axes, then the first voxel's centre, in RAS.
using VoxelToWorld = std::array<Vector3, 4>;

// By NIfTI's code.
constexpr std::array<const char*, 4> kLengthUnits{"", "m", "mm", "um"};

bool isFormCode(int64_t code) {
  return code >= NIFTI_XFORM_SCANNER_ANAT && code <= NIFTI_XFORM_TEMPLATE_OTHER;
}

std::string lengthUnitOf(const NiftiFields& fields) {
  const size_t code = XYZT_TO_SPACE(fields.xyzt_units);
  return code < kLengthUnits.size() ? kLengthUnits[code] : "";
}

double pixdimOf(const NiftiFields& fields, size_t axis) {
  const double step = std::abs(fields.pixdim[axis + 1]);
  return std::isnormal(static_cast<float>(step)) ? step : 1;
}

VoxelToWorld sformOf(const NiftiFields& fields) {
  VoxelToWorld form;
  for (size_t i = 0; i < form.size(); ++i) {
    form[i] = {fields.srow_x[i], fields.srow_y[i], fields.srow_z[i]};
  }
  return form;
}

VoxelToWorld qformOf(const NiftiFields& fields) {
  Vector3 turn{fields.quatern_b, fields.quatern_c, fields.quatern_d};
  // nibabel's margin for a half turn that was rounded to floats is wider than the library's.
  if (fields.sizeof_hdr != sizeof(nifti_2_header) && 1 - dot(turn, turn) < 3 * 0x1p-23) {
    turn = unit(turn);
  }
  const nifti_dmat44 matrix = nifti_quatern_to_dmat44(
      turn[0], turn[1], turn[2], fields.qoffset_x, fields.qoffset_y, fields.qoffset_z,
      pixdimOf(fields, 0), pixdimOf(fields, 1), pixdimOf(fields, 2), fields.pixdim[0]);
  VoxelToWorld form;
  for (size_t i = 0; i < form.size(); ++i) {
    form[i] = {matrix.m[0][i], matrix.m[1][i], matrix.m[2][i]};
  }
  return form;
}

// For a file with neither sform nor qform. Writers that know no spacing put 1 there, with no unit.
void readSpacings(const NiftiStart& start, std::span<Axis> spatial) {
  const std::string unit = lengthUnitOf(start.fields);
  bool hasOrigin = start.spmOrigin != std::array<int16_t, 3>{};
  bool isSpaced = !unit.empty();
  for (size_t i = 0; i < spatial.size(); ++i) {
    hasOrigin &= start.spmOrigin[i] > -spatial[i].size && start.spmOrigin[i] < 2 * spatial[i].size;
    isSpaced |= pixdimOf(start.fields, i) != 1;
  }
  for (size_t i = 0; i < spatial.size() && (isSpaced || hasOrigin); ++i) {
    if (start.fields.pixdim[i + 1] == 0) continue;
    Axis& axis = spatial[i];
    axis.spacing = pixdimOf(start.fields, i);
    axis.unit = unit;
    if (!hasOrigin) continue;
    axis.centering = Centering::Cell;
    axis.min = (0.5 - start.spmOrigin[i]) * axis.spacing;
    axis.max = axis.min + static_cast<double>(axis.size) * axis.spacing;
  }
}

bool isUsable(const VoxelToWorld& form, size_t axes) {
  const auto isStep = [](const Vector3& step) { return std::isnormal(length(step)); };
  return std::all_of(form.begin(), form.begin() + axes, isStep) && std::isfinite(length(form[3]));
}

// `tolerance` is a fraction of the voxel spacing.
bool agree(const VoxelToWorld& a, const VoxelToWorld& b, size_t axes, double tolerance) {
  for (size_t i = 0; i < axes; ++i) {
    const double gap = std::max(length(a[i] - b[i]), length(a[3] - b[3]));
    if (!(gap <= tolerance * length(a[i]))) return false;
  }
  return true;
}

// The axes that an array lacks get unit steps at right angles to the others.
VoxelToWorld completed(VoxelToWorld form, size_t axes) {
  if (axes < 2) {
    form[1] = unit(cross(form[0][2] == 0 ? Vector3{0, 0, 1} : Vector3{1, 0, 0}, form[0]));
  }
  if (axes < 3) form[2] = unit(cross(form[0], form[1]));
  return form;
}

VoxelToWorld formOf(const Geometry& grid, double scale) {
  // Adding zero clears the sign of a zero.
  const auto inRas = [&](const Vector3& lps) {
    return Vector3{-scale * lps[0] + 0, -scale * lps[1] + 0, scale * lps[2] + 0};
  };
  const size_t axes = grid.header.axes.size();
  VoxelToWorld form{};
  for (size_t i = 0; i < axes; ++i) form[i] = inRas(grid.toLps.columns[i]);
  form[3] = inRas(grid.toLps.shift);
  return completed(form, axes);
}

AffineMap mapOf(const VoxelToWorld& form) { return {{form[0], form[1], form[2]}, form[3]}; }

// Directions are square only to within their rounding. Past this, a qform would misplace the far
// corner of a large volume by a part of a voxel that can be seen.
bool isSheared(const VoxelToWorld& form) {
  constexpr double kLargestCosine = 1e-3;
  for (size_t i = 0; i < 3; ++i) {
    if (!(std::abs(dot(unit(form[i]), unit(form[(i + 1) % 3]))) < kLargestCosine)) return true;
  }
  return false;
}

void writeSform(const VoxelToWorld& form, int code, NiftiFields& fields) {
  fields.sform_code = code;
  for (size_t i = 0; i < form.size(); ++i) {
    fields.srow_x[i] = form[i][0];
    fields.srow_y[i] = form[i][1];
    fields.srow_z[i] = form[i][2];
  }
}

// A qform's spacings are in pixdim, which this does not set.
void writeQform(const VoxelToWorld& form, int code, NiftiFields& fields) {
  nifti_dmat44 matrix{};
  for (size_t i = 0; i < form.size(); ++i) {
    for (size_t row = 0; row < 3; ++row) matrix.m[row][i] = form[i][row];
  }
  fields.qform_code = code;
  nifti_dmat44_to_quatern(matrix, &fields.quatern_b, &fields.quatern_c, &fields.quatern_d,
                          &fields.qoffset_x, &fields.qoffset_y, &fields.qoffset_z, nullptr, nullptr,
                          nullptr, &fields.pixdim[0]);
}

// Whether the qform is the one that would be written for the sform, to a hundredth of a voxel.
bool followsFromSform(const NiftiFields& fields, std::span<const Axis> spatial) {
  const VoxelToWorld sform = completed(sformOf(fields), spatial.size());
  if (isSheared(sform)) return false;
  NiftiFields own = fields;
  writeQform(sform, fields.qform_code, own);
  for (double* const part : {&own.quatern_b, &own.quatern_c, &own.quatern_d}) {
    if (fields.sizeof_hdr != sizeof(nifti_2_header)) *part = static_cast<float>(*part);
  }
  for (size_t i = 0; i < 3; ++i) own.pixdim[i + 1] = length(sform[i]);
  const VoxelToWorld stated = qformOf(fields);
  const auto isNear = [&](const VoxelToWorld& other) {
    double gap = length(stated[3] - other[3]);
    double voxel = INFINITY;
    for (size_t i = 0; i < spatial.size(); ++i) {
      gap += length(stated[i] - other[i]) * static_cast<double>(spatial[i].size - 1);
      voxel = std::min(voxel, length(sform[i]));
    }
    return gap < 0.01 * voxel;
  };
  return isNear(sform) || isNear(qformOf(own));
}

// For a file with both an sform and a qform: stores the qform in keys if it differs.
void carryQform(const NiftiFields& fields, std::span<const Axis> spatial, Header& header) {
  if (fields.qform_code != fields.sform_code) {
    header.keyValues.emplace_back(kQformCodeKey, std::to_string(fields.qform_code));
  }
  const AffineMap sform = mapOf(completed(sformOf(fields), spatial.size()));
  if (followsFromSform(fields, spatial) || !sform.isInvertible()) return;
  const AffineMap map = mapOf(completed(qformOf(fields), spatial.size())) * sform.inverse();
  std::vector<double> rows;
  for (size_t row = 0; row < 3; ++row) {
    for (const Vector3& column : map.columns) rows.push_back(column[row] + 0);
    rows.push_back(map.shift[row] + 0);
  }
  header.keyValues.emplace_back(kQformKey, fmt::format("{}", fmt::join(rows, " ")));
}

// Returns the qform that carryQform stored in the grid's keys, if any.
std::optional<VoxelToWorld> carriedQform(const Geometry& grid, VoxelToWorld sform) {
  const std::vector<double> rows = toFiniteNumbers(valueOfKey(grid.header, kQformKey).value_or(""));
  if (rows.size() != 12) return std::nullopt;
  VoxelToWorld stated;
  for (size_t i = 0; i < rows.size(); ++i) stated[i % 4][i / 4] = rows[i];
  const AffineMap qform = mapOf(stated) * mapOf(sform);
  const auto& [x, y, z] = qform.columns;
  return completed({x, y, z, qform.shift}, grid.header.axes.size());
}

int formCodeOf(const Geometry& grid, const char* key, int otherwise) {
  const int64_t code = toInteger(valueOfKey(grid.header, key).value_or("")).value_or(0);
  return isFormCode(code) ? static_cast<int>(code) : otherwise;
}

// NIfTI's unit for lengths that are in `unit`.
int unitCodeFor(const std::string& unit) {
  const double nanometres = inNanometres(unit);
  if (nanometres == 0) return NIFTI_UNITS_UNKNOWN;
  if (unit == "m") return NIFTI_UNITS_METER;
  return nanometres < inNanometres("mm") ? NIFTI_UNITS_MICRON : NIFTI_UNITS_MM;
}

}  // namespace

Words readNiftiGeometry(const NiftiStart& start, std::span<Axis> spatial, Header& header) {
  const NiftiFields& fields = start.fields;
  const size_t axes = spatial.size();
  const VoxelToWorld sform = sformOf(fields);
  const VoxelToWorld qform = qformOf(fields);
  const bool hasSform = isFormCode(fields.sform_code) && isUsable(sform, axes);
  const bool hasQform = isFormCode(fields.qform_code) && isUsable(qform, axes);
  if (!hasSform && !hasQform) {
    readSpacings(start, spatial);
    if (!isFormCode(fields.sform_code) && !isFormCode(fields.qform_code)) return {};
    return {"the orientation has a step of zero or a number that is not finite, so it is ignored"};
  }
  const VoxelToWorld& form = hasSform ? sform : qform;
  // Adding zero clears the sign of a zero.
  const auto listOf = [](const Vector3& v) { return std::vector{v[0] + 0, v[1] + 0, v[2] + 0}; };
  header.space = "right-anterior-superior";
  header.spaceDimension = 3;
  for (size_t i = 0; i < axes; ++i) spatial[i].direction = listOf(form[i]);
  header.origin = listOf(form[3]);
  if (!lengthUnitOf(fields).empty()) header.spaceUnits.assign(3, lengthUnitOf(fields));
  const int code = hasSform ? fields.sform_code : fields.qform_code;
  if (code != NIFTI_XFORM_SCANNER_ANAT) {
    header.keyValues.emplace_back(kFormCodeKey, std::to_string(code));
  }
  if (hasSform && hasQform) carryQform(fields, spatial, header);

  if (isFormCode(fields.sform_code) && !hasSform) {
    return {"the sform has a step of zero or a number that is not finite, so the qform is used"};
  }
  // A quaternion of floats is coarse near a half turn.
  constexpr double kNoticeable = 0.02;
  if (hasSform && hasQform && !agree(sform, qform, axes, kNoticeable)) {
    return {"the sform and the qform disagree; the sform is used, as in nibabel"};
  }
  return {};
}

void writeNiftiGeometry(const Geometry& grid, NiftiFields& fields) {
  const std::vector<Axis>& axes = grid.header.axes;
  const int unitCode = unitCodeFor(grid.unit);
  fields.xyzt_units |= unitCode;
  const double scale =
      unitCode != 0 ? inNanometres(grid.unit) / inNanometres(kLengthUnits.at(unitCode)) : 1;
  for (size_t i = 0; i < axes.size(); ++i) {
    if (grid.isSpaced(i)) {
      fields.pixdim[i + 1] = axes[i].worldStep() * scale;
    } else if (std::isnan(grid.voxelVolume())) {
      // Beside true spacings, 1 would pass for another.
      fields.pixdim[i + 1] = 0;
    }
  }
  const VoxelToWorld form = formOf(grid, scale);
  if (!grid.isOriented() || !isUsable(form, 3)) return;

  // ITK reads only the first two coordinates of a picture, so any other slice is a thin volume.
  if (axes.size() == 2 && fields.dim[0] == 2 &&
      (form[0][2] != 0 || form[1][2] != 0 || form[3][2] != 0)) {
    fields.dim[0] = 3;
  }
  const int code = formCodeOf(grid, kFormCodeKey, NIFTI_XFORM_SCANNER_ANAT);
  writeSform(form, code, fields);
  const std::optional<VoxelToWorld> carried = carriedQform(grid, form);
  if (carried && isUsable(*carried, 3) && !isSheared(*carried)) {
    writeQform(*carried, formCodeOf(grid, kQformCodeKey, code), fields);
    for (size_t i = 0; i < axes.size(); ++i) fields.pixdim[i + 1] = length((*carried)[i]);
  } else if (!isSheared(form)) {
    writeQform(form, carried ? code : formCodeOf(grid, kQformCodeKey, code), fields);
  }
}

}  // namespace gput::io
