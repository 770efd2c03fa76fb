#include "cmds/parsing/transform_list.h"

#include <map>

#include "array/geometry/length.h"
#include "base/error.h"
#include "base/words.h"
#include "ops/rearrange/reshape.h"

namespace gput::cmds {
namespace {

bool hasAnySuffix(const std::string& path, const Words& suffixes) {
  return std::ranges::any_of(
      suffixes, [&](const std::string& suffix) { return lowercase(path).ends_with(suffix); });
}

bool hasSuffixOfNifti(const std::string& path) {
  return hasAnySuffix(path, {".nii", ".nii.gz", ".hdr", ".hdr.gz", ".img", ".img.gz"});
}

bool hasSuffixOfField(const std::string& path) {
  return hasSuffixOfNifti(path) ||
         hasAnySuffix(path, {".nrrd", ".nhdr", ".mha", ".mhd", ".zarr", ".zarr/"});
}

// ITK converts a NIfTI's grid to millimetres, and not its vectors. It reads no unit from another
// format, whose vectors are therefore in the unit of its grid.
Array withUnitOfVectors(Graph& graph, const Array& field, const std::string& path) {
  Header header = field->header();
  const std::string unit = Geometry(header).unit;
  if (hasSuffixOfNifti(path) || inNanometres(header.sampleUnits) > 0 ||
      ratioOfUnits(unit, "mm") == 1)
    return field;
  header.sampleUnits = unit;
  return ops::withHeader(graph, field, header);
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
  isField = takes("field:");
  isInverted = isInverted || takes("inverse:");
  isField = isField || hasSuffixOfField(path);
  if (path.empty()) throw UsageError("a file must follow {}", word);
  if (isField && convention > Convention::Lps) {
    throw UsageError(
        "{}: ras: and fsl: are for matrices, and a field is read as ITK's; `wb_command "
        "-convert-warpfield` converts others",
        word);
  }
}

Option TransformList::option(std::string name, std::string help, Takes takes, CommandFiles& files) {
  option_ = name;
  const auto addAll = [this, takes, &files](const Words& words) {
    for (const std::string& word : words) {
      const TransformName& added = names_.emplace_back(word);
      if (added.isField && takes == Takes::Linear) {
        throw UsageError("{} would be a displacement field; give a linear transform, as a .tfm",
                         added.path);
      }
      // A field is listed as both, so that no output may replace it.
      rawPlaces_.push_back(files.rawInputs.size());
      files.add(FileKind::Raw, added.path);
      if (added.isField) files.add(FileKind::Array, added.path, option_);
    }
  };
  return {.names = std::move(name),
          .values = "FILE...",
          .help = std::move(help),
          .set = addAll,
          .mayRepeat = true};
}

void TransformList::check(bool hasReference) const {
  for (const TransformName& name : names_) {
    if (!name.isField || (!name.isInverted && !isInverted)) continue;
    throw UsageError(
        "{} is a displacement field, which is not inverted here; give the inverse field, from "
        "`register --save-inverse` or ANTs' 1InverseWarp.nii.gz",
        name.path);
  }
  const auto flirts = std::ranges::count(names_, Convention::Fsl, &TransformName::convention);
  if (flirts > 0 && flirts < std::ssize(names_)) {
    throw UsageError(
        "FLIRT's matrices cannot be listed with others, since the grids between them are "
        "unknown; c3d_affine_tool -fsl2ras converts one");
  }
  if (flirts > 0 && !hasReference) {
    throw UsageError("FLIRT's matrices need both grids; give the other file as --like");
  }
}

// Jobs that name the same files share one reading, since the files may be pipes.
void TransformList::readLinearMembers(const JobIo& job) {
  Words paths;
  for (const size_t place : rawPlaces_) paths.push_back(job.rawPaths[place]);
  if (paths == paths_) return;
  std::vector<AffineMap> runs(1);
  for (size_t i = 0; i < names_.size(); ++i) {
    if (names_[i].isField) {
      runs.emplace_back();
      continue;
    }
    const AffineMap member = readLinearTransform(paths[i], names_[i].convention);
    runs.back() = (names_[i].isInverted ? member.inverse() : member) * runs.back();
  }
  if (!std::ranges::all_of(runs, &AffineMap::isInvertible))
    throw Error("together the transforms flatten the volume");
  if (isInverted) runs[0] = runs[0].inverse();
  linearRuns_ = std::move(runs);
  paths_ = std::move(paths);
}

ops::Transform TransformList::inWorld(Graph& graph, const JobIo& job, const Geometry& input,
                                      const Geometry& reference) {
  if (empty()) return {};
  readLinearMembers(job);
  const auto inWorldUnit = [&](AffineMap map) {
    map.shift = 1 / ops::millimetresPerUnit(input, reference) * map.shift;
    return map;
  };
  const AffineMap first = inWorldUnit(linearRuns_[0]);
  if (names_[0].convention == Convention::Fsl) {
    return toScaledVoxels(input).inverse() * first * toScaledVoxels(reference);
  }
  ops::Transform transform = first;
  const std::vector<Array> fields = job.arraysOf(option_);
  for (size_t i = 0, field = 0; i < names_.size(); ++i) {
    if (!names_[i].isField) continue;
    if (input.namesSides() && !Geometry(fields[field]->header()).isOriented()) {
      throw Error(
          "the field {} has no orientation, and the input has; `geometry --like` the fixed image "
          "gives it one",
          fields[field]->name);
    }
    transform.steps.emplace_back(withUnitOfVectors(graph, fields[field], paths_[i]));
    transform.steps.emplace_back(inWorldUnit(linearRuns_[++field]));
  }
  return transform;
}

}  // namespace gput::cmds
