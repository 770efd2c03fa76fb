#include "cmds/parsing/name_table.h"

#include <gmock/gmock.h>

#include <cmath>

#include "base/error.h"

namespace gput::cmds {
namespace {

// Returns the parsed table as "LABEL=NAME#rrggbb|...".
std::string summaryOfTable(std::string_view bytes) {
  std::string text;
  for (const auto& [label, style] : parseNameTable(bytes)) {
    text += fmt::format("{}{:.0f}={}", text.empty() ? "" : "|", label, style.name.value_or(""));
    if (!style.colour) continue;
    text += '#';
    for (const double share : *style.colour)
      text += fmt::format("{:02x}", std::lround(255 * share));
  }
  return text;
}

TEST(NameTable, ReadsEachProgramsTable) {
  for (const char* const table : {
           "#No. Label Name: R G B A\n\n1   liver   255 0 51 0\n20\trib 3   0  102 255\t0\n",
           "# IDX -R- -G- -B- -A-- VIS MSH LABEL\n 1 255 0 51 1 1 1 \"liver\"\n"
           " 20 0 102 255 0.5 0 1 \"rib 3\"\n",
           "LabelValue,Name,Color_R,Color_G,Color_B,Color_A,Category_CodeValue\n"
           "1,liver,255,0,51,255,123037004\n20,rib 3,0,102,255,255,\n",
           "index\tabbreviation\tname\tcolor\tmapping\n1\tL\tliver\t#ff0033\t7\n"
           "20\tn/a\trib 3\t#0066FF\t8\n",
           "1\tliver\t255\t0\t51\n20\trib 3\t0\t102\t255\n",
           "sep=,\n1e0,liver,255,0,51\n2.0e+01,rib 3,0,102,255\n",
           "#ff0033,liver,1\n#0066ff,rib 3,20\n",
           "1 liver #ff0033 # the largest\n20 rib 3 #0066ff\n",
           "Blue;Green;Red;Organ;ID\r\n0,2;0;1;liver;1\r\n1;0,4;0;rib 3;20\r\n",
       }) {
    EXPECT_EQ(summaryOfTable(table), "1=liver#ff0033|20=rib 3#0066ff") << table;
  }
}

TEST(NameTable, ReadsNumbersAndNamesAsPeopleSaveThem) {
  for (const char* const table : {
           "1,liver\n20,rib 3",
           "liver 1\nrib 3 20\n",
           "1\t\tliver\r20\trib 3\r",
           "\xEF\xBB\xBF\"1\",\"liver\"\r\n\r\n,\r\n\"20\", \"rib 3\"\r\n",
           "sep=;\nOrgans of 2024;\nNummer;Bezeichnung\n1;liver\n20;rib 3\n",
           ",label,name\n0,1.0,liver\n1,20.0,rib 3\n",
           "name,x,y,z,label\nliver,9,8,7,1\nrib 3,6,5,4,20\n",
           "id,label\n1,liver\n\"# a, b\",\nid,label\n20,rib 3\n1,liver\n",
       }) {
    EXPECT_EQ(summaryOfTable(table), "1=liver|20=rib 3") << table;
  }
}

TEST(NameTable, KeepsNamesAsText) {
  EXPECT_EQ(
      summaryOfTable("1,=1+1\n2,007\n3,a:=b\\n\n4,\"x, \"\"y\"\"\"\n5,Lesion # 2\n6,Nan\n7,a; b"),
      "1==1+1|2=007|3=a:=b\\n|4=x, \"y\"|5=Lesion # 2|6=Nan|7=a; b");
  EXPECT_EQ(summaryOfTable("1,007\n18446744073709551615,008"), "1=007|18446744073709551615=008");
  EXPECT_EQ(summaryOfTable("1 kidney, left\n2 kidney, right"), "1=kidney, left|2=kidney, right");
}

TEST(NameTable, RefusesWhatIsAmbiguousByItsLine) {
  for (const auto& [table, message] : std::vector<std::pair<std::string, std::string>>{
           {"1,a\n\n1,b", "line 3: label 1 has another name on line 1"},
           {"1,a,#000000\n1,a,#000001", "line 2: label 1 has another colour"},
           {"1,a\n2,kidney, left", "line 2 has more than 2 cells"},
           {"1,kidney, left\n2,kidney, right", "line 1: column 2 or column 3 could hold the names"},
           {"1 Precentral_L 2001\n2 Precentral_R 2002", "line 1: column 1 or column 3"},
           {"index,label,name\n0,1,a", "line 1: column 1 or column 2"},
           {"1 a\n2 b 255 0 0", "line 2 ends in 3 numbers and line 1 in 0"},
           {"1,a\n2.5,b\n3,c", "line 2: \"2.5\" is not a label's number"},
           {"n/a,a\n2,b", "line 1: \"n/a\" is not a label's number"},
           {"1,a,0,0,256", "line 1: \"256\" is not a colour's component"},
           {"1,a,0,0,255\n2,b,0.5,0,0", "line 2: this colour runs from 0 to 1"},
           {"id,name,color\n1,a,reddish", "line 2: \"reddish\" is not a colour"},
           {"1,a\n2,\"b", "line 2: a closing quote is missing"},
           {"# caf\xE9\n1,caf\xE9", "line 2 is not UTF-8"},
           {std::string("\xFF\xFE\x31\0\t\0\x61\0", 8), "UTF-16"},
           {"liver\nspleen", "no line has a label's number"},
           {"", "no line has a label's number"},
       }) {
    const std::string& text = table;
    EXPECT_THAT([&] { parseNameTable(text); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(message)));
  }
}

}  // namespace
}  // namespace gput::cmds
