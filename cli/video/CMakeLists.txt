# The module that formats/video.cpp loads. Nothing else sees FFmpeg, so without it the command is the same but for video.
find_package(PkgConfig)
if(PkgConfig_FOUND)
  pkg_check_modules(FFMPEG IMPORTED_TARGET libavformat>=59 libavcodec libavutil libswscale)
endif()
if(NOT FFMPEG_FOUND)
  message(STATUS "FFmpeg's libraries (5.0 or later) were not found, so the command will have no video")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(dwell_video MODULE ${sources})
precompile_headers(dwell_video <fmt/core.h>)
set_target_properties(dwell_video PROPERTIES OUTPUT_NAME video PREFIX "" CXX_VISIBILITY_PRESET hidden INSTALL_RPATH ""
                                             LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/dwell)
target_link_libraries(dwell_video PRIVATE dwell_formats PkgConfig::FFMPEG)
target_link_options(dwell_video PRIVATE LINKER:--exclude-libs,ALL LINKER:--as-needed)
add_dependencies(dwell_cli dwell_video)

install(TARGETS dwell_video LIBRARY DESTINATION lib/dwell)
