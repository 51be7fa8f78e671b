set(DWELL_HEADER_ONLY_DEPS "" CACHE PATH
    "A folder with Highway's, fmt's and xxHash's headers, for an x86-64 target that lacks their libraries")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/base/platform/(linux.*|windows.*|mingw_.*)\\.cpp$")
set(platform ${CMAKE_CURRENT_SOURCE_DIR}/base/platform)
if(WIN32)
  list(APPEND sources ${platform}/windows.cpp ${platform}/windows_files.cpp)
else()
  list(APPEND sources ${platform}/linux.cpp ${platform}/linux_cgroups.cpp ${platform}/linux_confinement.cpp
       ${platform}/linux_files.cpp)
endif()
add_library(dwell_core OBJECT ${sources})
if(MINGW)
  target_sources(dwell_core PRIVATE ${platform}/mingw_fma.cpp)
  # GCC does not align the stack for AVX on Windows.
  target_compile_options(dwell_core PRIVATE -Wa,-muse-unaligned-vector-move)
endif()
target_include_directories(dwell_core PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
set_target_properties(dwell_core PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                                            VISIBILITY_INLINES_HIDDEN ON)
if(WIN32)
  target_compile_definitions(dwell_core PRIVATE "DWELL_API=__declspec(dllexport)" NOMINMAX)
else()
  target_compile_definitions(dwell_core PRIVATE "DWELL_API=__attribute__((visibility(\"default\")))")
endif()

precompile_headers(dwell_core <fmt/core.h>)
file(GLOB routines CONFIGURE_DEPENDS cpu/routines.cpp cpu/simd/*.cpp cpu/primitives/fourier_routines.cpp)
set_source_files_properties(${routines} cpu/primitives/denoise_routines.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

# Only the SIMD routines gain from -O3. Without errno and traps their loops vectorise, and no value changes.
if(NOT MSVC)
  target_compile_options(dwell_core PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O2>)
  set_source_files_properties(${routines} PROPERTIES COMPILE_OPTIONS
                              "$<$<NOT:$<CONFIG:Debug>>:-O3>;-fno-math-errno;-fno-trapping-math")
  file(GLOB resampling CONFIGURE_DEPENDS cpu/primitives/resample/*.cpp)
  set_source_files_properties(${resampling} PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_OPTIONS
                              "$<$<NOT:$<CONFIG:Debug>>:-O3>;-fno-trapping-math")
endif()

# NVRTC has no include path, so the headers that kernels use travel inside the library. So do operators' definitions.
# embed_headers(NAME FOLDER PATTERN...): they are included by their paths within FOLDER.
function(embed_headers name folder)
  list(TRANSFORM ARGN PREPEND ${folder}/)
  file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${folder} ${ARGN})
  set(embedded "")
  foreach(header ${headers})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/${header})
    file(READ ${folder}/${header} text)
    # MSVC takes no literal over 16 KB, but joins several.
    string(REPLACE "\n\n" "\n)header\" R\"header(\n" text "${text}")
    string(APPEND embedded "Header{\"${header}\", R\"header(${text})header\"},\n")
  endforeach()
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/${name}.new "${embedded}")
  configure_file(${CMAKE_CURRENT_BINARY_DIR}/${name}.new generated/${name}.inc COPYONLY)
endfunction()
embed_headers(embedded_headers ${CMAKE_CURRENT_SOURCE_DIR} base/border.h base/portable_math.h base/rank_search.h
              base/portable/* cuda/device/*)
embed_headers(composites ${CMAKE_CURRENT_SOURCE_DIR}/ops/operators *.dwell)
embed_headers(user_headers ${CMAKE_CURRENT_SOURCE_DIR}/cuda/user/headers *)
target_include_directories(dwell_core PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)

if(DWELL_HEADER_ONLY_DEPS)
  target_include_directories(dwell_core SYSTEM PUBLIC ${DWELL_HEADER_ONLY_DEPS})
else()
  find_package(hwy CONFIG REQUIRED)
  find_package(fmt CONFIG REQUIRED)
  target_link_libraries(dwell_core PUBLIC hwy::hwy fmt::fmt)
endif()

find_path(DWELL_XXHASH_INCLUDE_DIR xxhash.h HINTS ${DWELL_HEADER_ONLY_DEPS} NO_CMAKE_FIND_ROOT_PATH REQUIRED)
target_include_directories(dwell_core SYSTEM PUBLIC ${DWELL_XXHASH_INCLUDE_DIR})

# NVTX is headers alone, and finds a profiler at run time.
find_path(DWELL_NVTX_INCLUDE_DIR nvtx3/nvToolsExt.h HINTS ENV CUDA_PATH ENV CUDA_HOME /usr/local/cuda /opt/cuda
          PATH_SUFFIXES include)
if(DWELL_NVTX_INCLUDE_DIR)
  target_include_directories(dwell_core SYSTEM PRIVATE ${DWELL_NVTX_INCLUDE_DIR})
  set_source_files_properties(base/trace.cpp PROPERTIES COMPILE_DEFINITIONS DWELL_HAS_NVTX)
endif()

find_package(Threads REQUIRED)
target_link_libraries(dwell_core PUBLIC Threads::Threads ${CMAKE_DL_LIBS})

add_library(dwell SHARED)
target_link_libraries(dwell PRIVATE dwell_core)
target_include_directories(dwell INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                           $<INSTALL_INTERFACE:include>)
if(MINGW)
  # With -static, it needs none of the compiler's DLLs.
  target_link_options(dwell PRIVATE -static $<$<CONFIG:Release>:-s> LINKER:--no-insert-timestamp)
  set_target_properties(dwell PROPERTIES PREFIX "" ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
elseif(NOT WIN32)
  target_link_options(dwell PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map LINKER:-z,defs)
  target_link_options(dwell PRIVATE LINKER:--as-needed)
endif()

# So that a package can carry the library to a machine that lacks libfmt. The header-only mode adds seconds to each file.
find_file(DWELL_FMT_SOURCE format.cc PATHS ${PROJECT_SOURCE_DIR}/build/fmt/src NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
          DOC "src/format.cc of the installed version of fmt, which scripts/setup fetches")
if(DWELL_FMT_SOURCE)
  target_sources(dwell PRIVATE ${DWELL_FMT_SOURCE})
elseif(SKBUILD OR DWELL_HEADER_ONLY_DEPS)
  target_compile_definitions(dwell_core PUBLIC FMT_HEADER_ONLY)
else()
  message(STATUS "fmt's source was not found, so the library will need the system's libfmt")
endif()

# Packages copy the built file. CMake would pad its search path with empty entries, which mean the working folder.
set_target_properties(dwell PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                                       BUILD_WITH_INSTALL_RPATH ON)

install(TARGETS dwell EXPORT dwell LIBRARY DESTINATION lib)
install(FILES ${PROJECT_SOURCE_DIR}/include/dwell.h ${PROJECT_SOURCE_DIR}/include/dwell.hpp DESTINATION include)
