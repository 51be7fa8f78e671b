# add_device_image(FILE SOURCE OPTION...): has nvcc write bin/images/FILE, and adds it to the list `device_images`.
# The file's extension is the format: ptx, cubin or fatbin.
set(device_image_folder ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/images)
file(MAKE_DIRECTORY ${device_image_folder})

function(add_device_image file source)
  string(REGEX MATCH "[a-z]+$" format ${file})
  add_custom_command(
    OUTPUT ${device_image_folder}/${file}
    COMMAND ${CMAKE_CUDA_COMPILER} -${format} ${ARGN} -o ${device_image_folder}/${file} ${CMAKE_CURRENT_SOURCE_DIR}/${source}
    DEPENDS ${source})
  set(device_images ${device_images} ${device_image_folder}/${file} PARENT_SCOPE)
endfunction()
