#include "io/formats/nifti/fsl_gradients.h"

#include <fmt/ranges.h>

#include <filesystem>

#include "array/geometry/measurement_frame.h"
#include "array/keys/gradients.h"
#include "array/values/value_kind.h"
#include "base/error.h"
#include "base/folder.h"
#include "base/number_rows.h"
#include "io/formats/table.h"
#include "io/limits.h"
#include "io/messages.h"

namespace gput::io {
namespace {

struct FslFiles {
  std::string bValues;
  std::string directions;
};

std::string withoutSuffix(const std::string& path) {
  return std::filesystem::path(path).replace_filename(stemOf(path));
}

FslFiles fslFilesNamed(const std::string& stem) { return {stem + ".bval", stem + ".bvec"}; }

// The names of dcm2niix and BIDS come first. FSL's own tools and the HCP have data.nii.gz.
std::optional<FslFiles> fslFilesBeside(const std::string& path) {
  const std::string stem = withoutSuffix(path);
  std::vector<FslFiles> names{fslFilesNamed(stem), {stem + ".bvals", stem + ".bvecs"}};
  if (stemOf(path) == "data") {
    const std::filesystem::path folder = std::filesystem::path(path).parent_path();
    names.push_back({folder / "bvals", folder / "bvecs"});
  }
  for (const FslFiles& files : names) {
    if (isRegularFile(files.bValues) && isRegularFile(files.directions)) return files;
  }
  return std::nullopt;
}

std::vector<NumberRow> rowsOfFile(const std::string& path) {
  return inContext(path, [&] {
    InputFile file(path);
    if (file.remaining() > int64_t{kMaxHeaderBytes}) throw Error("it is too long for gradients");
    return parseNumberRows(file.readText());
  });
}

std::vector<double> readBValues(const std::string& path) {
  std::vector<double> values;
  for (const auto& [line, numbers] : rowsOfFile(path)) {
    for (const double value : numbers) {
      if (!(value >= 0 && std::isfinite(value)))
        throw Error("{}: line {}: {} is no b-value", path, line, value);
      values.push_back(value);
    }
  }
  return values;
}

// Three rows, or else three columns. Some programs give an unweighted volume NaN.
std::vector<Vector3> readDirections(const std::string& path) {
  const std::vector<NumberRow> rows = rowsOfFile(path);
  const bool isByRows = rows.size() == 3;
  std::vector<Vector3> directions(isByRows ? rows[0].numbers.size() : rows.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    const auto& [line, numbers] = rows[i];
    if (numbers.size() != (isByRows ? directions.size() : 3)) {
      throw Error(
          "{}: line {} has {}, not {}; there must be three rows of equal length, or three columns",
          path, line, counted(std::ssize(numbers), "number"), isByRows ? directions.size() : 3);
    }
    for (size_t j = 0; j < numbers.size(); ++j)
      (isByRows ? directions[j][i] : directions[i][j]) = numbers[j];
  }
  for (size_t volume = 0; Vector3 & direction : directions) {
    if (std::ranges::all_of(direction, [](double part) { return std::isnan(part); }))
      direction = {};
    if (!std::isfinite(length(direction)))
      throw Error("{}: the direction of volume {} is not finite", path, volume);
    ++volume;
  }
  return directions;
}

// In FSL's frame. A direction that is shorter than the others lessens its b-value, as in MRtrix.
std::vector<Gradient> readFslFiles(const FslFiles& files) {
  const std::vector<double> bValues = readBValues(files.bValues);
  const std::vector<Vector3> directions = readDirections(files.directions);
  if (bValues.size() != directions.size()) {
    throw Error("{} has {}, but {} has {}", files.bValues, counted(std::ssize(bValues), "b-value"),
                files.directions, counted(std::ssize(directions), "direction"));
  }
  double longest = 0;
  for (const Vector3& direction : directions) longest = std::max(longest, length(direction));
  std::vector<Gradient> gradients;
  for (size_t i = 0; i < bValues.size(); ++i) {
    Gradient& gradient = gradients.emplace_back(Gradient{bValues[i]});
    constexpr double kNegligible = 1e-6;
    if (length(directions[i]) < kNegligible) continue;
    gradient.direction = unit(directions[i]);
    constexpr double kRounded = 0.98;
    if (const double share = length(directions[i]) / longest; share < kRounded) {
      gradient.bValue *= share * share;
    }
  }
  return gradients;
}

AffineMap fslFrameToLps(const Header& header) {
  const Geometry grid(header);
  AffineMap frame = voxelFrameOf(grid);
  auto& [x, y, z] = frame.columns;
  if (grid.isOriented() && dot(cross(x, y), z) > 0) x = -1 * x;
  return frame;
}

// Returns the gradients in FSL's frame. A mask that was made from a scan gets none.
std::optional<std::vector<Gradient>> fslGradientsOf(const Header& header) {
  std::optional<std::vector<Gradient>> gradients = gradientsOf(header);
  if (!gradients || isMaskOrLabels(header)) return std::nullopt;
  const AffineMap toFsl = fslFrameToLps(header).transposed();
  for (Gradient& gradient : *gradients) gradient.direction = toFsl.ofVector(gradient.direction);
  return gradients;
}

// dwi.nii and dwi.nii.gz share their gradients.
std::optional<std::string> otherNiftiBeside(const std::string& path) {
  for (const char* const suffix : {".nii", ".nii.gz", ".hdr", ".hdr.gz"}) {
    std::string other = withoutSuffix(path) + suffix;
    std::error_code absent;
    if (isRegularFile(other) && !std::filesystem::equivalent(other, path, absent)) return other;
  }
  return std::nullopt;
}

void writeFslFiles(Destination& to, const FslFiles& names, const std::vector<Gradient>& gradients) {
  std::array<std::vector<double>, 4> rows;
  for (const Gradient& gradient : gradients) {
    rows[0].push_back(gradient.bValue);
    // Rounded to seven places, so that a component that should be 0 is exactly 0.
    for (size_t i = 0; i < 3; ++i)
      rows[i + 1].push_back(std::round(gradient.direction[i] * 1e7) / 1e7 + 0);
  }
  const auto write = [&](const std::string& path, std::span<const std::vector<double>> some) {
    OutputFile& file = to.addSideFile(path);
    for (const auto& row : some) file.write(bytesOf(fmt::format("{:.7g}\n", fmt::join(row, " "))));
  };
  inContext(names.bValues, [&] { write(names.bValues, std::span(rows).first(1)); });
  inContext(names.directions, [&] { write(names.directions, std::span(rows).last(3)); });
}

}  // namespace

void readFslGradients(const std::string& path, Header& header, Words& warnings) {
  const std::optional<FslFiles> files = fslFilesBeside(path);
  if (!files) return;
  std::vector<Gradient> gradients = readFslFiles(*files);
  if (volumeCountOf(header) != std::ssize(gradients)) {
    return warnings.push_back(fmt::format("ignored {}, whose {} do not fit this {} array",
                                          files->bValues, counted(std::ssize(gradients), "b-value"),
                                          header.shapeText()));
  }
  const AffineMap toLps = fslFrameToLps(header);
  for (Gradient& gradient : gradients) gradient.direction = toLps.ofVector(gradient.direction);
  setGradients(header, gradients);
}

void writeFslGradients(Destination& to, const Header& header) {
  const std::string& path = to.path;
  const std::optional<std::vector<Gradient>> gradients = fslGradientsOf(header);
  std::error_code absent;
  if (path == "-" || path.starts_with("/dev/") || std::filesystem::is_other(path, absent)) {
    if (gradients)
      printNote(
          "a NIfTI in a pipe has no .bval and .bvec, so the diffusion gradients are lost; a NRRD "
          "holds them");
    return;
  }
  const std::optional<FslFiles> older = fslFilesBeside(path);
  if (!gradients) {
    if (older && volumeCountOf(header) == std::ssize(readBValues(older->bValues))) {
      throw Error(
          "the result has no diffusion gradients, but {} and {} would pass for its own; move them "
          "away, or give another -o",
          older->bValues, older->directions);
    }
    return;
  }
  if (const std::optional<std::string> other = older ? otherNiftiBeside(path) : std::nullopt) {
    if (areAlike(readFslFiles(*older), *gradients)) return;
    throw Error("its gradients would replace those of {}, in {}; give another -o", *other,
                older->directions);
  }
  writeFslFiles(to, older.value_or(fslFilesNamed(withoutSuffix(path))), *gradients);
}

}  // namespace gput::io
