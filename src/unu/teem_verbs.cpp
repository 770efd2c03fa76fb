// The verbs that the Teem library always runs. Teem checks the values of their options.

#include "cmds/parsing/options.h"

namespace gput::unu {
namespace {

using namespace cmds;

using Describer = void (*)(Usage& usage, TeemTraits& teem);

// Only declares a verb's options. After parsing, makeTeemCommand() replaces it.
class TeemVerb : public Command {
 public:
  TeemVerb(Describer describer, OutputUse use) : Command(use), describer_(describer) {
    leftToTeem.emplace();
  }

 private:
  void describe(Usage& usage) override {
    describer_(usage, leftToTeem.emplace());
    usage.text.emplace_back(
        "This command comes from unu, the tool of the Teem NRRD library. Teem runs it in a "
        "separate process and on one core. Whole "
        "arrays must fit in --memory.");
  }

  Describer describer_;
};

Verb teemVerb(std::string_view name, Group group, Describer describer,
              OutputUse use = OutputUse::Array) {
  return {name, group, [=] { return std::make_unique<TeemVerb>(describer, use); }};
}

Verb teemReport(std::string_view name, Group group, Describer describer) {
  return teemVerb(name, group, describer, OutputUse::None);
}

Option axis() {
  return required({"-a,--axis", "AXIS", "The axis: x, y, z, or its number from 0."});
}
Option type(std::string help) { return {"-t,--type", "TYPE", std::move(help)}; }
Option blind() {
  return {"-blind8", "BOOL",
          "Whether to take the range of 8-bit input as that of its type. Default: true."};
}

Option connectivity() {
  return required({"-c,--connect", "N",
                   "The connectivity: 1 connects voxels that share a face, 2 also an edge, and 3 "
                   "also a corner."});
}

Options mapOptions(Option map) {
  return {required(std::move(map)),
          {"-r,--rescale", "", "Rescale the input's range onto the map."},
          {"-min,--minimum", "V", "The low end of that range. Default: the minimum."},
          {"-max,--maximum", "V", "The high end of that range. Default: the maximum."},
          blind(),
          type("Type of the result. Default: the map's.")};
}

// Returns where `shuffle` moves each slice, or nothing for arguments that Teem will refuse.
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

// Teem's counts stop at the greatest value of their type.
std::optional<SampleType> typeOfCounts(const Header& input, const Words& /*words*/) {
  const bool fitsBytes = std::ranges::max(input.axes, {}, &Axis::size).size <= UINT8_MAX;
  return fitsBytes ? std::nullopt : std::optional(SampleType::UInt);
}

Options positionOptions(std::string last, std::string help) {
  return {
      required(
          {"",
           "CENTERING",
           "cell if the axis runs between the samples' outer edges, node if between their centres.",
           {},
           {"cell", "node"}}),
      required({"", "MIN", "The start of the axis."}),
      required({"", "MAX", "The end of the axis."}),
      required({"", "SIZE", "The number of samples on it."}),
      required({"", std::move(last), std::move(help)})};
}

const Verb kAcrop = teemVerb("acrop", Group::Cut, [](Usage& usage, TeemTraits& teem) {
  usage.summary = "Crop away the empty ends of each axis";
  usage.keywords = "autocrop trim";
  usage.text = {
      "Measures each slice, and cuts off the ends of each axis that hold little of the total. "
      "`crop --bounds-of` crops to a mask instead."};
  usage.require("-m,--measure", "MEASURE", "How to measure a slice, as in `project`.");
  usage.add("-a,--axes", "AXIS...", "Axes to leave alone.");
  usage.add("-f,--frac", "F", "The fraction of the total to cut off at each end. Default: 0.1.");
  usage.add("-off,--offset", "N", "Slices to keep as a margin. Default: 1.");
  usage.addFile(FileKind::ArrayOutput, "-b,--bounds", "Also save the box, for `crop -b`.");
  usage.example("Trim a volume:", "gput acrop -m sum -f 0.01 -i data/txs.nrrd -o trimmed.nrrd");
  teem.movesSamples = true;
});

const Verb kSselect = teemVerb("sselect", Group::Cut, [](Usage& usage, TeemTraits& teem) {
  usage.summary = "Keep the slices whose score reaches a threshold";
  usage.keywords = "select";
  usage.text = {"The selector is a 1-D array with one score for each slice along the axis."};
  usage.add(axis());
  usage.require(fileOption(FileKind::Array, "-s,--selector", "The scores, as a 1-D array."));
  usage.require("-th", "T", "The threshold.");
  usage.addFile(
      FileKind::ArrayOutput, "-o,--output",
      "Two files: for the slices that score at least -th, and for the rest. x discards either. "
      "Default: the first on standard output.",
      "FILE FILE");
  usage.example("Keep the slices that are bright somewhere:",
                "gput project -a 0 -m max -i data/txs.nrrd then project -a 0 -m max then sselect "
                "-a 2 -th 800 -s - -i data/txs.nrrd -o bright.nrrd x");
  teem.movesSamples = true;
  teem.noOutput = "x";
});

const Verb kSplice = teemVerb("splice", Group::Cut, [](Usage& usage, TeemTraits& teem) {
  usage.summary = "Replace one slice by another array";
  usage.text = {"The new slice must have the array's type, and one axis fewer."};
  usage.add(axis());
  usage.require("-p,--position", "POSITION", "The index of the slice to replace. M is the last.");
  usage.require(fileOption(FileKind::Array, "-s,--slice",
                           "The new slice. With -, that is the incoming array."));
  usage.example("Mend a slice from its neighbour:",
                "gput slice -a 2 -p 30 -i data/txs.nrrd then splice -a 2 -p 31 -s - -i "
                "data/txs.nrrd -o mended.nrrd");
  teem.movesSamples = true;
});

const Verb kShuffle = teemVerb("shuffle", Group::Axes, [](Usage& usage, TeemTraits& teem) {
  usage.summary = "Put the slices of an axis in another order";
  usage.keywords = "reorder";
  usage.text = {"Each slice must be listed once. @FILE stands for the words in that file."};
  usage.add(axis());
  usage.require("-p,--permute", "POSITION...",
                "For each slice of the result, its index in the input.");
  usage.add("-inv,--inverse", "", "Take the list as each input slice's index in the result.");
  usage.example(
      "Swap red and blue:",
      "gput crop -min 0 0 0 -max 2 M M -i data/colors.png then shuffle -a 0 -p 2 1 0 -o bgr.png");
  usage.takesWordFiles = true;
  teem.movesSamples = true;
  teem.derive = deriveShuffle;
});

const Verb kUntile = teemVerb("untile", Group::Figures, [](Usage& usage, TeemTraits& teem) {
  usage.summary = "Take a mosaic apart into slices";
  usage.text = {"Undoes `tile` with the same options."};
  usage.require("-a,--axis", "SLICES ACROSS DOWN",
                "The number of the new axis, and the two axes that the tiles lie along.");
  usage.require("-s,--size", "COLUMNS ROWS", "The number of tiles across and down.");
  usage.example("Make four slices of a picture's quarters:",
                "gput mip -s 64 64 -i data/txs.nrrd then untile -a 2 0 1 -s 2 2 -o quarters.nrrd");
  teem.movesSamples = true;
});

const Verb kCmedian = teemVerb("cmedian", Group::Filter, [](Usage& usage, TeemTraits& teem) {
  usage.summary = "Median or mode filter, using a histogram";
  usage.keywords = "mode";
  usage.text = {
      "The result is rounded to a histogram bin. `filter -k median:3` is exact, and much faster."};
  usage.require("-r,--radius", "R", "The window has 2R+1 samples on each axis.");
  usage.add("-mode", "", "Take the commonest value instead of the median.");
  usage.add("-b,--bins", "N", "Bins for the values. Default: 256.");
  usage.add("-w,--weight", "W",
            "The weight of the window's centre, relative to its edge. Default: 1.");
  usage.add("-p,--pad", "", "Filter the border too.");
  usage.add("-c,--channel", "", "Filter each channel of axis 0 separately.");
  usage.example("Flatten the colours of a picture:",
                "gput cmedian -r 2 -mode -c -p -i data/colors.png -o flat.png");
  teem.blends = true;
  teem.isSpatial = true;
});

const Verb kDering = teemVerb("dering", Group::Filter, [](Usage& usage, TeemTraits& teem) {
  usage.summary = "Remove ring artefacts from CT slices";
  usage.text = {
      "Estimates the rings in polar coordinates, and subtracts them. Teem's authors mark this "
      "command as unfinished."};
  usage.require("-c,--center", "X Y", "The centre of the rings, in samples.");
  usage.add("-li,--linterp", "BOOL",
            "Whether to interpolate on the way to polar form. Default: false.");
  usage.add("-vs,--vertseam", "BOOL",
            "Whether to treat the left and right halves separately. Default: false.");
  usage.add("-tn,--thetanum", "N", "Samples round a ring. Default: 20.");
  usage.add("-rs,--radscale", "S", "Scale of the radius. Default: 1.");
  usage.add("-rk,--radiuskernel", "KERNEL", "The filter across rings. Default: gauss:3,4.");
  usage.add("-tk,--thetakernel", "KERNEL", "The filter along the rings. Default: box.");
  usage.add("-cp,--clampperc", "LOW HIGH", "Percentages of the values to clamp first.");
  usage.addFile(FileKind::Array, "-m,--mask", "A mask of where to keep the result.");
  usage.add("-b,--back", "V", "The value outside that mask. Default: 0.");
  usage.add("-v,--verbose", "LEVEL",
            "Accepted for compatibility with unu; it does not change the result.");
  usage.example("Clean one slice:",
                "gput slice -a 2 -p 30 -i data/txs.nrrd then dering -c 60 60 -o clean.nrrd");
  teem.blends = true;
});

const Verb kFft = teemVerb("fft", Group::Filter, [](Usage& usage, TeemTraits& teem) {
  usage.summary = "Fourier transform, if Teem was built with FFTW";
  usage.keywords = "fourier";
  usage.text = {
      "Axis 0 holds the real and imaginary parts. Debian's Teem has no FFTW, and there this "
      "fails."};
  usage.require("", "DIRECTION", "forw for the forward transform, or back for the inverse.",
                nullptr, {"forw", "back"});
  usage.require("-a,--axes", "AXIS...", "The axes to transform.");
  usage.add("-pr,--planrigor", "RIGOR", "How hard FFTW plans: est, meas, pat or ex. Default: est.");
  usage.add("-r,--rescale", "BOOL",
            "Whether to divide by the square root of the number of samples. Default: true.");
  usage.add("-w,--wisdom", "FILE", "Where FFTW keeps its plans.");
  usage.add("-ri,--realinput", "", "The input has no axis of real and imaginary parts.");
  usage.example("See its options:", "gput fft --help");
  teem.blends = true;
});

const Verb kVidicon = teemVerb("vidicon", Group::Filter, [](Usage& usage, TeemTraits& teem) {
  usage.summary = "Make a grey picture look like old video";
  usage.text = {"Imitates the scan lines of a vidicon camera. The result is float."};
  usage.add("-rs", "S", "Scale the picture by this first. Default: 0.75.");
  usage.add("-rsk", "KERNEL", "The kernel for that scaling. Default: hann:5.");
  usage.add("-rsp", "P", "The percentage to clip at each end. Default: 1.5.");
  usage.add("-vs", "W H", "The size of the video. Default: 550 525.");
  usage.add("-pad", "X Y", "The width of the video's black border. Default: 10 10.");
  usage.add("-vk", "KERNEL KERNEL", "The kernels across and down.");
  usage.add("-stp", "PREFIX",
            "Also save an intermediate picture, as a PNG whose name begins with this.");
  usage.example("Age a projection:",
                "gput mip -s 200 200 -i data/txs.nrrd then vidicon -vs 110 105 -o video.nrrd");
  teem.blends = true;
  teem.lastWords = {"-o", "-"};
});

const Verb kImap = teemVerb("imap", Group::Values, [](Usage& usage, TeemTraits& teem) {
  usage.summary = "Map values through unevenly spaced control points";
  usage.text = {
      "Each row of the map is an input value and its result. Values between rows are interpolated "
      "linearly."};
  usage.add(mapOptions(fileOption(FileKind::Array, "-m,--map", "The map.")));
  usage.add("-l,--length", "N", "The size of an index that speeds up a large map.");
  usage.example("Stretch the middle values:",
                "printf '%s\\n' '0 0' '300 20' '600 235' '1000 255' | gput imap -m - -i "
                "data/txs.nrrd -o stretched.nrrd");
  teem.castsResult = true;
});

const Verb kSubst = teemVerb("subst", Group::Values, [](Usage& usage, TeemTraits& teem) {
  usage.summary = "Replace some values by others";
  usage.keywords = "replace relabel";
  usage.text = {"Each row of the table is an old value and its replacement. Other values stay."};
  usage.require(fileOption(FileKind::Array, "-s,--subst", "The table."));
  usage.example("Turn 0 into 1000:",
                "echo 0 1000 | gput subst -s - -i data/txs.nrrd -o filled.nrrd");
  teem.castsResult = true;
});

const Verb kMlut = teemVerb("mlut", Group::Values, [](Usage& usage, TeemTraits& teem) {
  usage.summary = "Look each voxel up in a table of its own";
  usage.text = {"The map has the input's axes, after a first axis that holds each voxel's table."};
  usage.add(mapOptions(fileOption(FileKind::Array, "-m,--map",
                                  "The map, or its slices along that axis.", "FILE...")));
  usage.example(
      "Choose between two volumes by a third:",
      "gput 2op gt data/txs.nrrd 500 then mlut -r -m data/txs.nrrd data/txs.nrrd -o chosen.nrrd");
  teem.castsResult = true;
});

const Verb kMrmap = teemVerb("mrmap", Group::Values, [](Usage& usage, TeemTraits& teem) {
  usage.summary = "Map each voxel through an interpolated table of its own";
  usage.text = {
      "The map has the input's axes, after a first axis that holds each voxel's table. Values "
      "between entries are interpolated linearly."};
  usage.add(mapOptions(fileOption(FileKind::Array, "-m,--map",
                                  "The map, or its slices along its first axis.", "FILE...")));
  usage.example("Blur a volume more where it is bright:",
                "gput filter -k gauss:2 -i data/txs.nrrd then mrmap -r -m data/txs.nrrd - -i "
                "data/txs.nrrd -o mixed.nrrd");
  teem.castsResult = true;
});

const Verb kLut2 = teemVerb("lut2", Group::Values, [](Usage& usage, TeemTraits& teem) {
  usage.summary = "Look pairs of values up in a 2-D table";
  usage.text = {"Axis 0 of the input has size 2, and holds the pairs."};
  usage.require(
      fileOption(FileKind::Array, "-m,--map", "The table: two axes, after any channels."));
  usage.add("-r,--rescale", "BOOL BOOL", "Whether to stretch each value's range over the table.");
  usage.add("-min,--minimum", "V V", "The low ends of the ranges.");
  usage.add("-max,--maximum", "V V", "The high ends of the ranges.");
  usage.add(blind());
  usage.add(type("Type of the result. Default: the table's."));
  usage.example("Colour a picture by its red and green:",
                "gput crop -min 0 0 0 -max 1 M M -i data/colors.png then lut2 -m data/colors.png "
                "-o mapped.png");
  teem.castsResult = true;
});

const Verb kCcfind = teemVerb("ccfind", Group::Segment, [](Usage& usage, TeemTraits& teem) {
  usage.summary = "Number the connected regions of equal value";
  usage.text = {"The input must hold integers. Unlike `label`, it also numbers the background."};
  usage.add(connectivity());
  usage.addFile(FileKind::ArrayOutput, "-v,--values", "Also save the value of each region.");
  usage.add(type("Type of the numbers. Default: the smallest type that holds them."));
  usage.example("Number the bright regions and the dark:",
                "gput 2op gt data/txs.nrrd 500 then ccfind -c 1 -o regions.nrrd");
  teem.isSpatial = true;
});

const Verb kCcadj = teemVerb("ccadj", Group::Segment, [](Usage& usage, TeemTraits& teem) {
  usage.summary = "Find which regions touch";
  usage.keywords = "adjacency";
  usage.text = {
      "Takes the result of `ccfind`, and makes an adjacency matrix: 1 where two regions touch."};
  usage.add(connectivity());
  usage.example("The matrix for a slice:",
                "gput slice -a 2 -p 30 -i data/txs.nrrd then 2op gt - 500 then ccfind -c 1 then "
                "ccadj -c 1 -o touching.nrrd");
  teem.isSpatial = true;
});

const Verb kCcmerge = teemVerb("ccmerge", Group::Segment, [](Usage& usage, TeemTraits& teem) {
  usage.summary = "Merge small regions into their largest neighbour";
  usage.text = {"Takes the result of `ccfind`."};
  usage.add(connectivity());
  usage.add("-s,--size", "N", "Merge only regions up to this size. Default: any.");
  usage.add("-n,--neighbor", "N",
            "Merge only regions with up to this many neighbours, or 0 for any. Default: 1.");
  usage.add("-d,--directed", "SIGN", "1 merges only dark into bright, and -1 the reverse.");
  usage.addFile(FileKind::Array, "-v,--values", "Each region's value, as `ccfind -v` saves it.");
  usage.add("-revalue", "", "Write those values instead of the regions' numbers.");
  usage.example("Remove specks from a slice:",
                "gput slice -a 2 -p 30 -i data/txs.nrrd then 2op gt - 500 then ccfind -c 1 then "
                "ccmerge -c 1 -s 20 -o merged.nrrd");
  teem.isSpatial = true;
});

const Verb kCcsettle = teemVerb("ccsettle", Group::Segment, [](Usage& usage, TeemTraits&) {
  usage.summary = "Renumber regions from 0, with no gaps";
  usage.keywords = "relabel renumber";
  usage.text = {"The numbers keep their order."};
  usage.addFile(FileKind::ArrayOutput, "-v,--values", "Also save each region's old number.");
  usage.example("Number the values that occur:", "gput ccsettle -i data/txs.nrrd -o ranks.nrrd");
});

const Verb kDhisto = teemVerb("dhisto", Group::Figures, [](Usage& usage, TeemTraits&) {
  usage.summary = "Draw a histogram as a picture";
  usage.keywords = "histogram plot";
  usage.text = {"Takes the result of `histo`. The picture has one column for each bin."};
  usage.require("-h,--height", "H", "The picture's height, in pixels.");
  usage.add("-nolog", "", "Leave out the log-scale histogram that is drawn behind the linear one.");
  usage.add("-notick", "", "Leave out the log-scale tick marks.");
  usage.add("-max,--maximum", "N", "The count at the top. Default: the greatest.");
  usage.example("Draw a volume's histogram:",
                "gput histo -b 256 -i data/txs.nrrd then dhisto -h 200 -o histogram.png");
});

const Verb kJhisto = teemVerb("jhisto", Group::Measure, [](Usage& usage, TeemTraits&) {
  usage.summary = "Make a joint histogram of several arrays";
  usage.text = {
      "The result has one axis for each array, and counts the voxels with each combination of "
      "values."};
  usage.require("-b,--bin", "N...", "The bins on each axis.");
  usage.addFile(FileKind::Array, "-i,--input",
                "The arrays, or one array whose slices along -a are the arrays. Default: -.",
                "FILE...");
  usage.add("-a,--axis", "AXIS", "The axis of those slices. Default: 0.");
  usage.add("-min,--minimum", "V...", "The low end of each array's range. Default: its minimum.");
  usage.add("-max,--maximum", "V...", "The high end of each array's range. Default: its maximum.");
  usage.addFile(FileKind::Array, "-w,--weight", "An array with a weight for each voxel.");
  usage.add(type("Type of the counts. Default: uint."));
  usage.example(
      "Compare a volume with its blur:",
      "gput filter -i data/txs.nrrd then jhisto -b 64 64 -i data/txs.nrrd - -o joint.nrrd");
  usage.input = MainInput::None;
});

const Verb kHistax = teemVerb("histax", Group::Measure, [](Usage& usage, TeemTraits& teem) {
  usage.summary = "Replace each line along an axis by its histogram";
  usage.text = {"Teem fails on an array with space directions, so use `unorient` first."};
  usage.add(axis());
  usage.require("-b,--bin", "N", "The number of bins.");
  usage.add(type("Type of the counts. Default: uchar, or uint if an axis is longer than 255."));
  usage.add("-min,--minimum", "V|P%",
            "The low end of the range: a value, or a percentage to clip.");
  usage.add("-max,--maximum", "V|P%", "The high end of the range.");
  usage.add(blind());
  usage.example("Histograms through the slices:",
                "gput unorient -i data/txs.nrrd then histax -a 2 -b 8 -o histograms.nrrd");
  teem.typeFor = typeOfCounts;
});

const Verb kCksum = teemReport("cksum", Group::Measure, [](Usage& usage, TeemTraits&) {
  usage.summary = "Print a checksum of the samples";
  usage.keywords = "checksum hash crc";
  usage.text = {
      "Prints the CRC and byte count that the system's `cksum` gives for the raw samples."};
  usage.add(batchOperand());
  usage.add("-en,--endian", "ORDER", "little or big. Default: this machine's.");
  usage.add("-pen,--printendian", "BOOL", "Whether to print the byte order too. Default: false.");
  usage.example("Check a volume:", "gput cksum data/txs.nrrd");
  usage.input = MainInput::None;
});

const Verb kAabplot = teemReport("aabplot", Group::Measure, [](Usage& usage, TeemTraits&) {
  usage.summary = "Print a box plot of each row";
  usage.keywords = "boxplot";
  usage.text = {"The plots are drawn with text characters."};
  usage.add("-l", "N", "The plots' width, in characters. Default: 78.");
  usage.add("-r", "MIN MAX", "The range of values that they span. Default: 0 100.");
  usage.add("-rs", "BOOL", "Whether to print that range.");
  usage.add("-ms", "BOOL", "Whether to print each median.");
  usage.addFile(FileKind::Array, "-s", "One value to mark in each row.");
  usage.example("Plot some numbers:", "echo 12 30 35 41 77 | gput aabplot");
});

const Verb kUnorient = teemVerb("unorient", Group::Space, [](Usage& usage, TeemTraits& teem) {
  usage.summary = "Replace the orientation by plain spacings";
  usage.text = {"Drops the space, the directions and the origin from the header."};
  usage.add("-smfo", "", "Set each axis's min from the origin.");
  usage.example("For a program that knows no directions:",
                "gput dnorm -i data/txs.nrrd then unorient -o plain.nrrd");
  teem.movesSamples = true;
});

const Verb kDnorm = teemVerb("dnorm", Group::Space, [](Usage& usage, TeemTraits& teem) {
  usage.summary = "Reduce a header to a standard form";
  usage.text = {"Keeps only the kinds and the orientation, as the Diderot language needs them."};
  usage.add("-h,--header", "", "Write the header alone.");
  usage.add("-to", "", "Make world coordinates equal to the indices.");
  usage.add("-c,--center", "", "Centre the array on the origin.");
  usage.add("-s,--scaling", "S", "The spacing where none is known. Default: 1.");
  usage.example("Centre a volume:", "gput dnorm -c -i data/txs.nrrd -o centred.nrrd");
  teem.textFlag = "-h";
});

const Verb kGrid = teemVerb("grid", Group::Space, [](Usage& usage, TeemTraits&) {
  usage.summary = "List the world position of each voxel";
  usage.keywords = "coordinates";
  usage.text = {"The array must have space directions and an origin."};
  usage.add(type("Type of the result. Default: double."));
  usage.example("The positions of a few voxels:",
                "gput crop -min 0 0 0 -max 1 1 1 -i data/txs.nrrd then dnorm then grid -f text");
});

const Verb kHack = teemVerb("hack", Group::Space, [](Usage& usage, TeemTraits&) {
  usage.summary = "Add a dimension to the world space";
  usage.text = {"The new component of the origin and of each direction is 0."};
  usage.require("", "WHAT", "Must be sdincr (increment the space dimension).", nullptr, {"sdincr"});
  usage.example("Put a volume in four dimensions:",
                "gput dnorm -i data/txs.nrrd then hack sdincr -o four.nrrd");
});

const Verb kI2w = teemReport("i2w", Group::Space, [](Usage& usage, TeemTraits&) {
  usage.summary = "Convert an index to a position on an axis";
  usage.text = {"Computes from the numbers given, and reads no array."};
  usage.add(positionOptions("INDEX", "The index."));
  usage.example("The middle of the first of ten bins:", "gput i2w cell 0 100 10 0");
  usage.input = MainInput::None;
});

const Verb kW2i = teemReport("w2i", Group::Space, [](Usage& usage, TeemTraits&) {
  usage.summary = "Convert a position on an axis to an index";
  usage.text = {"Computes from the numbers given, and reads no array."};
  usage.add(positionOptions("PLACE", "The position."));
  usage.example("The bin that holds 42:", "gput w2i cell 0 100 10 42");
  usage.input = MainInput::None;
});

const Verb kMake = teemVerb("make", Group::Files, [](Usage& usage, TeemTraits& teem) {
  usage.summary = "Make an array, or a header, for raw data";
  usage.keywords = "raw import";
  usage.text = {
      "Options that take a list need one value for each axis. @FILE stands for the words in that "
      "file."};
  usage.require(type("Type of the samples."));
  usage.require("-s,--size", "SIZE...", "The sizes, fastest first.");
  usage.addFile(FileKind::Raw, "-i,--input",
                "The data files, or a pattern such as %03d.raw with first, last and step. "
                "Default: -, standard input.",
                "FILE...");
  usage.add("-h", "", "Write only a header that names the data files.");
  usage.add("-e,--encoding", "ENCODING",
            "How the data is stored: raw, gzip, bzip2, ascii or hex. Default: raw.");
  usage.add("-en,--endian", "ORDER",
            "The data's byte order: little or big. Default: this machine's.");
  usage.add("-ls,--lineskip", "N", "Lines to skip at the start of each file.");
  usage.add("-bs,--byteskip", "N",
            "Bytes to skip after those, or -1 if the data is at the end of the file.");
  usage.add("-fd,--filedim", "N",
            "The number of axes in each of several files. Default: all but one.");
  usage.add("-sp,--spacing", "D...", "Spacings, or nan.");
  usage.add("-th,--thickness", "D...", "Thicknesses, or nan.");
  usage.add("-k,--kind", "KIND...",
            "The NRRD kind of each axis, such as space, time, list or rgb, or none.");
  usage.add("-cn,--centering", "CENTERING...", "cell, node or none.");
  usage.add("-l,--label", "TEXT...", "A label for each axis, or . for none.");
  usage.add("-u,--unit", "TEXT...", "A unit for each axis, or . for none.");
  usage.add("-c,--content", "TEXT", "What the array holds.");
  usage.add("-kv,--keyvalue", "PAIR...", "Key/values, as KEY:=VALUE.");
  usage.add("-spc,--space", "SPACE", "A name such as RAS or LPS, or a number of dimensions.");
  usage.add("-orig,--origin", "VECTOR", "Where the first sample lies, as '(0,0,-40)'.");
  usage.add("-dirs,--directions", "VECTORS", "The space directions, in one pair of quotes.");
  usage.add("-mf,--measurementframe", "VECTORS",
            "The measurement frame's vectors, in one pair of quotes.");
  usage.add("-spu,--spaceunit", "TEXT...", "A unit for each dimension of the space.");
  usage.example(
      "Make a picture of some bytes:",
      "head -c 4096 data/txs.nrrd | gput make -t uchar -s 64 64 -sp 0.5 0.5 -o bytes.nrrd");
  usage.input = MainInput::None;
  usage.takesWordFiles = true;
  teem.textFlag = "-h";
});

const Verb kData = teemReport("data", Group::Files, [](Usage& usage, TeemTraits& teem) {
  usage.summary = "Print the samples of a NRRD as they are stored";
  usage.keywords = "raw dump";
  usage.text = {"Leaves out the header. Compressed data stays compressed."};
  usage.require(
      fileOption(FileKind::Array, "", "The NRRD, or - for standard input or the chain's array."));
  usage.example("Take the raw bytes out:", "gput save -i data/txs.nrrd then data - > txs.raw");
  usage.input = MainInput::None;
  teem.readsStoredFile = true;
});

const Verb kUndos = teemReport("undos", Group::Files, [](Usage& usage, TeemTraits&) {
  usage.summary = "Convert the line ends of text files from DOS to Unix";
  usage.keywords = "dos2unix";
  usage.text = {"Each file is rewritten in place."};
  usage.require("", "FILE...", "The files, or - to filter standard input.");
  usage.add("-r", "", "Make DOS line ends instead.");
  usage.add("-m", "", "Convert the line ends of classic Mac OS.");
  usage.add("-n", "", "Only report what would change.");
  usage.add("-q", "", "Skip files that cannot be opened.");
  usage.example("Filter a line:", "printf 'a\\r\\n' | gput undos -");
  usage.input = MainInput::None;
});

const Verb kAbout = teemReport("about", Group::Machine, [](Usage& usage, TeemTraits&) {
  usage.summary = "Print Teem's description of unu";
  usage.text = {"It includes Teem's version."};
  usage.example("Print it:", "gput about");
  usage.input = MainInput::None;
});

const Verb kEnv = teemReport("env", Group::Machine, [](Usage& usage, TeemTraits&) {
  usage.summary = "List the environment variables that Teem reads";
  usage.text = {"They affect only the commands that Teem runs."};
  usage.example("List them:", "gput env");
  usage.input = MainInput::None;
});

}  // namespace
}  // namespace gput::unu
