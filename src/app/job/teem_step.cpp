#include "app/job/teem_step.h"

#include <cmath>
#include <deque>

#include "base/error.h"

namespace gput::app {
namespace {

// Teem passes this key on with the others, and so shows which input they came from.
constexpr std::string_view kOriginKey = "gput_input";

Derivation unknownMoves(const Header& input) {
  Derivation derivation{.values = Derivation::Values::Kept};
  derivation.axes.assign(input.axes.size(), {.reach = INFINITY, .combines = true});
  return derivation;
}

}  // namespace

void TeemStep::writeInputs(Graph& graph) {
  const std::vector<Array> arrays = std::exchange(call_.inputs, {});
  int64_t bytes = 0;
  for (const Array& array : arrays) bytes += array->header().byteCount();
  inContext(context_, [&] { io::checkTeemCanHold(bytes); });
  for (const Array& array : arrays) {
    const size_t id = std::ranges::find(arrays, array) - arrays.begin();
    operands_.push_back(id);
    if (inputs_.contains(id)) continue;
    Input& input = inputs_[id];
    input.name = array->name;
    input.header = array->header();
    const MappedFile* const file = array->source ? array->source->file() : nullptr;
    input.place = file != nullptr ? file->place() : std::nullopt;
    Header marked = input.header;
    marked.keyValues.emplace_back(kOriginKey, std::to_string(id));
    input.file.writeHeader(std::move(marked), input.place);
    if (input.place) continue;
    std::vector<Array> later(arrays.begin() + static_cast<int64_t>(id), arrays.end());
    std::erase(later, array);
    graph.retainOnly(later);
    graph.drain(array, [&](const gpu::Download& slab) {
      slab([&](io::ConstBytes samples) { input.file.write(samples); });
    });
  }
}

void TeemStep::run() {
  Words words;
  std::vector<int> files;
  for (auto& [id, input] : inputs_) {
    if (input.place) files.push_back(input.place->descriptor);
  }
  std::deque<io::TeemFile> outputs;
  auto operand = operands_.begin();
  for (const auto& word : call_.words) {
    if (const auto* const text = std::get_if<std::string>(&word)) {
      words.push_back(*text);
      continue;
    }
    const bool isInput = std::get<cmds::TeemCall::Place>(word) == cmds::TeemCall::Place::Input;
    const io::TeemFile& file = isInput ? inputs_.at(*operand++).file : outputs.emplace_back();
    files.push_back(file.number());
    words.push_back(file.path());
  }
  inContext(context_, [&] {
    const io::TeemOutcome& outcome = outcome_.emplace(io::runTeem(words, files));
    warnings_ = warningsOf(outcome);
    if (call_.makesArray) result_ = takeBack(outcome.printed);
    for (const io::TeemFile& file : outputs) sideOutputs_.push_back(takeBack(file));
  });
  if (!call_.namesInput) inputs_.clear();
}

// More than the samples may follow in a file that Teem reads in place, as a TIFF's directories do.
// Its own reader has warned of any that should not.
Words TeemStep::warningsOf(const io::TeemOutcome& outcome) const {
  Words warnings = outcome.warnings;
  if (std::ranges::any_of(inputs_,
                          [](const auto& entry) { return entry.second.place.has_value(); })) {
    std::erase_if(warnings, [](const std::string& line) { return line.ends_with("not at EOF"); });
  }
  return warnings;
}

void TeemStep::printTo(io::OutputFile& output) const {
  if (!outcome_) return;
  if (!call_.namesInput) return outcome_->printed.copyTo(output);
  const Input& input = inputs_.at(operands_[0]);
  const std::string stand = ' ' + input.file.path();
  std::string text = outcome_->printed.text();
  const bool hasName = call_.isInputAFile && input.name != io::inputName("-");
  text.replace(text.find(stand), stand.size(), hasName ? ' ' + input.name : "");
  output.write(io::bytesOf(text));
}

TeemStep::Result TeemStep::takeBack(const io::TeemFile& file) const {
  const std::unique_ptr<io::Reader> reader = file.readArray();
  Header header = reader->header();
  if (!header.content.empty()) header.content = header.contentAsOperand();
  Result result;
  const auto mark = std::ranges::find(header.keyValues, kOriginKey, &Field::first);
  if (mark != header.keyValues.end() && !inputs_.empty()) {
    const Header& origin = inputs_.at(toInteger(mark->second).value_or(0)).header;
    header.keyValues = origin.keyValues;
    header.comments = origin.comments;
    if (call_.movesSamples) header.sampleUnits = origin.sampleUnits;
    const Derivation unknown = call_.movesSamples ? unknownMoves(origin) : Derivation{};
    result.droppedKeys = reviseKeys(origin, call_.derivation.value_or(unknown), header);
  }
  const std::string name = operands_.empty() ? context_ : inputs_.at(operands_[0]).name;
  result.array = std::make_shared<FileSource>(name, std::move(header), reader->mappable());
  return result;
}

}  // namespace gput::app
