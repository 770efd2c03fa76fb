#include "cmds/files.h"

#include <algorithm>

#include "base/error.h"
#include "cmds/parsing/options.h"

namespace gput::cmds {

void CommandFiles::add(FileKind kind, const std::string& name, const std::string& option,
                       bool reuses) {
  using enum FileKind;
  if (kind == Batch) return batch.push_back(name);
  if (kind == Raw) return rawInputs.push_back(name);
  if (kind == ArrayOutput || kind == TextOutput) return outputs.push_back({kind, name, {option}});
  if (kind == ArrayOrNumber && constantOf(name)) return;
  const auto same = reuses ? std::ranges::find(arrays, name, &NamedFile::name) : arrays.end();
  NamedFile& file = same == arrays.end() ? arrays.emplace_back() : *same;
  file.kind = kind;
  file.name = name;
  file.options.push_back(option);
}

std::optional<size_t> CommandFiles::find(const std::string& option) const {
  for (size_t i = 0; i < arrays.size(); ++i) {
    if (std::ranges::count(arrays[i].options, option) > 0) return i;
  }
  return std::nullopt;
}

NamedFile* CommandFiles::output(const std::string& option) {
  const auto found = std::ranges::find(outputs, Words{option}, &NamedFile::options);
  return found == outputs.end() ? nullptr : &*found;
}

Array JobIo::array(const std::string& option) const {
  const std::optional<size_t> position = files.find(option);
  return position ? arrays[*position] : nullptr;
}

std::vector<Array> JobIo::arraysOf(const std::string& option) const {
  std::vector<Array> found;
  for (size_t i = 0; i < files.arrays.size(); ++i) {
    if (std::ranges::count(files.arrays[i].options, option) > 0) found.push_back(arrays[i]);
  }
  return found;
}

void JobIo::saveFrames(const std::string& option, std::vector<SideOutput> frames) {
  expectFrames(option, std::ssize(frames));
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (!outputs[i].empty() || files.outputs[i].options[0] != option) continue;
    outputs[i] = std::move(frames);
    return;
  }
}

void JobIo::expectFrames(const std::string& option, int64_t count) const {
  for (size_t i = 0; i < frameCounts.size(); ++i) {
    if (files.outputs[i].options[0] != option) continue;
    frameCounts[i] = count;
    std::string name = files.outputs[i].name;
    if (count == 1 || name.find("{frame}") != std::string::npos) continue;
    const size_t start = name.rfind('/') + 1;
    name.insert(std::min(name.size(), name.find('.', start)), "{frame}");
    throw Error("each of the {} frames has its own file for {}; give {} '{}'", count, option,
                option, name);
  }
}

}  // namespace gput::cmds
