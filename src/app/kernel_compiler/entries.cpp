#include "app/kernel_compiler/entries.h"

#include <fmt/core.h>

#include "base/text.h"
#include "gpu/builtin/catalogue.h"

namespace gput::app {

std::vector<Signature> findKernels(std::string_view source) {
  constexpr std::string_view kStart = "kernel void ";
  std::vector<Signature> kernels;
  for (size_t at = 0; (at = source.find(kStart, at)) != std::string_view::npos;) {
    at += kStart.size();
    const size_t open = source.find('(', at), close = source.find(')', open);
    Signature& kernel = kernels.emplace_back(Signature{std::string(source.substr(at, open - at))});
    for (const std::string& parameter : split(source.substr(open + 1, close - open - 1), ',')) {
      const size_t nameEnd = parameter.find_last_not_of(" \n");
      kernel.types.push_back(' ' +
                             parameter.substr(0, parameter.find_last_of(" *\n", nameEnd) + 1));
    }
  }
  return kernels;
}

std::string entryFor(const Signature& kernel) {
  std::string sizes, copies;
  std::vector<std::string> names;
  for (const std::string& type : kernel.types) {
    const size_t number = names.size();
    names.push_back(fmt::format("argument{}", number));
    if (type.find('*') == std::string::npos) {
      sizes += fmt::format("sizeof({}), ", type);
      copies += fmt::format("  {0} argument{1} = *(const {0}*)arguments[{1}];\n", type, number);
    } else {
      const bool isLocal = type.find(" local ") != std::string::npos;
      sizes +=
          fmt::format("{}, ", isLocal ? gpu::CompiledKernel::kLocal : gpu::CompiledKernel::kBuffer);
      copies += fmt::format("  {0} argument{1} = ({0})arguments[{1}];\n", type, number);
    }
  }
  return fmt::format(R"(
constant int ENTRY({0}_parameters)[] = {{{1}{2}}};
void ENTRY({0}_run)(const size_t* arguments, const long* sizes, long begin, long end) {{
{3}  for (enterWorkItem(sizes, begin); begin++ < end; enterNextWorkItem()) {0}({4});
}}
)",
                     kernel.name, sizes, gpu::CompiledKernel::kEnd, copies, join(names, ", "));
}

}  // namespace gput::app
