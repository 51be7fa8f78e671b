find_package(Threads REQUIRED)

# The stories open "auto", so DWELL_DEVICE chooses the device that they are tested on.
add_executable(develop_raw_frames develop_raw_frames.c)
add_executable(story2_repeat_blur story2_repeat_blur.cpp)
foreach(story develop_raw_frames story2_repeat_blur)
  target_link_libraries(${story} PRIVATE dwell)
  add_test(NAME ${story} COMMAND ${story})
endforeach()

add_executable(make_clip make_clip.cpp)
target_link_libraries(make_clip PRIVATE Threads::Threads)

# The script finds its programs where `make` builds them.
if(PROJECT_BINARY_DIR STREQUAL ${PROJECT_SOURCE_DIR}/build/release)
  add_test(NAME demo COMMAND ${PROJECT_SOURCE_DIR}/scripts/demo)
endif()

# The others need a GPU, and exit with 77 where there is none.
function(add_gpu_example name)
  add_test(NAME ${name} COMMAND ${name} ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77
                                          ENVIRONMENT DWELL_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache)
endfunction()

add_executable(story4_dll_host story4_dll_host.c)
target_include_directories(story4_dll_host PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(story4_dll_host PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(story4_dll_host PROPERTIES BUILD_RPATH "$ORIGIN/../lib")
add_dependencies(story4_dll_host dwell)
add_gpu_example(story4_dll_host $<TARGET_FILE:dwell>)

# The PTX of the oldest serves every later card.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 75 90-real)
endif()
include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  enable_language(CUDA)
endif()
if(NOT CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
  message(STATUS "story3_shared_buffer and porting are left out: they need nvcc 12 or newer")
  return()
endif()
set(CMAKE_CUDA_STANDARD 17)

# nvcc takes the host compiler's options only through -Xcompiler, and its own output is not pedantic C++.
function(use_cuda target)
  get_target_property(options ${target} COMPILE_OPTIONS)
  set(for_nvcc ${options})
  list(REMOVE_ITEM for_nvcc -Wpedantic)
  list(TRANSFORM for_nvcc PREPEND -Xcompiler=)
  if(DWELL_WARNINGS_AS_ERRORS)
    list(APPEND for_nvcc --Werror=all-warnings)
  endif()
  set_target_properties(${target} PROPERTIES COMPILE_OPTIONS "")
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${options}>"
                                           "$<$<COMPILE_LANGUAGE:CUDA>:${for_nvcc}>")
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${target} PRIVATE dwell)
endfunction()

add_library(story3_plugin SHARED story3_shared_buffer/plugin.cu)
set_target_properties(story3_plugin PROPERTIES CUDA_VISIBILITY_PRESET hidden)
use_cuda(story3_plugin)

add_executable(story3_shared_buffer story3_shared_buffer/field.cu story3_shared_buffer/guest.cpp
                                    story3_shared_buffer/main.cu)
use_cuda(story3_shared_buffer)
target_link_libraries(story3_shared_buffer PRIVATE story3_plugin Threads::Threads ${CMAKE_DL_LIBS})
add_gpu_example(story3_shared_buffer)

# nvcc and dwell compile the same file.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS porting/smooth.cuh)
file(READ porting/smooth.cuh smooth_text)
file(CONFIGURE OUTPUT smooth.inc CONTENT "R\"source(@smooth_text@)source\"\n" @ONLY)
add_executable(porting porting/main.cu)
use_cuda(porting)
target_include_directories(porting PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
add_gpu_example(porting)
