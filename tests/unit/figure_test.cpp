#include <gtest/gtest.h>

#include "base/error.h"
#include "figure/colour/distribution.h"
#include "figure/compose/frame.h"
#include "figure/compose/lightbox.h"
#include "figure/compose/panel_grid.h"
#include "figure/compose/sheet.h"
#include "figure/draw/annotations.h"
#include "live_graph.h"
#include "memory_source.h"

namespace gput::figure {
namespace {

// Building a graph touches none of its samples.
Array unreadArray(Graph& graph, const Header& header) {
  return graph.add(std::make_shared<engine::MemorySource>(header, SharedBytes{}));
}

std::string hexOf(const Colour& colour) {
  std::string text;
  for (const double share : colour) text += fmt::format("{:02x}", std::lround(levelOf(share)));
  return text;
}

TEST(Colours, AreNamedOrHexadecimal) {
  EXPECT_EQ(hexOf(parseColour("magenta")), "ff00ff");
  EXPECT_EQ(hexOf(parseColour("#12aB9f")), "12ab9f");
  EXPECT_EQ(hexOf(parseColour("0080ff")), "0080ff");
  for (const char* const text : {"", "#fff", "#12345g", "1234567", "mauve"}) {
    EXPECT_THROW(parseColour(text), UsageError) << text;
  }
}

TEST(Colours, MapsHaveTheirPublishedValues) {
  const std::tuple<const char*, double, const char*> rows[] = {
      {"grey", 0.2, "333333"},   {"hot", 0.125, "550000"},    {"hot", 0.5, "ff5500"},
      {"hot", 0.8, "ffff33"},    {"bone", 0.375, "545474"},   {"bone", 0.75, "a7c7c7"},
      {"viridis", 0, "440154"},  {"viridis", 0.2, "414487"},  {"viridis", 1, "fde725"},
      {"magma", 0, "000004"},    {"magma", 0.6, "de4968"},    {"magma", 1, "fcfdbf"},
      {"coolwarm", 0, "3b4cc0"}, {"coolwarm", 0.5, "dddddd"}, {"coolwarm", 1, "b40426"}};
  for (const auto& [name, place, hex] : rows) {
    EXPECT_EQ(hexOf(namedMap(name).at(place)), hex) << name << " at " << place;
    EXPECT_EQ(namedMap(name).diverges, std::string(name) == "coolwarm");
  }
}

Array arrayOf(LiveGraph& graph, const std::vector<double>& samples) {
  return graph.addBytes(makeHeader(SampleType::Double, {std::ssize(samples)}),
                        std::as_bytes(std::span(samples)));
}

TEST(Window, ClipsTheEndsOfARampAndPassesOverStrays) {
  const auto given = [](double value) { return ops::RangeEnd{value, false}; };
  // Of 1001 values, 0.5% lie below 105 and 0.2% above 1098.
  const struct {
    std::vector<double> strays;
    Window window;
    bool centresZero;
    double low, high;
  } rows[] = {
      {{}, {}, false, 105, 1098},
      {{kUnset, HUGE_VAL, -HUGE_VAL}, {}, false, 105, 1098},
      {std::vector(500, -3000.0), {}, false, 105, 1098},
      {std::vector(20, 65535.0), {}, false, 105, 1098},
      {{}, {.low = given(0)}, false, 0, 1098},
      {{}, {.low = given(2000)}, false, 2000, 4000},
      {{}, {given(9), given(3)}, false, 9, 3},
      {{}, {}, true, -1098, 1098},
      {{}, {.high = given(50)}, true, -50, 50},
  };
  for (const auto& row : rows) {
    std::vector<double> samples = row.strays;
    for (int value = 100; value <= 1100; ++value) samples.push_back(value);
    LiveGraph graph;
    const auto [low, high] =
        findWindow(graph, arrayOf(graph, samples), row.window, row.centresZero);
    EXPECT_EQ(low, row.low) << "row " << &row - rows;
    EXPECT_EQ(high, row.high) << "row " << &row - rows;
  }
}

TEST(Window, ACtIsKnownByItsAirTissueAndBone) {
  for (const auto& [offset, water] : {std::pair{0.0, 0.0}, {1024, 1024}, {500, -1}}) {
    std::vector<double> samples(50, offset - 1000);
    samples.resize(95, offset + 40);
    samples.resize(100, offset + 700);
    LiveGraph graph;
    const Distribution values(graph, arrayOf(graph, samples));
    EXPECT_EQ(values.water().value_or(-1), water);
  }
}

TEST(Placement, PanelsAreCentredOnAVoxelAndCoverTheVolume) {
  Header header = makeHeader(SampleType::Short, {10, 5, 8});
  header.space = "right-anterior-superior";
  header.spaceDimension = 3;
  header.origin = {1, 2, 3};
  header.axes[0].direction = {0, 2, 0};
  header.axes[1].direction = {1, 0, 0};
  header.axes[2].direction = {0, 0, 4};
  Graph graph;
  const Placement volume(Scene(graph, unreadArray(graph, header), {}));
  EXPECT_EQ(volume.centre(), (Vector3{-3, -11, 17}));
  EXPECT_EQ(volume.snapped(volume.centre()), (Vector3{-3, -12, 19}));
  EXPECT_TRUE(volume.contains({-3, -11, 32.9}));
  EXPECT_FALSE(volume.contains({-3, -11, 33.1}));
  EXPECT_FALSE(volume.onlyPlane());
  const struct {
    Plane plane;
    double width, height;
    size_t thinAxis;
  } rows[] = {{Plane::Axial, 5, 20, 2}, {Plane::Coronal, 5, 32, 0}, {Plane::Sagittal, 20, 32, 1}};
  for (const auto& [plane, width, height, thinAxis] : rows) {
    EXPECT_EQ(volume.extentAlong(directionsOf(plane)[0]), width);
    EXPECT_EQ(volume.extentAlong(directionsOf(plane)[1]), height);
    Header thin = header;
    thin.axes[thinAxis].size = 1;
    EXPECT_TRUE(Placement(Scene(graph, unreadArray(graph, thin), {})).onlyPlane() == plane);
  }
}

int redAt(Canvas& canvas, int64_t x, int64_t y) { return static_cast<int>(canvas.row(y)[3 * x]); }

TEST(Annotations, TicksAreRoundNumbersAtTheirPlaces) {
  // The bar runs from row 211 up to row 11. Ticks cross column 24, and labels start at 29.
  const std::pair<ops::ValueRange, std::vector<std::pair<int64_t, const char*>>> rows[] = {
      {{0, 2}, {{211, "0"}, {161, "0.5"}, {111, "1"}, {61, "1.5"}, {11, "2"}}},
      {{-130, 270}, {{196, "−100"}, {146, "0"}, {96, "100"}, {46, "200"}}},
      {{0.45, 0.05}, {{186, "0.4"}, {136, "0.3"}, {86, "0.2"}, {36, "0.1"}}},
      {{7, 7}, {{211, "7"}}},
  };
  for (const auto& [range, ticks] : rows) {
    Canvas drawn = drawColourBar(namedMap("gray"), range, {223, 11});
    EXPECT_EQ(redAt(drawn, 15, 171), 51);
    Canvas wanted(drawn.width(), 223, kBlack);
    for (const auto& [y, label] : ticks) {
      wanted.fill({{24, 25}, {y, y + 1}}, kWhite);
      wanted.write(Lettering(label, 11), 29, y - 6, kWhite);
    }
    for (int64_t y = 0; y < 223; ++y) {
      ASSERT_TRUE(std::ranges::equal(drawn.row(y).subspan(3 * 24), wanted.row(y).subspan(3 * 24)))
          << "row " << y << " from " << range.low;
    }
  }
}

TEST(Annotations, TheScaleBarIsTheLongestRoundLengthThatFits) {
  // There is room for 120 pixels. The bars are 50 mm, 200 µm, 20 mm and 2 long.
  const std::tuple<double, const char*, int> rows[] = {
      {0.5, "mm", 100}, {0.0025, "mm", 80}, {0.01, "inch", 79}, {0.04, "", 50}};
  for (const auto& [pixelSize, unitName, pixels] : rows) {
    Canvas canvas = drawScaleBar(120, pixelSize, unitName, 12, kBlack);
    int white = 0;
    while (redAt(canvas, canvas.width() - 1 - white, 7) == 255) ++white;
    EXPECT_EQ(white, pixels) << pixelSize;
  }
}

TEST(Annotations, ALegendGrowsToThreeColumnsAndIsThenCutShort) {
  // Seven entries fit in a column.
  const auto widthFor = [](int64_t count) {
    return drawLegend(count,
                      [](int64_t) {
                        return LegendEntry{"a name of some length", kWhite};
                      },
                      {.height = 101, .textSize = 11})
        .width();
  };
  const int64_t column = widthFor(8) - widthFor(7);
  EXPECT_GT(column, 100);
  EXPECT_EQ(widthFor(21), widthFor(1) + 2 * column);
  EXPECT_EQ(widthFor(22), widthFor(1));
}

TEST(Lightbox, PlanesAreSpreadEvenly) {
  const std::tuple<Range, int64_t, std::vector<int64_t>> rows[] = {
      {{0, 40}, 4, {4, 14, 24, 34}},   {{10, 21}, 4, {10, 13, 16, 19}},
      {{0, 7}, 5, {0, 2, 3, 4, 6}},  // one step would miss too much
      {{20, 22}, 4, {19, 20, 21, 22}}, {{39, 40}, 3, {37, 38, 39}},
      {{-30, 8}, 2, {1, 5}},           {{90, 99}, 1, {19}},
  };
  for (const auto& [wanted, count, planes] : rows) {
    EXPECT_EQ(spreadPlanes(wanted, {0, 40}, count), planes) << wanted.begin << " to " << wanted.end;
  }
  EXPECT_EQ(spreadPlanes({0, 3}, {0, 3}, 20), (std::vector<int64_t>{0, 1, 2}));
}

TEST(PanelGrid, PanelsShareOneScaleAndFitTheSizeWithoutTouching) {
  Header header = makeHeader(SampleType::Short, {120, 90, 30});
  header.space = "left-posterior-superior";
  header.spaceDimension = 3;
  header.axes[0].direction = {1, 0, 0};
  header.axes[1].direction = {0, 1, 0};
  header.axes[2].direction = {0, 0, 2};
  Graph graph;
  const Placement volume(Scene(graph, unreadArray(graph, header), {}));
  for (const int64_t count : {1, 3, 4, 7}) {
    std::vector<PanelPlan> plans;
    plans.reserve(count);
    for (int i = 0; i < count; ++i)
      plans.push_back({static_cast<PanelKind>(i % 3), static_cast<Plane>(i % 3)});
    for (const PageStyle& page : {PageStyle{}, {.height = 333}, {901, 300}, {300, 901}}) {
      const PanelGrid grid(volume, plans, {}, page);
      const auto [width, height] = grid.size();
      EXPECT_EQ(width, page.width.value_or(width));
      EXPECT_EQ(height, page.height.value_or(height));
      for (int64_t i = 0; i < count; ++i) {
        const Panel& panel = grid.panels()[i];
        const double across = volume.extentAlong(directionsOf(panel.plane)[0]);
        EXPECT_NEAR(static_cast<double>(panel.size[0]), across / grid.panels()[0].pixelSize, 1.5);
        const Rectangle withLetters = grid.areas()[i].grown(grid.hasText() ? grid.textSize() : 0);
        EXPECT_TRUE(
            (Range{0, width}.contains(withLetters.x) && Range{0, height}.contains(withLetters.y)));
        for (const Rectangle& other : std::span(grid.areas()).first(i)) {
          EXPECT_TRUE(other.x.within(withLetters.x).empty() ||
                      other.y.within(withLetters.y).empty());
        }
      }
    }
  }
}

TEST(FramePicker, CountsFramesInFileOrderAndSaysWhichItTookUnasked) {
  Header header = makeHeader(SampleType::Double, {1, 1, 1, 3, 2});
  for (Axis& axis : header.axes) axis.kind = "domain";
  header.axes[3].kind = "time";
  header.axes[4].kind = "list";
  const std::vector<double> samples{10, 11, 12, 13, 14, 15};
  LiveGraph graph;
  const Array series = graph.addBytes(header, std::as_bytes(std::span(samples)));
  EXPECT_EQ(FramePicker({}, false).pick(graph, series, {}), series);
  FramePicker still({}, true);
  const Array first = still.pick(graph, series, {});
  EXPECT_EQ(ops::collect(graph, first), std::vector{10.0});
  EXPECT_EQ(still.caption(), "frame 0 of 6");
  FramePicker asked(4, true);
  EXPECT_EQ(ops::collect(graph, asked.pick(graph, series, {})), std::vector{14.0});
  EXPECT_EQ(asked.pick(graph, first, {}), first);
  EXPECT_EQ(asked.caption(), "");
  EXPECT_THROW(FramePicker(6, true).pick(graph, series, {}), Error);
}

TEST(Sheet, CellsFillAGridALittleWiderThanHigh) {
  const struct {
    size_t cells;
    std::optional<int64_t> columns;
    const char* shape;
  } rows[] = {{1, {}, "3x100x100"},      {6, {}, "3x300x200"},  {12, {}, "3x400x300"},
              {13, {}, "3x500x300"},     {7, 2, "3x200x400"},   {3, 9, "3x300x100"},
              {700, 655, "3x65500x200"}, {700, 656, "too wide"}};
  for (const auto& [cells, columns, shape] : rows) {
    Sheet sheet({.cellHeight = 100, .columns = columns, .isBare = true}, Words(cells), nullptr);
    for (size_t i = 0; i < cells; ++i) sheet.markFailed();
    Graph graph;
    try {
      EXPECT_EQ(sheet.compose(graph)->header().shapeText(), shape);
    } catch (const Error&) {
      EXPECT_STREQ("too wide", shape);
    }
  }
}

TEST(Sheet, PicturesKeepTheirProportionsUpToFourToOne) {
  for (const auto& [width, shape] :
       {std::pair{10, "3x50x100"}, {60, "3x300x100"}, {160, "3x400x50"}}) {
    Header photo = makeHeader(SampleType::UChar, {3, width, 20});
    photo.axes[0].kind = "RGB-color";
    Sheet sheet({.cellHeight = 100, .isBare = true}, {"photo"}, nullptr);
    Graph graph([](const engine::Pass&) {});
    sheet.offer(graph, unreadArray(graph, photo));
    sheet.accept();
    EXPECT_EQ(sheet.compose(graph)->header().shapeText(), shape);
  }
}

}  // namespace
}  // namespace gput::figure
