// A matrix of numbers in a text file, as NumPy, pandas, R, MATLAB, ImageJ and spreadsheets save one.

#include <algorithm>

#include "cli/errors.h"
#include "cli/formats/format.h"
#include "cli/formats/text_file.h"
#include "cli/text.h"

namespace dwell::cli {
namespace {

struct TextLine {
  size_t number;  // from 1
  std::string_view text;
};

using Cells = std::vector<std::string_view>;

bool contains(std::string_view text, std::string_view any) { return text.find_first_of(any) != std::string_view::npos; }
bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of(kDigits) == std::string_view::npos;
}

std::string_view stripped(std::string_view text, std::string_view ends) {
  text.remove_prefix(std::min(text.find_first_not_of(ends), text.size()));
  return text.substr(0, text.find_last_not_of(ends) + 1);
}

// What word processors and spreadsheets put for a minus and a space.
std::string in_plain_characters(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, char>, 4> kPlain{
      {{"\u2212", '-'}, {"\u2013", '-'}, {"\u00A0", ' '}, {"\u202F", ' '}}};
  std::string plain;
  while (!text.empty()) {
    const auto* found = std::ranges::find_if(kPlain, [&](const auto& pair) { return text.starts_with(pair.first); });
    plain += found != kPlain.end() ? found->second : text.front();
    text.remove_prefix(found != kPlain.end() ? found->first.size() : 1);
  }
  return plain;
}

// A spreadsheet's errors, such as #N/A and #DIV/0!, are not comments.
std::string_view without_comment(std::string_view line) {
  const std::string_view rest = line.substr(std::min(line.find('#'), line.size()));
  const std::string_view word = rest.substr(0, rest.find_first_of(" \t,;"));
  return word == "#N/A" || word.ends_with('!') || word.ends_with('?') ? line
                                                                      : line.substr(0, line.size() - rest.size());
}

// From the first to the last that has something in a cell. Comments are left out.
std::vector<TextLine> lines_with_cells(std::string_view text) {
  const auto is_empty = [](std::string_view line) { return stripped(line, " \t,;\x1A").empty(); };
  std::vector<TextLine> found;
  size_t number = 0;
  for (const std::string_view line : split(text, '\n')) {
    ++number;
    const std::string_view cells = without_comment(line);
    if (!is_empty(cells) || (!found.empty() && cells.size() == line.size())) found.push_back({number, cells});
  }
  while (!found.empty() && is_empty(found.back().text)) found.pop_back();
  return found;
}

// A space stands for any run of blanks. Empty cells at the end are left out.
Cells cells_of(std::string_view line, char separator) {
  Cells cells;
  bool quoted = false;
  for (size_t start = 0, at = 0; at <= line.size(); ++at) {
    if (at < line.size()) {
      quoted = quoted != (line[at] == '"');
      if (quoted || (line[at] != separator && (separator != ' ' || line[at] != '\t'))) continue;
    }
    if (separator != ' ' || at > start) cells.push_back(stripped(line.substr(start, at - start), " \t\""));
    start = at + 1;
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

std::optional<double> number_in(std::string_view cell) {
  std::string plain(cell.starts_with('+') && !cell.starts_with("+-") ? cell.substr(1) : cell);
  std::ranges::replace(plain, ',', '.');
  return parse_number<double>(plain);
}

// Whether it can head a column, and is not a number that is missing or mistyped.
bool is_name(std::string_view cell) {
  constexpr std::array kMissing{"na", "n/a", "null", "none"};
  constexpr uint8_t kFullWidthForms = 0xEF;
  const std::string lower = lower_case(std::string(cell));
  const uint8_t first = lower[0];
  const bool is_letter = (first >= 'a' && first <= 'z') || (first >= 0x80 && first < kFullWidthForms);
  return is_letter && !number_in(cell) && std::ranges::count(kMissing, lower) == 0;
}

// 0 1 2, or 1 2 3.
bool counts_up(std::span<const std::string_view> cells) {
  size_t next = cells[0] == "1" ? 1 : 0;
  return std::ranges::all_of(cells, [&](std::string_view cell) { return cell == std::to_string(next++); });
}

// The first that makes numbers of most of the line.
char separator_of(std::string_view line) {
  char best = ',';
  int64_t most = 0;
  for (const char separator : {';', '\t', ',', ' '}) {
    if (!contains(line, {&separator, 1})) continue;
    const Cells cells = cells_of(line, separator);
    const int64_t numbers =
        std::ranges::count_if(cells, [](std::string_view cell) { return number_in(cell).has_value(); });
    if (numbers == std::ssize(cells)) return separator;
    if (numbers > most) best = separator;
    most = std::max(most, numbers);
  }
  return best;
}

// As in 1,234 or 12.500, where the mark may group thousands.
bool may_group_thousands(std::string_view cell, char mark) {
  const std::vector<std::string_view> parts = split(stripped(cell, "+-"), mark);
  return parts.size() == 2 && is_digits(parts[0]) && parts[0].size() <= 3 && parts[0][0] != '0' &&
         is_digits(parts[1]) && parts[1].size() == 3;
}

class MatrixText {
 public:
  explicit MatrixText(std::string_view text) : lines_(lines_with_cells(text)) {
    const auto last =
        std::find_if(lines_.rbegin(), lines_.rend(), [](const TextLine& line) { return contains(line.text, kDigits); });
    if (last == lines_.rend()) throw Error("the text holds no numbers");
    separator_ = separator_of(last->text);
    const size_t width = cells_of(last->text, separator_).size();
    skip_headings(width);

    // In one column, an empty line may be a missing number.
    if (width > 1) std::erase_if(lines_, [](const TextLine& line) { return stripped(line.text, " ").empty(); });
  }

  Frame numbers() const {
    require_clear_marks();
    const size_t width = row(lines_.front()).size();
    std::vector<double> values;
    for (const TextLine& line : lines_) {
      const Cells cells = row(line);
      if (cells.empty()) throw Error("line {} has no numbers; delete it, or fill it with NaN", line.number);
      for (const std::string_view cell : cells) {
        const std::optional<double> value = number_in(cell);
        if (cell.empty()) throw Error("line {} has an empty cell", line.number);
        if (!value) throw Error("line {}: '{}' is not a number", line.number, cell.substr(0, 40));
        values.push_back(*value);
      }
      if (cells.size() == width) continue;
      throw Error("line {} has {}, but line {} has {}", line.number, counted(cells.size(), "number"),
                  lines_.front().number, width);
    }
    Frame frame(checked_shape(Type::kF64, width, lines_.size(), 1));
    std::memcpy(frame.row(0), values.data(), frame.bytes().size());
    return frame;
  }

 private:
  Cells row(const TextLine& line) const {
    Cells cells = cells_of(line.text, separator_);
    if (row_names_ && !cells.empty()) cells.erase(cells.begin());
    return cells;
  }

  // Titles, and the names of the columns. The last line is never one.
  void skip_headings(size_t width) {
    auto line = lines_.begin();
    for (; line + 1 != lines_.end(); ++line) {
      const Cells cells = cells_of(line->text, separator_);
      if (cells.empty() && !contains(line->text, "\"")) continue;
      if (cells.size() != width) {
        if (cells.empty() || contains(cells[0].substr(0, 1), "+-.0123456789") || number_in(cells[0])) break;
        row_names_ = cells.size() + 1 == width && (line + 1)->text.starts_with("\"1\"");  // as from R's write.table
        continue;
      }
      const bool has_corner = cells[0].empty();
      const std::span<const std::string_view> names = std::span(cells).subspan(has_corner ? 1 : 0);
      if (width == 1 && number_in(split(cells[0], ' ').back())) break;
      if (!std::ranges::all_of(names, is_name) && !(has_corner && counts_up(names))) break;
      row_names_ = has_corner;
    }
    const bool has_headings = line != lines_.begin();
    lines_.erase(lines_.begin(), line);
    const Cells first = row(lines_.front());
    if (!has_headings && separator_ == ',' && lines_.size() > 1 && first.size() > 2 && first[0] == "0" &&
        counts_up(first)) {
      throw Error("line {} may be the column numbers that pandas adds; delete it, or if it is data, start it with 0.0",
                  lines_.front().number);
    }
  }

  // A comma may be a decimal mark, group thousands or separate cells, and a point may be either of the first two.
  void require_clear_marks() const {
    struct Mark {
      char sign;
      std::string example;  // the first cell that has it, with its line
      bool is_decimal = false;
    };
    std::array<Mark, 2> marks{{{',', ""}, {'.', "", separator_ != ';'}}};
    bool all_pairs = separator_ == ',';
    bool all_under_one = true;
    bool leading_zero = false;
    for (const TextLine& line : lines_) {
      const Cells cells = row(line);
      for (const std::string_view cell : cells) {
        for (Mark& mark : marks) {
          if (!contains(cell, {&mark.sign, 1}) || !number_in(cell)) continue;
          if (mark.example.empty()) mark.example = fmt::format("'{}' in line {}", cell, line.number);
          mark.is_decimal = mark.is_decimal || !may_group_thousands(cell, mark.sign);
        }
      }
      all_pairs = all_pairs && cells.size() == 2 && is_digits(cells[1]) && !contains(line.text, ". \"");
      if (!all_pairs) continue;
      all_under_one = all_under_one && stripped(cells[0], "-") == "0";
      leading_zero = leading_zero || (cells[1].size() > 1 && cells[1][0] == '0');
    }
    constexpr std::string_view kAdvice = "save the numbers with a decimal point and without thousands separators";
    if (all_pairs && (all_under_one || leading_zero)) {
      throw Error("'{}' in line {} may be one number or two; {}, or put a space after each comma", lines_.front().text,
                  lines_.front().number, kAdvice);
    }
    if (!marks[0].example.empty() && !marks[1].example.empty()) {
      throw Error("{} has a comma, and {} a point; {}", marks[0].example, marks[1].example, kAdvice);
    }
    for (const Mark& mark : marks) {
      if (mark.example.empty() || mark.is_decimal) continue;
      throw Error("{} may have decimals or thousands; {}, separated by commas or tabs", mark.example, kAdvice);
    }
  }

  std::vector<TextLine> lines_;
  char separator_ = ',';
  bool row_names_ = false;  // the first cell of each line is not data
};

class MatrixReader final : public Reader {
 public:
  explicit MatrixReader(Frame numbers) : numbers_(std::move(numbers)) {}

  Shape shape() const override { return numbers_.shape(); }
  std::optional<int64_t> frames() const override { return 1; }

  bool read(const Place& /*place*/, Frame& frame) override {
    frame.copy_from(numbers_);
    return true;
  }

 private:
  Frame numbers_;
};

std::unique_ptr<Reader> read_matrix(File file, const ReadOptions& /*options*/) {
  constexpr int64_t kMostBytes = int64_t{1} << 30;
  try {
    return std::make_unique<MatrixReader>(MatrixText(in_plain_characters(read_text_file(file, kMostBytes))).numbers());
  } catch (const UsageError& error) {
    throw Error("{}", error.what());  // one bad input does not end a job
  }
}

}  // namespace

const Format kMatrix{
    .name = "text", .extensions = {".txt", ".csv", ".tsv"}, .signatures = {}, .read = read_matrix, .kept_as = &kTiff};

}  // namespace dwell::cli
