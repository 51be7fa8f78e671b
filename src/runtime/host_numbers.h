// What the host computes for one pipeline's variant: its uniforms, and its tables with their device copies. The
// totals of its measurements are kept here too, since each run leaves them at zero for the next.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "ir/graph.h"
#include "runtime/context.h"

namespace dwell::runtime {

class HostNumbers {
 public:
  // Does nothing if `values` are as they were. Throws if one is out of range.
  void evaluate(const ir::Graph& graph, std::span<const double> values);

  // Takes the memory, once: all of it or none. It is kept, so this comes after all else that can be refused.
  void reserve(const ir::Graph& graph, int64_t totals_bytes, Pool& pool);

  // Sends the tables that changed, at the start of a run. It needs the context's order().
  void upload(Context& context);

  // A run that does not get this far may have left totals behind.
  void end_run() { totals_are_zero_ = true; }

  void overwrite(int uniform, double value) { uniforms_[uniform] = value; }

  [[nodiscard]] std::span<const double> uniforms() const { return uniforms_; }
  [[nodiscard]] uint64_t totals() const { return totals_bytes_ > 0 ? blocks_.back().address() : 0; }
  [[nodiscard]] const backend::View& table(size_t index) const { return tables_[index].view; }
  [[nodiscard]] uint64_t table_revision(size_t index) const { return tables_[index].revision; }

 private:
  struct Table {
    std::vector<std::byte> samples;
    uint64_t revision = 0;
    bool sent = false;

    backend::View view;
  };

  std::optional<std::vector<double>> values_;
  std::vector<double> uniforms_;
  std::vector<Table> tables_;
  std::vector<Pool::Block> blocks_;  // of the tables, and then the totals
  int64_t totals_bytes_ = 0;
  bool totals_are_zero_ = false;
};

}  // namespace dwell::runtime
