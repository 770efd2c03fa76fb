#pragma once

#include "cmds/command.h"
#include "cmds/shared/json.h"
#include "cmds/shared/options.h"

namespace gput::cmds {

// A command that says something about each of its files, as text or as one JSON document.
class FileReport : public Command {
 public:
  [[nodiscard]] Role role() const override { return Role::Report; }
  [[nodiscard]] Words files() const override { return files_; }

  void reportFailure(const std::string& path, const std::string& message) override {
    entries_.push_back({{"file", path}, {"error", message}});
  }

  int finish(bool succeeded) override {
    if (json_) printJson({{"files", entries_}});
    return Command::finish(succeeded);
  }

 protected:
  std::vector<Option> reportOptions() {
    return {{"", "FILE...", "NRRD or PNG files. Default: -, standard input or the chain's array.",
             [this](const Words& words) { files_ = words; }},
            jsonOption(json_)};
  }

  void addEntry(const std::string& path, const std::string& text, const Json& facts) {
    if (!json_) {
      const std::string title =
          isBatch ? (entries_.empty() ? "==> " : "\n==> ") + path + " <==\n" : "";
      io::printText(title + text);
    }
    entries_.push_back({{"file", path}});
    entries_.back().update(facts);
  }

 private:
  Words files_;
  bool json_ = false;
  Json entries_ = Json::array();
};

// For a command that makes no array: it passes on the header, and may survey the samples.
class Inspection : public Map {
 public:
  Inspection(const Header& input, std::shared_ptr<Survey> looksAtSamples) {
    output = input;
    derivation.values = Derivation::Values::Kept;
    survey = std::move(looksAtSamples);
  }

  void apply(gpu::Device&, Slabs, const Slab&) override {}
};

}  // namespace gput::cmds
