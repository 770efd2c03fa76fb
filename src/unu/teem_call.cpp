#include "unu/teem_call.h"

#include <cmath>
#include <deque>

#include "base/error.h"
#include "io/formats/teem/teem_process.h"

namespace gput::unu {
namespace {

// Teem passes this key on with the others, and so shows which input they came from.
constexpr std::string_view kOriginKey = "gput_input";

// Writes input `number` as a NRRD. If its samples are raw in a file already, it writes only a
// header that points to them, and returns that file's descriptor.
std::optional<int> writeInput(Graph& graph, std::span<const Array> inputs, size_t number,
                              const io::TeemFile& file) {
  const Array& array = inputs[number];
  const MappedFile* const raw = array->source ? array->source->file() : nullptr;
  const std::optional<MappedFile::Place> place = raw != nullptr ? raw->place() : std::nullopt;
  Header marked = array->header();
  marked.keyValues.emplace_back(kOriginKey, std::to_string(number));
  file.writeHeader(std::move(marked), place);
  if (place) return place->descriptor;
  graph.retainOnly(inputs.subspan(number + 1));
  graph.drain(array, [&](const gpu::Download& slab) {
    slab([&](io::ConstBytes samples) { file.write(samples); });
  });
  return std::nullopt;
}

// Restores what Teem drops from a header, and revises the key/values that depend on the samples.
Array readOutput(Graph& graph, const TeemCall& call, std::span<const Array> inputs,
                 const io::TeemFile& file) {
  const std::unique_ptr<io::Reader> reader = file.readArray();
  Header header = reader->header();
  if (!header.content.empty()) header.content = header.contentAsOperand();
  const auto mark = std::ranges::find(header.keyValues, kOriginKey, &Field::first);
  if (mark != header.keyValues.end() && !inputs.empty()) {
    const auto number = static_cast<size_t>(toInteger(mark->second).value_or(0));
    const Header& origin = inputs[number < inputs.size() ? number : 0]->header();
    header.keyValues = origin.keyValues;
    header.comments = origin.comments;
    Derivation unknown;
    if (call.movesSamples) {
      header.sampleUnits = origin.sampleUnits;
      unknown.values = Derivation::Values::Kept;
      unknown.axes.assign(origin.axes.size(), {.reach = INFINITY, .combines = true});
    }
    graph.noteDropped(reviseKeys(origin, call.derivation.value_or(unknown), header));
  }
  const std::string& name = inputs.empty() ? std::get<std::string>(call.words[0]) : inputs[0]->name;
  return graph.add(std::make_shared<Source>(name, std::move(header), reader->mappable()));
}

}  // namespace

TeemResult runTeem(Graph& graph, const TeemCall& call) {
  int64_t bytes = 0;
  std::vector<Array> inputs;  // an array that is given twice is written once
  for (const Array& array : call.inputs) {
    bytes += array->header().byteCount();
    if (std::ranges::count(inputs, array) == 0) inputs.push_back(array);
  }
  io::checkTeemCanHold(bytes);
  graph.requireSamples();

  const std::deque<io::TeemFile> inputFiles(inputs.size());
  std::vector<int> descriptors;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (const auto raw = writeInput(graph, inputs, i, inputFiles[i])) descriptors.push_back(*raw);
  }
  const bool readsInPlace = !descriptors.empty();

  Words words;
  std::deque<io::TeemFile> outputFiles;
  auto nextInput = call.inputs.begin();
  for (const auto& word : call.words) {
    if (const auto* const text = std::get_if<std::string>(&word)) {
      words.push_back(*text);
      continue;
    }
    const io::TeemFile& file =
        std::get<TeemCall::Placeholder>(word) == TeemCall::Placeholder::Input
            ? inputFiles[std::ranges::find(inputs, *nextInput++) - inputs.begin()]
            : outputFiles.emplace_back();
    descriptors.push_back(file.number());
    words.push_back(file.path());
  }

  io::TeemOutcome outcome = io::runTeem(words, descriptors);
  // Other data may follow the samples in a file that Teem reads in place, as a TIFF's directories
  // do.
  std::erase_if(outcome.warnings, [&](const std::string& line) {
    return readsInPlace && line.ends_with("not at EOF");
  });
  TeemResult result{.printed = std::make_shared<io::TeemFile>(std::move(outcome.printed)),
                    .inputPath = inputs.empty() ? "" : inputFiles[0].path(),
                    .warnings = std::move(outcome.warnings)};
  if (call.makesArray) result.array = readOutput(graph, call, inputs, *result.printed);
  for (const io::TeemFile& file : outputFiles)
    result.outputs.push_back(readOutput(graph, call, inputs, file));
  return result;
}

}  // namespace gput::unu
