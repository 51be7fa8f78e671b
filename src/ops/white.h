// The value of full brightness, which a type does not tell.
#pragma once

#include "ops/arguments.h"
#include "ops/lowering.h"

namespace dwell::ops {

class White {
 public:
  static constexpr Parameter kParameter{"white", Parameter::Use::kNamed, "number above 0",
                                        "255 for u8; 1 for float input, or within 1", "The value of full brightness."};

  // `name` is the operator's.
  White(const Arguments& arguments, std::string_view name) : name_(name) {
    if (arguments.given("white")) given_ = arguments.positive("white");
  }

  // Of a result, which may have any float type.
  [[nodiscard]] Number of(const Lowering& lowering, SampleType type) const {
    if (given_) return *given_;
    if (info(type).integer && type != SampleType::kU8) {
      lowering.refuse("{} on {} needs white=, the value of full brightness, such as white=4095 for 12 bits", name_,
                      info(type).name);
    }
    return Number(info(type).integer ? info(type).highest : 1);
  }

  [[nodiscard]] Number of(Lowering& lowering, ir::ImageId input) const {
    const TypeInfo& from = info(lowering.format(input).type);
    if (!given_ && !from.integer && !lowering.origins().assume_white_of_one(input)) {
      lowering.refuse(
          "{} needs white=, the value of full brightness, as this {} image did not come in as floats and may pass 1: "
          "white=255 for 8-bit levels, white=4095 for 12-bit ones, or white=1 if it is scaled to that",
          name_, from.name);
    }
    return of(lowering, from.type);
  }

 private:
  std::string_view name_;
  std::optional<Number> given_;
};

}  // namespace dwell::ops
