// The module that implements toolkit.h with DCMTK.

#include <dcmtk/dcmdata/dcdatset.h>
#include <dcmtk/dcmdata/dcdicent.h>
#include <dcmtk/dcmdata/dcdict.h>
#include <dcmtk/dcmdata/dcistrma.h>
#include <dcmtk/dcmdata/dcmetinf.h>
#include <dcmtk/dcmdata/dcsequen.h>
#include <dcmtk/dcmdata/dcspchrs.h>
#include <dcmtk/dcmjpeg/djcparam.h>
#include <dcmtk/dcmjpeg/djdijg12.h>
#include <dcmtk/dcmjpeg/djdijg16.h>
#include <dcmtk/dcmjpeg/djdijg8.h>
#include <dcmtk/oflog/appender.h>
#include <dcmtk/oflog/spi/logevent.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <string>

#include "io/formats/dicom/toolkit.h"

namespace gput::io::dicom {
namespace {

struct Entry {
  uint32_t code;
  DcmEVR vr;
};
constexpr std::array kListed{
#define GPUT_TAG_ENTRY(keyword, code, vr) Entry{code, EVR_##vr},
    GPUT_DICOM_TAGS(GPUT_TAG_ENTRY)};
static_assert(std::ranges::is_sorted(kListed, {}, &Entry::code));

// Sequences whose first item's attributes count as those of the item that holds the sequence. Most
// are the functional groups of enhanced images.
constexpr std::array<uint32_t, 26> kFlattened{
    0x00189076,  // DiffusionGradientDirection
    0x00189112,  // MRTimingAndRelatedParameters
    0x00189114,  // MREcho
    0x00189115,  // MRModifier
    0x00189117,  // MRDiffusion
    0x00189118,  // CardiacSynchronization
    0x00189226,  // MRImageFrameType
    0x00189325,  // CTXRayDetails
    0x00189329,  // CTImageFrameType
    0x00189504,  // XRay3DFrameType
    0x00189751,  // PETFrameType
    0x00209111,  // FrameContent
    0x00209113,  // PlanePosition
    0x00209116,  // PlaneOrientation
    0x00209170,  // UnassignedSharedConvertedAttributes
    0x00209171,  // UnassignedPerFrameConvertedAttributes
    0x00209253,  // RespiratorySynchronization
    0x00283000,  // ModalityLUT
    0x00289110,  // PixelMeasures
    0x00289132,  // FrameVOILUT
    0x00289145,  // PixelValueTransformation
    0x00289443,  // FramePixelDataProperties
    0x00409092,  // ParametricMapFrameType
    0x00409096,  // RealWorldValueMapping
    0x00540022,  // DetectorInformation
    0x0062000A,  // SegmentIdentification
};

// No listed attribute is longer. Longer ones are skipped.
constexpr Uint32 kLongestValue = 1 << 20;

thread_local std::string failure;

class SkippedValue : public DcmInputStreamFactory {
  [[nodiscard]] DcmInputStream* create() const override { return nullptr; }
  [[nodiscard]] DcmInputStreamFactory* clone() const override { return new SkippedValue; }
  [[nodiscard]] DcmInputStreamFactoryType ident() const override {
    return DFT_DcmInputTempFileStreamFactory;
  }
};

class Producer : public DcmProducer {
 public:
  explicit Producer(HeaderListener& listener) : listener_(listener) {}

  [[nodiscard]] OFBool good() const override { return !isTooDeep_; }
  [[nodiscard]] OFCondition status() const override {
    return isTooDeep_ ? EC_InvalidStream : EC_Normal;
  }
  OFBool eos() override { return ahead(1).empty(); }
  offile_off_t avail() override { return std::ssize(ahead(kLookAhead)); }
  void putback(offile_off_t count) override { position_ -= count; }

  offile_off_t read(void* buffer, offile_off_t wanted) override {
    // DCMTK recurses into sequences without a limit, so nesting them could overflow the stack.
    isTooDeep_ |= stackTop_ - static_cast<const char*>(__builtin_frame_address(0)) > kMostStack;
    const offile_off_t count = skip(wanted);
    std::ranges::copy(input_.subspan(position_ - count, count), static_cast<std::byte*>(buffer));
    return count;
  }

