#include "engine/executor.h"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "../memory_source.h"
#include "base/environment.h"
#include "gpu/devices.h"
#include "io/file/file_windows.h"
#include "ops/rearrange/rearrange.h"

// The nodes here compute on the host, so these tests are of the engine alone and compile nothing.
namespace gput::engine {
namespace {

using Samples = std::vector<int32_t>;
using Point = std::array<int64_t, 3>;

template <class Visitor>
void forEachPoint(const Box& box, const Visitor& visit) {
  for (int64_t z = box[2].begin; z < box[2].end; ++z) {
    for (int64_t y = box[1].begin; y < box[1].end; ++y) {
      for (int64_t x = box[0].begin; x < box[0].end; ++x) visit(Point{x, y, z});
    }
  }
}

int64_t offsetIn(const Box& box, const Point& at) {
  return ((at[2] - box[2].begin) * box[1].size() + at[1] - box[1].begin) * box[0].size() + at[0] -
         box[0].begin;
}

Samples samplesOf(gpu::Device& device, const Tile& tile) {
  return gpu::receive<int32_t>(
      device.download(tile.buffer, tile.count() * int64_t{sizeof(int32_t)}));
}

// Adds the first input, mirrored in z, to the second, moved by `shift` and wrapped round.
class Mixer : public Node {
 public:
  Mixer(const Header& input, Point shift, int64_t& samplesMade)
      : shift_(shift), samplesMade_(samplesMade) {
    output = input;
  }

  [[nodiscard]] std::vector<Box> needs(const Box& outputBox) const override {
    Box mirrored = outputBox;
    mirrored[2] = {output.axes[2].size - outputBox[2].end,
                   output.axes[2].size - outputBox[2].begin};
    return {mirrored,
            {{outputBox[0] + shift_[0], outputBox[1] + shift_[1], outputBox[2] + shift_[2]}}};
  }

  void run(gpu::Device& device, const Work& work) override {
    const Samples first = samplesOf(device, work.inputs[0]);
    Samples sums = samplesOf(device, work.inputs[1]);
    forEachPoint(work.output.box, [&](const Point& at) {
      sums[offsetIn(work.output.box, at)] +=
          first[offsetIn(work.inputs[0].box, {at[0], at[1], output.axes[2].size - 1 - at[2]})];
    });
    device.copy(device.table(sums), work.output.buffer,
                {std::ssize(sums) * int64_t{sizeof(int32_t)}});
    samplesMade_ += std::ssize(sums);
  }

  static Samples expected(const Box& whole, const Samples& first, const Samples& second,
                          Point shift) {
    Samples sums;
    forEachPoint(whole, [&](const Point& at) {
      Point moved{};
      for (size_t i = 0; i < 3; ++i) moved[i] = (at[i] + shift[i] + whole[i].end) % whole[i].end;
      sums.push_back(first[offsetIn(whole, {at[0], at[1], whole[2].end - 1 - at[2]})] +
                     second[offsetIn(whole, moved)]);
    });
    return sums;
  }

 private:
  Point shift_;
  int64_t& samplesMade_;
};

class Total : public Sweep {
 public:
  using Sweep::Sweep;

  void run(gpu::Device& device, const Work& work) override {
    for (const int32_t sample : samplesOf(device, work.inputs[0])) total_ += sample;
  }
  int64_t value() { return total_; }

 private:
  int64_t total_ = 0;
};

// A temporary file that records how long it grows.
struct MeasuredSpill : SpillFile {
  explicit MeasuredSpill(int64_t& bytes) : length(bytes) {}

  void write(int64_t offset, std::span<const std::byte> bytes) override {
    length = std::max(length, offset + std::ssize(bytes));
    file->write(offset, bytes);
  }
  [[nodiscard]] SharedBytes map(int64_t offset, int64_t bytes) const override {
    return file->map(offset, bytes);
  }
  void read(int64_t offset, std::span<std::byte> bytes) const override {
    file->read(offset, bytes);
  }
  void verify() const override {}
  void prefetch(int64_t, int64_t) const override {}

  int64_t& length;
  std::shared_ptr<SpillFile> file = io::openSpillFile();
};

// Divides each sample by 2 if it is even, and else makes it 3n + 1. A 1 stays.
class Collatz : public Node {
 public:
  Collatz(const Header& input, int64_t& samplesMade) : samplesMade_(samplesMade) { output = input; }

  static int32_t next(int32_t n) { return n == 1 ? 1 : (n % 2 == 0 ? n / 2 : 3 * n + 1); }

  void run(gpu::Device& device, const Work& work) override {
    Samples values = samplesOf(device, work.inputs[0]);
    std::ranges::transform(values, values.begin(), next);
    device.copy(device.table(values), work.output.buffer,
                {std::ssize(values) * int64_t{sizeof(int32_t)}});
    samplesMade_ += std::ssize(values);
  }

