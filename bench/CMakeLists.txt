add_library(dwell_bench_job STATIC cases.cpp job.cpp)
target_include_directories(dwell_bench_job PUBLIC .)
target_link_libraries(dwell_bench_job PUBLIC dwell)

add_executable(dwell_bench_time time.cpp)
target_link_libraries(dwell_bench_time PRIVATE dwell_bench_job)
add_test(NAME bench_time COMMAND dwell_bench_time auto u16 640x480 "median(3)" "gaussian(2) | threshold(32768)")
set_tests_properties(bench_time PROPERTIES PASS_REGULAR_EXPRESSION "[0-9] +1 +[0-9.]+ +[0-9.]+  gaussian")

find_program(DWELL_BENCH_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME bench_report COMMAND ${DWELL_BENCH_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_report.py)

if(TARGET dwell_python)
  add_subdirectory(python)
endif()

set(DWELL_NPP_ROOT "$ENV{DWELL_NPP_ROOT}" CACHE PATH "Where NPP is, if not in the CUDA toolkit")
find_package(CUDAToolkit 12 QUIET)
file(GLOB fetched_npp ${PROJECT_SOURCE_DIR}/build/npp/lib/*/site-packages/nvidia/cu13)
set(npp_roots ${DWELL_NPP_ROOT}/targets/${CMAKE_SYSTEM_PROCESSOR}-linux ${DWELL_NPP_ROOT}
              ${CUDAToolkit_LIBRARY_DIR}/.. ${fetched_npp})
find_path(DWELL_NPP_INCLUDE_DIR nppi.h HINTS ${npp_roots} PATH_SUFFIXES include)
if(NOT (TARGET CUDA::cudart_static AND DWELL_NPP_INCLUDE_DIR))
  message(STATUS "dwell_bench_npp and dwell_bench_host are left out: they need the CUDA toolkit and NPP")
  return()
endif()

add_library(dwell_bench_peers STATIC gpu.cpp npp/chain.cpp npp/geometry_stages.cpp npp/measuring_stages.cpp
            npp/point_stages.cpp npp/window_stages.cpp npp/workloads.cpp)
precompile_headers(dwell_bench_peers)
target_include_directories(dwell_bench_peers SYSTEM PUBLIC ${DWELL_NPP_INCLUDE_DIR})
target_link_libraries(dwell_bench_peers PUBLIC dwell_bench_job CUDA::cudart_static)
foreach(part nppc nppial nppicc nppidei nppif nppig nppim nppist nppitc npps)
  find_library(DWELL_${part}_LIBRARY NAMES ${part} lib${part}.so.13 NAMES_PER_DIR
               HINTS ${npp_roots} PATH_SUFFIXES lib lib64 REQUIRED)
  target_link_libraries(dwell_bench_peers PUBLIC ${DWELL_${part}_LIBRARY})
endforeach()

find_package(fmt CONFIG REQUIRED)
add_executable(dwell_bench_npp npp/check.cpp npp/main.cpp npp/measure.cpp npp/more_operators.cpp
               npp/operators.cpp npp/pictures.cpp npp/record.cpp npp/rows.cpp)
precompile_headers(dwell_bench_npp)
target_link_libraries(dwell_bench_npp PRIVATE dwell_bench_peers fmt::fmt)
add_test(NAME bench_npp_on_cpu COMMAND dwell_bench_npp --device cpu --no-npp thermal demosaic/u8x1)
set_tests_properties(bench_npp_on_cpu PROPERTIES PASS_REGULAR_EXPRESSION "thermal.* yes .*demosaic.* yes .*2 rows, 0 failed")
add_test(NAME bench_npp_more_on_cpu COMMAND dwell_bench_npp --device cpu --no-npp
         flat_field/u8x1 running_max/u8x1 bin4/u8x1 mean/u8x1)
set_tests_properties(bench_npp_more_on_cpu PROPERTIES PASS_REGULAR_EXPRESSION "( yes .*)( yes .*)( yes .*)( yes .*)4 rows, 0 failed")
add_test(NAME bench_npp_pipelines COMMAND dwell_bench_npp --device cpu --prepare more_operators)

# nvcc refuses host compilers that are newer than it is, so having it is not enough.
set(nvcc ${CUDAToolkit_NVCC_EXECUTABLE} -ccbin ${CMAKE_CXX_COMPILER} -std=c++17 -I${CMAKE_CURRENT_SOURCE_DIR})
set(kernels ${CMAKE_CURRENT_SOURCE_DIR}/host/kernels.cu)
execute_process(COMMAND ${nvcc} -E ${kernels} RESULT_VARIABLE nvcc_status OUTPUT_QUIET ERROR_QUIET)
if(NOT (CMAKE_SYSTEM_NAME STREQUAL Linux AND nvcc_status EQUAL 0))
  message(STATUS "dwell_bench_host is left out: it needs Linux, and an nvcc that works with this compiler")
  return()
endif()

# GPUs other than Hopper compile the PTX when they load it.
add_custom_command(OUTPUT kernels.o DEPENDS ${kernels} host/kernels.h VERBATIM
                   COMMAND ${nvcc} -O2 -arch=compute_75 -code=compute_75,sm_90 -Xcompiler -fPIC -c ${kernels} -o kernels.o)
add_executable(dwell_bench_host host/arrays.cpp host/baselines.cpp host/feed.cpp host/frames.cpp host/latency.cpp
               host/main.cpp host/overhead.cpp host/process.cpp host/race.cpp host/report.cpp host/roundtrip.cpp
               host/system.cpp
               ${CMAKE_CURRENT_BINARY_DIR}/kernels.o)
precompile_headers(dwell_bench_host)
target_link_libraries(dwell_bench_host PRIVATE dwell_bench_peers)
