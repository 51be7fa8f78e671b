# What the back ends and the planner promise to the runtime, beyond what the C ABI can reach.
add_executable(dwell_core_tests cgroups_test.cpp compiled_test.cpp core_test.cpp nvrtc_test.cpp planning_test.cpp
               pool_test.cpp soft_fma_test.cpp)
target_link_options(dwell_core_tests PRIVATE LINKER:--wrap=pthread_mutex_unlock)
target_link_libraries(dwell_core_tests PRIVATE dwell_core GTest::gmock GTest::gtest_main)
add_test(NAME core COMMAND dwell_core_tests)
set_tests_properties(core PROPERTIES ENVIRONMENT DWELL_DEVICE=cpu)

# Once for each NVRTC on the machine.
add_test(NAME core_nvrtc COMMAND sh -c [[
  all=$("$0") || exit 77
  echo "$all" | while read -r nvrtc; do DWELL_NVRTC=$nvrtc "$1" --gtest_filter='RealNvrtc.*' || exit; done
]] ${PROJECT_SOURCE_DIR}/scripts/find-nvrtc $<TARGET_FILE:dwell_core_tests>)
set_tests_properties(core_nvrtc PROPERTIES SKIP_RETURN_CODE 77)