  offile_off_t skip(offile_off_t wanted) override {
    const offile_off_t count = std::min(wanted, std::ssize(ahead(wanted)));
    position_ += count;
    return count;
  }

 private:
  static constexpr size_t kLookAhead = 256;
  static constexpr ptrdiff_t kMostStack = 64 << 10;

  std::span<const std::byte> ahead(size_t least) {
    if (position_ + least > input_.size()) input_ = listener_.input(position_ + least);
    return input_.subspan(position_);
  }

  HeaderListener& listener_;
  std::span<const std::byte> input_;
  size_t position_ = 0;
  const char* stackTop_ = static_cast<const char*>(__builtin_frame_address(0));
  bool isTooDeep_ = false;
};

class Stream : public DcmInputStream {
 public:
  explicit Stream(Producer& producer) : DcmInputStream(&producer) {}
  [[nodiscard]] DcmInputStreamFactory* newFactory() const override { return new SkippedValue; }
};

// Passes the listed attributes of a parsed data set to the listener.
class Reporter {
 public:
  Reporter(DcmItem& root, HeaderListener& listener) : root_(root), listener_(listener) {}

  // Leaves out `last` and all that follows it.
  void report(DcmItem& item, const DcmObject* last = nullptr) {
    for (DcmObject* object = item.nextInContainer(nullptr); object != last;
         object = item.nextInContainer(object)) {
      const uint32_t code = uint32_t{object->getGTag()} << 16 | object->getETag();
      const bool isListed = std::ranges::binary_search(kListed, code, {}, &Entry::code);
      if (object->ident() != EVR_SQ) {
        if (isListed) reportValue(Tag{code}, *static_cast<DcmElement*>(object));
      } else if (isListed) {
        for (DcmObject* inner = nullptr; (inner = object->nextInContainer(inner)) != nullptr;) {
          listener_.beginItem(Tag{code});
          report(*static_cast<DcmItem*>(inner));
          listener_.endItem();
        }
      } else if (std::ranges::count(kFlattened, code) > 0) {
        if (DcmObject* const first = object->nextInContainer(nullptr))
          report(*static_cast<DcmItem*>(first));
      }
    }
  }

 private:
  void reportValue(Tag tag, DcmElement& element) {
    if (!element.valueLoaded()) return;
    if (Uint16* words = nullptr; element.getVR() == EVR_OW) {
      if (element.getUint16Array(words).good() && words != nullptr)
        listener_.addValue(tag, {reinterpret_cast<const char*>(words), element.getLength()});
      return;
    }
    if (tag == Tag::SeriesDescription || tag == Tag::SegmentLabel) {
      const DcmTagKey kCharacterSet(0x0008, 0x0005);
      if (!converter_) converter_.selectCharacterSet(root_);
      // Text in a character set that DCMTK cannot convert would be nonsense.
      if (element.convertCharacterSet(converter_).bad() && root_.tagExistsWithValue(kCharacterSet))
        return;
    }
    OFString text;
    if (element.getOFStringArray(text, OFFalse).good())
      listener_.addValue(tag, {text.c_str(), text.size()});
  }

  DcmItem& root_;
  HeaderListener& listener_;
  DcmSpecificCharacterSet converter_;
};

class Dcmtk final : public Toolkit {
 public:
  Dcmtk();
  Outcome parse(Syntax syntax, HeaderListener& listener) const override;
  const char* decodeJpeg(std::span<const std::byte> stream, int precision,
                         std::span<std::byte> samples) const override;
};

Toolkit::Outcome Dcmtk::parse(Syntax syntax, HeaderListener& listener) const {
  Producer producer(listener);
  Stream stream(producer);
  const auto finish = [&](DcmItem& item, const OFCondition& result) -> Toolkit::Outcome {
    if (result.good()) {
      Reporter(item, listener).report(item);
      return {static_cast<size_t>(stream.tell()), nullptr};
    }
    // The last attribute may have been read in part.
    Reporter(item, listener).report(item, item.getElement(item.card() - 1));
    failure = result == EC_StreamNotifyClient ? "it is cut short" : result.text();
    return {0, failure.c_str()};
  };
  if (syntax == Syntax::MetaHeader) {
    DcmMetaInfo meta;
    meta.transferInit();
    return finish(meta, meta.read(stream, EXS_Unknown, EGL_noChange, kLongestValue));
  }
  const E_TransferSyntax encoding = syntax == Syntax::Implicit   ? EXS_LittleEndianImplicit
                                    : syntax == Syntax::Explicit ? EXS_LittleEndianExplicit
                                                                 : EXS_BigEndianExplicit;
  const DcmTagKey firstKindOfPixelData(0x7FE0, 0x0008);
  DcmDataset dataset;
  dataset.transferInit();
  const OFCondition result =
      dataset.readUntilTag(stream, encoding, EGL_noChange, kLongestValue, firstKindOfPixelData);
  // It stops after the tag and length of the pixel data, and has marked their start.
  if (result.good() && !stream.eos()) stream.putback();
  return finish(dataset, result);
}

// The JPEG library only warns of damage, and makes up the pixels that it could not decode.
class DamageRecorder : public dcmtk::log4cplus::Appender {
 public:
  ~DamageRecorder() override { destructorImpl(); }
  void close() override {}

