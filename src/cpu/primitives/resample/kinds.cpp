#include "cpu/primitives/resample/kinds.h"

#include <string>

namespace dwell::cpu {
namespace {

template <class T, class Value>
void store_all(const Value* __restrict values, int count, void* samples) {
  T* __restrict out = static_cast<T*>(samples);
  for (int i = 0; i < count; ++i) out[i] = sampling::stored<T>(values[i]);
}

std::string describe(const ir::Orient& /*kind*/) { return "square blocks that fit the cache"; }
std::string describe(const ir::Area& /*kind*/) { return "sums down the columns, then across them"; }
std::string describe(const ir::Warp& /*kind*/) { return "tiles, a row's positions at a time"; }
std::string describe(const ir::Scale& kind) {
  return kind.linear ? "along rows, then between two of them" : "row by row, through a table of columns";
}

template <class Kind>
class Resampling final : public Procedure {
 public:
  explicit Resampling(const Kind& kind) : kind_(kind) {}

  void run(const Team& team, const backend::Launch& launch) const override {
    find_resampler(*instruction_set, kind_, launch.inputs[0].shape.format)(kind_, team, launch);
  }

  [[nodiscard]] std::string strategy() const override { return describe(kind_); }

 private:
  Kind kind_;
};

}  // namespace

template <class Value>
StoreSamples<Value> storing(SampleType type) {
  return with_type(type, [](auto zero) -> StoreSamples<Value> { return store_all<decltype(zero), Value>; });
}

template StoreSamples<float> storing(SampleType);
template StoreSamples<double> storing(SampleType);

std::unique_ptr<Procedure> make_procedure(const ir::Resample& method, const plan::PrimitiveStep& /*step*/) {
  return std::visit(
      []<class Kind>(const Kind& kind) -> std::unique_ptr<Procedure> {
        return std::make_unique<Resampling<Kind>>(kind);
      },
      method.kind);
}

}  // namespace dwell::cpu
