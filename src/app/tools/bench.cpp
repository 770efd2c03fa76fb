#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/error.h"
#include "base/time_log.h"
#include "cmds/parsing/options.h"
#include "cmds/reports/json.h"
#include "engine/executor.h"
#include "gpu/devices.h"
#include "io/file/file_windows.h"

namespace gput::app {
namespace {

constexpr int kTimedRuns = 5;

// A command on a generated array whose right result has a closed form.
struct Trial {
  std::string name;
  std::string command;
  Header input;
  std::function<double(int64_t)> sample;

  // NaN for a sample that is not checked.
  std::function<double(int64_t)> expected;
  double tolerance = 0;
};

std::vector<Trial> makeTrials(int64_t side, int64_t depth) {
  // Channels are ramps, which a mean leaves alone except where they start again.
  const auto ramp = [](int64_t i) { return static_cast<double>(i / 4 % 128 + i % 4 * 40); };
  const auto smoothed = [=](int64_t i) { return (i / 4 + 1) % 128 < 2 ? kUnset : ramp(i); };
  const auto grey = [](int64_t i) { return static_cast<double>(i / 4 % 180); };
  const auto toned = [=](int64_t i) {
    constexpr std::array kGains{1.351, 1.203, 0.937, 1.0};
    return kGains[i % 4] * grey(i);
  };
  const auto noise = [](int64_t i) {
    return static_cast<double>(static_cast<uint32_t>(i) * 2654435761U >> 22);
  };
  // Noise leaves nothing to skip until the rays meet a sheet that is brighter than all of it.
  const auto sheet = [=](int64_t i) {
    return i / depth % depth / 2 == depth / 2 - 1 ? 2000 : noise(i);
  };

  std::vector<Trial> trials;
  const auto picture = [&](SampleType type) { return makeHeader(type, {4, side, side}); };
  for (const SampleType type : {SampleType::UChar, SampleType::UShort, SampleType::UInt}) {
    trials.push_back({fmt::format("copy {}4", shortName(type)), "copy", picture(type), ramp, ramp});
    trials.push_back(
        {fmt::format("filter {}4", shortName(type)), "filter", picture(type), ramp, smoothed});
  }
  const Header volume = makeHeader(SampleType::UShort, {depth, depth, depth});
  trials.push_back({"sepia uchar4", "sepia", picture(SampleType::UChar), grey, toned, 0.501});
  trials.push_back({"quantize ushort", "quantize", volume, noise,
                    [=](int64_t i) { return std::floor(noise(i) / 4); }});
  trials.push_back({"mip ushort", "mip", volume, sheet, [](int64_t) { return 2000; }});
  return trials;
}

std::vector<std::byte> generate(const Trial& trial) {
  std::vector<std::byte> bytes(trial.input.byteCount());
  visitType(trial.input.type, [&]<class Sample>(Sample) {
    for (int64_t i = 0; i < std::ssize(bytes) / int64_t{sizeof(Sample)}; ++i) {
      const auto sample = static_cast<Sample>(trial.sample(i));
      std::memcpy(&bytes[i * sizeof sample], &sample, sizeof sample);
    }
  });
  return bytes;
}

// `start` is the number of samples before the slab. Returns the number after it.
int64_t verify(const gpu::Device& device, const Trial& trial, SampleType type, int64_t start,
               const gpu::Download& slab) {
  visitType(type, [&]<class Sample>(Sample) {
    for (const Sample sample : gpu::receive<Sample>(slab)) {
      const double expected = trial.expected(start++);
      if (!std::isnan(expected) &&
          !(std::abs(static_cast<double>(sample) - expected) <= trial.tolerance)) {
        throw Error("{} gives a wrong result on {}: sample {} is {}, not {}", trial.name,
                    device.info().name, start - 1, +sample, expected);
      }
    }
  });
  return start;
}

double kernelMilliseconds(gpu::Device& device) {
  device.finish();
  double total = 0;
  for (const TimeLog::Entry& entry : timeLog().take()) {
    if (entry.activity.starts_with("kernel ")) total += entry.milliseconds;
  }
  return total;
}

struct Result {
  std::string name;
  std::string shape;
  double milliseconds;
  double gigabytesPerSecond;
};

// The input stays on the device, and each array is one tile. The first run is checked, not timed.
Result measure(gpu::Device& device, const Trial& trial) {
  const std::unique_ptr<cmds::Command> command = cmds::findVerb(trial.command).makeCommand();
  engine::Progress progress;
  engine::Executor executor(engine::Planner(engine::Budget(device.traits().memoryBytes)),
                            io::openSpillFile, progress, device.traits().largestBuffer);
  Graph graph([&](const engine::Pass& pass) { executor.run(pass, device); });
  const Array input = graph.persist(graph.addSamples(trial.input, generate(trial), trial.name));
  cmds::JobIo job{command->files, {input}, input};
  const auto run = [&] { return command->as<cmds::ArrayCommand>()->build(graph, job); };
  const Array result = run();
  int64_t checked = 0;
  graph.drain(result, [&](const gpu::Download& slab) {
    checked = verify(device, trial, result->header().type, checked, slab);
  });
  kernelMilliseconds(device);
  std::array<double, kTimedRuns> times{};
  for (double& time : times) {
    graph.persist(run());
    time = kernelMilliseconds(device);
  }
  std::ranges::sort(times);
  const double median = times[kTimedRuns / 2];
  return {
      trial.name, trial.input.shapeText(), median,
      static_cast<double>(trial.input.byteCount() + result->header().byteCount()) / median / 1e6};
}

class Bench : public cmds::Tool {
  void describe(cmds::Usage& usage) override {
    usage.summary = "Verify and time the kernels on one device";
    usage.keywords = "benchmark test";
    usage.text = {
        "Runs copy and a 3x3 filter on four-channel pictures, then sepia, quantize and mip. Each "
        "result is verified, and each time is the median of five runs by the device's own clock. "
        "GB/s counts the input and the output once; the last column compares that with the fastest "
        "copy."};
    usage.add(cmds::jsonOption(json_));
    usage.add("--quick", "", "Use small arrays, to verify the device without measuring it.",
              cmds::setTrue(quick_));
    usage.example("Check that the device gives correct results:", "gput bench --quick");
  }

