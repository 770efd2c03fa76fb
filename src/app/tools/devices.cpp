#include "gpu/devices.h"
#include "base/error.h"
#include "cmds/parsing/options.h"
#include "cmds/reports/json.h"

namespace gput::app {
namespace {

class Devices : public cmds::Tool {
  void describe(cmds::Usage& usage) override {
    usage.summary = "List the CPU and GPUs that gput can use";
    usage.keywords = "gpu gpus device";
    usage.text = {
        "The last device is the built-in CPU one, and the others come from OpenCL drivers. A star "
        "marks the default. A job that is shorter than a GPU's start-up stays on the built-in "
        "device."};
    usage.add(cmds::jsonOption(json_));
    usage.example("See what there is:", "gput devices");
  }

  std::string run(const std::string& request) override {
    gpu::Devices machine(request, gpu::Devices::Purpose::List);
    const std::vector<gpu::DeviceInfo> devices = machine.list();
    const size_t chosen = machine.rank().front().index;
    cmds::Json entries = cmds::Json::array();
    std::string text;
    for (const gpu::DeviceInfo& device : devices) {
      entries.push_back({{"index", device.index},
                         {"name", device.name},
                         {"platform", device.platform},
                         {"kind", device.kind},
                         {"driver", device.driver},
                         {"compute_units", device.computeUnits},
                         {"memory_bytes", device.memoryBytes},
                         {"max_allocation_bytes", device.maxAllocationBytes},
                         {"fp64", device.fp64},
                         {"default", device.index == chosen},
                         {"usable", device.usable}});
      text += fmt::format(
          "{} {} {} ({}{})\n    {} {}, {} compute units, {} of memory, buffers up to {}, {}{}\n",
          device.index == chosen ? '*' : ' ', device.index, device.name, device.kind,
          device.index == chosen ? ", default" : "", device.platform, device.driver,
          device.computeUnits, formatByteSize(device.memoryBytes),
          formatByteSize(device.maxAllocationBytes), device.fp64 ? "fp64" : "no fp64",
          device.usable ? "" : ", cannot run OpenCL 1.2");
    }
    return json_ ? cmds::textOf({{"devices", entries}}) : text;
  }

  bool json_ = false;
};

const cmds::Verb kDevices("devices", cmds::Group::Machine, cmds::create<Devices>);

}  // namespace

}  // namespace gput::app
