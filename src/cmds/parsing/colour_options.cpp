#include "cmds/parsing/colour_options.h"

#include "cmds/parsing/range_options.h"

namespace gput::cmds {

namespace {

// As in Fiji, a channel in gray runs up to white.
figure::Colour parseChannelColour(const std::string& word) {
  const figure::Colour colour = figure::parseColour(word);
  return colour == figure::parseColour("gray") ? figure::kWhite : colour;
}

}  // namespace

Option MapOption::option(std::string help) {
  const auto choose = [this](const Words& words) {
    const bool isFile = words[0] == "-" || words[0].find_first_of("./") != std::string::npos;
    file_ = isFile ? std::optional(words[0]) : std::nullopt;
    named_ = isFile ? std::nullopt : std::optional(figure::namedMap(words[0]));
  };
  return {name_, "NAME", std::move(help), choose, figure::colourMapNames()};
}

void MapOption::check(CommandFiles& files) const {
  if (file_) files.add(FileKind::Array, *file_, name_);
}

std::optional<figure::ColourMap> MapOption::read(Graph& graph, const JobIo& job) const {
  return file_ ? figure::readMap(graph, job.array(name_)) : named_;
}

Options ColourOptions::options() {
  Option window =
      windowOption(window_,
                   "The range of values to show. Default: all but the darkest 0.5% and the "
                   "brightest 0.2%, ignoring padding; sparse bright spots are not clipped.");
  window.set = [this, set = window.set](const Words& words) {
    set(words);
    colouring_.expectsHounsfield = words.size() == 1;
  };
  return {
      map_.option(
          "The colour map: gray, bone, hot, viridis, magma, coolwarm (centred on zero), or a file "
          "of 3xN colours. Default: gray."),
      window,
      {"-min,--minimum", "V|P%...",
       "The darkest value, or the percentage of voxels to clip at the bottom: one for each "
       "channel, or one for all.",
       storeEach(colouring_.lows, parseRangeEnd)},
      {"-max,--maximum", "V|P%...",
       "The value shown brightest, or a percentage: 1% and 99% both clip the top 1%; 0% clips "
       "nothing.",
       storeEach(colouring_.highs, parseRangeTop)},
      channelsOption(colouring_.channels),
      channelAxisOption(colouring_.hints)};
}

void ColourOptions::check(CommandFiles& files) {
  map_.check(files);
  if (map_.isGiven() && !colouring_.channels.empty()) {
    throw UsageError("--map and --channels both choose the colours; give one of them");
  }
  if (!window_) return;
  if (!colouring_.lows.empty() || !colouring_.highs.empty()) refuseWindowWithEnds();
  colouring_.lows = {{window_->low, false}};
  colouring_.highs = {{window_->high, false}};
}

figure::ColourParams ColourOptions::colouring(Graph& graph, const JobIo& job) const {
  figure::ColourParams colouring = colouring_;
  colouring.map = map_.read(graph, job);
  return colouring;
}

double parseOpacity(const std::string& word) {
  const double opacity = parseFinite(word);
  if (opacity < 0 || opacity > 1) throw UsageError("an opacity is from 0 to 1, not {}", word);
  return opacity;
}

Option channelsOption(std::vector<figure::Colour>& colours) {
  return {"--channels", "COLOR...",
          "A colour for each channel: red, green, blue, cyan, magenta, yellow, orange, gray, black "
          "to hide it, or RRGGBB. Default: the file's own, else green and magenta for two; red, "
          "green, blue, gray, cyan, magenta and yellow for more.",
          storeEach(colours, parseChannelColour)};
}

}  // namespace gput::cmds
