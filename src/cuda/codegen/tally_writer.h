// The lines of a kernel that measure. What they call is in device/tallies.cuh.
#pragma once

#include <functional>
#include <set>
#include <string>

#include "cuda/codegen/writer.h"
#include "plan/tallies.h"

namespace dwell::cuda {

// How a thread keeps a tally.
struct TallyForm {
  std::string type;
  SampleType takes = SampleType::kF32;
  int words = 1;    // registers
  double work = 1;  // instructions for a sample
  double merging = 0;
  bool by_batches = false;  // a strip gives it a batch of rows at once
};

TallyForm form_of(const ir::Nodes& nodes, const plan::Tally& tally);

class TallyWriter {
 public:
  // A node's values for a thread's pixels, as Lanes of the type.
  using Values = std::function<std::string(ir::NodeId, SampleType)>;

  explicit TallyWriter(const plan::Pass& pass) : pass_(pass), tallies_(pass) {}

  // For the bodies' parameters and their calls; empty if the pass measures nothing.
  [[nodiscard]] std::string_view parameter() const { return tallies_.all.empty() ? "" : ", Tallies& tallies"; }
  [[nodiscard]] std::string_view argument() const { return tallies_.all.empty() ? "" : ", tallies"; }

  [[nodiscard]] int shared_bytes() const;
  [[nodiscard]] std::set<ir::NodeId> batched() const;  // the nodes of which a strip keeps a whole batch

  void write_arguments(Writer& out) const;
  void write_types(Writer& out) const;  // and the functions that commit and finish

  // In a body that has one pixel's x, y and nodes in scope.
  void write_pixel(Writer& out) const;

  // In a strip: before its loop, before a batch of rows, for each row, after the batch, and after the loop.
  void write_strip_start(Writer& out, int pixels) const;
  void write_batch_start(Writer& out, int pixels, int rows) const;
  void write_row(Writer& out, int pixels, const std::string& y, const Values& values) const;
  void write_batch_end(Writer& out, const std::string& y) const;
  void write_strip_end(Writer& out) const;

 private:
  enum class Span { kSlice, kColumn, kRow };

  [[nodiscard]] TallyForm form(size_t index) const { return form_of(pass_.nodes, tallies_.all[index]); }
  void for_each(Span span, const std::function<void(size_t)>& function) const;
  [[nodiscard]] std::string operands(size_t index, int pixels, std::string_view position, const Values& values) const;
  [[nodiscard]] int merged_bytes() const;  // the most that a thread shares of one tally
  void write_commit(Writer& out) const;
  void write_finish(Writer& out) const;

  const plan::Pass& pass_;
  plan::Tallies tallies_;
};

}  // namespace dwell::cuda
