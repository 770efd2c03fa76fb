#include "engine/executor.h"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "base/environment.h"
#include "engine/memory_source.h"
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

class Total : public Reduction<int64_t> {
 public:
  using Reduction::Reduction;

  void run(gpu::Device& device, const Work& work) override {
    for (const int32_t sample : samplesOf(device, work.inputs[0])) total_ += sample;
  }
  int64_t value() override { return total_; }

 private:
  int64_t total_ = 0;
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
      return io::openSpillFile();
    };
    Executor executor(device(),
                      {Budget(memory), {.traits = device().traits(), .suitableBytes = slabBytes}},
                      openSpill, progress);
    Samples result;
    Findings findings;
    for (size_t passes = 2; passes > 1;) {
      Graph graph(findings);
      graph.drain(build(graph, graph.add(source)), [&](const gpu::Download& slab) {
        std::ranges::copy(gpu::receive<int32_t>(slab), std::back_inserter(result));
      });
      passes = graph.passes().size();
      executor.runPass(graph, findings);
    }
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

 private:
  gpu::Devices devices_{environment("GPUT_DEVICE").value_or("cpu")};
  std::unique_ptr<gpu::Device> device_ = devices_.open(false);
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
    graph.reduce(std::make_shared<Total>(header), {&mixed, 1});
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
    kept[2].end = graph.reduce(std::make_shared<Total>(header), {&input, 1}) % 7 + 1;
    return ops::crop(graph, input, kept);
  });
  EXPECT_EQ(result, Samples(samples.begin(), samples.begin() + planes * whole.stride(2)));
}

TEST_F(Executing, HeldArrayMakesRoomForAPassThatWasNotForeseen) {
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
    if (graph.reduce(std::make_shared<Total>(header), {&mixed, 1}) == 0) return mixed;
    return graph.add(std::make_shared<Greedy>(header, Point{}, samplesMade),
                     std::array{mixed, input});
  });
  const Samples held = Mixer::expected(whole, samples, samples, {});
  EXPECT_EQ(result, Mixer::expected(whole, held, samples, {}));
  EXPECT_EQ(samplesMade, 2 * header.sampleCount());
  EXPECT_EQ(spills, 1);
}

TEST_F(Executing, NothingIsSpilledInAmpleMemory) {
  run(kMiB, 40, [&](Graph& graph, Array input) { return mix(graph, input, input, {1, 2, -3}); });
  EXPECT_EQ(spills, 0);
}

}  // namespace
}  // namespace gput::engine
