find_package(GTest REQUIRED)

# The distribution's Python, which is the one that sees its pytest, NumPy and SciPy, need not be first on the path.
find_program(DWELL_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)

# add_pytest(NAME VARIABLE=value...): runs the current folder's tests.
function(add_pytest name)
  add_test(NAME ${name} COMMAND ${DWELL_TEST_PYTHON} -B -m pytest -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${ARGN}" SKIP_RETURN_CODE 77
                                          SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in")
endfunction()

file(GLOB parts CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/*/CMakeLists.txt)
foreach(part IN LISTS parts)
  get_filename_component(folder ${part} DIRECTORY)
  add_subdirectory(${folder})
endforeach()

# These programs are declared before the fake GPU is.
if(COMMAND add_fake_gpu_test)
  set(on_fake_gpu ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/on_fake_gpu)
  add_fake_gpu_test(cpp "DWELL_DEVICE=cuda" $<TARGET_FILE:dwell_cpp_tests> --gtest_brief=1)
  add_fake_gpu_test(repeat_blur "DWELL_DEVICE=cuda" $<TARGET_FILE:repeat_blur> 64 8)
  if(TARGET test_images)
    set(without_nvrtc env DWELL_NVRTC=/nonexistent)
    add_fake_gpu_test(load_dll_and_cubin "" ${without_nvrtc} $<TARGET_FILE:load_dll_and_cubin>
                      ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/images/add_ten.cubin $<TARGET_FILE:dwell>)
    add_fake_gpu_test(labview_own_dll "" ${without_nvrtc} LD_LIBRARY_PATH=$<TARGET_FILE_DIR:own_dll_stand_in>
                      $<TARGET_FILE:labview_own_dll>)
    add_dependencies(dwell_driver_tests test_images)
  endif()
endif()
if(TARGET test_images)
  add_dependencies(dwell_tests test_images)
  add_dependencies(dwell_core_tests test_images)
endif()
