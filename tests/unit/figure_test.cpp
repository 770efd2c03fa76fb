#include <gtest/gtest.h>

#include "base/error.h"
#include "figure/colour/distribution.h"
#include "figure/compose/panel.h"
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
    Canvas drawn = drawColourBar(namedMap("gray"), range, 223);
    EXPECT_EQ(redAt(drawn, 15, 171), 51);
    Canvas wanted(drawn.width(), 223);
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
    Canvas canvas(400, 300);
    drawScaleBar(canvas, {{0, 400}, {0, 300}}, pixelSize, unitName);
    int white = 0;
    for (int64_t x = 0; x < 400; ++x) white += redAt(canvas, x, 292) / 255;
    EXPECT_EQ(white, pixels) << pixelSize;
  }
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
