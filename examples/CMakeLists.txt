find_package(Threads REQUIRED)

# These open "auto", so DWELL_DEVICE chooses the device that they are tested on.
add_executable(develop_raw_frames develop_raw_frames.c)
add_executable(repeat_blur repeat_blur.cpp)
foreach(example develop_raw_frames repeat_blur)
  target_link_libraries(${example} PRIVATE dwell)
  add_test(NAME ${example} COMMAND ${example})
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

add_executable(load_dll_and_cubin load_dll_and_cubin.c)
target_include_directories(load_dll_and_cubin PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(load_dll_and_cubin PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(load_dll_and_cubin PROPERTIES BUILD_RPATH "$ORIGIN/../lib")
add_dependencies(load_dll_and_cubin dwell)

# The PTX of the oldest serves every later card.
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES 75 90-real)
endif()
include(CheckLanguage)
check_language(CUDA)
if(CMAKE_CUDA_COMPILER)
  enable_language(CUDA)
endif()
if(NOT CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.1)
  message(STATUS "The examples and tests of compiled kernels are left out: they need nvcc 12.1 or newer")
  return()
endif()
set(CMAKE_CUDA_STANDARD 17)
set(DWELL_NVCC_VERSION ${CMAKE_CUDA_COMPILER_VERSION} PARENT_SCOPE)

# The cubin is for one architecture. The fatbin has PTX too, and so runs on the others.
include(${PROJECT_SOURCE_DIR}/cmake/device_images.cmake)
add_device_image(add_ten.cubin add_ten.cu -arch=sm_90)
add_device_image(add_ten.fatbin add_ten.cu --generate-code=arch=compute_75,code=compute_75
                 --generate-code=arch=compute_90,code=sm_90)
add_custom_target(example_images ALL DEPENDS ${device_images})
add_gpu_example(load_dll_and_cubin ${device_image_folder}/add_ten.fatbin $<TARGET_FILE:dwell>)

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

add_library(share_device_array_plugin SHARED share_device_array/plugin.cu)
set_target_properties(share_device_array_plugin PROPERTIES CUDA_VISIBILITY_PRESET hidden)
use_cuda(share_device_array_plugin)

add_executable(share_device_array share_device_array/field.cu share_device_array/guest.cpp
                                    share_device_array/main.cu)
use_cuda(share_device_array)
target_link_libraries(share_device_array PRIVATE share_device_array_plugin Threads::Threads ${CMAKE_DL_LIBS})
add_gpu_example(share_device_array)
add_test(NAME share_device_array_guest COMMAND share_device_array guest)
set_tests_properties(share_device_array_guest PROPERTIES SKIP_RETURN_CODE 77)

add_library(own_dll SHARED own_dll.cu)
set_target_properties(own_dll PROPERTIES CUDA_VISIBILITY_PRESET hidden COMPILE_OPTIONS "")

add_executable(labview_own_dll labview_own_dll.c)
target_include_directories(labview_own_dll PRIVATE ${PROJECT_SOURCE_DIR}/bindings/labview)
target_compile_definitions(labview_own_dll PRIVATE __int64=long)
target_link_libraries(labview_own_dll PRIVATE dwell_labview own_dll Threads::Threads)
add_gpu_example(labview_own_dll)

set_property(TEST load_dll_and_cubin share_device_array labview_own_dll APPEND PROPERTY ENVIRONMENT
             DWELL_NVRTC=/nonexistent)

# nvcc and dwell compile the same file.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS porting/smooth.cuh)
file(READ porting/smooth.cuh smooth_text)
file(CONFIGURE OUTPUT smooth.inc CONTENT "R\"source(@smooth_text@)source\"\n" @ONLY)
add_executable(porting porting/main.cu)
use_cuda(porting)
target_include_directories(porting PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
add_gpu_example(porting)
