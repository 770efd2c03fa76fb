#pragma once

#include "cmds/command.h"
#include "cmds/reports/json.h"
#include "cmds/parsing/options.h"

namespace gput::cmds {

// A command that says something about each of its files, as text or as one JSON document.
class FileReport : public Command {
 public:
  [[nodiscard]] Role role() const override { return Role::Report; }
  [[nodiscard]] Words files() const override { return files_; }

  void noteFailure(const std::string& path, const std::string& message) override {
    entries_.push_back({{"file", path}, {"error", message}});
  }

  Closing close(bool succeeded) override {
    return {succeeded ? 0 : 1, json_ ? textOf({{"files", entries_}}) : ""};
  }

 protected:
  std::vector<Option> reportOptions() {
    return {{"", "FILE...", "The files. Default: -, standard input or the chain's array.",
             [this](const Words& words) { files_ = words; }},
            jsonOption(json_)};
  }

  // Returns what to print now.
  std::string addEntry(const ReportContext& job, const std::string& text, const Json& facts) {
    const std::string title =
        job.isBatch ? (entries_.empty() ? "==> " : "\n==> ") + job.file + " <==\n" : "";
    entries_.push_back({{"file", job.file}});
    entries_.back().update(facts);
    return json_ ? "" : title + text;
  }

 private:
  Words files_;
  bool json_ = false;
  Json entries_ = Json::array();
};

}  // namespace gput::cmds
