// dwell._abi: the functions of dwell.h without their prefix. A host pointer is an integer, outs are returned, and a
// failure is raised. Their signatures come from the header, so they cannot differ from it.
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <array>
#include <cstring>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "arrays.h"
#include "calls.h"

namespace dwell::python {
namespace {

namespace nb = nanobind;

// A parameter from what Python gave for it. nanobind's own refusal would show users a signature that they never called.
template <class T>
T to_c(nb::handle given) {
  if constexpr (std::is_same_v<T, const char*>) {
    Py_ssize_t bytes = 0;
    const char* text = PyUnicode_AsUTF8AndSize(given.ptr(), &bytes);  // it lasts as long as `given`
    if (text == nullptr) PyErr_Clear();
    if (text == nullptr) refuse_argument("text", given);
    if (std::strlen(text) != static_cast<size_t>(bytes)) refuse_argument("text without a null character", given);
    return text;
  } else if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<T>(to_c<uintptr_t>(given));
  } else {
    if (T number{}; nb::try_cast(given, number)) return number;
    if (std::is_floating_point_v<T>) refuse_argument("a number", given);
    refuse_argument(PyIndex_Check(given.ptr()) != 0 ? "a number within its range" : "a whole number", given);
  }
}

template <size_t>
using Given = nb::handle;

template <class T>
constexpr bool kIsOut = std::is_pointer_v<T> && !std::is_const_v<std::remove_pointer_t<T>> && !std::is_same_v<T, void*>;

// The text can grow between the call that asks for its size and the one that fetches it.
template <class Function>
nb::object fetch_text(const Function& function) {
  std::string text;
  int64_t bytes = 0;
  call([&] {
    dwell_status status = DWELL_OK;
    do {
      status = function(nullptr, 0, &bytes);
      if (status != DWELL_OK) break;
      text.resize(bytes);
      status = function(text.data(), bytes, &bytes);
    } while (status == DWELL_ERROR_SIZE);
    return status;
  });
  return nb::bytes(text.c_str()).attr("decode")("utf-8", "replace");
}

template <class... Outs, class Function>
auto fetch_outs(const Function& function) {
  std::tuple<std::remove_pointer_t<Outs>...> outs{};
  call([&] { return std::apply([&](auto&... each) { return function(&each...); }, outs); });
  if constexpr (sizeof...(Outs) == 1) {
    return std::get<0>(outs);
  } else if constexpr (sizeof...(Outs) > 1) {
    return outs;
  }
}

template <class... Parameters>
struct Binder {
  using Function = dwell_status (*)(Parameters...);
  template <size_t kIndex>
  using At = std::tuple_element_t<kIndex, std::tuple<Parameters...>>;

  // Outs come last.
  static constexpr size_t count_ins() {
    constexpr std::array kOuts{kIsOut<Parameters>..., true};
    size_t count = 0;
    while (!kOuts[count]) ++count;
    return count;
  }

