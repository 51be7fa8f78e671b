# The LabVIEW kit. It is C, so that loading and unloading it brings no second C++ runtime along.
add_library(dwell_labview SHARED src/arrays.c src/entry_points.c src/images.c src/instances.c src/replies.c
                                 src/waits.c)
target_include_directories(dwell_labview PRIVATE .)
target_link_libraries(dwell_labview PRIVATE dwell)
if(WIN32)
  target_sources(dwell_labview PRIVATE src/exports.def)
  set_target_properties(dwell_labview PROPERTIES PREFIX "")
  if(MINGW)
    target_link_options(dwell_labview PRIVATE $<$<CONFIG:Release>:-s> LINKER:--no-insert-timestamp)
  endif()
else()
  find_package(Threads REQUIRED)
  target_link_libraries(dwell_labview PRIVATE Threads::Threads)
  target_compile_definitions(dwell_labview PRIVATE __int64=long)
  target_link_options(dwell_labview PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/src/api/exports.map
                      LINKER:-z,defs)
  set_target_properties(dwell_labview PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                                                 INSTALL_RPATH $ORIGIN)
endif()

install(TARGETS dwell_labview LIBRARY DESTINATION lib RUNTIME DESTINATION bin)
install(FILES dwell_labview.h dwell-errors.txt DESTINATION share/dwell/labview)
