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

  std::string summary() override {
    if (format != ReportFormat::Json) return "";
    return textOf({{"files", std::exchange(entries_, Json::array())}});
  }

 protected:
  Options reportOptions() { return Options{batchOperand()} + formatOptions(*this); }

  // Records one file's facts. Returns `text` under a title, or nothing if the output is JSON.
  std::string addEntry(const ReportContext& job, const std::string& text, const Json& facts) {
    const std::string title =
        job.isBatch ? (entries_.empty() ? "==> " : "\n==> ") + job.file + " <==\n" : "";
    entries_.push_back({{"file", job.file}});
    entries_.back().update(facts);
    return format == ReportFormat::Json ? "" : title + text;
  }

 private:
  Json entries_ = Json::array();
};

}  // namespace gput::cmds
