#include "guest.h"

#include <dlfcn.h>

#include <dwell.hpp>
#include <future>
#include <memory>
#include <stdexcept>
#include <vector>

namespace {

using CudaContext = struct OpaqueContext*;

// The driver is looked up at run time, so that the program starts on a machine that has none.
template <class... Arguments>
int try_driver(const char* name, Arguments... arguments) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_NOW);
  void* const function = driver == nullptr ? nullptr : dlsym(driver, name);
  return function == nullptr ? -1 : reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
}

template <class... Arguments>
void call_driver(const char* name, Arguments... arguments) {
  const int result = try_driver(name, arguments...);
  if (result != 0) throw std::runtime_error(std::string(name) + " gave " + std::to_string(result));
}

CudaContext current_context() {
  CudaContext context = nullptr;
  call_driver("cuCtxGetCurrent", &context);
  return context;
}

void make_calls_under(CudaContext expected) {
  if (current_context() != expected) throw std::runtime_error("the thread does not start with the context it should");
  constexpr int kCount = 1000;
  constexpr dwell::Shape kShape = dwell::shape_of<float>(kCount);
  constexpr const char* kSource =
      "__global__ void add(float* values, float amount, int count) {\n"
      "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
      "  if (i < count) values[i] += amount;\n"
      "}\n";
  std::vector<float> values(kCount, 1);
  dwell::Context context = dwell::Context::adopt(0);
  dwell::Buffer buffer;
  dwell::Pipeline twice;
  dwell::Kernel add;
  dwell::Feed feed;

  as_guest("opening", [&] { context = dwell::Context("cuda:0"); });
  as_guest("allocating", [&] { buffer = dwell::Buffer(context, kShape); });
  as_guest("an upload", [&] { buffer.upload(values); });
  as_guest("creating a pipeline", [&] { twice = dwell::Pipeline(context, "map(2 * v)"); });
  as_guest("a run", [&] { twice.run(buffer, buffer); });
  as_guest("compiling a kernel", [&] { add = dwell::Kernel(context, kSource, "add"); });
  as_guest("a launch", [&] { add.launch(kCount, buffer, 3, kCount); });
  as_guest("wrapping", [&] { dwell::Buffer::wrap(context, buffer.data<float>(), kShape); });
  as_guest("a download", [&] { buffer.download(values); });
  as_guest("processing", [&] { twice.process(kShape, values, values); });
  as_guest("creating a feed", [&] { feed = dwell::Feed(twice, kShape); });
  as_guest("a push", [&] { feed.push(values); });
  as_guest("a pop", [&] { feed.pop(); });
  as_guest("a read", [&] { feed.read(values); });
  as_guest("releasing", [&] { context.reset(); });
  if (values != std::vector<float>(kCount, (1 * 2 + 3) * 2 * 2))
    throw std::runtime_error("the guest's values are wrong");
}

}  // namespace

void as_guest(const std::string& what, const std::function<void()>& call) {
  CudaContext before = current_context();
  call();
  if (current_context() != before) throw std::runtime_error(what + " changed the current CUDA context");
}

void check_with_no_context() { std::async(std::launch::async, make_calls_under, nullptr).get(); }

void check_with_own_context() {
  std::async(std::launch::async, [] {
    int device = 0;
    CudaContext own = nullptr;
    call_driver("cuDeviceGet", &device, 0);
    call_driver("cuCtxCreate_v2", &own, 0U, device);  // which makes it current
    const auto destroy = [](CudaContext context) { try_driver("cuCtxDestroy_v2", context); };
    const std::unique_ptr<OpaqueContext, decltype(destroy)> owner(own, destroy);
    make_calls_under(own);
  }).get();
}
