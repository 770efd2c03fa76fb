#include "gpu/devices.h"
#include "app/commands.h"
#include "base/error.h"
#include "cmds/reports/json.h"
#include "cmds/parsing/options.h"

namespace gput::app {
namespace {

class Devices : public Tool {
 public:
  cmds::Usage usage() override {
    return {"devices",
            "List the devices that can run the kernels",
            {"The last is the built-in CPU device, and the others come from OpenCL drivers. A star "
             "marks the device that commands will use, except that a job too short to repay the "
             "start of a GPU stays on the built-in one."},
            {cmds::jsonOption(json_)},
            {{"See what there is:", "gput devices"}}};
  }

  std::string runTool(const std::string& request) override {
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

 private:
  bool json_ = false;
};

}  // namespace

std::unique_ptr<cmds::Command> makeDevices() { return std::make_unique<Devices>(); }

}  // namespace gput::app
