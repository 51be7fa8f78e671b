#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/inputs.h"

namespace dwell::cli {

// An output of the pipeline that goes to a table.
struct Measurement {
  std::string name;
  std::vector<std::string> columns;  // what its operator calls the samples in a row, if anything
  bool has_rows = false;             // it gives a record for each row, and not one for the frame
  bool lists_objects = false;        // those have labels in place of their numbers, and need pixels
  bool has_size = false;             // its pixel's is known, if the input's is
  std::string counted{};             // the axes along which it counts pixels, if it does
};

// What a job's inputs have between them, which decides a table's columns.
struct Survey {
  bool ascii = true;  // every name is
  bool positions = false;
  bool times = false;
  bool slices = false;  // that come one by one
  Scale scale{};        // the first unit, and a size along each axis where some input has one

  void add(const Input& input);
};

// The text of CSV or JSON Lines. Every span has a shape or a frame for each measurement.
class Table {
 public:
  // A measurement that has rows must be the only one.
  Table(const Format& format, std::vector<Measurement> measurements, Survey inputs)
      : format_(&format), measurements_(std::move(measurements)), inputs_(std::move(inputs)) {}

  const Format& format() const { return *format_; }
  size_t measurements() const { return measurements_.size(); }

  // Throws an Error unless these shapes make records. `held` has those of the file's first frame, or is empty.
  void require_fit(std::span<const Shape> shapes, std::span<const Shape> held) const;

  // All that the inputs together decide of its text.
  std::string form() const;

  // What a file starts with.
  std::string header(std::span<const Shape> shapes) const;

  std::string records(const Input& input, int64_t number, int64_t number_in_file, std::span<const Frame> frames) const;

 private:
  // A number, or a run of them: an array in JSON, and numbered columns in CSV.
  struct Field {
    std::string name;
    size_t measurement = 0;
    int64_t first = 0;  // among the samples of a row
    int64_t count = 1;
    int64_t step = 1;
    std::string axes{};  // if it is in the files' unit, those along which its sample counts pixels
  };

  bool is_csv() const { return format_ == &kCsv; }
  bool numbers_rows() const { return measurements_.front().has_rows && !measurements_.front().lists_objects; }
  std::vector<Field> fields(std::span<const Shape> shapes) const;
  void add_fields_in_unit(std::vector<Field>& all) const;
  std::vector<std::string> coordinates(std::span<const Shape> shapes) const;
  std::vector<std::string> names(std::span<const Shape> shapes) const;
  void append(std::string& text, const Field& field, const Frame& frame, int64_t row) const;

  const Format* format_;
  std::vector<Measurement> measurements_;
  Survey inputs_;
};

}  // namespace dwell::cli
