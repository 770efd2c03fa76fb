#include "pipeline/executor.h"

namespace gput::pipeline {

Executor::Executor(Chain& chain, Plan plan, gpu::Device& device, Progress& progress)
    : chain_(chain), plan_(std::move(plan)), device_(device), progress_(progress) {
  for (const Link& link : chain.links()) {
    const Keeping keeping = plan_.keeping[caches_.size()];
    if (keeping == Keeping::Spool) link.file->spool();
    caches_.emplace_back(device, link.header(), keeping == Keeping::Hold, [&](Range wanted) {
      return link.file ? read(*link.file, wanted) : compute(link, wanted);
    });
    if (link.stage && link.stage->survey) sweeps_ += link.stage->survey->passesLeft();
  }
}

void Executor::survey(bool forBatch) {
  const std::vector<Link>& links = chain_.links();
  for (size_t index = 0; index < links.size(); ++index) {
    if (links[index].file) continue;
    chain_.rebuild(index);
    Stage& stage = *links[index].stage;
    while (stage.survey && stage.survey->passesLeft() > 0) {
      sweep(links[index], *stage.survey);
      if (forBatch && index + 1 == links.size()) return;
      stage.survey->endPass();
    }
    stage.settle();
  }
}

void Executor::drain(const std::function<void(gpu::Download)>& take) {
  const Progress::Part thisSweep(progress_, {sweepsDone_, sweeps_}, {0, sweeps_});
  const Link& last = chain_.links().back();
  const Range all{0, last.header().sampleCount()};
  std::vector<std::shared_ptr<const Input>> files;
  for (const Link& link : chain_.links()) {
    if (link.file) files.push_back(link.file);
  }
  for (int64_t at = 0; at < all.end;) {
    const Range range = plan_.slabSize.output(*last.stage, last.inputHeaders, {at, all.end});
    const Progress::Part part(progress_, range, all);
    const gpu::Download slab =
        device_.download(compute(last, range).buffer, range.size() * sizeOf(last.header().type));
    // A pipe cannot take back what was made from a damaged input.
    take([slab, files](const gpu::Sink& sink) {
      slab([&](std::span<const std::byte> bytes) {
        for (const auto& file : files) file->verify();
        sink(bytes);
      });
    });
    at = range.end;
  }
}

void Executor::conclude() {
  for (const Link& link : chain_.links()) {
    link.file ? link.file->finish() : link.stage->conclude(device_);
  }
}

void Executor::sweep(const Link& link, Survey& survey) {
  const Progress::Part thisSweep(progress_, {sweepsDone_, sweepsDone_ + 1}, {0, sweeps_});
  const Range all{0, link.inputHeaders.front().sampleCount()};
  const int64_t step = plan_.slabSize.surveyed(link.inputHeaders);
  for (int64_t at = 0; at < all.end; at += step) {
    const Range range = Range{at, at + step}.within(all);
    const Progress::Part part(progress_, range, all);
    survey.add(device_, link.inputHeaders, pull(link, [&](size_t) { return range; }));
  }
  ++sweepsDone_;
}

std::vector<Slab> Executor::pull(const Link& link, const std::function<Range(size_t)>& rangeOf) {
  std::vector<Slab> slabs;
  for (const size_t input : link.inputs) {
    Input* const file = chain_.links()[input].file.get();
    const Range range = rangeOf(slabs.size());
    // Mapping a halo again costs less than joining it on.
    const bool mapsAfresh = file != nullptr && !file->isStream() && device_.cpu();
    slabs.push_back(caches_[input].get(range, mapsAfresh));
  }
  return slabs;
}

Slab Executor::read(Input& file, Range wanted) {
  if (!device_.cpu()) {
    wanted.end = std::min(wanted.end, wanted.begin + plan_.slabSize.surveyed({&file.header(), 1}));
  }
  const SharedBytes host = file.fetch(wanted);
  progress_.addBytesRead(std::ssize(host.bytes));
  return {device_.upload(host), wanted};
}

Slab Executor::compute(const Link& link, Range wanted) {
  Stage& stage = *link.stage;
  const Range inGrains{wanted.begin / stage.grain, ceilDiv(wanted.end, stage.grain)};
  const Range range = plan_.slabSize.output(stage, link.inputHeaders, inGrains * stage.grain);
  Slab made{device_.allocate(range.size() * sizeOf(stage.output.type)), range};
  if (auto* const map = dynamic_cast<Map*>(&stage)) {
    map->apply(device_, pull(link, [&](size_t input) { return stage.needs(input, range); }), made);
  } else {
    fold(link, dynamic_cast<Fold&>(stage), made);
  }
  return made;
}

void Executor::fold(const Link& link, Fold& fold, const Slab& made) {
  const Range needed = fold.needs(0, made.range);
  fold.start(device_, made);
  for (int64_t at = needed.begin; at < needed.end;) {
    const Range piece = plan_.slabSize.piece(fold, link.inputHeaders, {at, needed.end});
    const Progress::Part part(progress_, piece, needed);
    fold.add(device_, pull(link, [&](size_t) { return withHalo(fold, piece, needed); }), piece,
             made);
    at = piece.end;
  }
  fold.finish(device_, made);
}

}  // namespace gput::pipeline
