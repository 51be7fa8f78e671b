# What nvcc makes of users' kernels, for the tests that load it. They skip where the files are missing.
if(NOT TARGET example_images)
  return()
endif()
include(${PROJECT_SOURCE_DIR}/cmake/device_images.cmake)

add_device_image(kernels.ptx kernels.cu -arch=compute_75)
add_device_image(kernels.cubin kernels.cu -arch=sm_90)
set(both --generate-code=arch=compute_75,code=compute_75 --generate-code=arch=compute_90,code=sm_90)
add_device_image(kernels.fatbin kernels.cu ${both})
add_device_image(kernels.plain.fatbin kernels.cu ${both} -Xfatbin=-compress=false)
add_device_image(kernels.packed.fatbin kernels.cu ${both} -Xfatbin=-compress-all)

add_device_image(survey.ptx survey.cu -arch=compute_75)
add_device_image(survey.debug.cubin survey.cu -arch=sm_90 -G)
add_device_image(survey.relocatable.cubin survey.cu -arch=sm_90 -rdc=true)
foreach(architecture 75 86 90 100 120)
  if(architecture LESS 100 OR DWELL_NVCC_VERSION VERSION_GREATER_EQUAL 12.8)
    add_device_image(survey.${architecture}.cubin survey.cu -arch=sm_${architecture})
  endif()
endforeach()

# add_twin(NAME SOURCE KERNEL...): see fake/driver/twins.h. Without NVRTC there is none, and no fake GPU.
macro(add_twin name source)
  add_custom_command(
    OUTPUT ${device_image_folder}/${name}.twin
    COMMAND sh -c [["$@" || test $? = 77]] sh ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/on_fake_gpu
            $<TARGET_FILE:dwell_fake_twin> ${source} ${device_image_folder}/${name}.twin ${ARGN}
    DEPENDS ${source} dwell_fake_twin dwell_fake_nvrtc
    VERBATIM)
  list(APPEND device_images ${device_image_folder}/${name}.twin)
endmacro()

if(TARGET dwell_fake_twin)
  add_twin(kernels ${CMAKE_CURRENT_SOURCE_DIR}/kernels.cu add plain_add "ns::scale<float>" mix roll plain_roll flat F1D
           F1D_in_place tiled)
  add_twin(add_ten ${PROJECT_SOURCE_DIR}/examples/add_ten.cu add_ten)

  add_library(own_dll_stand_in SHARED own_dll_stand_in.cpp)
  target_include_directories(own_dll_stand_in PRIVATE ../fake)
  target_compile_definitions(own_dll_stand_in PRIVATE IMAGE="${device_image_folder}/add_ten.cubin")
  target_link_libraries(own_dll_stand_in PRIVATE dwell_fake_driver)
  set_target_properties(own_dll_stand_in PROPERTIES OUTPUT_NAME own_dll
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/stand-in)
endif()

add_custom_target(test_images ALL DEPENDS ${device_images})
add_dependencies(test_images example_images)
