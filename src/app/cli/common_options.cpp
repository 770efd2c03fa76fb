#include "app/cli/common_options.h"

#include <algorithm>

#include "app/cli/spelling.h"
#include "app/job/output_files.h"
#include "base/environment.h"
#include "base/error.h"
#include "cmds/parsing/options.h"
#include "io/formats/gif/gif.h"

namespace gput::app {
namespace {

using cmds::Option;
using cmds::Role;

bool takesIncoming(const Step& step) { return std::ranges::count(step.operands, "-") > 0; }

}  // namespace

std::vector<Option> CommonOptions::optionsFor(Role role, bool gathersInputs) {
  const Option device{"--device",
                      "DEVICE",
                      "A number from `gput devices`, gpu, cpu, or part of a name. Default: "
                      "$GPUT_DEVICE, else the best GPU, else the CPU, which needs no driver. A job "
                      "too short to repay the start of a GPU stays on the CPU.",
                      cmds::storeText(request_.device),
                      {"gpu", "cpu"}};
  if (role == Role::Tool) return {device};

  std::vector<Option> options{
      {"-i,--input", "FILE...",
       "The array to read. Several make a batch. Default: -, standard input.",
       [this](const Words& files) {
         std::ranges::copy(files, std::back_inserter(inputsJustGiven_));
       }}};
  options[0].mayRepeat = true;
  Option list{
      "--files-from", "FILE",
      "Read input names from this file, one a line; - is standard input. # begins a comment.",
      cmds::storeText(request_.filesFrom)};
  if (gathersInputs) {
    options[0].help = "The arrays to take, in order; - is the incoming one.";
    options[0].set = [this](const Words& files) {
      std::ranges::copy(files, std::back_inserter(gathered_.operands));
    };
    list.set = cmds::storeText(gathered_.operandList);
  }
  if (role != Role::Report) std::ranges::move(outputOptions(role), std::back_inserter(options));
  options.insert(
      options.end(),
      {list,
       {"--shard", "K/N", "Take every Nth input, starting at number K. The first is 0.",
        [this](const Words& words) {
          const Words parts = split(words[0], '/');
          if (parts.size() != 2) throw UsageError("\"{}\" is not K/N, as in 0/4", words[0]);
          request_.shardCount = parseInteger(parts[1], 1, int64_t{1} << 30);
          request_.shard = parseInteger(parts[0], 0, request_.shardCount - 1);
        }},
       device,
       {"--memory", "SIZE",
        "Budget for sample buffers, as 64M or 2G. Default: $GPUT_MEMORY, else a quarter of the "
        "memory that the job may use, or all of a GPU's.",
        cmds::store(request_.memory, parseByteSize)},
       {"--quiet", "", "Print no notes, only warnings and errors.", cmds::raise(request_.isQuiet)},
       {"--timing", "", "Print the device and where the time went, on standard error.",
        cmds::raise(request_.timing)}});
  return options;
}

std::vector<Option> CommonOptions::optionsFor(cmds::Command& command) {
  Words own;
  for (const Option& option : command.usage().options) {
    std::ranges::copy(namesOf(option), std::back_inserter(own));
  }
  std::vector<Option> options = optionsFor(command.role(), command.gathersInputs());
  for (Option& option : options) {
    Words names = namesOf(option);
    std::erase_if(names,
                  [&](const std::string& name) { return std::ranges::count(own, name) > 0; });
    option.names = join(names, ",");
  }
  std::erase_if(options, isOperand);
  return options;
}

std::vector<Option> CommonOptions::outputOptions(Role role) {
  const Words intents{"perceptual", "relative", "saturation", "absolute", "none"};
  const Words byteOrders{"little", "big"};
  std::vector<Option> options{
      {"-o,--output", "FILE",
       "A .nrrd, .nhdr, .nii, .nii.gz, .tif, .ome.tif, .npy, .png, .gif, .pgm, .ppm, .txt, .vtk or "
       ".eps "
       "to write. Default: -, NRRD on standard output. In a batch, a pattern with {stem}, {dir} or "
       "{index}. With {frame}, one file for each position on the last axis.",
       cmds::storeText(request_.output)},
      {"-f,--format", "FORMAT",
       "nrrd, png, nifti, tiff, npy, gif, pnm, text, vtk or eps. Default: from the suffix.",
       cmds::store(request_.writeOptions.format, io::parseFormat), io::formatNames()},
      {"-e,--encoding",
       "ENCODING",
       "raw, gzip, bzip2, ascii or hex; gz:9 sets a level. "
       "Default: raw.",
       cmds::store(request_.writeOptions.compression, io::parseEncoding),
       {"raw", "gzip", "bzip2", "ascii", "hex"}},
      {"-en,--endian", "ORDER", "little or big. Default: this machine's.",
       cmds::store(request_.writeOptions.byteOrder,
                   [=](const std::string& word) {
                     return parseChoice("byte order", word, byteOrders) == 0 ? std::endian::little
                                                                             : std::endian::big;
                   }),
       byteOrders},
      {"-od,--outputdata", "NAME", "The data file of a .nhdr. Default: named after it.",
       cmds::storeText(request_.writeOptions.dataFile)},
      {"-srgb", "INTENT", "Mark a PNG as sRGB: perceptual, relative, saturation, absolute or none.",
       cmds::store(request_.writeOptions.srgbIntent,
                   [=](const std::string& word) {
                     const auto intent = static_cast<int>(parseChoice("intent", word, intents));
                     return intents[intent] == "none" ? std::nullopt : std::optional(intent);
                   }),
       intents},
      {"--fps", "N", "Frames a second in a GIF, up to 50. Default: 25.",
       cmds::store(request_.writeOptions.framesPerSecond, io::parseFrameRate)},
      {"--skip-existing", "",
       "Pass over inputs whose output is already there and whole, and remove the hidden files of "
       "killed runs. A comparison is always made again.",
       cmds::raise(request_.skipExisting)}};
  if (role == Role::Split) {
    options[0].values = "PREFIX";
    options[0].help =
        "How each name begins; its folder is made if need be. In a batch, a pattern with {stem}, "
        "{dir} or {index}.";
    options[0].required = true;
  }
  return options;
}

void CommonOptions::addStep(cmds::Command& command, bool isLast) {
  Step step = std::exchange(gathered_, {});
  step.command = &command;
  if (!command.gathersInputs()) {
    step.operands = command.operands();
  } else if (step.operands.empty() && !step.operandList) {
    throw UsageError("give the arrays with -i or --files-from");
  }
  placeMainInput(step.operands);
  if (!inputsJustGiven_.empty() && !request_.steps.empty()) {
    throw UsageError("-i belongs to the first command of a chain");
  }
  if (request_.output && !isLast) throw UsageError("-o belongs to the last command of a chain");
  std::ranges::move(std::exchange(inputsJustGiven_, {}), std::back_inserter(request_.inputs));
  request_.steps.push_back(std::move(step));
}

// As in `... | gput rmap -m - -i scan.nrrd`, where the map is what comes in.
void CommonOptions::placeMainInput(Words& operands) {
  const auto main = std::ranges::find(operands, cmds::kMainInput);
  if (main == operands.end()) return;
  if (std::ranges::count(operands, "-") == 0) {
    *main = "-";
  } else if (inputsJustGiven_.size() == 1) {
    *main = std::exchange(inputsJustGiven_, {})[0];
  } else {
    throw UsageError("another option takes the incoming array, so -i must name one file");
  }
}

Request CommonOptions::makeRequest() {
  for (const Step& step : request_.steps) {
    cmds::Command& command = *step.command;
    const std::string name = command.usage().name;
    if (command.role() == Role::Tool && request_.steps.size() > 1) {
      throw UsageError("{} cannot be part of a chain", name);
    }
    if (command.role() != Role::Transform && &step != &request_.steps.back()) {
      throw UsageError("{} passes no array on, so it must end the chain", name);
    }
    const bool namesFiles = !command.files().empty() && command.files() != Words{"-"};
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
  const Step& first = request_.steps.front();
  Words& inputs = request_.inputs;
  std::ranges::copy(first.command->files(), std::back_inserter(inputs));
  const bool given = !inputs.empty() || request_.filesFrom;
  if (given && !takesIncoming(first)) {
    throw UsageError("no operand is -, so the files of -i would go unused");
  }
  if (std::ranges::count(inputs, "") > 0) throw UsageError("an input's name is empty");
  if (!given && takesIncoming(first)) inputs.emplace_back("-");
}

void CommonOptions::chooseOutput() {
  const Role role = request_.lastCommand().role();
  request_.namesFormat = request_.writeOptions.format != nullptr;
  if ((role == Role::Transform || role == Role::Gather) && !request_.output) request_.output = "-";
  if (!request_.output) return;
  const std::string& path = *request_.output;
  if (role == Role::Compare && path == "-") {
    throw UsageError("the report goes to standard output, so -o must name a file");
  }
  if (role == Role::Report) return;
  if (role == Role::Gather &&
      (request_.shardCount > 1 || path.find("{frame}") != std::string::npos)) {
    throw UsageError("all inputs make one picture, so --shard and {{frame}} do not apply");
  }
  if (role != Role::Split) {
    request_.writeOptions.format = formatFor(path, request_.writeOptions.format, request_);
  } else if (path == "-" || path.find("{frame}") != std::string::npos) {
    throw UsageError("-o is how the names of the files begin, and cannot be - or hold {{frame}}");
  }
}

}  // namespace gput::app
