#include "ops/convolve/curve.h"

#include <teem/nrrd.h>

#include <algorithm>
#include <cmath>

#include "array/teem_names.h"
#include "base/error.h"

namespace gput::ops {
namespace {

const NrrdKernel& kernelAt(const void* kernel) { return *static_cast<const NrrdKernel*>(kernel); }

// Near its centre, Teem's Hann window is too high by 0.1. At the radius both windows end in 0, but
// for rounding.
double windowedSinc(const NrrdKernel& kernel, double distance, const double* parameters) {
  const double width = parameters[0];
  if (std::abs(distance) / width >= parameters[1]) return 0;
  const double weight = kernel.eval1_d(distance, parameters);
  return &kernel == nrrdKernelHann && weight * width > 1.05 ? weight - 0.1 / width : weight;
}

}  // namespace

Curve::Curve(const std::string& text, const std::string& unit) {
  static_assert(std::tuple_size_v<Parameters> == NRRD_KERNEL_PARMS_NUM);
  if (text.size() >= AIR_STRLEN_MED) throw UsageError("that is too long for a kernel");
  const NrrdKernel* kernel = nullptr;
  if (const auto cause = teem::failureOf(
          [&] { return nrrdKernelParse(&kernel, parameters_.data(), text.c_str()); })) {
    throw UsageError("{}", *cause);
  }
  kernel_ = kernel;
  scale_ = {kernel->numParm > 0 ? parameters_[0] : 1, unit};
  const bool isTmf = std::string_view(kernel->name).starts_with("TMF");
  if (!unit.empty() && (isTmf || std::ranges::count(text, ',') + 1 != kernel->numParm)) {
    throw UsageError("only a width or a sigma can have a unit");
  }
  if (!isTmf && !(scale_.amount > 0)) {
    throw UsageError("a width or sigma must be greater than 0; = leaves an axis alone");
  }
  if (!(support(scale_.amount) > 0)) throw UsageError("a radius or cut must be greater than 0");
}

bool Curve::picksNearest() const { return kernel_ == nrrdKernelCheap; }

bool Curve::isBox() const { return kernel_ == nrrdKernelBox; }

bool Curve::hasArea() const {
  // Finding this one's takes time.
  return kernel_ == nrrdKernelDiscreteGaussian ||
         kernelAt(kernel_).integral(parameters_.data()) != 0;
}

double Curve::support(double width) const {
  return kernelAt(kernel_).support(parametersAt(width).data());
}

void Curve::weigh(std::span<double> distances, double width, double ratio) const {
  const NrrdKernel& kernel = kernelAt(kernel_);
  // The time that Teem takes over each of its weights grows with their number.
  if (&kernel == nrrdKernelDiscreteGaussian && distances.size() > 1 << 13) {
    throw Error("dgauss may have 2^13 taps on an axis; gauss is the same at such a width");
  }
  const Parameters parameters = parametersAt(width / ratio);
  if (&kernel == nrrdKernelHann || &kernel == nrrdKernelBlackman) {
    for (double& entry : distances) entry = windowedSinc(kernel, entry, parameters.data());
    return;
  }
  // One with no scale of its own is stretched from outside.
  const auto squeeze = [&] {
    if (kernel.numParm > 0) return;
    for (double& entry : distances) entry *= ratio;
  };
  squeeze();
  kernel.evalN_d(distances.data(), distances.data(), distances.size(), parameters.data());
  squeeze();
}

Curve::Parameters Curve::parametersAt(double width) const {
  Parameters parameters = parameters_;
  parameters[0] = width;
  return parameters;
}

}  // namespace gput::ops
