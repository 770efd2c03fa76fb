#include "app/cli/parser.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <filesystem>

#include "app/cli/spelling.h"
#include "base/error.h"

namespace gput::app {
namespace {

using cmds::Option;

// Put before every value, since CLI11 would take -.5 or -inf for an option and split [a,b].
constexpr char kValueMark = '\x01';

// CLI11 knows unu's -min only as --min.
std::string withTwoDashes(const std::string& name) {
  return name.size() > 2 && !name.starts_with("--") ? "-" + name : name;
}

bool looksLikeOption(const std::string& word) {
  const size_t start = word.find_first_not_of('-');
  return start != 0 && start != std::string::npos &&
         std::isalpha(static_cast<unsigned char>(word[start])) != 0 && !toNumber(word) &&
         word != "-pi";
}

// A list of values, or a value that may be left out, would take in a file that follows it, as in
// `view --window soft scan.nii`. This flag, which users cannot type, goes between them.
constexpr const char* kEndOfValues = "--end-of-values";

bool isOpenEnded(const std::vector<Option>& options, const std::string& name) {
  const auto isSuch = [&](const Option& option) {
    return (isList(option) || isLastOptional(option)) && !option.values.starts_with("FILE") &&
           std::ranges::count(namesOf(option), name) > 0;
  };
  return std::ranges::count(options, cmds::FileKind::Batch, &Option::file) > 0 &&
         std::ranges::any_of(options, isSuch);
}

bool namesFile(const std::string& word) {
  std::error_code absent;
  return !toNumber(word) && word.find_first_of("./") != std::string::npos &&
         std::filesystem::exists(word, absent);
}

Words respell(const std::vector<Option>& options, const Words& words) {
  Words names;
  for (const Option& option : options) std::ranges::copy(namesOf(option), back_inserter(names));
  const auto isKnown = [&](const std::string& typed) {
    return std::ranges::count(names, withTwoDashes(typed), withTwoDashes) > 0;
  };
  Words respelled;
  bool optionsEnded = false;
  const std::string* lastOption = nullptr;
  for (const std::string& word : words) {
    const std::string name = word.substr(0, word.find('='));
    const bool isDashedOperand = &word == words.data() && options[0].mayBeginWithDash &&
                                 !word.starts_with("--") && !isKnown(name);
    if (word == "--" && !optionsEnded) {
      optionsEnded = true;
    } else if (optionsEnded || !looksLikeOption(word) || isDashedOperand) {
      const bool followsValue = lastOption != nullptr && &word > lastOption + 1 && !optionsEnded;
      if (followsValue && isOpenEnded(options, *lastOption) && namesFile(word)) {
        respelled.emplace_back(kEndOfValues);
        lastOption = nullptr;
      }
      respelled.push_back(kValueMark + word);
    } else if (isKnown(name)) {
      lastOption = &word;
      respelled.push_back(withTwoDashes(name));
      if (name != word) respelled.push_back(kValueMark + word.substr(name.size() + 1));
    } else if (isKnown(word.substr(0, 2)) && toNumber(word.substr(2))) {
      respelled.insert(respelled.end(), {word.substr(0, 2), kValueMark + word.substr(2)});
    } else {
      throwUnknown("option", name, names);
    }
  }
  return respelled;
}

[[noreturn]] void refuseTooFewValues(const Option& option) {
  throw UsageError("{} must be followed by {}", shownName(option), option.values);
}

void apply(const Option& option, Words values) {
  // CLI11 puts an empty one in the place of a value that is left out.
  if (isLastOptional(option)) std::erase(values, "");
  if (isValueOptional(option) && (values.empty() || values[0][0] != kValueMark))
    return option.set({});
  const bool complete =
      std::ranges::all_of(values, [](const std::string& value) { return value[0] == kValueMark; });
  if (valueCount(option) > 0 && (!complete || std::ssize(values) < leastValueCount(option))) {
    refuseTooFewValues(option);
  }
  for (std::string& value : values) value.erase(0, 1);
  if (isOperand(option)) return option.set(values);
  inContext(shownName(option), [&] { option.set(values); });
}

CLI::Option* declare(CLI::App& app, const Option& option, bool lastUseWins) {
  Words names = namesOf(option);
  std::ranges::transform(names, names.begin(), withTwoDashes);
  if (option.values.empty()) {
    return app.add_flag_callback(join(names, ","), [&option] { apply(option, {}); });
  }
  const auto take = [&option, lastUseWins,
                     first = std::optional<Words>()](const CLI::results_t& values) mutable {
    if (first && first != values && !lastUseWins && !option.mayRepeat) {
      throw UsageError("{} is given twice; give it once{}", shownName(option),
                       isList(option) ? ", with all its values" : "");
    }
    first = values;
    apply(option, values);
    return true;
  };
  const std::string operandName = option.values.substr(0, option.values.find_first_of(". "));
  CLI::Option* const declared =
      app.add_option(isOperand(option) ? operandName : join(names, ","), take);
  if (isList(option)) {
    declared->expected(1, -1)->allow_extra_args();
  } else if (isValueOptional(option)) {
    declared->expected(0, 1);
  } else if (isLastOptional(option)) {
    declared->expected(1)->type_size(leastValueCount(option), valueCount(option));
  } else {
    declared->expected(valueCount(option));
  }
  // Each use is taken as it comes.
  return isOperand(option) ? declared : declared->trigger_on_parse();
}

}  // namespace

void refuseStrayWord(std::string_view word) {
  throw UsageError("\"{}\" belongs to no option; a file to read goes after -i", word);
}

void parseOptions(const std::vector<Option>& options, const Words& words, bool lastUseWins) {
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  app.add_flag(kEndOfValues);
  std::vector<const CLI::Option*> declared;
  declared.reserve(options.size());
  for (const Option& option : options) declared.push_back(declare(app, option, lastUseWins));

  Words reversed = respell(options, words);
  std::ranges::reverse(reversed);
  try {
    app.parse(reversed);
  } catch (const CLI::ParseError& error) {
    for (size_t i = 0; i < options.size(); ++i) {
      const bool isNamed =
          std::string_view(error.what()).starts_with(declared[i]->get_name() + ':');
      if (isNamed && valueCount(options[i]) > 0) refuseTooFewValues(options[i]);
    }
    throw UsageError("{}", error.what());
  }
  if (const Words extra = app.remaining(); !extra.empty()) refuseStrayWord(extra.front().substr(1));
  for (size_t i = 0; i < options.size(); ++i) {
    if (options[i].required && declared[i]->count() == 0) {
      throw UsageError("{} is missing", heading(options[i]));
    }
  }
}

}  // namespace gput::app
