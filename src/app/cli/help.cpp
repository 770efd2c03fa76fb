#include "app/cli/help.h"

#include <array>
#include <set>

#include "app/cli/common_options.h"
#include "app/cli/spelling.h"
#include "base/error.h"

namespace gput::app {
namespace {

constexpr size_t kWidth = 80;
constexpr size_t kHelpColumn = 26;

// Each command is in one.
constexpr auto kGroups = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"Figures", "mip render view color sheet"},
    {"Pictures", "quantize sepia gamma heq tile untile dhisto"},
    {"Filter", "filter resample cmedian dering fft vidicon"},
    {"World space", "reslice reorient geometry"},
    {"Arithmetic", "calc 1op 2op 3op affine unquantize"},
    {"Map values", "lut rmap imap subst mlut mrmap lut2"},
    {"Measure", "stats minmax histo project diff jhisto histax cksum aabplot"},
    {"Segment", "label morph dist ccfind ccadj ccmerge ccsettle"},
    {"Cut", "crop slice dice acrop sselect"},
    {"Assemble", "join pad inset splice"},
    {"Reorder", "flip permute swap shuffle"},
    {"Axes", "reshape axinsert axdelete axmerge axsplit"},
    {"Header", "head axinfo basinfo unorient dnorm grid i2w w2i hack"},
    {"Files", "copy save convert make data undos"},
    {"Machine", "devices warm bench about env"},
});

// Fills lines from `start`, which is the first one so far, and indents the rest.
std::string wrap(std::string start, const std::string& text, size_t indent) {
  std::string done;
  std::string line = std::move(start);
  if (line.size() + 2 > indent && !line.empty()) done = std::exchange(line, "") + '\n';
  for (const std::string& word : split(text, ' ')) {
    if (line.size() > indent && line.size() + 1 + word.size() > kWidth) {
      done += std::exchange(line, "") + '\n';
    }
    line.resize(line.size() > indent ? line.size() + 1 : indent, ' ');
    line += word;
  }
  return done + line + '\n';
}

std::string optionSection(std::string_view title, const std::vector<cmds::Option>& options) {
  if (options.empty()) return "";
  std::string text = fmt::format("\n{}:\n", title);
  for (const cmds::Option& option : options) {
    text += wrap("  " + heading(option), option.help, kHelpColumn);
  }
  return text;
}

std::string exampleSection(const std::vector<cmds::Example>& examples) {
  std::string text = "\nExamples:\n";
  for (const auto& [purpose, line] : examples) text += fmt::format("  {}\n    {}\n", purpose, line);
  return text;
}

}  // namespace

std::vector<Page> commandPages() {
  std::vector<Page> pages;
  for (const auto& command : makeCommands()) {
    pages.push_back({command->usage(), CommonOptions().optionsFor(*command), command->isTeems()});
  }
  return pages;
}

Page overviewPage() {
  return {
      {"",
       "fast NRRD and PNG processing with OpenCL, in the style of unu",
       {"A command reads a NRRD, NIfTI, TIFF, .npy or PNG, runs an OpenCL kernel on a GPU or the "
        "CPU, and writes any of those. The CPU needs no driver. Results are the same at every "
        "--memory and, but for the last bits of functions such as sin, on every device.",
        "It takes every verb of Teem's unu, and gives the right result or refuses. As `gput unu "
        "VERB`, or through a link named `unu`, it gives unu's result, surprises included. Teem "
        "itself runs "
        "the verbs that gput has no kernel for, and reads and writes text, PGM, PPM and VTK.",
        "`then` joins commands in one process, with the data staying on the device. Several "
        "inputs make a batch: a bad file is reported, and the rest go on."},
       {},
       {{"Project a volume:", "gput mip -i data/txs.nrrd -o mip.png"},
        {"Show its slices, with a segmentation:",
         "gput view -i data/ct.nrrd --overlay data/organs.seg.nrrd -o figure.png"},
        {"Denoise, render and window it in one process:",
         "gput filter -k median:3 -i data/txs.nrrd then mip then quantize -max 0.1% -o mip.png"},
        {"Make a preview of every volume in a folder:",
         "gput mip -i data/*.nrrd -o 'previews/{stem}.png' --skip-existing"}}},
      CommonOptions().optionsFor(cmds::Role::Transform)};
}

std::string synopsis(const Page& page) {
  Words parts;
  for (const cmds::Option& option : page.usage.options) {
    if (isOperand(option)) {
      parts.push_back(option.required ? option.values : "[" + option.values + "]");
    } else if (option.required) {
      parts.push_back(namesOf(option).front() + ' ' + option.values);
    }
  }
  for (const cmds::Option& option : page.common) {
    if (option.required) parts.push_back(namesOf(option).front() + ' ' + option.values);
  }
  parts.emplace_back("[OPTION...]");
  return join(parts, " ");
}

bool hasOwnOption(const std::string& command, const std::string& name) {
  return std::ranges::any_of(
      makeCommand(command)->usage().options,
      [&](const cmds::Option& option) { return std::ranges::count(namesOf(option), name) > 0; });
}

std::string overviewHelp() {
  const cmds::Usage overview = overviewPage().usage;
  std::string text =
      fmt::format("gput: {}\n\nUsage: gput COMMAND [OPTION...] [then COMMAND [OPTION...]]...\n\n",
                  overview.summary);
  std::set<std::string> teems;
  for (const Page& page : commandPages()) {
    if (page.isTeems) teems.insert(page.usage.name);
  }
  for (const auto& [purpose, members] : kGroups) {
    Words names = split(members, ' ');
    for (std::string& name : names) name += teems.contains(name) ? "*" : "";
    text += fmt::format("  {:<12}{}\n", purpose, join(names, " "));
  }
  return text +
         "\n* Teem runs these, in memory and on one core.\n"
         "`gput unu VERB` gives unu's result, surprises included.\n"
         "`gput COMMAND --help` describes one. `gput --version` prints the version.\n";
}

std::string commandHelp(const std::string& name) {
  const auto command = makeCommand(name);
  const Page page{command->usage(), CommonOptions().optionsFor(*command)};
  const cmds::Usage& usage = page.usage;
  std::string text = fmt::format("gput {0}: {1}\n\nUsage: gput {0} {2}\n", usage.name,
                                 usage.summary, synopsis(page));
  for (const std::string& paragraph : usage.paragraphs) text += '\n' + wrap("", paragraph, 0);
  return text + optionSection("Options", usage.options) +
         optionSection("Common options", page.common) + exampleSection(usage.examples);
}

}  // namespace gput::app