  template <size_t... kIns, size_t... kOuts>
  static void define(nb::module_& module, const char* name, Function function, std::index_sequence<kIns...>,
                     std::index_sequence<kOuts...>) {
    const auto adapted = [function](Given<kIns>... given) {
      const std::tuple<At<kIns>...> ins{to_c<At<kIns>>(given)...};
      const auto with_outs = [&](auto... outs) { return function(std::get<kIns>(ins)..., outs...); };
      if constexpr ((std::is_same_v<Parameters, char*> || ...)) {
        return fetch_text(with_outs);
      } else {
        return fetch_outs<At<sizeof...(kIns) + kOuts>...>(with_outs);
      }
    };
    module.def(name, adapted, (static_cast<void>(kIns), nb::arg().none())...);
  }
};

template <class... Parameters>
void define(nb::module_& module, const char* name, dwell_status (*function)(Parameters...)) {
  constexpr size_t kIns = Binder<Parameters...>::count_ins();
  Binder<Parameters...>::define(module, name, function, std::make_index_sequence<kIns>(),
                                std::make_index_sequence<sizeof...(Parameters) - kIns>());
}

// These two undo their first step, and are C++ so that no Ctrl-C can come in between.

void run_with_outputs(dwell_pipeline pipeline, dwell_buffer src, dwell_buffer dst,
                      const std::vector<std::pair<std::string, dwell_buffer>>& outputs) {
  call([&] {
    dwell_status status = DWELL_OK;
    for (const auto& [name, buffer] : outputs) {
      if (status == DWELL_OK) status = dwell_pipeline_bind(pipeline, name.c_str(), buffer);
    }
    if (status == DWELL_OK) status = dwell_run(pipeline, src, dst);
    for (const auto& [name, buffer] : outputs) dwell_pipeline_bind(pipeline, name.c_str(), 0);
    return status;
  });
}

void feed_await_room(dwell_feed feed, int32_t timeout_ms) {
  call([&] {
    uint64_t slot = 0;
    const dwell_status status = dwell_feed_acquire(feed, timeout_ms, &slot, nullptr);
    return status == DWELL_OK ? dwell_feed_cancel(feed, slot) : status;
  });
}

void define_functions(nb::module_& module) {
#define DWELL_DEFINE(name) define(module, #name, dwell_##name)
  DWELL_DEFINE(version);
  DWELL_DEFINE(set_label);
  DWELL_DEFINE(live_objects);
  DWELL_DEFINE(device_count);
  DWELL_DEFINE(device_info);
  DWELL_DEFINE(operator_count);
  DWELL_DEFINE(operator_info);
  DWELL_DEFINE(open);
  DWELL_DEFINE(context_info);
  DWELL_DEFINE(sync);
  DWELL_DEFINE(counter);
  DWELL_DEFINE(pool_set_cap);
  DWELL_DEFINE(pool_trim);
  DWELL_DEFINE(buffer_create);
  DWELL_DEFINE(buffer_view);
  DWELL_DEFINE(upload);
  DWELL_DEFINE(download);
  DWELL_DEFINE(copy);
  DWELL_DEFINE(pipeline_create);
  DWELL_DEFINE(bundle_compile);
  DWELL_DEFINE(bundle_info_bytes);
  DWELL_DEFINE(pipeline_load_bytes);
  DWELL_DEFINE(pipeline_clone);
  DWELL_DEFINE(pipeline_info);
  DWELL_DEFINE(pipeline_set);
  DWELL_DEFINE(pipeline_bind);
  DWELL_DEFINE(pipeline_bind_kernel);
  DWELL_DEFINE(pipeline_reset_state);
  DWELL_DEFINE(pipeline_prepare);
  DWELL_DEFINE(pipeline_explain);
  DWELL_DEFINE(run);
  DWELL_DEFINE(process);
  DWELL_DEFINE(pinned_create);
  DWELL_DEFINE(pinned_register);
  DWELL_DEFINE(feed_create);
  DWELL_DEFINE(feed_set_when_full);
  DWELL_DEFINE(feed_push);
  DWELL_DEFINE(feed_acquire);
  DWELL_DEFINE(feed_submit);
  DWELL_DEFINE(feed_cancel);
  DWELL_DEFINE(feed_finish);
  DWELL_DEFINE(feed_pop);
  DWELL_DEFINE(feed_read);
  DWELL_DEFINE(feed_borrow);
  DWELL_DEFINE(feed_counter);
  DWELL_DEFINE(pipeline_list_objects);
  DWELL_DEFINE(objects_read);
  DWELL_DEFINE(kernel_create);
  DWELL_DEFINE(kernel_load);
  DWELL_DEFINE(kernel_wrap);
  DWELL_DEFINE(kernel_clone);
  DWELL_DEFINE(kernel_info);
  DWELL_DEFINE(kernel_set_buffer);
  DWELL_DEFINE(kernel_set_strided);
  DWELL_DEFINE(kernel_set_null);
  DWELL_DEFINE(kernel_set_integer);
  DWELL_DEFINE(kernel_set_real);
  DWELL_DEFINE(kernel_set_bytes);
  DWELL_DEFINE(kernel_set_variable);
  DWELL_DEFINE(kernel_launch);
  DWELL_DEFINE(kernel_launch_grid);
  DWELL_DEFINE(buffer_address);
  DWELL_DEFINE(buffer_wrap);
  DWELL_DEFINE(context_stream);
  DWELL_DEFINE(order_after);
  DWELL_DEFINE(order_before);
  DWELL_DEFINE(timer_create);
  DWELL_DEFINE(timer_start);
  DWELL_DEFINE(timer_stop);
  DWELL_DEFINE(timer_elapsed);
#undef DWELL_DEFINE
}

}  // namespace
}  // namespace dwell::python

NB_MODULE(_abi, module) {  // NOLINT: the macro's names and parameter are nanobind's
  using namespace dwell::python;
  nanobind::set_leak_warnings(false);  // a daemon thread, or another library, may hold a buffer to the end
  nanobind::class_<Handle>(module, "Handle")
      .def(nanobind::init<dwell_handle, nanobind::object>(), nanobind::arg(), nanobind::arg().none())
      .def("lend", &Handle::lend)
      .def("release", &Handle::release);
  module.def("release_retired", release_retired);
  module.def("set_main_thread", set_main_thread);
  module.def("run_with_outputs", run_with_outputs);
  module.def("feed_await_room", feed_await_room);
  define_functions(module);
  define_arrays(module);
}
