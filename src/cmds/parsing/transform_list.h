#pragma once

#include "cmds/parsing/transform_file.h"
#include "cmds/usage.h"
#include "ops/reslice/transform.h"

namespace gput::cmds {

// One word of a list of transforms, such as t.tfm, fsl:t.mat, inverse:t.mat or warp.nii.gz. Throws
// UsageError.
struct TransformName {
  explicit TransformName(const std::string& word);

  Convention convention = Convention::Unnamed;
  bool isInverted = false;
  bool isField = false;  // by its suffix, or the prefix field:
  std::string path;
};

// An option that lists transforms in ANTs' order: a point of the result goes through the first one
// first. FSL FLIRT matrices cannot be mixed with other kinds.
class TransformList {
 public:
  enum class Takes { Linear, Fields };

  // Returns the option, whose setter adds the files to the command's.
  Option option(std::string name, std::string help, Takes takes, CommandFiles& files);

  // Call this from the command's check(). Throws UsageError. `hasReference` is true if the result's
  // grid comes from a file, as FLIRT's matrices need.
  void check(bool hasReference) const;

  [[nodiscard]] bool empty() const { return names_.empty(); }

  // Reads the job's files, and returns the map from points of `reference` to those of `input`. That
  // is the identity if the list is empty. `reference` must come from Geometry::seenFrom(input).
  ops::Transform inWorld(Graph& graph, const JobIo& job, const Geometry& input,
                         const Geometry& reference);

  bool isInverted = false;  // for the whole list

 private:
  void readLinearMembers(const JobIo& job);

  std::string option_;
  std::vector<TransformName> names_;
  std::vector<size_t> rawPlaces_;  // of each name, in JobIo::rawPaths

  // What was read last: the paths, and the linear map before each field and after the last.
  Words paths_;
  std::vector<AffineMap> linearRuns_;
};

}  // namespace gput::cmds
