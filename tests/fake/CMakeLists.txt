# A fake CUDA driver and a fake NVRTC, which run kernels on the host. See docs/testing.md.
option(DWELL_REQUIRE_FAKE_GPU "Fail rather than skip where the tests on the fake GPU cannot run" OFF)

# Whatever builds dwell, GCC builds the kernels: the flags and the sanitizers' libraries are its own.
find_program(DWELL_FAKE_COMPILER g++)
if(DWELL_FAKE_COMPILER)
  foreach(sanitizer asan ubsan)
    execute_process(COMMAND ${DWELL_FAKE_COMPILER} -print-file-name=lib${sanitizer}.so
                    OUTPUT_VARIABLE ${sanitizer}_library OUTPUT_STRIP_TRAILING_WHITESPACE)
  endforeach()
endif()
if(NOT (CMAKE_SYSTEM_NAME STREQUAL Linux AND CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64 AND IS_ABSOLUTE "${asan_library}"))
  set(reason "The fake GPU needs x86-64 Linux, and g++ with AddressSanitizer")
  if(DWELL_REQUIRE_FAKE_GPU)
    message(FATAL_ERROR ${reason})
  endif()
  add_test(NAME fake_gpu COMMAND ${CMAKE_COMMAND} -E echo ${reason})
  set_tests_properties(fake_gpu PROPERTIES SKIP_REGULAR_EXPRESSION "needs")
  return()
endif()

include_directories(.)

add_library(dwell_fake_warp SHARED warp/arithmetic.cpp warp/fiber.cpp warp/grid.cpp warp/segfault.cpp)
target_link_libraries(dwell_fake_warp PRIVATE ${CMAKE_DL_LIBS})

add_library(
  dwell_fake_driver SHARED driver/block.cpp driver/copies.cpp driver/devices.cpp driver/form.cpp driver/host_library.cpp
  driver/launches.cpp driver/libraries.cpp driver/memory.cpp driver/modules.cpp driver/ptx.cpp driver/races.cpp
  driver/state.cpp driver/streams.cpp driver/twins.cpp)
precompile_headers(dwell_fake_driver)
target_link_libraries(dwell_fake_driver PRIVATE dwell_fake_warp ${CMAKE_DL_LIBS})

add_executable(dwell_real_nvrtc nvrtc/real_nvrtc.cpp)
target_link_libraries(dwell_real_nvrtc PRIVATE ${CMAKE_DL_LIBS})

add_library(dwell_fake_nvrtc SHARED nvrtc/api.cpp nvrtc/build.cpp nvrtc/process.cpp nvrtc/shared_variables.cpp
                                    nvrtc/toolchain.cpp nvrtc/user_build.cpp)
add_dependencies(dwell_fake_nvrtc dwell_fake_warp dwell_real_nvrtc)
target_compile_definitions(
  dwell_fake_nvrtc
  PRIVATE DWELL_FAKE_COMPILER="${DWELL_FAKE_COMPILER}" DWELL_FAKE_SOURCE_DIR="${CMAKE_CURRENT_SOURCE_DIR}"
          DWELL_FAKE_NVRTC_PROGRAM="$<TARGET_FILE:dwell_real_nvrtc>"
          DWELL_FAKE_WARP_LIBRARY="$<TARGET_FILE:dwell_fake_warp>")

add_executable(dwell_fake_twin nvrtc/twin.cpp)
target_link_libraries(dwell_fake_twin PRIVATE dwell_fake_nvrtc)

set(missing_nvrtc_status 77)
if(DWELL_REQUIRE_FAKE_GPU)
  set(missing_nvrtc_status 1)
endif()
set(on_fake_gpu ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/on_fake_gpu)
configure_file(on_fake_gpu.in on_fake_gpu.configured @ONLY)
file(GENERATE OUTPUT ${on_fake_gpu} INPUT ${CMAKE_CURRENT_BINARY_DIR}/on_fake_gpu.configured USE_SOURCE_PERMISSIONS)