 private:
  int64_t& samplesMade_;
};

class Executing : public testing::Test {
 protected:
  void SetUp() override { std::iota(samples.begin(), samples.end(), 0); }

  Samples run(int64_t memory, int64_t chunkSamples,
              const std::function<Array(Graph&, Array)>& build, int64_t slabBytes = 2048) {
    const auto source = std::make_shared<MemorySource>(
        header, SharedBytes{std::as_bytes(std::span(samples))}, chunkSamples);
    Progress progress;
    const auto openSpill = [&] {
      ++spills;
      return std::make_shared<MeasuredSpill>(spillBytes);
    };
    Executor executor(Planner(Budget(memory)), openSpill, progress, slabBytes);
    Graph graph([&](const Pass& pass) {
      largestPass = std::max(largestPass, pass.size());
      executor.run(pass, changesDevice && ++passes % 2 == 0 ? *other_ : device());
    });
    const Array built = build(graph, graph.add(source));
    Samples result;
    graph.retainOnly({});
    graph.drain(built, [&](const gpu::Download& slab) {
      std::ranges::copy(gpu::receive<int32_t>(slab), std::back_inserter(result));
    });
    return result;
  }

  Array mix(Graph& graph, Array first, Array second, Point shift) {
    return graph.add(std::make_shared<Mixer>(header, shift, samplesMade),
                     std::array{first, second});
  }

  gpu::Device& device() { return *device_; }

  Header header = makeHeader(SampleType::Int, {13, 11, 17});
  Box whole = Box::whole(header);
  Samples samples = Samples(header.sampleCount());
  int64_t samplesMade = 0;
  int spills = 0;
  int64_t spillBytes = 0;
  size_t largestPass = 0;
  bool changesDevice = false;
  int passes = 0;

 private:
  gpu::Devices devices_{environment("GPUT_DEVICE").value_or("cpu")};
  std::unique_ptr<gpu::Device> device_ = devices_.open(false);
  std::unique_ptr<gpu::Device> other_ = gpu::Devices("cpu").open(false);
};

TEST_F(Executing, ArrayWithTwoUsersIsMadeOnceInAnyMemory) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const auto shift = [&] {
      return Point{int64_t(random() % 9) - 4, int64_t(random() % 9) - 4, int64_t(random() % 9) - 4};
    };
    const Point first = shift();
    const Point second = shift();
    const int64_t memory = int64_t{400} << (trial % 8);
    const int64_t chunk = std::array{0, 5, 40, 300}[random() % 4];
    samplesMade = 0;
    const Samples result = run(memory, chunk, [&](Graph& graph, Array input) {
      const Array shared = mix(graph, input, input, first);
      return mix(graph, shared, shared, second);
    });
    const Samples between = Mixer::expected(whole, samples, samples, first);
    ASSERT_EQ(result, Mixer::expected(whole, between, between, second))
        << memory << " bytes, chunks of " << chunk;
    ASSERT_EQ(samplesMade, 2 * header.sampleCount());
  }
  EXPECT_GT(spills, 0);
}

