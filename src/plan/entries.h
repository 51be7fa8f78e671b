// What each entry of a graph's block reads and gives.
#pragma once

#include <set>

#include "ir/graph.h"

namespace dwell::plan {

using Entry = ir::Block::value_type;

ir::ImageId result_of(const Entry& entry);

// In place of a part, it adds the whole.
void collect_reads(const ir::Graph& graph, const Entry& entry, std::set<ir::ImageId>& reads);

bool is_alarm(const Entry& entry);

// The first of a row of exact copies that ends in `image`.
ir::ImageId original_of(const ir::Graph& graph, ir::ImageId image);

}  // namespace dwell::plan
