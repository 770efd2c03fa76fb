#include "app/job/side_files.h"

#include "app/job/store_output.h"
#include "io/file/output_file.h"
#include "io/file/standard_output.h"

namespace gput::app {
namespace {

// The format comes from the suffix alone, since -f and -e are for the main output.
OutputFiles adaptToFormat(Graph& graph, Array array, const FileName& name, Request request) {
  request.writeOptions = {.format = nullptr, .policies = request.writeOptions.policies};
  request.namesFormat = false;
  OutputFiles file(graph, {array}, request, {.output = name});
  if (file.quantizedFrom()) {
    throw Error("{}: {} cannot hold {} of {}; write a .nrrd", name.path(),
                file.options().format->name, array->header().shapeText(),
                shortName(array->header().type));
  }
  return file;
}

Output::Files writeArray(Graph& graph, const OutputFiles& file, const Request& request) {
  if (file.options().format->isStore()) return writeStores(graph, file, request, [] {});
  if (file.makesFolders()) makeFolderFor(file.path(0));
  io::Writer writer(file.path(0), file.header(0), file.options());
  graph.drain(file.array(), [&](const gpu::Download& slab) {
    slab([&](io::ConstBytes samples) { writer.write(samples); });
  });
  return writer.complete();
}

Output::Files writeText(const FileName& name,
                        const std::function<void(const cmds::Printer&)>& text) {
  const std::string path = name.path();
  if (name.isPattern()) makeFolderFor(path);
  return inContext(path == "-" ? io::kStandardOutput : path, [&] {
    const auto file = std::make_shared<io::OutputFile>(path);
    text([&](std::string_view piece) { file->write(io::bytesOf(piece)); });
    file->complete();
    return Output::Files{file};
  });
}

}  // namespace

SideFiles::SideFiles(Graph& graph, const Request& request, const Job& job,
                     const ChainResult& result) {
  for (size_t i = 0; i < result.sideOutputs.size(); ++i) {
    const std::vector<cmds::SideOutput>& frames = result.sideOutputs[i];
    const FileName& pattern = job.sideOutputs[i].name;
    if (frames.empty()) throw std::logic_error("no command has saved " + pattern.path());
    for (int64_t frame = 0; const cmds::SideOutput& side : frames) {
      const FileName name = pattern.ofFrame(frame++, std::ssize(frames));
      if (side.array) {
        add(name.path(),
            [&graph, &request, file = adaptToFormat(graph, side.array, name, request)] {
              return writeArray(graph, file, request);
            });
      } else {
        add(name.path(), [name, &text = side.text] {
          return writeText(name, [&](const cmds::Printer& print) { print(text); });
        });
      }
    }
  }
  for (const cmds::Document& document : result.documents) {
    const FileName name = job.output.ofDocument(document.fields);
    add(name.path(), [&document, name] { return writeText(name, document.write); });
  }
  if (!result.report.document) return;
  const FileName name = request.output ? job.output : FileName("-", {}, 0);
  add(name.path(), [&result, name] { return writeText(name, result.report.document); });
}

Output::Files SideFiles::writeFiles() const {
  Output::Files written;
  for (const Writing& write : files_) std::ranges::move(write(), std::back_inserter(written));
  return written;
}

void SideFiles::writePipes() const {
  for (const Writing& write : pipes_) io::publish(write());
}

void SideFiles::add(const std::string& path, Writing writing) {
  (io::OutputFile::isPipe(path) ? pipes_ : files_).push_back(std::move(writing));
}

}  // namespace gput::app
