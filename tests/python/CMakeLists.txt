if(NOT TARGET dwell_python)
  add_test(NAME python COMMAND ${CMAKE_COMMAND} -E echo "The Python package needs 'scripts/setup python'")
  set_tests_properties(python PROPERTIES SKIP_REGULAR_EXPRESSION "needs")
  return()
endif()

set(pytest ${PROJECT_SOURCE_DIR}/build/python/bin/python -m pytest -q -rs -p no:cacheprovider)
set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python PYTHONDONTWRITEBYTECODE=1 DWELL_COMMAND=$<TARGET_FILE:dwell_cli>)

add_test(NAME python COMMAND ${pytest} ${CMAKE_CURRENT_SOURCE_DIR} -m "not wheel")
set_tests_properties(python PROPERTIES ENVIRONMENT "${environment}")

add_test(NAME python_wheel COMMAND ${pytest} ${CMAKE_CURRENT_SOURCE_DIR}/test_wheel.py)
set_tests_properties(python_wheel PROPERTIES ENVIRONMENT "${environment};DWELL_LIBRARY=$<TARGET_FILE:dwell>")

if(COMMAND add_fake_gpu_test)
  set(on_fake_gpu ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/on_fake_gpu)
  add_fake_gpu_test(python "${environment};DWELL_DEVICE=cuda" ${pytest} ${CMAKE_CURRENT_SOURCE_DIR} -m gpu)
endif()
