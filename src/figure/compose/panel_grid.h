#pragma once

#include "figure/compose/page.h"
#include "figure/compose/panel.h"

namespace gput::figure {

// The number of columns that makes a grid of cells, each `aspect` times as high as wide, a little
// wider than high, as a screen is. The last row is as full as can be.
int64_t columnsFor(int64_t count, double aspect, int64_t most = INT32_MAX);

// What a panel shows. The first three match the enumerators of Plane.
enum class PanelKind { Axial, Coronal, Sagittal, Mip, Render };

inline bool isSlice(PanelKind kind) { return kind < PanelKind::Mip; }

// A panel before it has a size.
struct PanelPlan {
  PanelKind kind;
  Plane plane;
  Vector3 centre;
  double elevation = 0;  // in degrees, for a 3-D view from above the plane's normal
};

struct GridStyle {
  std::optional<int64_t> columns;
  bool isLightbox = false;
  bool isBare = false;  // no letters, positions, scale bar or caption
};

// Lays out panels at one scale, in rows, with margins for all text so that none covers the anatomy.
class PanelGrid {
 public:
  // `page.width` must leave out the keys. Throws Error if the size has no room for the panels.
  PanelGrid(const Placement& placement, std::vector<PanelPlan> plans, const GridStyle& style,
            const PageStyle& page);

  [[nodiscard]] std::array<int64_t, 2> size() const { return {width_, height_}; }
  [[nodiscard]] int64_t textSize() const { return textSize_; }

  // The height that a row has on average, from which the width of an outline follows.
  [[nodiscard]] int64_t rowHeight() const { return height_ / rows_; }

  // The panels, and where each lies on the page, in the order of the plans.
  [[nodiscard]] const std::vector<Panel>& panels() const { return panels_; }
  [[nodiscard]] const std::vector<Rectangle>& areas() const { return areas_; }

  // The panels that are not 3-D views.
  [[nodiscard]] std::vector<Panel> slices() const;

  // False if the figure is bare, or so small that its text would take over half of it.
  [[nodiscard]] bool hasText() const { return line_ > 0; }

  // Writes the side letters, the slices' positions, the scale bar and the caption.
  void annotate(Page& page) const;

 private:
  // The strips of text round the panels, in pixels.
  struct Margins {
    std::vector<int64_t> tops, bottoms;  // for each row
    int64_t side = 0, footer = 0, gap = 0;

    [[nodiscard]] int64_t height() const;
    [[nodiscard]] int64_t width(int64_t columns) const { return columns * (2 * side + gap) - gap; }
  };

  [[nodiscard]] std::array<double, 2> extentOf(size_t panel) const;
  [[nodiscard]] int64_t usualHeight() const;
  [[nodiscard]] Margins findMargins() const;
  void layOut(const Margins& margins, std::optional<int64_t> width);

  [[nodiscard]] bool startsPlane(size_t panel) const;

  // A title is the line under a panel: a slice's position, or "MIP".
  [[nodiscard]] bool hasTitle(size_t panel) const;
  [[nodiscard]] std::string titleOf(size_t panel, bool isShort) const;

  void drawDivider(Page& page, size_t panel) const;
  void writeSides(Page& page, size_t panel) const;
  void writeTitle(Page& page, size_t panel) const;

  const Placement* placement_;
  std::vector<PanelPlan> plans_;
  GridStyle style_;
  PageStyle page_;
  int64_t columns_, rows_;
  std::vector<double> columnExtents_, rowExtents_;  // in world units
  int64_t width_ = 0, height_;
  int64_t textSize_;
  int64_t line_;  // the height of a strip of text, or 0 for none
  std::vector<Panel> panels_;
  std::vector<Rectangle> areas_;
  std::vector<Rectangle> cells_;  // the room that each panel had
};

}  // namespace gput::figure
