#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cases.h"
#include "npp/pictures.h"
#include "npp/recipe.h"

namespace dwell::bench {

// How much of the input a pixel of the result rests on, which says how it can be checked.
enum class Reach {
  kPipeline,  // unknown
  kWindow,    // at most 32 pixels each way, the result has the input's size, and nothing is bound
  kAnywhere,
};

struct BoundPicture {
  std::string name;
  Picture picture;
  Shape shape;
};

// A pipeline, and the same work for NPP.
struct Workload : Case {
  std::function<void(Recipe&)> npp;  // empty if NPP lacks the job
  Reach reach = Reach::kPipeline;
  Picture picture = Picture::kNoise;
  std::vector<BoundPicture> bound = {};
  int frames = 1;            // how many are run before the result is checked
  bool binds_state = false;  // as NPP's call updates one image in place

  std::vector<Stage> npp_stages(NppiSize size) const;
};

std::vector<Workload> reference_workloads();
std::vector<Workload> chain_workloads();

// Each core operator alone, on each format for which NPP has it.
std::vector<Workload> operator_workloads();

// The same for the operators of sensors, geometry, time, measuring and regions, and for further filters.
std::vector<Workload> more_operator_workloads();

}  // namespace dwell::bench
