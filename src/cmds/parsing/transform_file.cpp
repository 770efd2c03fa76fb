#include "cmds/parsing/transform_file.h"

#include <cerrno>
#include <cstring>
#include <fstream>

#include "base/error.h"
#include "base/number_rows.h"
#include "base/range.h"
#include "base/text.h"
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
        "and Slicer saves a linear one as .tfm and any other as a displacement field");
  }
  if (bytes.starts_with("MATLAB ")) {
    throw Error(
        "it is a file of MATLAB 5, as SPM writes; save the matrix as text, and give ras:FILE");
  }
  const std::string_view start = bytes.substr(0, 4);
  if (start == "NRRD" || start.starts_with("\x1f\x8b") || bytes.find("n+1") == 344 ||
      bytes.find("n+2") == 4) {
    throw Error(
        "it is a volume, and not a linear transform; if it is a displacement field, give "
        "field:FILE to `reslice --transform`");
  }
  if (has("(TransformParameters ")) {
    throw Error(
        "it holds elastix's parameters; with (ITKTransformOutputFileNameExtension \"tfm\"), "
        "elastix writes a .tfm too, and `transformix -def all` writes a displacement field");
  }
  if (has("src volume info")) {
    throw Error("it is FreeSurfer's .lta; `lta_convert --inlta FILE --outitk t.txt` converts it");
  }
  for (const char* const kind :
       {"BSplineTransform", "BSplineDeformableTransform", "DisplacementFieldTransform"}) {
    if (!has(kind)) continue;
    throw Error(
        "it holds a {}, which gput does not read; `antsApplyTransforms -r FIXED -t FILE -o "
        "[field.nii.gz,1]` converts it to a displacement field",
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

}  // namespace

AffineMap readLinearTransform(const std::string& path, Convention convention) {
  return inContext(path, [&] { return parseTransform(bytesOfTransform(path), convention); });
}

}  // namespace gput::cmds
