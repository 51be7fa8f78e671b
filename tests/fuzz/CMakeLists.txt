# libFuzzer targets. They link only in the build that scripts/fuzz makes; see docs/fuzzing.md.
option(DWELL_FUZZ "Build the library with sanitizers and libFuzzer's coverage, and the fuzzers. Needs clang." OFF)
set(DWELL_FUZZ_SANITIZERS address,undefined,float-cast-overflow CACHE STRING "What DWELL_FUZZ gives to -fsanitize=")

find_package(ZLIB REQUIRED)
set(cli ${PROJECT_SOURCE_DIR}/cli)
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)

if(NOT DWELL_FUZZ)
  # So that the static checks know how to compile them.
  add_library(dwell_fuzzers OBJECT EXCLUDE_FROM_ALL clips.cpp formats.cpp language.cpp stacks.cpp text.cpp)
  target_link_libraries(dwell_fuzzers PRIVATE dwell_test_support)
  return()
endif()

set(sanitizers -fsanitize=${DWELL_FUZZ_SANITIZERS})
set(instrumented ${sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS)

# Edges alone: tracing comparisons took a third of the time, and the dictionary has the language's words. Joined files
# shadow each other's private names.
target_compile_options(dwell_core PRIVATE ${instrumented} -fsanitize-coverage=inline-8bit-counters,pc-table
                                          -DHWY_COMPILE_ONLY_STATIC -Wno-shadow)
# Clang puts the sanitizers' runtime in the program, so the library is left with undefined symbols.
target_link_options(dwell PRIVATE LINKER:-z,undefs INTERFACE ${sanitizers})

add_executable(dwell_fuzz_language language.cpp)
target_link_options(dwell_fuzz_language PRIVATE -fsanitize=fuzzer)
target_link_libraries(dwell_fuzz_language PRIVATE dwell_test_support)

target_compile_options(dwell_formats PUBLIC ${instrumented} -fsanitize=fuzzer-no-link -Wno-shadow)
foreach(name clips formats stacks text)
  add_executable(dwell_fuzz_${name} ${name}.cpp)
  target_link_options(dwell_fuzz_${name} PRIVATE ${sanitizers} -fsanitize=fuzzer)
  target_link_libraries(dwell_fuzz_${name} PRIVATE dwell_formats)
  add_custom_target(fuzz_${name} DEPENDS dwell_fuzz_${name})
endforeach()
target_sources(dwell_fuzz_formats PRIVATE ${cli}/source_file.cpp)
target_link_libraries(dwell_fuzz_formats PRIVATE ZLIB::ZLIB)

# The video module takes the sanitizers' runtime from the program.
set_target_properties(dwell_fuzz_clips PROPERTIES ENABLE_EXPORTS ON)
target_link_libraries(dwell_fuzz_clips PRIVATE avutil)
add_dependencies(dwell_fuzz_clips dwell_video)

# By the names that scripts/fuzz takes.
add_custom_target(fuzz_language DEPENDS dwell_fuzz_language)
add_custom_target(fuzz_model DEPENDS dwell_model_tests)
