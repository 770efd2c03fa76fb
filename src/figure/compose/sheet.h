#pragma once

#include "base/text.h"
#include "figure/compose/page.h"

namespace gput::figure {

// The most cells in one sheet, as docs/pictures.md states.
inline constexpr int64_t kMostCells = 20000;

struct SheetStyle {
  int64_t cellHeight = 256;
  std::optional<int64_t> cellWidth;  // by default that of the widest picture
  std::optional<Colour> background;  // by default black cells on dark grey
  bool hasBar = false;               // true to give a key to each input that is not RGB
  std::optional<int64_t> columns;
  bool isBare = false;  // no captions or gaps
};

// A contact sheet: a grid of captioned pictures. The pictures are stored in a temporary file, and
// the sheet is streamed out one row of cells at a time.
class Sheet {
 public:
  struct Cell {
    std::string caption;
    int64_t offset = 0;
    int64_t width = 0;  // 0 for an input that failed
    int64_t height = 0;
  };

  // `captions` has one for each input. Throws Error if there are too many.
  Sheet(const SheetStyle& style, Words captions, std::shared_ptr<SpillFile> file);

  // offer() draws and stores the next input's pictures. Then call accept() if its job succeeded, or
  // markFailed() to show a crossed-out cell.
  // `remark`, if not empty, follows the name in its caption. With `takesOneSlice`, a volume gives
  // only its middle slice.
  void offer(Graph& graph, Array input, std::string remark = {}, bool takesOneSlice = false);
  void accept();
  void markFailed();

  // Returns the sheet in 8-bit RGB. Throws Error if it would be too wide.
  [[nodiscard]] Array compose(Graph& graph) const;

 private:
  SheetStyle style_;
  Words captions_;
  std::shared_ptr<SpillFile> file_;
  std::vector<Cell> cells_;
  size_t inputs_ = 0;
  int64_t stored_ = 0;
  Header offered_;
  std::string remark_;
};

}  // namespace gput::figure
