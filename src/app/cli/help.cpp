#include "app/cli/help.h"

#include <array>

#include "app/cli/command_line.h"
#include "app/cli/common_options.h"
#include "app/cli/spelling.h"

namespace gput::app {
namespace {

constexpr size_t kWidth = 80;
constexpr size_t kHelpColumn = 26;
constexpr size_t kNameColumn = 14;

// In the order of cmds::Group.
constexpr std::array kGroupTitles{"Figures", "Files",  "Measure",   "Segment", "Filter",
                                  "Space",   "Values", "Cut, join", "Axes",    "Machine"};

// Returns `text` wrapped to the screen and indented. `start` goes in the first line's margin.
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

std::string paragraphs(const Words& all) {
  std::string text;
  for (const std::string& paragraph : all) text += '\n' + wrap("", paragraph, 0);
  return text;
}

std::string overviewHelp() {
  std::string everyday;
  std::array<Words, kGroupTitles.size()> groups;
  for (const cmds::Verb& verb : cmds::allVerbs()) {
    const auto command = verb.makeCommand();
    groups.at(static_cast<size_t>(verb.group))
        .push_back(command->verbName + (command->leftToTeem ? "*" : ""));
    if (verb.isEveryday)
      everyday += fmt::format("  {:<12}{}\n", verb.name, command->usage().summary);
  }
  const cmds::Usage overview = overviewPage().usage;
  std::string text = fmt::format(
      "{}\nUsage: gput COMMAND [OPTION...] [then COMMAND [OPTION...]]...\n\nEveryday "
      "commands:\n{}\nExamples:\n",
      wrap("", overview.summary + ". " + overview.text[0], 0), everyday);
  for (const cmds::Example& example : overview.examples) text += "  " + example.line + '\n';
  text += "\nAll commands (* is run by Teem, the NRRD library, in memory on one core):\n";
  for (size_t i = 0; i < groups.size(); ++i) {
    text += wrap(fmt::format("  {}", kGroupTitles[i]), join(groups[i], " "), kNameColumn);
  }
  return text +
         "\nSee `gput COMMAND --help`, `gput help options` and `man gput`.\n`gput unu VERB` "
         "reproduces Teem's unu for old scripts, quirks included.\n";
}

// Of the common options, it describes only -i and -o, or a tool's --device.
std::string commandHelp(const std::string& name) {
  const Page page = pageOf(cmds::findVerb(name));
  const cmds::Usage& usage = page.usage;
  cmds::Options common = page.common;
  std::erase_if(common, [&](const cmds::Option& option) {
    return !option.names.starts_with("-i") && !option.names.starts_with("-o,") &&
           page.common.size() > 1;
  });
  return fmt::format("gput {0}: {1}\n\nUsage: gput {0} {2}\n", page.command->verbName,
                     usage.summary, synopsis(page)) +
         paragraphs(usage.text) + optionSection("Options", usage.options) +
         optionSection("Common options", common) + paragraphs({kMoreOptions}) +
         exampleSection(usage.examples);
}

// `dhisto` and a few others have a -h of their own.
bool asksForHelp(const std::string& name, const std::string& word) {
  const auto isOwn = [&](const cmds::Option& option) {
    return std::ranges::count(namesOf(option), word) > 0;
  };
  return word == "--help" ||
         (word == "-h" && std::ranges::none_of(pageOf(cmds::findVerb(name)).usage.options, isOwn));
}

}  // namespace

Page pageOf(const cmds::Verb& verb) {
  Page page{verb.makeCommand()};
  page.usage = page.command->usage();
  page.common = CommonOptions().optionsFor(*page.command, page.usage);
  return page;
}

Page overviewPage() {
  // `save` has every common option, and none of its own.
  Page page = pageOf(cmds::findVerb("save"));
  page.usage = {
      GPUT_DESCRIPTION,
      {},
      {"gput reads NRRD, NIfTI, DICOM, MetaImage, MGZ, TIFF, OME-Zarr, .npy and PNG. It runs on "
       "the CPU, with no driver, or on a GPU.",
       "`then` joins commands in one process, with no files in between. Results do not depend on "
       "--memory. They are the same on every device, except that an OpenCL driver may change the "
       "last bits of transcendental functions such as sin, exp and log.",
       "gput also takes every verb of Teem's unu, and gives the right result or refuses. As `gput "
       "unu VERB`, or through a link named `unu`, it gives unu's result, surprises included. The "
       "Teem library runs the verbs that gput has no kernel for, and reads and writes text, PGM, "
       "PPM and VTK."},
      {},
      {{"Show a scan's slices, with a segmentation:",
        "gput view -i data/ct.nrrd --overlay data/organs.seg.nrrd -o figure.png"},
       {"Measure each organ:", "gput stats -i data/ct.nrrd --labels data/organs.seg.nrrd"},
       {"Denoise a volume and project it, in one process:",
        "gput filter -k median:3 -i data/txs.nrrd then mip -o mip.png"},
       {"Convert every volume in a folder:", "gput save -i data/*.nrrd -o 'nifti/{stem}.nii.gz'"}}};
  return page;
}

const Words& commonOptionNotes() {
  static const Words notes{
      "-i may be left out before the inputs, unless they follow a list of files or the command has "
      "operands, as `calc` has. The suffix of -o chooses the format: .nrrd, .nhdr, .nii, .nii.gz, "
      ".mha, .mhd, .tif, .ome.tif, .ome.zarr, .npy, .png, .gif, .pgm, .ppm, .txt, .vtk or .eps.",
      "`then` joins commands into a chain, and passes each result to the next in memory. -o "
      "belongs to the last command. -i belongs to the first, unless a later one takes the incoming "
      "array as another operand or lists its inputs, as `join` does. A file named - is the "
      "incoming array: the file of -i (or standard input), or the previous command's result.",
      "Several inputs make a batch, with one job for each; a bad file is reported, and the rest go "
      "on. In the name of an output or of another input, {stem} is the job's input without its "
      "folder and suffix, {dir} its folder, and {index} its number from 0. With {frame}, -o writes "
      "one file for each position on the last axis."};
  return notes;
}

std::string synopsis(const Page& page) {
  Words parts;
  for (const cmds::Option& option : page.usage.options + page.common) {
    if (isOperand(option)) {
      parts.push_back(option.required ? option.values : "[" + option.values + "]");
    } else if (option.required) {
      parts.push_back(namesOf(option).front() + ' ' + option.values);
    }
  }

  parts.emplace_back("[OPTION...]");
  return join(parts, " ");
}

std::optional<std::string> helpFor(const Words& words) {
  if (words.empty() || words[0] == "--help" || words[0] == "-h" || words == Words{"help"})
    return overviewHelp();
  if (words[0] == "help" && words[1] == "options") {
    return "Options that most commands share.\n" + paragraphs(commonOptionNotes()) +
           optionSection("Common options", overviewPage().common);
  }
  if (words[0] == "help") return commandHelp(words[1]);
  for (const Words& sentence : splitAtThen(words)) {
    const auto isHelp = [&](const std::string& word) { return asksForHelp(sentence[0], word); };
    if (std::ranges::any_of(sentence, isHelp)) return commandHelp(sentence[0]);
  }
  return std::nullopt;
}

}  // namespace gput::app