 private:
  void append(const dcmtk::log4cplus::spi::InternalLoggingEvent& event) override {
    // NOLINTNEXTLINE(readability-redundant-string-cstr): OFString need not be a std::string.
    const std::string_view message = event.getMessage().c_str();
    if (message.starts_with("Corrupt") || message.starts_with("Premature")) failure = message;
  }
};

template <class Decoder>
const char* decodeWith(std::span<const std::byte> stream, std::span<std::byte> samples) {
  const DJCodecParameter options(ECC_lossyYCbCr, EDC_never, EUC_never, EPC_colorByPixel);
  Decoder decoder(options, OFFalse);
  failure.clear();
  OFCondition result = decoder.init();
  if (result.good()) {
    result = decoder.decode(reinterpret_cast<Uint8*>(const_cast<std::byte*>(stream.data())),
                            stream.size(), reinterpret_cast<Uint8*>(samples.data()), samples.size(),
                            OFFalse);
  }
  if (result.bad()) failure = result == EJ_Suspension ? "it has no end" : result.text();
  return failure.empty() ? nullptr : failure.c_str();
}

const char* Dcmtk::decodeJpeg(std::span<const std::byte> stream, int precision,
                              std::span<std::byte> samples) const {
  if (precision <= 8) return decodeWith<DJDecompressIJG8Bit>(stream, samples);
  if (precision <= 12) return decodeWith<DJDecompressIJG12Bit>(stream, samples);
  return decodeWith<DJDecompressIJG16Bit>(stream, samples);
}

Dcmtk::Dcmtk() {
  dcmtk::log4cplus::Logger root = dcmtk::log4cplus::Logger::getRoot();
  root.removeAllAppenders();
  root.setLogLevel(OFLogger::OFF_LOG_LEVEL);
  dcmtk::log4cplus::Logger jpeg = dcmtk::log4cplus::Logger::getInstance("dcmtk.dcmjpeg");
  jpeg.setLogLevel(OFLogger::WARN_LOG_LEVEL);
  jpeg.addAppender(dcmtk::log4cplus::SharedAppenderPtr(new DamageRecorder));

  DcmDataDictionary& dictionary = dcmDataDict.wrlock();
  const auto define = [&](uint32_t code, DcmEVR vr) {
    dictionary.addEntry(new DcmDictEntry(code >> 16, code & 0xFFFF, vr, "", 1, DcmVariableVM, "",
                                         OFFalse, nullptr));
  };
  for (const auto& [code, vr] : kListed) define(code, vr);
  for (const uint32_t code : kFlattened) define(code, EVR_SQ);
  dcmDataDict.wrunlock();

  // Archives and anonymisers write these faults, and they leave no doubt about the meaning.
  dcmEnableUnknownVRConversion.set(OFTrue);
  dcmIgnoreFileMetaInformationGroupLength.set(OFTrue);
  dcmReplaceWrongDelimitationItem.set(OFTrue);
  dcmAcceptUnexpectedImplicitEncoding.set(OFTrue);
}

const Dcmtk kDcmtk;

}  // namespace

extern "C" [[gnu::visibility("default")]] const Toolkit* const gputDicomToolkit = &kDcmtk;

}  // namespace gput::io::dicom
