#include "app/job/store_output.h"

#include <cmath>

#include "app/job/growth.h"
#include "app/job/store_regions.h"
#include "base/time_log.h"
#include "engine/budget.h"
#include "engine/pass.h"
#include "ops/segment/recognition.h"

namespace gput::app {
namespace {

// A row of chunks larger than this would only cost fresh pages.
constexpr int64_t kMostRowBytes = 128 * kMiB;

// Columns may take this many times the work of one pass, for their margins.
constexpr double kMostRework = 3;

// Computes the samples of one store, and hands them to its encoder.
class StoreFiller {
 public:
  StoreFiller(Graph& graph, Array array, int64_t file, io::StoreEncoder& encoder,
              const std::string& name)
      : graph_(graph),
        array_(std::move(array)),
        file_(file),
        encoder_(encoder),
        name_(name),
        layout_(encoder.layout()) {}

  // A pass for each column needs the least memory. But a stream can be read only once, and some
  // chains need much of their input for any column, so those get one pass. Returns the files that
  // it has written.
  Words fill(const std::vector<Box>& share, const engine::Budget& budget) {
    const int64_t sampleBytes = std::max<int64_t>(2, sizeOf(array_->header().type));
    const int64_t rowBytes = 2 * budget.readAheadBytes();
    const std::vector<Box> columns =
        inArray(columnsOf(layout_, share, std::min(rowBytes, kMostRowBytes) / sampleBytes, false));
    if (columns.size() > 1 && !areIndependent(columns, inArray(share))) {
      // The planner sees to the rows that wait. The coarser levels hold a third of one.
      drain(inArray(columnsOf(layout_, share, 3 * rowBytes / sampleBytes, true)));
    } else {
      for (int64_t i = 0; i < std::ssize(columns); ++i) {
        graph_.setProgress(Range{i, i + 1} * kWholeProgress / std::ssize(columns));
        drain({columns[i]});
      }
      graph_.setProgress(std::nullopt);
    }
    const Timed timed("write");
    return inContext(name_, [&] { return encoder_.flush(); });
  }

 private:
  // The array may have more axes: some of size 1, and a last one that counts the files.
  [[nodiscard]] std::vector<Box> inArray(std::vector<Box> boxes) const {
    const size_t count = array_->header().axes.size();
    for (Box& box : boxes) {
      box.axes.resize(count, {0, 1});
      box.axes.back() = box.axes.back() + file_;
    }
    return boxes;
  }

  [[nodiscard]] bool areIndependent(const std::vector<Box>& columns,
                                    const std::vector<Box>& share) const {
    double apart = 0;
    for (const Box& column : columns) apart += Graph::repeatableWork(array_, {column});
    return std::isfinite(apart) && apart <= kMostRework * Graph::repeatableWork(array_, share);
  }

  void drain(const std::vector<Box>& regions) {
    Tiling grid{Box::whole(array_->header()), layout_.chunks.extents};
    grid.extents.resize(grid.region.axes.size(), 1);
    graph_.drainBoxes(array_, regions, grid, [&](Box box, const gpu::Download& samples) {
      const Timed timed("write");
      box.axes.resize(layout_.chunks.extents.size());
      receive(box, samples);
    });
  }

  // A GPU hands over a large box in pieces.
  void receive(const Box& box, const gpu::Download& samples) {
    const auto write = [&](io::ConstBytes bytes) {
      try {
        encoder_.write(box, bytes);
      } catch (const Error& error) {
        throw PassError("{}: {}", name_, error.what());
      }
    };
    const size_t size = box.count() * sizeOf(array_->header().type);
    io::Bytes room;
    samples([&](io::ConstBytes piece) {
      if (piece.size() == size) return write(piece);
      if (room.empty()) room = assembled_.reserve(size);
      io::copyAndAdvance(piece, room);
      if (room.empty()) write(assembled_.reserve(size));
    });
  }

  Graph& graph_;
  Array array_;
  int64_t file_;
  io::StoreEncoder& encoder_;
  const std::string& name_;
  io::StoreLayout layout_;
  io::Scratch assembled_;
};

// Anything that may be labels is not averaged.
io::Shrinking chooseShrinking(Graph& graph, Array array) {
  const ValueKind kind = ops::recogniseCheaply(graph, std::move(array));
  graph.retainOnly({});
  return kind == ValueKind::Labels || kind == ValueKind::Mask ? io::Shrinking::Mode
                                                              : io::Shrinking::Mean;
}

}  // namespace

io::PendingOutputs writeStores(Graph& graph, const OutputFiles& files, const Request& request,
                               const std::function<void()>& verifyInputs, const ArrayTask* task) {
  const io::Format& format = *files.options().format;
  checkGrowth(engine::passWriting(files.array()), graph.sourceSamples());
  std::vector<std::shared_ptr<io::OutputFolder>> folders;
  for (int64_t file = 0; file < files.count(); ++file) {
    if (files.makesFolders()) makeFolderFor(files.path(file));
    folders.push_back(io::openStoreFolder(files.path(file), files.header(file), files.options()));
  }
  // Each of several stores takes passes of its own, which must not compute the whole again.
  if (files.count() > 1) graph.persist(files.array());
  const io::Shrinking way = chooseShrinking(graph, files.array());
  for (int64_t file = 0; file < files.count(); ++file) {
    const std::string name = files.path(file);
    const io::OutputFolder& folder = *folders[file];
    const auto encoder = inContext(name, [&] {
      const io::StoreFolders to{task != nullptr ? task->sharedStore() : folder.contents(),
                                folder.scratch()};
      return format.encodeStore(to, files.header(file), way);
    });
    const auto fill = [&](int64_t number, int64_t count) {
      Words written = StoreFiller(graph, files.array(), file, *encoder, name)
                          .fill(shareOf(encoder->layout().blocks, number, count),
                                engine::Budget(request.memory));
      verifyInputs();
      return written;
    };
    const auto complete = [&] {
      const Timed timed("write");
      inContext(name, [&] { encoder->complete(); });
    };
    if (task != nullptr) {
      task->run(folder, std::bind_front(fill, request.shard, request.shardCount), complete);
      return {};
    }
    fill(0, 1);
    complete();
  }
  return {folders.begin(), folders.end()};
}

}  // namespace gput::app
