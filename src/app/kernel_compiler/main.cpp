// Run by the build. Compiles the CPU version of every precompiled program with Clang, once for each
// instruction set, into FOLDER/libkernels.a, and lists the kernels in FOLDER/catalogue.cpp. Object
// files are named by a hash of their inputs, so only changed programs are compiled again.
//
// Usage: gput-kernel-compiler FOLDER AR SET,SET... WORK_ITEM.c CLANG [OPTION...]

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <set>
#include <sstream>

#include "base/error.h"
#include "base/folder.h"
#include "base/text.h"
#include "base/thread_pool.h"
#include "gpu/builtin/catalogue.h"
#include "ops/programs.h"

namespace gput::app {
namespace {

namespace fs = std::filesystem;

std::string contentsOf(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file).rdbuf();
  return text.str();
}

void writeFile(const fs::path& file, const std::string& text) {
  if (!(std::ofstream(file) << text << std::flush)) throw Error("cannot write {}", file.string());
}

Words operator+(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

void runProgram(Words words) {
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  pid_t child = 0;
  int status = 0;
  if (posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), environ) != 0 ||
      waitpid(child, &status, 0) < 0 || status != 0) {
    throw Error("this failed: {}", join(words, " "));
  }
}

// A kernel's name, and the OpenCL C type of each of its parameters.
struct Signature {
  std::string name;
  std::vector<std::string> types;
};

// Returns the signature of every kernel in preprocessed OpenCL C source.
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

// Returns OpenCL C that defines the `run` function and `parameters` list of a gpu::CompiledKernel,
// named ENTRY(NAME_run) and ENTRY(NAME_parameters). The caller defines the macro ENTRY.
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

// One program, compiled for one instruction set.
struct Object {
  std::string file;
  std::string declarations, rows;  // its lines in catalogue.cpp
};

class SetCompiler {
 public:
  SetCompiler(std::string instructionSet, const Words& clang, const std::string& workItem)
      : name_(std::move(instructionSet)), clang_(clang + Words{"-march=" + name_}) {
    runProgram(clang_ + Words{"-c", "-emit-llvm", workItem, "-o", name_ + ".bc"});
    // The bitcode also names the version of Clang.
    recipe_ = join(clang_, " ") + contentsOf(name_ + ".bc");
    clang_ = clang_ +
             Words{"-x", "cl", "-cl-std=CL1.2", "-cl-no-stdinc", "-Xclang", "-cl-ext=+cl_khr_fp64"};
  }

  [[nodiscard]] const std::string& name() const { return name_; }

  [[nodiscard]] Object compile(const gpu::Program& program) const {
    const std::string builtins(gpu::embeddedKernel("builtins"));
    const std::string source = program.source(true);
    const std::string stem =
        fmt::format("{}_{:x}", program.name(),
                    std::hash<std::string>()(recipe_ + builtins + source +
                                             entryFor({"sample", {"int", "int*"}})));
    Object object{stem + ".o"};
    const bool isNew = !fs::exists(object.file);
    if (isNew) {
      writeFile(stem + ".cl", "#define BUILT_IN\n" + source);
      runProgram(clang_ + Words{"-E", "-P", stem + ".cl", "-o", stem + ".i"});
    }
    const std::vector<Signature> kernels = findKernels(contentsOf(stem + ".i"));
    if (isNew) build(stem, builtins, source, kernels);
    const bool needsSleef = contentsOf(object.file).find("Sleef_") != std::string::npos;
    for (const Signature& kernel : kernels) {
      const std::string entry = stem + '_' + kernel.name;
      object.declarations +=
          fmt::format("extern const int32_t {0}_parameters[];\nRun {0}_run;\n", entry);
      object.rows += fmt::format("  {{{0}u, \"{1}\", {2}, {3}_parameters, {3}_run}},\n",
                                 program.hash(), kernel.name, needsSleef, entry);
    }
    return object;
  }

 private:
  void build(const std::string& stem, const std::string& builtins, const std::string& source,
             const std::vector<Signature>& kernels) const {
    // Programs share the names of their helpers and tables, so only the entries are exported.
    std::string text = fmt::format(
        "{}\n#pragma clang attribute push(__attribute__((internal_linkage)), "
        "apply_to = any(function, variable(is_global)))\n{}\n#pragma clang attribute pop\n"
        "#define ENTRY(name) {}_##name\n",
        builtins, source, stem);
    for (const Signature& kernel : kernels) text += entryFor(kernel);
    writeFile(stem + ".cl", text);
    runProgram(clang_ + Words{"-Xclang", "-mlink-builtin-bitcode", "-Xclang", name_ + ".bc", "-c",
                              stem + ".cl", "-o", stem + ".o"});
  }

  std::string name_;
  Words clang_;
  std::string recipe_;
};

void compileAll(const std::string& archiver, const std::vector<SetCompiler>& compilers) {
  const std::vector<gpu::Program> programs = ops::programSet({.cpuTraversal = true});
  std::deque<Task<Object>> tasks;
  for (const SetCompiler& compiler : compilers) {
    for (const gpu::Program& program : programs) {
      tasks.push_back(threadPool().submit([&] { return compiler.compile(program); }));
    }
  }
  std::string declarations, tables, sets;
  Words objects;
  std::set<fs::path> stems;
  for (size_t set = 0; set < compilers.size(); ++set) {
    tables += fmt::format("const CompiledKernel kSet{}[]{{\n", set);
    for (size_t i = 0; i < programs.size(); ++i, tasks.pop_front()) {
      const Object object = tasks.front().get();
      declarations += object.declarations;
      tables += object.rows;
      stems.insert(fs::path(objects.emplace_back(object.file)).stem());
    }
    tables += "};\n";
    sets += fmt::format("{{\"{}\", kSet{}}}, ", compilers[set].name(), set);
  }
  for (const fs::path& file : entriesOf(".")) {
    if (!stems.contains(file.stem())) fs::remove(file);
  }
  runProgram(Words{archiver, "rcsD", "libkernels.a"} + objects);
  writeFile("catalogue.cpp", fmt::format(R"(#include "gpu/builtin/catalogue.h"

namespace gput::gpu {{
using Run = void(const void* const*, const int64_t*, int64_t, int64_t);
extern "C" {{
{}}}
{}const CompiledSet kSets[]{{{}}};

std::span<const CompiledSet> compiledSets() {{ return kSets; }}
}}
)",
                                         declarations, tables, sets));
}

}  // namespace
}  // namespace gput::app

int main(int argc, char** argv) try {
  const gput::Words words(argv + 1, argv + argc);
  std::filesystem::create_directories(words.at(0));
  std::filesystem::current_path(words[0]);
  std::vector<gput::app::SetCompiler> compilers;
  for (const std::string& set : gput::split(words.at(2), ',')) {
    compilers.emplace_back(set, gput::Words(words.begin() + 4, words.end()), words.at(3));
  }
  gput::app::compileAll(words[1], compilers);
} catch (const std::exception& error) {
  gput::printMessage(error.what());
  return 1;
}
