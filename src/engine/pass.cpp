#include "engine/pass.h"

#include <map>

namespace gput::engine {

Pass::Pass(const Array& root, std::span<const Array> retained, Goal goal,
           std::function<void()> beforeWork)
    : goal_(goal), beforeWork_(std::move(beforeWork)) {
  std::map<int64_t, Array> found{{root->number, root}};
  for (const Array& array : retained) found.emplace(array->number, array);
  // Inputs have lower numbers, so going backward visits each one that is added.
  for (auto next = found.end(); next != found.begin();) {
    for (const Array& input : (--next)->second->inputs) found.emplace(input->number, input);
  }
  for (const auto& [number, array] : found) {
    Entry entry{array, array->stored ? nullptr : array->source.get(), array->node.get()};
    for (const Array& input : array->inputs) entry.inputs.push_back(idOf(input));
    entries_.push_back(std::move(entry));
  }
  for (const Array& array : retained) entries_[idOf(array)].isRetained = true;
  root_ = idOf(root);
}

size_t Pass::idOf(const Array& array) const {
  const auto numberOf = [](const Entry& entry) { return entry.array->number; };
  return std::ranges::lower_bound(entries_, array->number, {}, numberOf) - entries_.begin();
}

BoxSink::BoxSink(std::vector<Box> regions, Tiling chunks, SampleType type, Graph::BoxReceiver take)
    : regions_(std::move(regions)),
      chunks_(std::move(chunks)),
      sampleBytes_(sizeOf(type)),
      take_(std::move(take)) {
  output = makeHeader(SampleType::UChar, {1});
}

Parts BoxSink::parts(const Box&, PartSize size) const {
  // Each region's boxes, by the number of the part after its last.
  const auto tilings = std::make_shared<std::map<int64_t, Tiling>>();
  int64_t count = 0;
  for (const Box& region : regions_) {
    const Tiling boxes = chunks_.grouped(region, size.preferred);
    tilings->emplace(count += boxes.count(), boxes);
  }
  return {count, [tilings](int64_t number) {
            const auto& [end, boxes] = *tilings->upper_bound(number);
            const Box box = boxes.tile(number - (end - boxes.count()));
            return Part{{{0, box}}, box};
          }};
}

Pass passWriting(const Array& array, std::shared_ptr<Node> root) {
  if (!root) root = std::make_shared<Sink>(array->header(), nullptr);
  const Vertex vertex{
      .ownHeader = root->output, .number = INT64_MAX, .node = root, .inputs = {array}};
  return {std::make_shared<Vertex>(vertex), {}, Pass::Goal::Consume};
}

}  // namespace gput::engine
