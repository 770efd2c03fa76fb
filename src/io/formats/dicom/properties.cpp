#include "io/formats/dicom/properties.h"

#include <algorithm>
#include <cmath>

#include "array/keys/channels.h"
#include "array/keys/dicom_keys.h"
#include "base/error.h"
#include "base/words.h"
#include "io/formats/dicom/instance.h"

namespace gput::io::dicom {
namespace {

constexpr std::string_view kModalities =
    "BDUS BMD CR CT DX ES GM IO IVOCT IVUS MG MR NM OCT OP OPT OT PA PT PX RF RG RTDOSE RTIMAGE SC "
    "SEG SM US XA XC";

// The terms of RescaleType, of PET's Units, and of DoseUnits, apart from those for "unspecified".
constexpr std::string_view kUnits =
    "HU HU_MOD OD MGML Z_EFF ED EDW PCT CNTS CM2 CM2ML PCNT CPS BQML MGMINML UMOLMINML MLMING MLG "
    "1CM UMOLML PROPCNTS PROPCPS MLMINML MLML GML STDDEV GY RELATIVE";

// Returns the word of `terms` that equals `text`, or "".
std::string_view termIn(std::string_view terms, std::string_view text) {
  while (!text.empty() && !terms.empty()) {
    if (const std::string_view term = takeWord(terms); term == text) return term;
  }
  return {};
}

// In the array's own units.
double paddingOf(const Dataset& attributes, const Frame& frame) {
  const PixelFormat& format = frame.file->format;
  double value = attributes.hint({Tag::PixelPaddingValue}).value_or(kUnset);
  // Its own VR often contradicts the pixels' sign.
  if (format.type == SampleType::Short && value > 32767) value -= 65536;
  if (format.type == SampleType::UShort && value < 0) value += 65536;
  return value * frame.slope + frame.intercept;
}

}  // namespace

std::string_view modalityOf(const Dataset& attributes) {
  return termIn(kModalities, attributes.text(Tag::Modality));
}

Technique techniqueOf(const Dataset& attributes, const Frame& frame) {
  const auto positive = [&](std::initializer_list<Tag> tags) {
    const double value = attributes.hint(tags).value_or(0);
    return value > 0 ? value : kUnset;
  };
  Technique technique{.kvp = positive({Tag::KVP}),
                      .repetitionTime = positive({Tag::RepetitionTime}),
                      .echoTime = positive({Tag::EffectiveEchoTime, Tag::EchoTime}),
                      .inversionTime = positive({Tag::InversionTimes, Tag::InversionTime}),
                      .flipAngle = positive({Tag::FlipAngle}),
                      .fieldStrength = positive({Tag::MagneticFieldStrength}),
                      .windowCenter = attributes.hint({Tag::WindowCenter}).value_or(kUnset),
                      .windowWidth = positive({Tag::WindowWidth}),
                      .paddingValue = paddingOf(attributes, frame)};
  for (const Tag tag : {Tag::Units, Tag::DoseUnits, Tag::RescaleType}) {
    if (technique.units.empty()) technique.units = termIn(kUnits, attributes.text(tag));
  }
  // A CT states its RescaleType only if that is not Hounsfield units.
  if (frame.file->modality == "CT" && attributes.has(Tag::RescaleSlope) &&
      !attributes.has(Tag::RescaleType) && !hasType(frame, "LOCALIZER")) {
    technique.units = "HU";
  }
  return technique;
}

void addProperties(std::span<const Frame* const> frames, Header& header) {
  const Frame& middle = *frames[frames.size() / 2];
  const auto isShared = [&](auto member) {
    return std::ranges::all_of(frames, [&](const Frame* frame) {
      return frame->technique.*member == middle.technique.*member;
    });
  };
  const auto add = [&](std::string key, double Technique::*member) {
    header.keyValues.emplace_back(std::move(key), fmt::format("{}", middle.technique.*member));
  };
  if (!middle.file->modality.empty())
    setKey(header, kModalityKey, std::string(middle.file->modality));
  if (middle.file->segmentation) return;
  if (isShared(&Technique::units)) header.sampleUnits = middle.technique.units;
  const std::array<std::pair<const char*, double Technique::*>, 7> kKeys{{
      {"DICOM_KVP", &Technique::kvp},
      {"DICOM_RepetitionTime", &Technique::repetitionTime},
      {"DICOM_EchoTime", &Technique::echoTime},
      {"DICOM_InversionTime", &Technique::inversionTime},
      {"DICOM_FlipAngle", &Technique::flipAngle},
      {"DICOM_MagneticFieldStrength", &Technique::fieldStrength},
      {kPaddingValueKey, &Technique::paddingValue},
  }};
  for (const auto& [key, member] : kKeys) {
    if (isShared(member)) add(key, member);
  }
  // MR has a window for each slice, and the middle one suits the volume best.
  if (!std::isnan(middle.technique.windowCenter + middle.technique.windowWidth)) {
    add(kWindowCenterKey, &Technique::windowCenter);
    add(kWindowWidthKey, &Technique::windowWidth);
  }
  const auto isLossy = [](const Frame* frame) {
    return frame->file->isLossy || frame->file->format.encoding == "jpeg";
  };
  if (std::ranges::any_of(frames, isLossy)) setKey(header, "DICOM_LossyImageCompression", "01");
  if (middle.file->format.model == ColourModel::InvertedGrey) {
    Channel grey;
    grey.setLut(invertedGreys());
    setChannels(header, {grey});
  }
}

}  // namespace gput::io::dicom
