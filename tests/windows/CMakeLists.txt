# The Linux side of the comparison. programs/ is a project of its own, which conftest.py builds with MinGW.
add_executable(dwell_record_jobs record_jobs.cpp recording.cpp)
target_compile_options(dwell_record_jobs PRIVATE -O0)
target_link_libraries(dwell_record_jobs PRIVATE dwell_test_cases)

add_pytest(windows DWELL_RECORD_JOBS=$<TARGET_FILE:dwell_record_jobs> DWELL_EXAMPLE=$<TARGET_FILE:develop_raw_frames>)
set_tests_properties(windows PROPERTIES TIMEOUT 3600 COST 2)
