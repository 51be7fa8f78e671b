# The programs that run under Wine, against the DLL that scripts/mingw built. They are not optimised, because the
# time goes into compiling them.
cmake_minimum_required(VERSION 3.22)
project(dwell_windows_tests LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_STANDARD 99)
get_filename_component(root ../../.. ABSOLUTE)
set(tests ${root}/tests)
set(GOOGLETEST_SOURCES /usr/src/googletest CACHE PATH "GoogleTest's sources, as libgtest-dev installs them")
set(dwell ${root}/build/mingw/lib/libdwell.dll.a)
add_compile_options(-ffp-contract=off -Wall -Wextra -Werror)
include_directories(${root}/include)

add_executable(develop_raw_frames ${root}/examples/develop_raw_frames.c)
add_executable(bundle_host bundle_host.c)
add_executable(gpu_host gpu_host.c)
add_executable(unloading_host unloading_host.c)
add_executable(labview_host ${tests}/labview/host.c ${tests}/labview/nodes.c ${tests}/labview/windows.c)
target_link_libraries(develop_raw_frames PRIVATE ${dwell})
target_link_libraries(bundle_host PRIVATE ${dwell})
target_link_libraries(gpu_host PRIVATE ${dwell})

# They are kept off the programs' search path.
add_library(nvcuda SHARED fake_driver.c)
add_library(nvrtc64_130_0 SHARED fake_nvrtc.c)
# The same driver, which the loader refuses unless it finds the other DLL.
add_library(importing_driver SHARED fake_driver.c)
target_link_libraries(importing_driver PRIVATE nvrtc64_130_0 -Wl,--undefined=nvrtcVersion)
set_target_properties(nvcuda nvrtc64_130_0 importing_driver PROPERTIES PREFIX "" RUNTIME_OUTPUT_DIRECTORY fake)

add_executable(compiled_host compiled_host.c)
target_link_libraries(compiled_host PRIVATE ${dwell})
add_library(add_ten_driver SHARED fake_driver.c)
target_compile_definitions(add_ten_driver PRIVATE ADDS_TEN=1)
set_target_properties(add_ten_driver PROPERTIES PREFIX "" RUNTIME_OUTPUT_DIRECTORY fake)

set(gtest ${GOOGLETEST_SOURCES}/googletest)
set(gmock ${GOOGLETEST_SOURCES}/googlemock)
add_library(googletest OBJECT ${gtest}/src/gtest-all.cc ${gmock}/src/gmock-all.cc)
set_target_properties(googletest PROPERTIES UNITY_BUILD ON COMPILE_OPTIONS "")
target_include_directories(googletest SYSTEM PUBLIC ${gtest}/include ${gmock}/include PRIVATE ${gtest} ${gmock})

file(GLOB reference CONFIGURE_DEPENDS ${tests}/reference/*.cpp)
set(support abi compare data environment feed host host_frame)
list(TRANSFORM support REPLACE .+ ${tests}/support/\\0.cpp)
set(suite device jobs trial feed_test feed_threads_test guest_test memory_test pinned_test pipeline_test refusal_test)
list(TRANSFORM suite REPLACE .+ ${tests}/suite/\\0.cpp)
add_executable(dwell_tests ${reference} ${support} ${suite} ../recording.cpp windows_test.cpp
                           ${tests}/core/soft_fma_test.cpp ${root}/src/base/platform/mingw_fma.cpp)
target_include_directories(dwell_tests PRIVATE ${tests} ${root}/src)
target_precompile_headers(dwell_tests PRIVATE <gmock/gmock.h> <filesystem> <future> <list> <ranges>)
# Every sample goes through these.
set_source_files_properties(${tests}/reference/image.cpp ${tests}/support/compare.cpp ${tests}/support/host.cpp
                            PROPERTIES COMPILE_OPTIONS -O1 SKIP_PRECOMPILE_HEADERS ON)
target_link_libraries(dwell_tests PRIVATE googletest ${dwell})
