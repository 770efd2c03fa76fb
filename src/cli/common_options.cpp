#include "cli/common_options.h"

#include <algorithm>
#include <filesystem>

#include "cmds/shared/options.h"
#include "core/environment.h"
#include "core/error.h"

namespace gput::cli {
namespace {

using cmds::Option;
using cmds::Role;
using cmds::Words;

size_t countIncoming(const Step& step) { return std::ranges::count(step.operands(), "-"); }

bool isDeviceOrPipe(const std::string& path) {
  std::error_code absent;
  return path.starts_with("/dev/") || std::filesystem::is_other(path, absent);
}

}  // namespace

std::vector<Option> CommonOptions::optionsFor(Role role) {
  const Words formats{"nrrd", "png"};
  const Words byteOrders{"little", "big"};
  const Option device{"--device",
                      "DEVICE",
                      "A number from `gput devices`, gpu, cpu, or part of a name. Default: "
                      "$GPUT_DEVICE, else the best GPU, else the CPU. A job that would end before "
                      "NVIDIA's driver has started stays on the CPU.",
                      cmds::storeText(request_.device),
                      {"gpu", "cpu"}};
  if (role == Role::Tool) return {device};

  std::vector<Option> options{
      {"-i,--input", "FILE...",
       "NRRD or PNG to read. Several make a batch. Default: -, standard input.",
       [this](const Words& files) {
         request_.inputs.insert(request_.inputs.end(), files.begin(), files.end());
         inputJustGiven_ = true;
       }}};
  if (role != Role::Report) {
    options.insert(
        options.end(),
        {{"-o,--output", "FILE",
          "A .nrrd, .nhdr or .png to write. Default: -, NRRD on standard output. In a batch, a "
          "pattern with {stem}, {dir} or {index}. With {frame}, one file for each position on "
          "the last axis.",
          cmds::storeText(request_.output)},
         {"-f,--format", "FORMAT", "nrrd or png. Default: from the suffix.",
          cmds::store(format_,
                      [=](const std::string& word) {
                        return static_cast<io::Format>(parseChoice("format", word, formats));
                      }),
          formats},
         {"-e,--encoding",
          "ENCODING",
          "raw, gzip, bzip2, ascii or hex; gz:9 sets a level. "
          "Default: raw.",
          cmds::store(request_.writeOptions.compression, io::parseEncoding),
          {"raw", "gzip", "bzip2", "ascii", "hex"}},
         {"-en,--endian", "ORDER", "little or big. Default: this machine's.",
          cmds::store(request_.writeOptions.byteOrder,
                      [=](const std::string& word) {
                        return parseChoice("byte order", word, byteOrders) == 0
                                   ? std::endian::little
                                   : std::endian::big;
                      }),
          byteOrders},
         {"--skip-existing", "", "Pass over inputs whose output is already there.",
          cmds::raise(request_.skipExisting)}});
  }
  options.insert(
      options.end(),
      {{"--files-from", "FILE", "Read input names from this file, one a line; - is standard input.",
        cmds::storeText(request_.filesFrom)},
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
       {"--timing", "", "Print the device and where the time went, on standard error.",
        cmds::raise(request_.timing)}});
  return options;
}

void CommonOptions::checkPlace(bool isFirst, bool isLast) {
  if (std::exchange(inputJustGiven_, false) && !isFirst) {
    throw UsageError("-i belongs to the first command of a chain");
  }
  if (request_.output && !isLast) throw UsageError("-o belongs to the last command of a chain");
}

pipeline::Request CommonOptions::makeRequest(
    const std::vector<std::unique_ptr<cmds::Command>>& chain) {
  for (const auto& command : chain) {
    const std::string name = command->usage().name;
    if (command->role() == Role::Tool && chain.size() > 1) {
      throw UsageError("{} cannot be part of a chain", name);
    }
    if (command->role() != Role::Transform && command != chain.back()) {
      throw UsageError("{} passes no array on, so it must end the chain", name);
    }
    const bool namesFiles = !command->files().empty() && command->files() != Words{"-"};
    if (command != chain.front() && (countIncoming(*command) == 0 || namesFiles)) {
      throw UsageError("after `then`, {} must take the incoming array: write - for it", name);
    }
    request_.steps.push_back(command.get());
  }
  chooseInputs(*chain.front());
  chooseOutput(*chain.back());
  if (request_.device.empty()) request_.device = environment("GPUT_DEVICE").value_or("");
  if (const auto memory = environment("GPUT_MEMORY"); memory && !request_.memory) {
    request_.memory = inContext("GPUT_MEMORY", [&] { return parseByteSize(*memory); });
  }
  return request_;
}

void CommonOptions::chooseInputs(const cmds::Command& first) {
  Words& inputs = request_.inputs;
  std::ranges::copy(first.files(), std::back_inserter(inputs));
  const bool given = !inputs.empty() || request_.filesFrom;
  if (given && countIncoming(first) == 0) {
    throw UsageError("no operand is -, so the files of -i would go unused");
  }
  if (std::ranges::count(inputs, "") > 0) throw UsageError("an input's name is empty");
  if (!given && countIncoming(first) > 0) inputs.emplace_back("-");
}

void CommonOptions::chooseOutput(const cmds::Command& last) {
  if (last.role() == Role::Transform && !request_.output) request_.output = "-";
  if (!request_.output) return;
  const std::string& path = *request_.output;
  if (last.role() == Role::Compare && path == "-") {
    throw UsageError("the report goes to standard output, so -o must name a file");
  }
  if (!format_) format_ = io::formatOfSuffix(path);
  if (!format_ && path != "-" && !isDeviceOrPipe(path)) {
    throw UsageError("{}: the name ends in none of .nrrd, .nhdr and .png; give -f nrrd or -f png",
                     path);
  }
  request_.writeOptions.format = format_.value_or(io::Format::Nrrd);
}

}  // namespace gput::cli
