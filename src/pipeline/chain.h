#pragma once

#include <memory>
#include <vector>

#include "core/keys/keys.h"
#include "pipeline/input_opener.h"
#include "pipeline/stage.h"

namespace gput::pipeline {

// One array of a job: a file, or what a step makes from earlier arrays.
struct Link {
  std::shared_ptr<Input> file;
  Step* step = nullptr;
  std::vector<size_t> inputs;
  std::vector<Header> inputHeaders;
  std::unique_ptr<Stage> stage;
  DroppedKeys droppedKeys;

  [[nodiscard]] const Header& header() const { return file ? file->header() : stage->output; }
};

// The arrays of a job, each after those it is made from. Building it checks every header.
class Chain {
 public:
  explicit Chain(const InputOpener& opener) : opener_(opener) {}

  // Starts the chain with the array that "-" means for the first step.
  void start(std::shared_ptr<Input> file);

  // Opens the step's other operands, and builds its stage.
  void append(Step& step);

  // Builds a stage anew, from headers that a survey may have completed since.
  void rebuild(size_t index);

  [[nodiscard]] const std::vector<Link>& links() const { return links_; }
  [[nodiscard]] const Header& result() const { return links_.back().header(); }

 private:
  // The file that a link's array was first read from.
  [[nodiscard]] const std::string& sourceName(size_t index) const;

  const InputOpener& opener_;
  std::vector<Link> links_;
};

}  // namespace gput::pipeline
