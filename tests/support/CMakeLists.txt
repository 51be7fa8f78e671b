add_library(dwell_test_support STATIC abi.cpp arrays.cpp child.cpp compare.cpp data.cpp environment.cpp feed.cpp
                                      host.cpp host_frame.cpp kernel.cpp)
precompile_headers(dwell_test_support <gtest/gtest.h>)
target_link_libraries(dwell_test_support PUBLIC dwell dwell_reference GTest::gtest)
