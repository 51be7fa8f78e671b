// An operator declares its arguments once, and lowers itself to the IR. The listings come from the same
// declaration. To add one: write a file in operators/, and name its function in registry.cpp.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "dwell.h"
#include "ir/graph.h"

namespace dwell::ops {

class Arguments;
class Lowering;

struct Parameter {
  enum class Use {
    kRequired,  // by position or by name
    kOptional,  // by position or by name
    kNamed,     // optional, and by name only
  };

  std::string_view name;
  Use use;
  std::string_view kind;      // for people; of a word, its choices parted by '|'
  std::string_view fallback;  // a number or a word is applied; anything else describes the operator's own rule
  std::string_view description;
};

// Adds an operator's stages to a graph, and gives their result.
using Lower = std::function<ir::ImageId(Lowering& lowering, ir::ImageId input)>;

enum class OutputKind {
  kImage = DWELL_OUTPUT_IMAGE,
  kNumber = DWELL_OUTPUT_NUMBER,
  kRow = DWELL_OUTPUT_ROW,
  kTable = DWELL_OUTPUT_TABLE,
};

struct Traits {
  // Its lowering depends on the input's exact size, or gives an image of another size. Each size is then lowered anew.
  // The kernels must still be the same for all, so sizes go into them as uniforms.
  bool sees_size = false;
  bool remembers = false;      // earlier frames
  bool needs_image = false;    // it relates pixels to each other, so a measurement is a mistake for its input
  bool needs_rows = false;     // it makes no sense on a signal
  bool measures = false;       // its result is 1x1
  bool gives_row = false;      // its result is one row of numbers
  bool gives_table = false;    // each row of its result is a record, with `columns`; for objects see `table_rows`
  bool keeps_scale = false;    // it moves, picks or averages samples, so full brightness stays what it was
  bool any_channels = false;   // it is right for an image with more channels than a pixel; see Lowering::format
  bool composite = false;      // a .dwell file in operators/ defines it; see `composite` below
  std::string_view columns{};  // what the samples in a row of its result are called, parted by tabs

  int (*table_rows)(const Arguments&) = nullptr;             // if its result is a table of objects
  std::string (*asked_columns)(const Arguments&) = nullptr;  // those that follow `columns`, each after a tab
  ir::Orient (*turn)(const Arguments&) = nullptr;            // if it flips or turns the image
  Traits (*refine)(const Arguments&, Traits) = nullptr;      // if the arguments decide some of these

  [[nodiscard]] OutputKind kind_after(OutputKind input) const {
    if (measures) return OutputKind::kNumber;
    if (gives_row) return OutputKind::kRow;
    if (gives_table || table_rows != nullptr) return OutputKind::kTable;
    return sees_size || input == OutputKind::kTable ? OutputKind::kImage : input;
  }
};

constexpr Traits kWindow{.needs_image = true, .any_channels = true};
constexpr Traits kSmoothing{.needs_image = true, .keeps_scale = true, .any_channels = true};
constexpr Traits kSmoothingPixels{.needs_image = true, .needs_rows = true, .keeps_scale = true};
constexpr Traits kResampling{.sees_size = true, .keeps_scale = true, .any_channels = true};
constexpr Traits kPointwise{.any_channels = true};

struct Operator {
  std::string_view name;
  std::string_view summary;
  std::vector<Parameter> parameters;

  // Runs when the text is read, and refuses all that is wrong whatever the input.
  std::function<Lower(const Arguments&)> bind;

  Traits traits{};

  [[nodiscard]] std::string signature() const;
};

// Declares an operator that a .dwell file defines, with the same parameters in any order. `check` refuses what the
// operators in its definition would let through.
Operator composite(std::string_view name, std::string_view summary, std::vector<Parameter> parameters, Traits traits,
                   void (*check)(const Arguments&) = nullptr);

// In alphabetical order.
std::vector<Operator> operators();

// `own`, then type=.
std::vector<Parameter> with_type(std::vector<Parameter> own);

// `own`, then border=, value= and type=.
std::vector<Parameter> with_border(std::vector<Parameter> own);

// `own`, then anchor=, border=, value= and type=.
std::vector<Parameter> with_window(std::vector<Parameter> own);

// w, h and z=, then those of a window.
std::vector<Parameter> rectangle_parameters();

constexpr std::string_view kTypeChoices = "u8|u16|i16|i32|u32|f32|f64|i8|f16|i64";

}  // namespace dwell::ops
