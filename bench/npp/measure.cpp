#include "npp/measure.h"

#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include "npp/check.h"

namespace dwell::bench {
namespace {

// An empty kernel cache for the contexts that are opened while this lives.
class ColdCache {
 public:
  ColdCache() : folder_(std::filesystem::temp_directory_path() / "dwell-bench-XXXXXX") {
    if (mkdtemp(folder_.data()) == nullptr) throw std::runtime_error("cannot make " + folder_);
    if (const char* usual = std::getenv(kVariable)) usual_ = usual;
    setenv(kVariable, folder_.c_str(), 1);
  }
  ~ColdCache() {
    usual_ ? setenv(kVariable, usual_->c_str(), 1) : unsetenv(kVariable);
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }
  ColdCache(const ColdCache&) = delete;
  ColdCache& operator=(const ColdCache&) = delete;

 private:
  static constexpr const char* kVariable = "DWELL_CACHE_DIR";

  std::string folder_;
  std::optional<std::string> usual_;
};

double budget_milliseconds(const Row& row) { return row.is_one_operator() ? 10 : 50; }

}  // namespace

void measure_copy(const Row& row, Figures& figures) {
  const size_t bytes = row.workload.shape.bytes();
  const DeviceMemory from = allocate(bytes);
  const DeviceMemory to = allocate(bytes);
  check(cudaMemset(from.get(), 1, bytes));
  const auto copy = [&](int) { check(cudaMemcpyAsync(to.get(), from.get(), bytes, cudaMemcpyDeviceToDevice)); };
  copy(0);
  figures.bytes = 2 * row.workload.shape.bytes();
  figures.microseconds = median_microseconds(1, budget_milliseconds(row), copy, time_batch);
}

void measure_first_results(const Row& row, const std::string& device, const Bytes& pixels, Figures& figures) {
  const ColdCache cache;
  for (double* milliseconds : {&figures.cold_milliseconds, &figures.warm_milliseconds}) {
    check(dwell_release_all());
    const Device fresh(device);
    *milliseconds = Job(fresh, row.workload.pipeline, row.workload.shape, pixels, 1).first_result_milliseconds();
  }
  check(dwell_release_all());
}

void compile(const Row& row, const Device& device) {
  const Shape& shape = row.workload.shape;
  {
    const Handle pipeline = make_pipeline(device, row.workload.pipeline);
    for (const BoundPicture& image : row.workload.bound) {
      check(dwell_pipeline_bind(pipeline.id(), image.name.c_str(), make_buffer(device, image.shape).id()));
    }
    check(dwell_pipeline_prepare(pipeline.id(), shape.type, shape.width, shape.height, shape.channels, "", nullptr,
                                 nullptr, nullptr, nullptr));
  }
  check(dwell_pool_trim(device.id(), 0));
}

Shape measure_dwell(const Row& row, const Device& device, const Pixels& pixels, std::optional<uint64_t> expected,
                    Figures& figures) {
  constexpr int64_t kKeptBytes = int64_t{2} << 30;  // spares most rows the driver's allocations
  const Workload& workload = row.workload;
  check(dwell_pool_trim(device.id(), row.section == Section::kSizes ? 0 : kKeptBytes));
  if (row.section == Section::kSizes) {
    const Job single(device, workload.pipeline, workload.shape, pixels.of(row), 1);
    figures.pool_bytes = device.counter("bytes_reserved");
  }
  const Job job(device, workload.pipeline, workload.shape, pixels.of(row), rotation_for(workload.shape),
                pixels.bound_of(row), workload.binds_state);
  if (expected) figures.right = digest_of(row, job) == *expected;
  figures.bytes = workload.shape.bytes() + job.output_shape().bytes();
  for (const BoundPicture& image : workload.bound) figures.bytes += image.shape.bytes();
  figures.microseconds = job.microseconds(budget_milliseconds(row));
  figures.launches = job.launches();
  check(dwell_sync(device.id()));
  return job.output_shape();
}

std::string measure_npp(const Row& row, const Shape& result, const Pixels& pixels,
                        const std::function<bool(int)>& may_try, Figures& figures) {
  const Shape& shape = row.workload.shape;
  std::vector<Plane> bound;
  for (const Bound& image : pixels.bound_of(row)) bound.push_back(make_plane(image.shape, *image.pixels));
  Recipe recipe(shape, bound);
  row.workload.npp(recipe);
  if (recipe.stages().back().kind != Stage::Kind::kNumbers && recipe.shape() != result) {
    throw std::logic_error("NPP would give " + describe(recipe.shape()) + ", and dwell " + describe(result));
  }
  const ChainTime time =
      time_chain(recipe.stages(), shape, pixels.of(row), rotation_for(shape), {budget_milliseconds(row), may_try});
  figures.npp_microseconds = time.microseconds;
  return time.choices;
}

}  // namespace dwell::bench
