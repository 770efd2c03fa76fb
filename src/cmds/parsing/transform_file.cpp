#include "cmds/parsing/transform_file.h"

#include <cerrno>
#include <cstring>
#include <fstream>
#include <map>

#include "array/geometry/length.h"
#include "base/error.h"
#include "base/number_rows.h"
#include "base/range.h"
#include "base/words.h"
#include "cmds/parsing/itk_transform.h"

namespace gput::cmds {
namespace {

constexpr int64_t kLongestTransform = kMiB;

AffineMap parseMatrix(std::string_view text) {
  constexpr const char* kExpected =
      "it is neither a linear transform of ITK's (.tfm, .mat) nor the 16 numbers of a 4x4 matrix";
  const std::vector<NumberRow> rows = inContext(kExpected, [&] { return parseNumberRows(text); });
  std::vector<double> entries;
  for (const auto& [line, numbers] : rows) {
    if (!std::ranges::all_of(numbers, [](double entry) { return std::isfinite(entry); })) {
      throw Error("line {} has a number that is not finite", line);
    }
    if (numbers.size() != 4 && (numbers.size() != 16 || rows.size() > 1)) {
      throw Error("{}: line {} has {}, not 4", kExpected, line, numbers.size());
    }
    if (entries.size() == 16) throw Error("{}: line {} is a fifth row", kExpected, line);
    entries.insert(entries.end(), numbers.begin(), numbers.end());
  }
  if (entries.size() != 16) throw Error("{}: it has only {} rows", kExpected, rows.size());
  if (length({entries[12], entries[13], entries[14]}) + std::abs(entries[15] - 1) > 1e-6) {
    throw Error("line {}: the matrix is not affine: its last row must be 0 0 0 1",
                rows.back().line);
  }
  AffineMap matrix;
  for (size_t i = 0; i < 12; ++i)
    (i % 4 < 3 ? matrix.columns[i % 4] : matrix.shift)[i / 4] = entries[i];
  return matrix;
}

// Throws Error for a kind of transform that gput does not read, with a way to convert it.
void refuseOtherTransforms(std::string_view bytes) {
  const auto has = [&](std::string_view text) { return bytes.find(text) != kNowhere; };
  if (bytes.starts_with("\x89HDF")) {
    throw Error(
        "it is HDF5 (.h5); ANTs' `CompositeTransformUtil --disassemble` takes out its parts, "
        "and Slicer saves a linear one as .tfm");
  }
  if (bytes.starts_with("MATLAB ")) {
    throw Error(
        "it is a file of MATLAB 5, as SPM writes; save the matrix as text, and give ras:FILE");
  }
  const std::string_view start = bytes.substr(0, 4);
  if (start == "NRRD" || start.starts_with("\x1f\x8b") || bytes.find("n+1") == 344 ||
      bytes.find("n+2") == 4) {
    throw Error(
        "it is a volume, such as a displacement field, and only linear transforms are read; "
        "antsApplyTransforms applies a field");
  }
  if (has("(TransformParameters ")) {
    throw Error(
        "it holds elastix's parameters; with (ITKTransformOutputFileNameExtension \"tfm\"), "
        "elastix writes a .tfm too");
  }
  if (has("src volume info")) {
    throw Error("it is FreeSurfer's .lta; `lta_convert --inlta FILE --outitk t.txt` converts it");
  }
  for (const char* const kind :
       {"BSplineTransform", "BSplineDeformableTransform", "DisplacementFieldTransform"}) {
    if (!has(kind)) continue;
    throw Error(
        "it holds a {}, and only linear transforms are read; Slicer or antsApplyTransforms applies "
        "it",
        kind);
  }
}

std::string bytesOfTransform(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes(kLongestTransform, '\0');
  file.read(bytes.data(), kLongestTransform);
  if (!file.good() && !file.eof())
    throw Error("cannot read the transform: {}", std::strerror(errno));
  bytes.resize(file.gcount());
  if (file.good()) {
    refuseOtherTransforms(bytes);
    throw Error("it is over 1 MiB, and so is not an affine transform");
  }
  return bytes;
}

// Returns the map from points of the result to those of the input, in LPS or FLIRT's coordinates.
AffineMap parseTransform(std::string_view bytes, Convention convention) {
  const bool isBinary = startsLikeMatlab4(bytes);
  const bool isItks = isBinary || startsLikeItkText(bytes);
  AffineMap transform;
  try {
    transform = isItks ? (isBinary ? parseItkMatlab : parseItkText)(bytes) : parseMatrix(bytes);
  } catch (const Error&) {
    refuseOtherTransforms(bytes);
    throw;
  }
  if (!transform.isInvertible()) throw Error("the transform is singular: it flattens the volume");
  if (isItks && convention > Convention::Lps) {
    throw Error("ITK's transforms are always in LPS; give this one without a prefix");
  }
  if (!isItks && convention == Convention::Unnamed) {
    throw Error(
        "a bare matrix does not say what it means; give fsl:FILE for FSL's FLIRT, ras:FILE for "
        "NiftyReg, greedy or c3d, or lps:FILE");
  }
  if (convention == Convention::Fsl) return transform.inverse();
  const AffineMap toRas = AffineMap::scaling({-1, -1, 1});
  return convention == Convention::Ras ? toRas * transform * toRas : transform;
}

// From the world to FLIRT's coordinates: voxels scaled by their spacings, and counted from the
// other end of x where the axes are right-handed.
AffineMap toScaledVoxels(const Geometry& grid) {
  const auto& [x, y, z] = grid.toLps.columns;
  AffineMap scaled = AffineMap::scaling({length(x), length(y), length(z)});
  if (grid.isOriented() && dot(cross(x, y), z) > 0) {
    scaled.columns[0][0] = -length(x);
    scaled.shift[0] = (grid.sizes()[0] - 1) * length(x);
  }
  return scaled * grid.toLps.inverse();
}

}  // namespace

TransformName::TransformName(const std::string& word) : path(word) {
  const auto takes = [&](std::string_view prefix) {
    const bool has = lowercase(path).starts_with(prefix);
    if (has) path.erase(0, prefix.size());
    return has;
  };
  if (matchesPattern(word, "[[]*,*[01]]") && word.find(',') > 1) {
    throw UsageError("for ANTs' {}, give {}{}", word, word.ends_with("1]") ? "inverse:" : "",
                     trimmed(word.substr(1, word.rfind(',') - 1)));
  }
  isInverted = takes("inverse:");
  const std::map<std::string_view, Convention> prefixes{
      {"lps:", Convention::Lps}, {"ras:", Convention::Ras}, {"fsl:", Convention::Fsl}};
  for (const auto& [prefix, named] : prefixes) {
    if (convention == Convention::Unnamed && takes(prefix)) convention = named;
  }
  isInverted = isInverted || takes("inverse:");
  if (path.empty()) throw UsageError("a file must follow {}", word);
}

LinearTransform::LinearTransform(std::span<const TransformName> names, const Words& files,
                                 bool isInverted)
    : isFlirts_(names[0].convention == Convention::Fsl) {
  for (size_t i = 0; i < names.size(); ++i) {
    const AffineMap member = inContext(
        files[i], [&] { return parseTransform(bytesOfTransform(files[i]), names[i].convention); });
    const AffineMap step = names[i].isInverted ? member.inverse() : member;
    map_ = i == 0 ? step : step * map_;
  }
  if (!map_.isInvertible()) throw Error("together the transforms flatten the volume");
  if (isInverted) map_ = map_.inverse();
}

AffineMap LinearTransform::inWorld(const Geometry& input, const Geometry& reference) const {
  // Files hold millimetres.
  const double unit = inNanometres(inNanometres(input.unit) > 0 ? input.unit : reference.unit);
  AffineMap scaled = map_;
  if (unit > 0) scaled.shift = inNanometres("mm") / unit * map_.shift;
  return isFlirts_ ? toScaledVoxels(input).inverse() * scaled * toScaledVoxels(reference) : scaled;
}

}  // namespace gput::cmds
