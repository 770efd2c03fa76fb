#include "app/cli/common_options.h"

#include <algorithm>
#include <filesystem>

#include "app/cli/parser.h"
#include "app/cli/spelling.h"
#include "app/job/output_files.h"
#include "base/environment.h"
#include "cmds/parsing/options.h"

namespace gput::app {
namespace {

using cmds::Option;
using cmds::Options;
using cmds::OutputUse;

bool takesIncoming(const ChainStep& step) { return std::ranges::count(step.operands, "-") > 0; }

cmds::ReportCommand* asTableMaker(cmds::Command& command) {
  auto* const report = command.as<cmds::ReportCommand>();
  return report != nullptr && report->makesTable ? report : nullptr;
}

}  // namespace

Options CommonOptions::declare(cmds::Command& command, const cmds::Usage& usage) {
  const Option device{
      "--device",
      "DEVICE",
      "Where to compute: gpu, cpu, a number from `gput devices`, or part of a "
      "name. Default: $GPUT_DEVICE, else the best GPU, else the CPU, which needs "
      "no driver. By default, a job that would end before a GPU could start runs on the CPU.",
      cmds::storeText(request_.device),
      {"gpu", "cpu"}};
  if (command.as<cmds::Tool>() != nullptr) return {device};

  const bool isList = usage.input == cmds::MainInput::List;
  Options options{
      {"-i,--input", "FILE...",
       isList ? "The files to read, in order; - is the incoming array."
              : "The file, DICOM folder or Zarr store to read; several make a batch. Default: -, "
                "standard input.",
       [this](const Words& files) { inputs_.insert(inputs_.end(), files.begin(), files.end()); }}};
  options[0].mayRepeat = true;
  if (command.outputUse == OutputUse::Documents) {
    options = options + documentOptions();
  } else if (command.outputUse != OutputUse::None) {
    options = options + outputOptions(command.outputUse);
  } else if (asTableMaker(command) != nullptr) {
    options = options + tableOptions();
  }
  if (usage.takesOutputList) options[1].values = "FILE...";
  return options +
         Options{
             {"--files-from", "FILE",
              "Read the input names from this file, one on each line; - is standard input. # "
              "begins a comment.",
              cmds::storeText(isList ? inputList_ : request_.filesFrom)},
             {"--shard", "K/N",
              "Process only every Nth input, starting at number K (from 0), as one task of a "
              "cluster job. With one input and an OME-Zarr output, write that share of the store.",
              [this](const Words& words) {
                const Words parts = split(words[0], '/');
                if (parts.size() != 2) throw UsageError("\"{}\" is not K/N, as in 0/4", words[0]);
                request_.shardCount = parseInteger(parts[1], 1, int64_t{1} << 30);
                request_.shard = parseInteger(parts[0], 0, request_.shardCount - 1);
              }},
             device,
             {"--memory", "SIZE",
              "Memory budget for image buffers, as 64M or 2G; larger arrays are processed in "
              "tiles. Default: $GPUT_MEMORY, else a quarter of the memory available to the "
              "job, or all of a GPU's.",
              cmds::store(request_.memory, parseByteSize)},
             {"--quiet", "", "Print no notes, only warnings and errors.",
              cmds::setTrue(request_.isQuiet)},
             {"--timing", "", "Print the device and where the time went, on standard error.",
              cmds::setTrue(request_.timing)}};
}

Options CommonOptions::optionsFor(cmds::Command& command, const cmds::Usage& usage) {
  Words own;
  for (const Option& option : usage.options) {
    std::ranges::copy(namesOf(option), std::back_inserter(own));
  }
  Options options = declare(command, usage);
  for (Option& option : options) {
    Words names = namesOf(option);
    std::erase_if(names,
                  [&](const std::string& name) { return std::ranges::count(own, name) > 0; });
    option.names = join(names, ",");
  }
  std::erase_if(options, isOperand);
  return options;
}

Option CommonOptions::inputOperand() {
  Option operand = cmds::batchOperand();
  operand.set = [this](const Words& files) {
    for (const std::string& file : files) {
      // A surplus value of some option must not be taken for a file.
      std::error_code absent;
      const std::string path = file.substr(0, file.find('#'));
      const bool isNamed = std::filesystem::exists(path, absent) ||
                           (!toNumber(file) && file.find_first_of("./") != std::string::npos);
      if (!isNamed || !inputs_.empty()) refuseStrayWord(file);
    }
    inputs_ = files;
  };
  return operand;
}

Options CommonOptions::outputOptions(OutputUse use) {
  std::vector<Option> options{
      {"-o,--output", "FILE",
       "The file to write, in the format of its suffix; {stem} is the input's name. Default: -, "
       "NRRD on standard output.",
       [this](const Words& files) { outputs_ = files; }},
      {"-f,--format", "FORMAT",
       "nrrd, png, nifti, metaimage, tiff, ome-zarr, ome-zarr-0.4, npy, gif, pnm, text, vtk or "
       "eps. Default: from the suffix.",
       cmds::store(request_.writeOptions.format, io::parseFormat), io::formatNames()}};
  for (const io::Format& format : io::formats()) {
    for (const io::FormatOption& own : format.options) {
      const auto set = [&](const Words& words) { own.parse(words[0], request_.writeOptions); };
      options.push_back({own.names, own.value, own.help, set, own.choices});
    }
  }
  options.push_back(
      {"--skip-existing", "",
       "Skip inputs whose outputs already exist and are complete, and remove the temporary files "
       "of killed runs. `diff` is never skipped.",
       cmds::setTrue(request_.skipExisting)});
  if (use == OutputUse::Optional)
    options[0].help =
        "Write the report to this .csv or .json instead of printing it: one table for a batch, or "
        "with {stem} one for each input. Any other file gets a picture of the result.";
  if (use == OutputUse::Prefix) {
    options[0].values = "PREFIX";
    options[0].help =
        "The start of each file's name; its folder is created if needed. In a batch, use {stem}, "
        "{dir} or {index}.";
    options[0].required = true;
  }
  return options;
}

Options CommonOptions::tableOptions() {
  return {{"-o,--output", "FILE",
           "Write the report to this .csv or .json instead of printing it: one table for a batch, "
           "or with {stem} one for each input.",
           [this](const Words& files) { outputs_ = files; }},
          {"--skip-existing", "",
           "With {stem} in -o, skip inputs whose tables already exist and hold no error. A table "
           "for a whole batch is always written again.",
           cmds::setTrue(request_.skipExisting)}};
}

Options CommonOptions::documentOptions() {
  return {cmds::required({"-o,--output", "FILE",
                          "The file to write. {stem} is the input's name; {label}, {name} and "
                          "{frame} make one file for each.",
                          [this](const Words& files) { outputs_ = files; }}),
          {"--skip-existing", "", "Skip inputs whose outputs all exist already.",
           cmds::setTrue(request_.skipExisting)}};
}

void CommonOptions::announceOutput(cmds::Command& command) {
  if (auto* const exporter = command.as<cmds::ExportCommand>())
    exporter->outputPattern = outputs_[0];
  cmds::ReportCommand* const report = asTableMaker(command);
  // -f names the format of a picture, whatever its suffix.
  if (report == nullptr || !hasOutput() || request_.writeOptions.format != nullptr) return;
  const std::string& path = outputs_[0];
  const bool isCsv = lowercase(path).ends_with(".csv");
  if (!isCsv && !lowercase(path).ends_with(".json")) {
    if (command.outputUse != OutputUse::None) return;
    throw UsageError("{}: -o takes a .csv or a .json; to print the report, leave -o out", path);
  }
  if (path.find("{frame}") != std::string::npos) {
    throw UsageError("a table holds all the frames, so {{frame}} does not apply");
  }
  report->chooseFormat(isCsv ? cmds::ReportFormat::Csv : cmds::ReportFormat::Json);
  report->writesTableFile = true;
  request_.table = path;
}

void CommonOptions::addStep(std::unique_ptr<cmds::Command> command, const cmds::Usage& usage) {
  ChainStep step{
      std::move(command), {}, usage.input == cmds::MainInput::List, std::exchange(inputList_, {})};
  if (step.hasInputList) step.operands = std::exchange(inputs_, {});
  for (const cmds::NamedFile& file : step.command->files.arrays) step.operands.push_back(file.name);
  if (step.hasInputList && step.operands.empty() && !step.operandList) {
    throw UsageError("give the arrays with -i or --files-from");
  }
  if (outputs_.size() > 1)
    throw UsageError("\"{}\" belongs to no option; -o takes one file here", outputs_[1]);
  if (std::ranges::count(step.operands, "-") > 0 &&
      std::ranges::count(step.operands, cmds::kMainInput) > 0) {
    std::ranges::move(std::exchange(step.command->files.batch, {}), std::back_inserter(inputs_));
  }
  placeMainInput(step.operands);
  if (!inputs_.empty() && hasSteps())
    throw UsageError("-i belongs to the first command of a chain");
  std::ranges::move(std::exchange(inputs_, {}), std::back_inserter(request_.inputs));
  request_.steps.push_back(std::move(step));
}

// Replaces kMainInput by "-", or by the file of -i if another operand takes the incoming array, as
// in `... | gput rmap -m - -i scan.nrrd`.
void CommonOptions::placeMainInput(Words& operands) {
  const auto main = std::ranges::find(operands, cmds::kMainInput);
  if (main == operands.end()) return;
  if (std::ranges::count(operands, "-") == 0) {
    *main = "-";
  } else if (inputs_.size() == 1) {
    *main = std::exchange(inputs_, {})[0];
  } else {
    throw UsageError("another option takes the incoming array, so -i must name one file");
  }
}

Request CommonOptions::makeRequest() {
  for (const ChainStep& step : request_.steps) {
    cmds::Command& command = *step.command;
    const std::string& name = command.verbName;
    if (command.as<cmds::Tool>() != nullptr && request_.steps.size() > 1) {
      throw UsageError("{} cannot be part of a chain", name);
    }
    if (command.as<cmds::ArrayCommand>() == nullptr && &step != &request_.steps.back()) {
      throw UsageError("{} passes no array on, so it must end the chain", name);
    }
    const bool namesFiles = !command.files.batch.empty() && command.files.batch != Words{"-"};
    if (&step != request_.steps.data() && (!takesIncoming(step) || namesFiles)) {
      throw UsageError("after `then`, {} must take the incoming array: write - for it", name);
    }
  }
  chooseInputs();
  chooseOutput();
  if (request_.device.empty()) request_.device = environment("GPUT_DEVICE").value_or("");
  if (const auto memory = environment("GPUT_MEMORY"); memory && !request_.memory) {
    request_.memory = inContext("GPUT_MEMORY", [&] { return parseByteSize(*memory); });
  }
  return request_;
}

void CommonOptions::chooseInputs() {
  const ChainStep& first = request_.steps.front();
  Words& inputs = request_.inputs;
  std::ranges::copy(first.command->files.batch, std::back_inserter(inputs));
  const bool given = !inputs.empty() || request_.filesFrom;
  if (given && !takesIncoming(first)) {
    throw UsageError("no operand is -, so the files of -i would go unused");
  }
  if (std::ranges::count(inputs, "") > 0) throw UsageError("an input's name is empty");
  if (!given && takesIncoming(first)) inputs.emplace_back("-");
}

void CommonOptions::chooseOutput() {
  if (request_.table) return;
  const OutputUse use = request_.lastCommand().outputUse;
  request_.namesFormat = request_.writeOptions.format != nullptr;
  if (hasOutput() || use == OutputUse::Array) request_.output = hasOutput() ? outputs_[0] : "-";
  if (!request_.output) return;
  const std::string& path = *request_.output;
  if (use == OutputUse::Optional && path == "-") {
    throw UsageError("the report goes to standard output, so -o must name a file");
  }
  if (use == OutputUse::None || use == OutputUse::Documents) return;
  if (request_.collector() != nullptr &&
      (request_.shardCount > 1 || path.find("{frame}") != std::string::npos)) {
    throw UsageError("all inputs make one picture, so --shard and {{frame}} do not apply");
  }
  if (use != OutputUse::Prefix) {
    request_.writeOptions.format = formatFor(path, request_.writeOptions.format, request_);
  } else if (path == "-" || path.find("{frame}") != std::string::npos) {
    throw UsageError("-o is how the names of the files begin, and cannot be - or hold {{frame}}");
  }
}

}  // namespace gput::app