# add_fake_gpu_test(NAME "VARIABLE=value;..." COMMAND...)
function(add_fake_gpu_test name environment)
  add_test(NAME fake_gpu.${name} COMMAND ${on_fake_gpu} ${ARGN})
  set_tests_properties(fake_gpu.${name} PROPERTIES ENVIRONMENT "${environment}" LABELS fake_gpu SKIP_RETURN_CODE 77)
endfunction()

add_executable(dwell_rig_tests checks/rig_test.cpp)
target_link_libraries(dwell_rig_tests PRIVATE dwell_fake_driver dwell_fake_nvrtc dwell_fake_warp GTest::gtest_main)
add_fake_gpu_test(rig "" $<TARGET_FILE:dwell_rig_tests>)

file(GLOB checks CONFIGURE_DEPENDS checks/*_test.cpp)
list(FILTER checks EXCLUDE REGEX "/(rig|races)_test\\.cpp$")
add_executable(dwell_driver_tests ${checks})
precompile_headers(dwell_driver_tests <gmock/gmock.h>)
target_compile_options(dwell_driver_tests PRIVATE -O0)
target_link_libraries(dwell_driver_tests PRIVATE dwell_fake_driver dwell_fake_nvrtc dwell_test_support GTest::gmock
                                                 GTest::gtest_main)
add_fake_gpu_test(driver "" $<TARGET_FILE:dwell_driver_tests>)

add_fake_gpu_test(devices "" $<TARGET_FILE:dwell_cli> devices)
set_tests_properties(fake_gpu.devices PROPERTIES PASS_REGULAR_EXPRESSION "cuda:0 +Fake GPU")

add_fake_gpu_test(core "DWELL_DEVICE=cuda" $<TARGET_FILE:dwell_core_tests> --gtest_filter=-RealNvrtc.*)

set(shards 4)
foreach(shard RANGE 1 ${shards})
  math(EXPR index "${shard} - 1")
  add_fake_gpu_test(
    suite_${shard}
    "DWELL_DEVICE=cuda;DWELL_TEST_DEPTH=sample;DWELL_POOL=0;GTEST_TOTAL_SHARDS=${shards};GTEST_SHARD_INDEX=${index}"
    $<TARGET_FILE:dwell_tests> --gtest_brief=1)
endforeach()

# The library and the tests that use threads, under ThreadSanitizer. scripts/tsan builds and runs it.
find_package(hwy CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
get_target_property(library_sources dwell_core SOURCES)
file(GLOB model_sources CONFIGURE_DEPENDS ../model/*.cpp)
add_executable(
  dwell_tsan_tests EXCLUDE_FROM_ALL ${library_sources} ${model_sources} checks/frame_loops_test.cpp checks/lost_test.cpp
  checks/races_test.cpp checks/side_by_side_test.cpp ../suite/device.cpp ../suite/feed_threads_test.cpp
  ../suite/guest_test.cpp ../suite/jobs.cpp ../suite/transfer_test.cpp ../suite/trial.cpp)
precompile_headers(dwell_tsan_tests <fmt/core.h> <gmock/gmock.h>)
# With them, GCC 12 picks intrinsics that compile only when optimised.
list(FILTER library_sources INCLUDE REGEX "routines.cpp$")
set_source_files_properties(${library_sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
set_target_properties(dwell_tsan_tests PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(dwell_tsan_tests PRIVATE $<TARGET_PROPERTY:dwell_core,INCLUDE_DIRECTORIES>)
target_compile_definitions(dwell_tsan_tests PRIVATE $<TARGET_PROPERTY:dwell_core,COMPILE_DEFINITIONS>)
target_compile_options(dwell_tsan_tests PRIVATE -fsanitize=thread -O0 -g1 -fno-builtin)
target_link_options(dwell_tsan_tests PRIVATE -fsanitize=thread)
target_link_libraries(dwell_tsan_tests PRIVATE dwell_fake_driver dwell_fake_nvrtc dwell_test_support GTest::gmock
                                               hwy::hwy fmt::fmt ${CMAKE_DL_LIBS})