  std::string run(const std::string& request) override {
    gpu::Devices devices(request);
    const std::unique_ptr<gpu::Device> opened = devices.open(true);
    gpu::Device& device = *opened;
    const int64_t scale = device.traits().cpuTraversal ? 1 : 2;
    std::vector<Result> results;
    double copyRate = 0;
    for (const Trial& trial : quick_ ? makeTrials(128, 32) : makeTrials(4096, 256 * scale)) {
      results.push_back(measure(device, trial));
      if (trial.command == "copy") copyRate = std::max(copyRate, results.back().gigabytesPerSecond);
    }
    cmds::Json entries = cmds::Json::array();
    std::string text = fmt::format("{}\n{:<17}{:<14}{:>10}{:>9}{:>9}\n", device.info().name,
                                   "kernel", "array", "ms", "GB/s", "of copy");
    for (const auto& [name, shape, milliseconds, rate] : results) {
      entries.push_back({{"name", name},
                         {"array", shape},
                         {"verified", true},
                         {"milliseconds", milliseconds},
                         {"gb_per_second", rate},
                         {"share_of_copy", rate / copyRate}});
      text += fmt::format("{:<17}{:<14}{:>10.3f}{:>9.1f}{:>8.0f}%\n", name, shape, milliseconds,
                          rate, 100 * rate / copyRate);
    }
    return json_ ? cmds::textOf({{"device", device.info().name}, {"results", entries}}) : text;
  }

  bool json_ = false;
  bool quick_ = false;
};

const cmds::Verb kBench("bench", cmds::Group::Machine, cmds::create<Bench>);

}  // namespace

}  // namespace gput::app
