# embed_texts(NAME FILE...): NAME.inc lists each file's name and text.
function(embed_texts name)
  set(all "")
  foreach(path ${ARGN})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    get_filename_component(stem ${path} NAME_WE)
    file(READ ${path} text)
    string(APPEND all "Page{\"${stem}\", R\"page(${text})page\"},\n")
  endforeach()
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/${name}.new "${all}")
  configure_file(${CMAKE_CURRENT_BINARY_DIR}/${name}.new ${name}.inc COPYONLY)
endfunction()

# The manual is built into the executable, so its examples run wherever the executable is carried.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/operators/*.md)
embed_texts(manual ${PROJECT_SOURCE_DIR}/docs/language.md ${PROJECT_SOURCE_DIR}/docs/recipes.md ${pages})

# So are the jobs of examples/.
file(GLOB jobs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.dwell)
embed_texts(examples ${jobs})

file(GLOB cases CONFIGURE_DEPENDS *_cases.cpp jobs.cpp random_pipeline.cpp)
add_library(dwell_test_cases STATIC ${cases})
target_link_libraries(dwell_test_cases PUBLIC dwell_test_support)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${cases})
add_executable(dwell_tests ${sources})
target_include_directories(dwell_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
foreach(target dwell_test_cases dwell_tests)
  precompile_headers(${target} <gmock/gmock.h>)
  # The time goes into dwell and the reference, so optimising these files further would only slow the build.
  target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
endforeach()
find_package(Threads REQUIRED)
target_link_libraries(dwell_tests PRIVATE dwell_test_cases GTest::gmock Threads::Threads)

# Few machines have a German locale installed, so one is built for the test that needs a decimal comma.
find_program(LOCALEDEF localedef)
set(locales ${CMAKE_CURRENT_BINARY_DIR}/locales)
if(LOCALEDEF AND EXISTS /usr/share/i18n/locales/de_DE)
  add_custom_command(TARGET dwell_tests POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E make_directory ${locales}
    COMMAND ${LOCALEDEF} -i de_DE -f ISO-8859-1 ${locales}/de_DE)
  set(locale_path LOCPATH=${locales})
endif()

foreach(device cpu cuda)
  add_test(NAME suite_${device} COMMAND dwell_tests --gtest_brief=1)
  set_tests_properties(suite_${device} PROPERTIES
    SKIP_RETURN_CODE 77
    TIMEOUT 7200
    COST 1 # so that it starts early
    ENVIRONMENT "DWELL_DEVICE=${device};DWELL_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache;${locale_path}")
endforeach()

# GCC takes the reference that shared_context() returns for one to its arguments.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  target_compile_options(dwell_tests PRIVATE -Wno-dangling-reference)
endif()
