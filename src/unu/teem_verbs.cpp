// The verbs that gput leaves to Teem. Teem checks the values of their options.

#include "cmds/parsing/options.h"
#include "unu/teem_command.h"

namespace gput::cmds {
namespace {

using Options = std::vector<Option>;
using enum TeemVerb::Takes;

TeemVerb verb(const std::string& name, std::string summary, const std::string& details,
              Options options, Example example) {
  Usage usage{name,
              std::move(summary),
              {"As `unu " + name + "`. " + details},
              std::move(options),
              {std::move(example)}};
  return {std::move(usage)};
}

template <class Value>
TeemVerb with(Value TeemVerb::*trait, std::type_identity_t<Value> value, TeemVerb verb) {
  verb.*trait = std::move(value);
  return verb;
}

TeemVerb moving(TeemVerb verb) { return with(&TeemVerb::movesSamples, true, std::move(verb)); }

TeemVerb inSpace(TeemVerb verb) { return with(&TeemVerb::isSpatial, true, std::move(verb)); }

TeemVerb withOwnFiles(TeemVerb verb, Role role = Role::Transform) {
  verb.takes = OwnFiles;
  verb.role = role;
  return verb;
}

TeemVerb withWordFiles(TeemVerb verb) {
  verb.usage.takesWordFiles = true;
  verb.usage.paragraphs[0] += " @FILE stands for the words in that file.";
  return verb;
}

Option as(ForTeem kind, Option option) {
  option.forTeem = kind;
  return option;
}

Option axis() {
  return required({"-a,--axis", "AXIS", "The axis: a number from 0, the fastest, or x, y or z."});
}
Option type(std::string help) { return {"-t,--type", "TYPE", std::move(help)}; }
Option blind() {
  return {"-blind8", "BOOL", "Whether 8-bit input is taken to span its whole type. Default: true."};
}

Option connectivity() {
  return required(
      {"-c,--connect", "N", "Along how many axes neighbours may differ: 1 joins faces only."});
}

Options mapOptions(Option map, Options more = {}) {
  Options options{required(std::move(map)),
                  {"-r,--rescale", "", "Stretch the input's range over the map."},
                  {"-min,--minimum", "V", "The low end of that range. Default: the least sample."},
                  {"-max,--maximum", "V", "Its high end. Default: the greatest sample."},
                  blind(),
                  type("Type of the result. Default: the map's.")};
  std::ranges::move(more, std::back_inserter(options));
  return options;
}

// Teem refuses the words for which this gives nothing.
std::optional<Derivation> deriveShuffle(const Header& input, const Words& words) {
  const auto numbersAfter = [&](const char* option) {
    std::vector<int64_t> numbers;
    for (auto word = std::ranges::find(words, option);
         word != words.end() && ++word != words.end();) {
      const std::optional<int64_t> number = toInteger(*word);
      if (!number) break;
      numbers.push_back(*number);
    }
    return numbers;
  };
  const std::vector<int64_t> axis = numbersAfter("-a");
  const std::vector<int64_t> listed = numbersAfter("-p");
  if (axis.size() != 1 || axis[0] < 0 || axis[0] >= std::ssize(input.axes) ||
      std::ssize(listed) != input.axes[axis[0]].size) {
    return std::nullopt;
  }
  const bool isInverse = std::ranges::count(words, "-inv") > 0;
  Derivation derivation = Derivation::of(input, Derivation::Values::Kept);
  AxisChange& change = derivation.axes[axis[0]];
  change.reach = INFINITY;
  change.order = listed;
  for (int64_t i = 0; const int64_t position : listed) {
    if (position < 0 || position >= std::ssize(listed)) return std::nullopt;
    if (isInverse) change.order[position] = i++;
  }
  return derivation;
}

std::vector<TeemVerb> rearrangingVerbs() {
  return {
      moving(
          verb("acrop", "Crop away the empty ends of each axis",
               "It measures each slice, and cuts off the ends that hold little of the total.",
               {required({"-m,--measure", "MEASURE", "How to measure a slice, as in `project`."}),
                {"-a,--axes", "AXIS...", "Axes to leave alone."},
                {"-f,--frac", "F", "The share of the total to cut off at each end. Default: 0.1."},
                {"-off,--offset", "N", "Positions to keep beyond that. Default: 1."},
                teemOutput("-b,--bounds", "Also save the box, for `crop -b`.")},
               {"Trim a volume:", "gput acrop -m sum -f 0.01 -i data/txs.nrrd -o trimmed.nrrd"})),
      moving(with(&TeemVerb::noOutput, "x",
                  verb("sselect", "Keep the slices whose number passes a threshold",
                       "The selector has one number for each slice.",
                       {axis(), required(teemInput("-s,--selector", "The numbers, in one axis.")),
                        required({"-th", "T", "The threshold."}),
                        teemOutput("-o,--output",
                                   "Files for the slices at or above it, and for the others; x for "
                                   "none. Default: the first on standard output.",
                                   "FILE FILE")},
                       {"Keep the slices that are bright somewhere:",
                        "gput project -a 0 -m max -i data/txs.nrrd then project -a 0 -m max then "
                        "sselect -a 2 -th 800 -s - -i data/txs.nrrd -o bright.nrrd x"}))),
      moving(verb(
          "splice", "Replace one slice by another array",
          "The slice has the array's type, and one axis fewer.",
          {axis(), required({"-p,--position", "POSITION", "The position. M is the last."}),
           required(teemInput("-s,--slice", "The new slice. With -, that is the incoming array."))},
          {"Mend a slice from its neighbour:",
           "gput slice -a 2 -p 30 -i data/txs.nrrd then splice -a 2 -p 31 -s - -i data/txs.nrrd -o "
           "mended.nrrd"})),
      with(&TeemVerb::derive, deriveShuffle,
           moving(withWordFiles(verb(
               "shuffle", "Put the slices of an axis in another order", "Each is taken once.",
               {axis(),
                required(
                    {"-p,--permute", "POSITION...", "Where each slice of the result comes from."}),
                {"-inv,--inverse", "", "Where each slice of the input goes, instead."}},
               {"Swap red and blue:",
                "gput crop -min 0 0 0 -max 2 M M -i data/colors.png then shuffle -a 0 -p 2 1 0 -o "
                "bgr.png"})))),
      moving(verb(
          "untile", "Take a mosaic apart into slices", "It undoes `tile` with the same options.",
          {required({"-a,--axis", "SLICES ACROSS DOWN",
                     "The new axis, and the two that the tiles lie along."}),
           required({"-s,--size", "COLUMNS ROWS", "The number of tiles along those."})},
          {"Make four slices of a picture's quarters:",
           "gput mip -s 64 64 -i data/txs.nrrd then untile -a 2 0 1 -s 2 2 -o quarters.nrrd"})),
  };
}

std::vector<TeemVerb> filteringVerbs() {
  std::vector<TeemVerb> verbs{
      inSpace(
          verb("cmedian", "Median or mode filter, by histogram",
               "`filter -k median:3` is exact, and much faster.",
               {required({"-r,--radius", "R", "The window has 2R+1 samples on each axis."}),
                {"-mode", "", "Take the commonest value."},
                {"-b,--bins", "N", "Bins for the values. Default: 256."},
                {"-w,--weight", "W", "How much more the centre counts than the rim. Default: 1."},
                {"-p,--pad", "", "Filter the border too."},
                {"-c,--channel", "", "Filter each position of axis 0 by itself."}},
               {"Flatten the colours of a picture:",
                "gput cmedian -r 2 -mode -c -p -i data/colors.png -o flat.png"})),
      verb("dering", "Remove ring artefacts from CT slices", "Teem calls it unfinished.",
           {required({"-c,--center", "X Y", "The centre of the rings, in samples."}),
            {"-li,--linterp", "BOOL",
             "Whether to interpolate on the way to polar form. Default: false."},
            {"-vs,--vertseam", "BOOL", "Whether to take left and right apart. Default: false."},
            {"-tn,--thetanum", "N", "Samples round a ring. Default: 20."},
            {"-rs,--radscale", "S", "Scale of the radius. Default: 1."},
            {"-rk,--radiuskernel", "KERNEL", "The filter across rings. Default: gauss:3,4."},
            {"-tk,--thetakernel", "KERNEL", "The filter along them. Default: box."},
            {"-cp,--clampperc", "LOW HIGH", "Percentages of the values to clamp first."},
            teemInput("-m,--mask", "Where to keep the result."),
            {"-b,--back", "V", "The value elsewhere. Default: 0."},
            {"-v,--verbose", "LEVEL", "Has no effect on the result."}},
           {"Clean one slice:",
            "gput slice -a 2 -p 30 -i data/txs.nrrd then dering -c 60 60 -o clean.nrrd"}),
      verb("fft", "Fourier transform, if Teem was built with FFTW",
           "Debian's Teem was not, and then this fails.",
           {required({"", "DIRECTION", "forw or back.", {}, {"forw", "back"}}),
            required({"-a,--axes", "AXIS...", "The axes to transform."}),
            {"-pr,--planrigor", "RIGOR", "est, meas, pat or ex. Default: est."},
            {"-r,--rescale", "BOOL", "Whether to divide by the root of the size. Default: true."},
            {"-w,--wisdom", "FILE", "Where FFTW keeps its plans."},
            {"-ri,--realinput", "", "The input has no axis of real and imaginary parts."}},
           {"See its options:", "gput fft --help"}),
      with(&TeemVerb::lastWords, {"-o", "-"},
           verb("vidicon", "Make a grey picture look like old video", "The result is float.",
                {{"-rs", "S", "Scale the picture by this first. Default: 0.75."},
                 {"-rsk", "KERNEL", "The kernel for that. Default: hann:5."},
                 {"-rsp", "P", "The percentage to clip at each end. Default: 1.5."},
                 {"-vs", "W H", "The size of the video. Default: 550 525."},
                 {"-pad", "X Y", "Its black border. Default: 10 10."},
                 {"-vk", "KERNEL KERNEL", "The kernels across and down."},
                 {"-stp", "PREFIX", "Teem saves a step on the way as a PNG of this name."}},
                {"Age a projection:",
                 "gput mip -s 200 200 -i data/txs.nrrd then vidicon -vs 110 105 -o video.nrrd"})),
  };
  for (TeemVerb& each : verbs) each.blends = true;
  return verbs;
}

std::vector<TeemVerb> mappingVerbs() {
  std::vector<TeemVerb> verbs{
      verb("imap", "Map values through unevenly spaced points",
           "Each row of the map is a value, and then what it becomes.",
           mapOptions(teemInput("-m,--map", "The map."),
                      {{"-l,--length", "N", "Size of an index that speeds up a large map."}}),
           {"Stretch the middle values:",
            "printf '%s\\n' '0 0' '300 20' '600 235' '1000 255' | gput imap -m - -i data/txs.nrrd "
            "-o stretched.nrrd"}),
      verb("subst", "Replace some values by others",
           "Each row of the table is an old value and a new one.",
           {required(teemInput("-s,--subst", "The table."))},
           {"Turn 0 into 1000:", "echo 0 1000 | gput subst -s - -i data/txs.nrrd -o filled.nrrd"}),
      verb("mlut", "Look each sample up in a table of its own",
           "The tables lie along the first axis of the map.",
           mapOptions(teemInput("-m,--map", "The map, or its slices along that axis.", "FILE...")),
           {"Choose between two volumes by a third:",
            "gput 2op gt data/txs.nrrd 500 then mlut -r -m data/txs.nrrd data/txs.nrrd -o "
            "chosen.nrrd"}),
      verb("mrmap", "Map each sample through points of its own",
           "It is to `rmap` what `mlut` is to `lut`.",
           mapOptions(
               teemInput("-m,--map", "The map, or its slices along its first axis.", "FILE...")),
           {"Blur a volume more where it is bright:",
            "gput filter -k gauss:2 -i data/txs.nrrd then mrmap -r -m data/txs.nrrd - -i "
            "data/txs.nrrd -o mixed.nrrd"}),
      verb("lut2", "Look pairs of values up in a table", "Axis 0 of the input holds the pairs.",
           {required(teemInput("-m,--map", "The table: two axes, after any channels.")),
            {"-r,--rescale", "BOOL BOOL", "Whether to stretch each value's range over the table."},
            {"-min,--minimum", "V V", "The low ends of the ranges."},
            {"-max,--maximum", "V V", "Their high ends."},
            blind(),
            type("Type of the result. Default: the table's.")},
           {"Colour a picture by its red and green:",
            "gput crop -min 0 0 0 -max 1 M M -i data/colors.png then lut2 -m data/colors.png -o "
            "mapped.png"}),
  };
  for (TeemVerb& each : verbs) each.castsResult = true;
  return verbs;
}

// Teem's counts stop at the greatest value of their type.
std::optional<SampleType> typeOfCounts(const Header& input, const Words& /*words*/) {
  const bool fitsBytes = std::ranges::max(input.axes, {}, &Axis::size).size <= UINT8_MAX;
  return fitsBytes ? std::nullopt : std::optional(SampleType::UInt);
}

std::vector<TeemVerb> measuringVerbs() {
  return {
      inSpace(
          verb("ccfind", "Number the connected regions of equal value", "The samples are integers.",
               {connectivity(), teemOutput("-v,--values", "Also save the value of each region."),
                type("Type of the numbers. Default: the least that holds them.")},
               {"Number the bright regions and the dark:",
                "gput 2op gt data/txs.nrrd 500 then ccfind -c 1 -o regions.nrrd"})),
      inSpace(verb(
          "ccadj", "Tell which regions touch", "It makes a matrix from the result of `ccfind`.",
          {connectivity()},
          {"The matrix for a slice:",
           "gput slice -a 2 -p 30 -i data/txs.nrrd then 2op gt - 500 then ccfind -c 1 then ccadj "
           "-c 1 -o touching.nrrd"})),
      inSpace(
          verb("ccmerge", "Merge regions into their largest neighbour",
               "It works on the result of `ccfind`.",
               {connectivity(),
                {"-s,--size", "N", "Merge only regions up to this size. Default: any."},
                {"-n,--neighbor", "N",
                 "Merge only those with up to this many neighbours, or 0 for any. Default: 1."},
                {"-d,--directed", "SIGN", "1 merges only dark into bright, and -1 the reverse."},
                teemInput("-v,--values", "The file of `ccfind -v`."),
                {"-revalue", "", "Write those values in place of the numbers."}},
               {"Remove specks from a slice:",
                "gput slice -a 2 -p 30 -i data/txs.nrrd then 2op gt - 500 then ccfind -c 1 then "
                "ccmerge -c 1 -s 20 -o merged.nrrd"})),
      verb("ccsettle", "Renumber regions from 0, with no gaps", "It keeps their order.",
           {teemOutput("-v,--values", "Also save the old number of each.")},
           {"Number the values that occur:", "gput ccsettle -i data/txs.nrrd -o ranks.nrrd"}),
      verb("dhisto", "Draw a histogram", "The picture has one column for each bin.",
           {required({"-h,--height", "H", "Its height."}),
            {"-nolog", "", "Leave out the logarithmic plot behind."},
            {"-notick", "", "Leave out its marks."},
            {"-max,--maximum", "N", "The count at the top. Default: the greatest."}},
           {"Draw a volume's:",
            "gput histo -b 256 -i data/txs.nrrd then dhisto -h 200 -o histogram.png"}),
      withOwnFiles(verb(
          "jhisto", "Joint histogram of several arrays", "The result has an axis for each.",
          {required({"-b,--bin", "N...", "The bins on each axis."}),
           teemInput("-i,--input", "The arrays, or one whose slices they are. Default: -.",
                     "FILE..."),
           {"-a,--axis", "AXIS", "The axis of those slices. Default: 0."},
           {"-min,--minimum", "V...", "The low end for each. Default: its least sample."},
           {"-max,--maximum", "V...", "The high end for each."},
           teemInput("-w,--weight", "How much each sample counts."),
           type("Type of the counts. Default: uint.")},
          {"Compare a volume with its blur:",
           "gput filter -i data/txs.nrrd then jhisto -b 64 64 -i data/txs.nrrd - -o joint.nrrd"})),
      with(&TeemVerb::typeFor, typeOfCounts,
           verb("histax", "Replace each line along an axis by its histogram",
                "Teem fails on an array with a space, so use `unorient` first.",
                {axis(),
                 required({"-b,--bin", "N", "The number of bins."}),
                 type("Type of the counts. Default: uchar, or uint if an axis is longer than 255."),
                 {"-min,--minimum", "V|P%", "The low end of the range, as in `histo`."},
                 {"-max,--maximum", "V|P%", "Its high end."},
                 blind()},
                {"Histograms through the slices:",
                 "gput unorient -i data/txs.nrrd then histax -a 2 -b 8 -o histograms.nrrd"})),
      withOwnFiles(
          verb("cksum", "Print a checksum of the samples",
               "It is what `cksum` gives for their raw bytes.",
               {as(ForTeem::Batch,
                   {"", "FILE...", "The files. Default: -, standard input or the chain's array."}),
                {"-en,--endian", "ORDER", "little or big. Default: this machine's."},
                {"-pen,--printendian", "BOOL", "Whether to print that too. Default: false."}},
               {"Check a volume:", "gput cksum data/txs.nrrd"}),
          Role::Report),
      with(&TeemVerb::role, Role::Report,
           verb("aabplot", "Print a box plot of each row", "The plots are drawn in letters.",
                {{"-l", "N", "Their width. Default: 78."},
                 {"-r", "MIN MAX", "The range that they span. Default: 0 100."},
                 {"-rs", "BOOL", "Whether to print that."},
                 {"-ms", "BOOL", "Whether to print each median."},
                 teemInput("-s", "One value to mark in each row.")},
                {"Plot some numbers:", "echo 12 30 35 41 77 | gput aabplot"})),
  };
}

Options positionOptions(std::string last, std::string help) {
  return {required({"", "CENTERING", "cell or node.", {}, {"cell", "node"}}),
          required({"", "MIN", "The start of the axis."}), required({"", "MAX", "Its end."}),
          required({"", "SIZE", "Its number of samples."}),
          required({"", std::move(last), std::move(help)})};
}

std::vector<TeemVerb> headerVerbs() {
  return {
      moving(verb("unorient", "Replace the space by plain spacings",
                  "Directions and origin are dropped.",
                  {{"-smfo", "", "Take the start of each axis from the origin."}},
                  {"For a program that knows no directions:",
                   "gput dnorm -i data/txs.nrrd then unorient -o plain.nrrd"})),
      verb("dnorm", "Reduce a header to one standard form",
           "It keeps kinds and orientation, as the Diderot language wants them.",
           {as(ForTeem::Prints, {"-h,--header", "", "Write the header alone."}),
            {"-to", "", "Make the world the same as the index space."},
            {"-c,--center", "", "Centre the array on the origin."},
            {"-s,--scaling", "S", "The spacing where none is known. Default: 1."}},
           {"Centre a volume:", "gput dnorm -c -i data/txs.nrrd -o centred.nrrd"}),
      verb("grid", "List where each sample lies in the world", "The array needs a space.",
           {type("Type of the result. Default: double.")},
           {"The places of a few samples:",
            "gput crop -min 0 0 0 -max 1 1 1 -i data/txs.nrrd then dnorm then grid -f text"}),
      verb("hack", "Add a dimension to the space", "The new components are 0.",
           {required({"", "WHAT", "sdincr, the only one.", {}, {"sdincr"}})},
           {"Put a volume in four dimensions:",
            "gput dnorm -i data/txs.nrrd then hack sdincr -o four.nrrd"}),
      withOwnFiles(verb("i2w", "Print where an index lies on an axis", "It reads no array.",
                        positionOptions("INDEX", "The index."),
                        {"The middle of the first of ten bins:", "gput i2w cell 0 100 10 0"}),
                   Role::Report),
      withOwnFiles(verb("w2i", "Print the index of a place on an axis", "It reads no array.",
                        positionOptions("PLACE", "The place."),
                        {"The bin that holds 42:", "gput w2i cell 0 100 10 42"}),
                   Role::Report),
  };
}

std::vector<TeemVerb> fileVerbs() {
  return {
      withOwnFiles(withWordFiles(verb(
          "make", "Make an array, or a header, for raw data",
          "Options that take a list want one value for each axis.",
          {required(type("Type of the samples.")),
           required({"-s,--size", "SIZE...", "The sizes, fastest first."}),
           as(ForTeem::RawFiles, {"-i,--input", "FILE...",
                                  "The data files, or a pattern such as %03d.raw with first, last "
                                  "and step. Default: -, "
                                  "standard input."}),
           as(ForTeem::Prints, {"-h", "", "Write only a header that names the data files."}),
           {"-e,--encoding", "ENCODING",
            "How the data is stored: raw, gzip, bzip2, ascii or hex. Default: raw."},
           {"-en,--endian", "ORDER", "Its byte order. Default: this machine's."},
           {"-ls,--lineskip", "N", "Lines to pass over first."},
           {"-bs,--byteskip", "N", "Bytes to pass over then, or -1 for all before the data."},
           {"-fd,--filedim", "N",
            "The number of axes in each of several files. Default: all but one."},
           {"-sp,--spacing", "D...", "Spacings, or nan."},
           {"-th,--thickness", "D...", "Thicknesses, or nan."},
           {"-k,--kind", "KIND...", "Kinds, or none."},
           {"-cn,--centering", "CENTERING...", "cell, node or none."},
           {"-l,--label", "TEXT...", "Labels, or a full stop for none."},
           {"-u,--unit", "TEXT...", "Units, likewise."},
           {"-c,--content", "TEXT", "What the array holds."},
           {"-kv,--keyvalue", "PAIR...", "Key/values, as KEY:=VALUE."},
           {"-spc,--space", "SPACE", "A name such as RAS or LPS, or a number of dimensions."},
           {"-orig,--origin", "VECTOR", "Where the first sample lies, as '(0,0,-40)'."},
           {"-dirs,--directions", "VECTORS", "The space directions, in one pair of quotes."},
           {"-mf,--measurementframe", "VECTORS", "The measurement frame, likewise."},
           {"-spu,--spaceunit", "TEXT...", "A unit for each dimension of the space."}},
          {"Make a picture of some bytes:",
           "head -c 4096 data/txs.nrrd | gput make -t uchar -s 64 64 -sp 0.5 0.5 -o bytes.nrrd"}))),
      withOwnFiles(
          verb("data", "Print the samples of a NRRD as they are stored",
               "Compressed data stays compressed.",
               {required(
                   as(ForTeem::StoredFile,
                      {"", "FILE", "The NRRD, or - for standard input or the chain's array."}))},
               {"Take the raw bytes out:", "gput save -i data/txs.nrrd then data - > txs.raw"}),
          Role::Report),
      withOwnFiles(verb("undos", "Change the line ends of text files",
                        "Teem rewrites each file in its place.",
                        {required({"", "FILE...", "The files, or - to filter standard input."}),
                         {"-r", "", "Make DOS line ends instead."},
                         {"-m", "", "Work on those of old Macs."},
                         {"-n", "", "Change nothing."},
                         {"-q", "", "Pass over files that cannot be opened."}},
                        {"Filter a line:", "printf 'a\\r\\n' | gput undos -"}),
                   Role::Report),
      withOwnFiles(verb("about", "Print what Teem says of unu", "It includes Teem's version.", {},
                        {"Print it:", "gput about"}),
                   Role::Report),
      withOwnFiles(verb("env", "List the variables that Teem reads",
                        "They affect only what Teem runs.", {}, {"List them:", "gput env"}),
                   Role::Report),
  };
}

}  // namespace

std::vector<std::unique_ptr<Command>> makeTeemCommands() {
  std::vector<std::unique_ptr<Command>> commands;
  for (const auto some :
       {rearrangingVerbs, filteringVerbs, mappingVerbs, measuringVerbs, headerVerbs, fileVerbs}) {
    for (TeemVerb& verb : some()) commands.push_back(makeTeemCommand(std::move(verb)));
  }
  return commands;
}

}  // namespace gput::cmds
