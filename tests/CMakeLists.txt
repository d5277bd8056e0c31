find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Programs for the tests to debug.
add_executable(host_tour programs/host_tour.cpp)
warpglass_own(host_tour)
target_compile_options(host_tour PRIVATE -g -O0)
target_link_libraries(host_tour PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
# ccache would make its paths relative, and the tests set breakpoints by absolute path as the window does.
set_target_properties(host_tour PROPERTIES CXX_COMPILER_LAUNCHER "")
warpglass_cuda_program(programs/stand_ins.cu)
warpglass_cuda_program(programs/library_kernel.cu -shared -Xcompiler -fPIC)

add_executable(replay-gdb replay/main.cpp)
warpglass_own(replay-gdb)
target_link_libraries(replay-gdb PRIVATE warpglass_os warpglass_mi)

warpglass_layer(support USES ui)
target_include_directories(warpglass_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(warpglass_support PUBLIC Qt6::Test)

file(GLOB suites CONFIGURE_DEPENDS unit/*.cpp debugger/*.cpp gpu/*.cpp window/*.cpp)
add_executable(warpglass-tests main.cpp ${suites})
warpglass_own(warpglass-tests)
target_compile_options(warpglass-tests PRIVATE -O0)
target_link_libraries(warpglass-tests PRIVATE warpglass_support warpglass_cli warpglass_session warpglass_gpu
                                              GTest::gmock rapidcheck)
add_dependencies(warpglass-tests warpglass-agent warpglass-cli host_tour replay-gdb)
gtest_discover_tests(warpglass-tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_MODE PRE_TEST
                     DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)

add_executable(warpglass-benchmark benchmark/main.cpp benchmark/BareGdb.cpp)
warpglass_own(warpglass-benchmark)
target_link_libraries(warpglass-benchmark PRIVATE warpglass_support warpglass_debugger)
add_dependencies(warpglass-benchmark warpglass-agent)
