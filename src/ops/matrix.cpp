#include "ops/matrix.h"

namespace dwell::ops {
namespace {

// Nothing unless it is a list of numbers, or of equally long lists of them.
std::optional<Size> written_size(const Term& term) {
  const auto is_list = [](const Term& item) { return item.kind == Term::Kind::kList; };
  if (!is_list(term)) return std::nullopt;
  if (std::ranges::none_of(term.operands, is_list)) return Size{std::ssize(term.operands), 1};
  const Size row{std::ssize(term.operands.front().operands), 1};
  if (!std::ranges::all_of(term.operands, [&](const Term& item) { return written_size(item) == row; }))
    return std::nullopt;
  return Size{row.width, std::ssize(term.operands)};
}

std::vector<Term> items_of(const Term& list) {
  if (list.operands.front().kind != Term::Kind::kList) return list.operands;
  std::vector<Term> items;
  for (const Term& row : list.operands) items.insert(items.end(), row.operands.begin(), row.operands.end());
  return items;
}

}  // namespace

Formula all_finite(const Matrix::Entries& entries) {
  Formula zero;
  for (const Formula& entry : entries) zero = zero + entry * 0;
  return equal(zero, 0);
}

Matrix::Matrix(const Arguments& arguments, std::string_view name, Form form)
    : term_(arguments.term(name)), name_(name), title_(arguments.title(name)), form_(form) {
  if (term_.is_image()) {
    // This marks a bound one as a matrix, whose size a bundle keeps.
    if (term_.image.kind != ImageRef::Kind::kOwn)
      static_cast<void>(arguments.coefficients(name, Arguments::Form::kRows));
  } else if (const std::optional<Size> size = written_size(term_); !size || !form.fits(*size)) {
    lang::fail_at(term_.at, "{} must be {}, or an image of them", title_, form.demand);
  } else if (term_.constant()) {
    for (const Term& item : items_of(term_)) arguments.finite_when_set(name, item);
  }
  require(arguments, all_finite, "finite");
}

void Matrix::require(const Arguments& arguments, Formula (*holds)(const Entries&), std::string_view demand) {
  demands_.push_back({holds, demand});
  if (term_.constant()) arguments.check_when_set(checked(demands_.back()));
}

Number Matrix::checked(const Demand& demand) const {
  const Number holds = *demand.holds(written()).number();
  const dwell_status status = holds.reads_values() ? DWELL_ERROR_ARGUMENT : DWELL_ERROR_PIPELINE;
  const auto check = [status, at = term_.at, message = fmt::format("{} must be {}", title_, demand.text)](double flag) {
    if (flag == 0) lang::throw_at(status, at, message);
    return flag;
  };
  return Number::of(check, holds);
}

Matrix::Entries Matrix::written() const {
  Entries all;
  for (const Term& item : items_of(term_)) all.push_back(Formula::single(item, "an entry of " + title_));
  return all;
}

Matrix::Entries Matrix::entries(const Lowering& lowering, ImageId input) const {
  if (!term_.is_image()) return written();
  const ImageId image = lowering.resolve(term_.image, input);
  const Size size = lowering.size(image);
  if (!form_.fits(size) || lowering.image(image).channels() != 1) {
    lang::throw_at(DWELL_ERROR_SHAPE, term_.at,
                   fmt::format("{} is {}, but must have one channel, and be {}", title_,
                               to_string(lowering.shape(image)), form_.demand));
  }
  Entries all;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x)
      all.emplace_back([=](StageBuilder& stage, const auto&) { return stage.element(image, x, y, 0); });
  }
  return all;
}

void Matrix::check(Lowering& lowering, ImageId input, ImageId result) const {
  if (term_.constant()) {
    for (const Demand& demand : demands_) lowering.add_uniform(checked(demand));
    return;
  }
  // A later demand says all that the earlier ones do.
  const Demand& demand = demands_.back();
  StageBuilder stage(lowering, input, ir::Precision::kF64);
  stage.resize_like(result);
  stage.finish_alarm(equal(demand.holds(entries(lowering, input)), 0).in(stage), result,
                     fmt::format("its {} must be {}", name_, demand.text));
}

}  // namespace dwell::ops