TEST_F(Executing, ArrayIsHeldForALaterPassOrElseMadeAgain) {
  const auto twice = [&](Graph& graph, Array input) {
    const Array mixed = mix(graph, input, input, {});
    graph.retainOnly({&mixed, 1});
    graph.evaluate(Total(header), {&mixed, 1});
    return mixed;
  };
  for (const auto& [memory, makings] : {std::pair(100'000, 1), {4000, 2}}) {
    for (const int64_t chunk : {0, 40}) {
      samplesMade = 0;
      EXPECT_EQ(run(memory, chunk, twice), Mixer::expected(whole, samples, samples, {}));
      EXPECT_EQ(samplesMade, makings * header.sampleCount());
    }
  }
}

TEST_F(Executing, ReductionSettlesALaterShape) {
  const int64_t planes = std::accumulate(samples.begin(), samples.end(), int64_t{0}) % 7 + 1;
  ASSERT_GT(planes, 1);
  const Samples result = run(4000, 40, [&](Graph& graph, Array input) {
    Box kept = whole;
    kept[2].end = graph.evaluate(Total(header), {&input, 1}) % 7 + 1;
    return ops::crop(graph, input, kept);
  });
  EXPECT_EQ(result, Samples(samples.begin(), samples.begin() + planes * whole.stride(2)));
}

TEST_F(Executing, HeldArrayMakesRoomForALaterPass) {
  struct Greedy : Mixer {
    using Mixer::Mixer;
    [[nodiscard]] std::vector<int64_t> scratch(const Box&, const Part&,
                                               const gpu::Traits&) const override {
      return std::vector<int64_t>(300, 1000);
    }
  };
  // Three quarters of this is the scratch and 6000 bytes, and the array has 9724.
  const Samples result = run(408'000, 0, [&](Graph& graph, Array input) {
    const Array mixed = mix(graph, input, input, {});
    graph.retain(mixed);
    graph.evaluate(Total(header), {&mixed, 1});
    return graph.add(std::make_shared<Greedy>(header, Point{}, samplesMade),
                     std::array{mixed, input});
  });
  const Samples held = Mixer::expected(whole, samples, samples, {});
  EXPECT_EQ(result, Mixer::expected(whole, held, samples, {}));
  EXPECT_EQ(samplesMade, 2 * header.sampleCount());
  EXPECT_EQ(spills, 1);
}

// 2919 takes 216 steps to reach 1, and every smaller number takes fewer.
TEST_F(Executing, IterationRunsUntilTheDataEndsItInBoundedMemoryAndLinearWork) {
  constexpr int kRounds = 216;
  std::iota(samples.rbegin(), samples.rend(), 2919 - header.sampleCount() + 1);
  for (const int64_t memory : {100'000, 9000}) {
    for (const int64_t chunk : {0, 40}) {
      samplesMade = spillBytes = 0;
      int rounds = 0;
      const Samples result = run(memory, chunk, [&](Graph& graph, Array values) {
        while (graph.evaluate(Total(header), {&values, 1}) != header.sampleCount()) {
          const std::weak_ptr<const Vertex> before = values;
          values = graph.persist(graph.add(std::make_shared<Collatz>(header, samplesMade), values));
          EXPECT_TRUE(before.expired() || rounds == 0);
          ++rounds;
        }
        return values;
      });
      EXPECT_EQ(result, Samples(samples.size(), 1));
      EXPECT_EQ(rounds, kRounds);
      EXPECT_EQ(samplesMade, kRounds * header.sampleCount());
      EXPECT_LE(largestPass, 3);
      EXPECT_EQ(spillBytes > 0, memory < header.byteCount());
      EXPECT_LT(spillBytes, 4 * header.byteCount());
    }
  }
}

TEST_F(Executing, LongChainOfReductionsTakesLinearWorkInLittleMemory) {
  constexpr int kSteps = 64;
  run(9000, 0, [&](Graph& graph, Array values) {
    for (int step = 0; step < kSteps; ++step) {
      values = graph.add(std::make_shared<Collatz>(header, samplesMade), values);
      graph.retainOnly({&values, 1});
      graph.evaluate(Total(header), {&values, 1});
    }
    return values;
  });
  EXPECT_LT(samplesMade, 10 * kSteps * header.sampleCount());
}

TEST_F(Executing, StreamThatIsReadOnceIsNotKept) {
  run(4000, 40, [&](Graph& graph, Array input) {
    graph.retainOnly({});
    const int64_t total = graph.evaluate(Total(header), {&input, 1});
    EXPECT_EQ(total, std::accumulate(samples.begin(), samples.end(), int64_t{0}));
    return graph.addSamples(makeHeader(SampleType::Int, {1}), std::vector<std::byte>(4),
                            input->name);
  });
  EXPECT_EQ(spills, 0);
}

TEST_F(Executing, StoredArraysFollowTheJobToAnotherDevice) {
  changesDevice = true;
  const Samples result = run(kMiB, 40, [&](Graph& graph, Array input) {
    const Array once = graph.persist(mix(graph, input, input, {}));
    return graph.persist(mix(graph, once, input, {}));
  });
  const Samples once = Mixer::expected(whole, samples, samples, {});
  EXPECT_EQ(result, Mixer::expected(whole, once, samples, {}));
  EXPECT_EQ(spills, 0);
}

TEST_F(Executing, ChunksThatAreWantedOutOfOrderAreDecodedAgainAndNotSpilled) {
  const Point shift{2, -1, 3};
  for (const int64_t memory : {100'000, 12'000}) {
    const auto chunks =
        std::make_shared<ChunkedSource>(header, SharedBytes{std::as_bytes(std::span(samples))});
    const Samples result = run(memory, 0, [&](Graph& graph, Array) {
      const Array input = graph.add(chunks);
      return mix(graph, input, input, shift);
    });
    EXPECT_EQ(result, Mixer::expected(whole, samples, samples, shift));
    EXPECT_EQ(chunks->decoded > header.sampleCount(), memory < 100'000);
    EXPECT_EQ(spills, 0);
  }
}

TEST_F(Executing, DryRunGivesNoValue) {
  Graph graph;
  const Array input = graph.add(std::make_shared<MemorySource>(header, SharedBytes{}));
  EXPECT_THROW(graph.evaluate(Total(header), {&input, 1}), SamplesNeeded);
  EXPECT_THROW(graph.persist(input), SamplesNeeded);
}

TEST_F(Executing, NothingIsSpilledInAmpleMemory) {
  run(kMiB, 40, [&](Graph& graph, Array input) { return mix(graph, input, input, {1, 2, -3}); });
  EXPECT_EQ(spills, 0);
}

}  // namespace
}  // namespace gput::engine
