#include "cmds/parsing/page_options.h"

#include "ops/rearrange/reshape.h"

namespace gput::cmds {

Option sizeOption(std::string help, Range heights,
                  const std::function<void(std::optional<int64_t>, int64_t)>& set) {
  return {"-s,--size", "W [H]", std::move(help), [=](const Words& words) {
            std::optional<int64_t> width;
            if (words.size() > 1)
              width = parseInteger(words[0], heights.begin, figure::kLongestSide);
            set(width, parseInteger(words.back(), heights.begin, heights.end - 1));
          }};
}

Option backgroundOption(std::optional<figure::Colour>& colour, std::string_view usual) {
  return {"--background", "COLOR",
          fmt::format("The colour of the page: a name such as white, or RRGGBB. Text is black or "
                      "white to suit it. Default: {}.",
                      usual),
          store(colour, figure::parseColour)};
}

Option frameOption(std::optional<int64_t>& number) {
  return {"--frame", "N",
          "The volume of a series to show, from 0; a file with only one ignores it. Default: the "
          "first for a still picture such as a PNG, and else all of them.",
          storeInteger(number, 0, INT32_MAX)};
}

Options PageOptions::options(const std::string& usualSize, Range heights, std::string bar) {
  const auto setSize = [this](std::optional<int64_t> width, int64_t height) {
    style_.width = width;
    style_.height = height;
  };
  return {sizeOption(fmt::format("The figure's size in pixels, with its keys. One number is the "
                                 "height, from {} to {}, and the width then follows. Default: {}.",
                                 heights.begin, heights.end - 1, usualSize),
                     heights, setSize),
          backgroundOption(background_),
          {"--bar", "", std::move(bar), setTrue(style_.hasBar)},
          frameOption(frame_)};
}

Array PageOptions::drawn(Graph& graph, const JobIo& job, const figure::FramePicker& picker,
                         const std::function<Array(const figure::PageStyle&)>& draw) const {
  figure::PageStyle style = style_;
  style.background = background_.value_or(figure::kBlack);
  const bool feedsSheet = job.destination == Destination::SheetCell;
  if (!feedsSheet) style.caption = picker.caption();
  Array picture = draw(style);
  if (!feedsSheet || picker.caption().empty()) return picture;
  Header header = picture->header();
  setKey(header, figure::kCaptionKey, picker.caption());
  return ops::withHeader(graph, picture, std::move(header));
}

}  // namespace gput::cmds
