find_package(CLI11 REQUIRED)
find_package(EXPAT REQUIRED)
find_package(fmt REQUIRED)
find_package(JPEG REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
find_package(TIFF REQUIRED)
find_package(Threads REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

# Files in, frames out, and the reverse. Its interface is formats/format.h. It needs dwell's headers, but not dwell.
file(GLOB format_sources CONFIGURE_DEPENDS formats/*.cpp frame.cpp)
add_library(dwell_formats STATIC ${format_sources})
precompile_headers(dwell_formats <filesystem> <fmt/core.h>)
set_target_properties(dwell_formats PROPERTIES POSITION_INDEPENDENT_CODE ON) # the video module links it too
target_include_directories(dwell_formats PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(dwell_formats PUBLIC fmt::fmt PRIVATE JPEG::JPEG PNG::PNG TIFF::TIFF nlohmann_json::nlohmann_json
                                                            EXPAT::EXPAT ${CMAKE_DL_LIBS})

file(GLOB sources CONFIGURE_DEPENDS *.cpp job/*.cpp output/*.cpp resume/*.cpp)
list(REMOVE_ITEM sources ${format_sources})
add_executable(dwell_cli ${sources})
precompile_headers(dwell_cli <filesystem> <fmt/core.h>)
set_target_properties(dwell_cli PROPERTIES OUTPUT_NAME dwell)
target_include_directories(dwell_cli SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(dwell_cli PRIVATE dwell dwell_formats CLI11::CLI11 Threads::Threads)

install(TARGETS dwell_cli RUNTIME DESTINATION bin)

add_subdirectory(video)
