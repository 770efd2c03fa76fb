#pragma once

#include <cstdint>

// The only attributes that leave the parser, with their keywords, tags and value representations
// from part 6 of the standard. properties.cpp says which few of them reach an output.
#define GPUT_DICOM_TAGS(X)                                \
  X(MediaStorageSOPClassUID, 0x00020002, UI)              \
  X(TransferSyntaxUID, 0x00020010, UI)                    \
  X(SpecificCharacterSet, 0x00080005, CS)                 \
  X(ImageType, 0x00080008, CS)                            \
  X(SOPClassUID, 0x00080016, UI)                          \
  X(StudyDate, 0x00080020, DA)                            \
  X(AcquisitionDate, 0x00080022, DA)                      \
  X(AcquisitionDateTime, 0x0008002A, DT)                  \
  X(StudyTime, 0x00080030, TM)                            \
  X(AcquisitionTime, 0x00080032, TM)                      \
  X(Modality, 0x00080060, CS)                             \
  X(SeriesDescription, 0x0008103E, LO)                    \
  X(FrameType, 0x00089007, CS)                            \
  X(ComplexImageComponent, 0x00089208, CS)                \
  X(PatientID, 0x00100020, LO)                            \
  X(ScanningSequence, 0x00180020, CS)                     \
  X(SliceThickness, 0x00180050, DS)                       \
  X(KVP, 0x00180060, DS)                                  \
  X(RepetitionTime, 0x00180080, DS)                       \
  X(EchoTime, 0x00180081, DS)                             \
  X(InversionTime, 0x00180082, DS)                        \
  X(EchoNumbers, 0x00180086, IS)                          \
  X(MagneticFieldStrength, 0x00180087, DS)                \
  X(SpacingBetweenSlices, 0x00180088, DS)                 \
  X(TriggerTime, 0x00181060, DS)                          \
  X(FrameTime, 0x00181063, DS)                            \
  X(FrameTimeVector, 0x00181065, DS)                      \
  X(ImagerPixelSpacing, 0x00181164, DS)                   \
  X(FlipAngle, 0x00181314, DS)                            \
  X(NominalScannedPixelSpacing, 0x00182010, DS)           \
  X(SequenceOfUltrasoundRegions, 0x00186011, SQ)          \
  X(PhysicalUnitsXDirection, 0x00186024, US)              \
  X(PhysicalUnitsYDirection, 0x00186026, US)              \
  X(PhysicalDeltaX, 0x0018602C, FD)                       \
  X(PhysicalDeltaY, 0x0018602E, FD)                       \
  X(EchoPlanarPulseSequence, 0x00189018, CS)              \
  X(FrameAcquisitionDateTime, 0x00189074, DT)             \
  X(InversionTimes, 0x00189079, FD)                       \
  X(EffectiveEchoTime, 0x00189082, FD)                    \
  X(DiffusionBValue, 0x00189087, FD)                      \
  X(DiffusionGradientOrientation, 0x00189089, FD)         \
  X(StudyInstanceUID, 0x0020000D, UI)                     \
  X(SeriesInstanceUID, 0x0020000E, UI)                    \
  X(SeriesNumber, 0x00200011, IS)                         \
  X(AcquisitionNumber, 0x00200012, IS)                    \
  X(InstanceNumber, 0x00200013, IS)                       \
  X(ImagePositionPatient, 0x00200032, DS)                 \
  X(ImageOrientationPatient, 0x00200037, DS)              \
  X(FrameOfReferenceUID, 0x00200052, UI)                  \
  X(TemporalPositionIdentifier, 0x00200100, IS)           \
  X(StackID, 0x00209056, SH)                              \
  X(TemporalPositionIndex, 0x00209128, UL)                \
  X(NominalCardiacTriggerDelayTime, 0x00209153, FD)       \
  X(DimensionIndexValues, 0x00209157, UL)                 \
  X(ConcatenationUID, 0x00209161, UI)                     \
  X(InConcatenationTotalNumber, 0x00209163, US)           \
  X(ConcatenationFrameOffsetNumber, 0x00209228, UL)       \
  X(NominalPercentageOfCardiacPhase, 0x00209241, FL)      \
  X(NominalPercentageOfRespiratoryPhase, 0x00209245, FL)  \
  X(SamplesPerPixel, 0x00280002, US)                      \
  X(PhotometricInterpretation, 0x00280004, CS)            \
  X(PlanarConfiguration, 0x00280006, US)                  \
  X(NumberOfFrames, 0x00280008, IS)                       \
  X(Rows, 0x00280010, US)                                 \
  X(Columns, 0x00280011, US)                              \
  X(PixelSpacing, 0x00280030, DS)                         \
  X(PixelAspectRatio, 0x00280034, IS)                     \
  X(BitsAllocated, 0x00280100, US)                        \
  X(BitsStored, 0x00280101, US)                           \
  X(HighBit, 0x00280102, US)                              \
  X(PixelRepresentation, 0x00280103, US)                  \
  X(PixelPaddingValue, 0x00280120, US)                    \
  X(WindowCenter, 0x00281050, DS)                         \
  X(WindowWidth, 0x00281051, DS)                          \
  X(RescaleIntercept, 0x00281052, DS)                     \
  X(RescaleSlope, 0x00281053, DS)                         \
  X(RescaleType, 0x00281054, LO)                          \
  X(RedPaletteColorLookupTableDescriptor, 0x00281101, US) \
  X(RedPaletteColorLookupTableData, 0x00281201, OW)       \
  X(GreenPaletteColorLookupTableData, 0x00281202, OW)     \
  X(BluePaletteColorLookupTableData, 0x00281203, OW)      \
  X(LossyImageCompression, 0x00282110, CS)                \
  X(LUTDescriptor, 0x00283002, US)                        \
  X(RealWorldValueLUTData, 0x00409212, FD)                \
  X(RealWorldValueIntercept, 0x00409224, FD)              \
  X(RealWorldValueSlope, 0x00409225, FD)                  \
  X(GeParameterCreator, 0x00430010, LO)                   \
  X(GeComplexComponent, 0x0043102F, SS)                   \
  X(TotalPixelMatrixColumns, 0x00480006, UL)              \
  X(SliceVector, 0x00540080, US)                          \
  X(NumberOfSlices, 0x00540081, US)                       \
  X(Units, 0x00541001, CS)                                \
  X(FrameReferenceTime, 0x00541300, DS)                   \
  X(ImageIndex, 0x00541330, US)                           \
  X(SegmentationType, 0x00620001, CS)                     \
  X(SegmentSequence, 0x00620002, SQ)                      \
  X(SegmentNumber, 0x00620004, US)                        \
  X(SegmentLabel, 0x00620005, LO)                         \
  X(ReferencedSegmentNumber, 0x0062000B, US)              \
  X(RecommendedDisplayCIELabValue, 0x0062000D, US)        \
  X(MaximumFractionalValue, 0x0062000E, US)               \
  X(ImagePlanePixelSpacing, 0x30020011, DS)               \
  X(DoseUnits, 0x30040002, CS)                            \
  X(GridFrameOffsetVector, 0x3004000C, DS)                \
  X(DoseGridScaling, 0x3004000E, DS)                      \
  X(SharedFunctionalGroupsSequence, 0x52009229, SQ)       \
  X(PerFrameFunctionalGroupsSequence, 0x52009230, SQ)

namespace gput::io::dicom {

enum class Tag : uint32_t {
#define GPUT_TAG_VALUE(keyword, code, vr) keyword = (code),
  GPUT_DICOM_TAGS(GPUT_TAG_VALUE)
#undef GPUT_TAG_VALUE
};

constexpr const char* keywordOf(Tag tag) {
  switch (tag) {
#define GPUT_TAG_CASE(keyword, code, vr) \
  case Tag::keyword: return #keyword;
    GPUT_DICOM_TAGS(GPUT_TAG_CASE)
#undef GPUT_TAG_CASE
  }
  return "";
}

}  // namespace gput::io::dicom
