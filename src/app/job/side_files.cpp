#include "app/job/side_files.h"

#include "app/job/output_files.h"
#include "base/error.h"
#include "io/file/standard_output.h"

namespace gput::app {
namespace {

std::vector<std::shared_ptr<io::OutputFile>> writeArray(const FileSource& array,
                                                        const FileName& name,
                                                        const Request& request) {
  const Header& header = array.header();
  io::WriteOptions options{.format = formatFor(name.path(), nullptr, request)};
  if (!options.format->holds(header) || options.format->reorders(header)) {
    if (!request.asUnu()) {
      throw Error("{}: {} cannot hold {} of {}; write a .nrrd", name.path(), options.format->name,
                  header.shapeText(), shortName(header.type));
    }
    options.format = io::formats().data();
  }
  if (name.isPattern()) makeFolderFor(name.path());
  const std::unique_ptr<io::Writer> writer = io::openWriter(name.path(), header, options);
  for (int64_t done = 0; done < header.byteCount(); done += kMiB) {
    writer->write(array.file()->map(done, std::min(kMiB, header.byteCount() - done)).bytes);
  }
  return writer->complete();
}

std::shared_ptr<io::OutputFile> writeText(const TeemStep& step, const std::string& path,
                                          const Job& job) {
  if (job.output.isPattern()) makeFolderFor(path);
  return inContext(path == "-" ? io::kStandardOutput : path, [&] {
    auto file = std::make_shared<io::OutputFile>(path);
    step.printTo(*file);
    file->complete();
    return file;
  });
}

}  // namespace

SideFiles::SideFiles(const Request& request, const Job& job, const Chain& chain) {
  auto name = job.sideOutputs.begin();
  for (const TeemStep& step : chain.teemSteps()) {
    for (const TeemStep::Result& output : step.sideOutputs()) {
      add(name->path(), [&, name] { return writeArray(*output.array, *name, request); });
      ++name;
    }
    if (step.result().array) continue;
    const std::string path = request.output ? job.output.path() : "-";
    add(path, [&, path] { return std::vector{writeText(step, path, job)}; });
  }
}

std::vector<std::shared_ptr<io::OutputFile>> SideFiles::writeFiles() const {
  std::vector<std::shared_ptr<io::OutputFile>> written;
  for (const Writing& write : files_) std::ranges::move(write(), std::back_inserter(written));
  return written;
}

void SideFiles::writePipes() const {
  for (const Writing& write : pipes_) io::OutputFile::publish(write());
}

void SideFiles::add(const std::string& path, Writing writing) {
  (io::OutputFile::isPipe(path) ? pipes_ : files_).push_back(std::move(writing));
}

}  // namespace gput::app
