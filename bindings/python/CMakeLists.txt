# The Python package's extension module. pip builds it for a wheel. The ordinary build makes it for the tests, in
# python/dwell of the build folder, once `scripts/setup python` has fetched nanobind.
set(DWELL_PYTHON_PREBUILT "" CACHE FILEPATH "For a wheel: a libdwell.so built from this source, to save compiling it")

if(NOT SKBUILD)
  set(Python_EXECUTABLE ${PROJECT_SOURCE_DIR}/build/python/bin/python)
  if(CMAKE_CROSSCOMPILING OR NOT EXISTS ${PROJECT_SOURCE_DIR}/build/python/requirements)
    return()
  endif()
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_DIR
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

if(SKBUILD AND DWELL_PYTHON_PREBUILT)
  file(REAL_PATH ${DWELL_PYTHON_PREBUILT} prebuilt)
  add_library(dwell SHARED IMPORTED)
  set_target_properties(dwell PROPERTIES IMPORTED_LOCATION ${prebuilt}
                                         INTERFACE_INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/include)
endif()

# With nanobind's own code in a package of its own, one module serves every Python from 3.10.
nanobind_add_module(dwell_python BACKEND_MODULE nanobind_backend BACKEND_PYPI nanobind_backend NB_DOMAIN dwell
                    NB_SUPPRESS_WARNINGS NOMINSIZE native/arrays.cpp native/calls.cpp native/functions.cpp
                    native/handle.cpp native/module.cpp native/signals.cpp)
target_link_libraries(dwell_python PRIVATE dwell)
target_compile_options(dwell_python PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O2>)
set_target_properties(dwell_python PROPERTIES OUTPUT_NAME _abi INSTALL_RPATH $ORIGIN UNITY_BUILD ${DWELL_JOIN_FOLDERS})

if(SKBUILD)
  install(TARGETS dwell_python LIBRARY DESTINATION dwell COMPONENT python)
  install(PROGRAMS $<TARGET_FILE:dwell> DESTINATION dwell RENAME libdwell.so.${PROJECT_VERSION_MAJOR} COMPONENT python)
  return()
endif()

set(package ${PROJECT_BINARY_DIR}/python/dwell)
set_target_properties(dwell_python PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
file(MAKE_DIRECTORY ${package})
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/dwell dwell/*.py)
foreach(module ${modules})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/dwell/${module} ${package}/${module} SYMBOLIC)
endforeach()
