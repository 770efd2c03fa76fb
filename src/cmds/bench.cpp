#include <algorithm>
#include <bit>
#include <cmath>

#include "cmds/shared/json.h"
#include "cmds/shared/options.h"
#include "core/error.h"
#include "core/time_log.h"

namespace gput::cmds {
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

Slab generate(gpu::Device& device, const Trial& trial) {
  return visitType(trial.input.type, [&]<class Sample>(Sample) {
    std::vector<Sample> samples(trial.input.sampleCount());
    for (int64_t i = 0; i < std::ssize(samples); ++i)
      samples[i] = static_cast<Sample>(trial.sample(i));
    return Slab{device.table(samples), {0, std::ssize(samples)}};
  });
}

// Runs a fresh stage on an array that is one slab.
std::pair<Header, gpu::Buffer> runOnce(gpu::Device& device, const Trial& trial, const Slab& input) {
  const std::unique_ptr<Stage> stage = makeCommand(trial.command)->build({&trial.input, 1});
  while (stage->survey && stage->survey->passesLeft() > 0) {
    stage->survey->add(device, {&trial.input, 1}, {&input, 1});
    stage->survey->endPass();
  }
  stage->settle();
  const Slab made{device.allocate(stage->output.byteCount()), {0, stage->output.sampleCount()}};
  if (auto* const fold = dynamic_cast<Fold*>(stage.get())) {
    fold->start(device, made);
    fold->add(device, {&input, 1}, input.range, made);
    fold->finish(device, made);
  } else {
    dynamic_cast<Map&>(*stage).apply(device, {&input, 1}, made);
  }
  return {stage->output, made.buffer};
}

void verify(gpu::Device& device, const Trial& trial, const Header& header,
            const gpu::Buffer& result) {
  visitType(header.type, [&]<class Sample>(Sample) {
    const auto samples = gpu::receive<Sample>(device.download(result, header.byteCount()));
    for (int64_t i = 0; i < std::ssize(samples); ++i) {
      const double expected = trial.expected(i);
      if (!std::isnan(expected) &&
          !(std::abs(static_cast<double>(samples[i]) - expected) <= trial.tolerance)) {
        throw Error("{} gives a wrong result on {}: sample {} is {}, not {}", trial.name,
                    device.info().name, i, +samples[i], expected);
      }
    }
  });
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

Result measure(gpu::Device& device, const Trial& trial) {
  const Slab input = generate(device, trial);
  const auto [header, result] = runOnce(device, trial, input);
  verify(device, trial, header, result);
  kernelMilliseconds(device);
  std::array<double, kTimedRuns> times{};
  for (double& time : times) {
    runOnce(device, trial, input);
    time = kernelMilliseconds(device);
  }
  std::ranges::sort(times);
  const double median = times[kTimedRuns / 2];
  return {trial.name, trial.input.shapeText(), median,
          static_cast<double>(trial.input.byteCount() + header.byteCount()) / median / 1e6};
}

class Bench : public Tool {
 public:
  Usage usage() override {
    return {"bench",
            "Verify and time the kernels on one device",
            {"Runs copy and the 3x3 filter on four-channel pictures, then sepia, quantize and mip. "
             "Each result is checked, and each time is the median of five runs by the device's own "
             "clock. GB/s counts the input and the output once; the share compares that with the "
             "fastest copy."},
            {jsonOption(json_),
             {"--quick", "", "Use small arrays: a check, not a measure.", raise(quick_)}},
            {{"Check that the device computes rightly:", "gput bench --quick"}}};
  }

  bool runAlone(const Words&, const std::string& request) override {
    gpu::Device device(request, true);
    const int64_t scale = device.cpu() ? 1 : 2;
    std::vector<Result> results;
    double copyRate = 0;
    for (const Trial& trial : quick_ ? makeTrials(128, 32) : makeTrials(4096, 256 * scale)) {
      results.push_back(measure(device, trial));
      if (trial.command == "copy") copyRate = std::max(copyRate, results.back().gigabytesPerSecond);
    }
    Json entries = Json::array();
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
    json_ ? printJson({{"device", device.info().name}, {"results", entries}}) : io::printText(text);
    return true;
  }

 private:
  bool json_ = false;
  bool quick_ = false;
};

}  // namespace

std::unique_ptr<Command> makeBench() { return std::make_unique<Bench>(); }

}  // namespace gput::cmds
