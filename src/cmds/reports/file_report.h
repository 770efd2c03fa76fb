#pragma once

#include "cmds/parsing/options.h"
#include "cmds/reports/json.h"

namespace gput::cmds {

// A command that prints facts about each of its files, as text or, with --json, as one document.
class FileReport : public ReportCommand {
 public:
  void noteFailure(const std::string& path, const std::string& message) override {
    entries_.push_back({{"file", path}, {"error", message}});
  }

  std::string summary() override { return json_ ? textOf({{"files", entries_}}) : ""; }

 protected:
  Options reportOptions() { return {batchOperand(), jsonOption(json_)}; }

  // Records one file's facts. Returns `text` under a title, or nothing if the output is JSON.
  std::string addEntry(const ReportContext& job, const std::string& text, const Json& facts) {
    const std::string title =
        job.isBatch ? (entries_.empty() ? "==> " : "\n==> ") + job.file + " <==\n" : "";
    entries_.push_back({{"file", job.file}});
    entries_.back().update(facts);
    return json_ ? "" : title + text;
  }

 private:
  bool json_ = false;
  Json entries_ = Json::array();
};

}  // namespace gput::cmds
