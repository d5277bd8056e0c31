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
add_executable(host_exceptions programs/host_exceptions.cpp)
target_compile_options(host_exceptions PRIVATE -g -O0)
target_link_libraries(host_exceptions PRIVATE Threads::Threads)
warpglass_cuda_program(programs/huge_grid.cu)
warpglass_cuda_program(programs/large_arrays.cu)
warpglass_cuda_program(programs/many_launches.cu)
foreach(program fault_behind_halt freed_temporary host_vector_arg no_parameters no_shared_size numbered_launches)
  warpglass_cuda_program(programs/${program}.cu)
endforeach()
foreach(program freed_temporary host_vector_arg last_store_fault no_shared_size)
  warpglass_cuda_variant(${program}_optimised programs/${program}.cu -O3 -lineinfo -arch=${WARPGLASS_SAMPLE_ARCH})
endforeach()
warpglass_cuda_variant(two_architectures programs/two_architectures.cu -g -G -gencode arch=compute_75,code=compute_75
                       -gencode arch=compute_90,code=sm_90)
foreach(form fatbin cubin ptx)
  warpglass_cuda_variant(stamp.${form} programs/stamp.cu -G -arch=sm_90 -${form})
endforeach()
warpglass_cuda_variant(nested_launch.cubin ../samples/nested_launch.cu -G -arch=sm_90 -rdc=true -cubin)
warpglass_cuda_variant(replacement.fatbin programs/stamp.cu -arch=sm_90 -fatbin -DREPLACEMENT -no-compress)
warpglass_cuda_variant(many_registers programs/many_registers.cu -lineinfo -arch=${WARPGLASS_SAMPLE_ARCH} -DWITH_MAIN)
warpglass_cuda_program(programs/shuffle_mask_hang.cu)
warpglass_cuda_variant(shuffle_mask_hang_optimised programs/shuffle_mask_hang.cu -O3 -lineinfo -arch=${WARPGLASS_SAMPLE_ARCH})
warpglass_cuda_program(programs/warp_waits.cu)
warpglass_cuda_program(programs/stand_ins.cu)
warpglass_cuda_program(programs/host_stubs.cu --extended-lambda)
warpglass_cuda_program(programs/host_names.cu)
warpglass_cuda_program(programs/values.cu --extended-lambda -w)
warpglass_cuda_program(programs/namesakes.cu -rdc=true)
warpglass_cuda_program(programs/library_kernel.cu -shared -Xcompiler -fPIC)

warpglass_cuda_program(programs/runtime_only.cu -rdc=true -lcudadevrt)
warpglass_cuda_program(programs/shared_line.cu -rdc=true -lcudadevrt)
warpglass_cuda_variant(last_store_fault_without_ptx programs/last_store_fault.cu -O3 -gencode arch=compute_90,code=sm_90)
warpglass_cuda_variant(launch_tree_optimised ../samples/launch_tree.cu -g -O2 -arch=sm_90 -rdc=true -lcudadevrt)
warpglass_cuda_variant(nested_launch_cdp1 ../samples/nested_launch.cu -G -arch=sm_80 -rdc=true -lcudadevrt
                       -DCUDA_FORCE_CDP1_IF_SUPPORTED)
# LZ4, which was the only packing before nvcc had this option.
execute_process(COMMAND ${NVCC} --help OUTPUT_VARIABLE help)
if(help MATCHES --compress-mode)
  set(lz4 --compress-mode=speed)
endif()
warpglass_cuda_variant(twin_branches_lines ../samples/twin_branches.cu -O3 -lineinfo -gencode arch=compute_80,code=sm_80
                       ${lz4} -Xfatbin=-compress-all)

# Stand-ins for NVML and the CUDA driver, each in a folder of its own.
add_library(stand_in_driver OBJECT standins/Driver.cpp)
warpglass_own(stand_in_driver)
target_link_libraries(stand_in_driver PRIVATE warpglass_model)
function(warpglass_stand_in folder library)
  add_library(stand_in_${folder} MODULE)
  target_link_libraries(stand_in_${folder} PRIVATE stand_in_driver warpglass_model)
  set_target_properties(stand_in_${folder} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${folder} OUTPUT_NAME ${library} SUFFIX .so.1)
endfunction()
warpglass_stand_in(nvml nvidia-ml)
warpglass_stand_in(cuda cuda)

# A program of the driver API, and a driver for it that needs no GPU. Like the real one, that binds to its own functions.
add_library(stand_in_launching SHARED standins/Launching.cpp)
warpglass_own(stand_in_launching)
target_link_options(stand_in_launching PRIVATE -Wl,-Bsymbolic)
set_target_properties(stand_in_launching PROPERTIES LIBRARY_OUTPUT_DIRECTORY launching OUTPUT_NAME cuda SUFFIX .so.1)
add_executable(driver_user programs/driver_user.cpp)
warpglass_own(driver_user)
target_compile_options(driver_user PRIVATE -g -O0)
target_include_directories(driver_user SYSTEM PRIVATE ${CUDA_HEADERS})
target_link_libraries(driver_user PRIVATE stand_in_launching)
set_target_properties(driver_user PROPERTIES SKIP_BUILD_RPATH ON CXX_COMPILER_LAUNCHER "")

add_executable(replay-gdb replay/main.cpp replay/Recording.cpp)
target_include_directories(replay-gdb PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
warpglass_own(replay-gdb)
target_link_libraries(replay-gdb PRIVATE warpglass_cudagdb)

warpglass_layer(support USES ui cudagdb)
target_include_directories(warpglass_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(warpglass_support PUBLIC Qt6::Test GTest::gmock)

warpglass_layer(simulator USES probes)
target_include_directories(warpglass_simulator PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})

file(GLOB suites CONFIGURE_DEPENDS unit/*.cpp engine/*.cpp probing/*.cpp debugger/*.cpp gpu/*.cpp window/*.cpp)
add_executable(warpglass-tests main.cpp ${suites})
warpglass_own(warpglass-tests)
target_compile_options(warpglass-tests PRIVATE -O0)
target_link_libraries(warpglass-tests PRIVATE warpglass_support warpglass_cli warpglass_agent warpglass_gpu
                                              warpglass_simulator GTest::gmock rapidcheck)
add_dependencies(warpglass-tests warpglass warpglass-agent warpglass-cli host_tour host_exceptions driver_user replay-gdb stand_in_nvml stand_in_cuda)
set(discovery WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
set(live */Live:LiveGpu.*)
gtest_discover_tests(warpglass-tests ${discovery} TEST_FILTER -${live} PROPERTIES TIMEOUT 300)
# One at a time, as debuggers that share a GPU can stall each other.
gtest_discover_tests(warpglass-tests ${discovery} TEST_FILTER ${live} PROPERTIES TIMEOUT 300 RESOURCE_LOCK gpu)

# An independent client of the Debug Adapter Protocol, which scripts/test installs.
function(warpglass_dap_test mode subject source)
  add_test(NAME DapClient.${mode} COMMAND node ${CMAKE_CURRENT_SOURCE_DIR}/dap/session.js ${mode}
                                          $<TARGET_FILE:warpglass-agent> ${subject} ${PROJECT_SOURCE_DIR}/${source})
  set_tests_properties(DapClient.${mode} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300 ENVIRONMENT
                       "NODE_PATH=${PROJECT_BINARY_DIR}/dap/node_modules;XDG_STATE_HOME=${PROJECT_BINARY_DIR}/dap")
endfunction()
warpglass_dap_test(host $<TARGET_FILE:host_tour> tests/programs/host_tour.cpp)
warpglass_dap_test(conventions $<TARGET_FILE:host_tour> tests/programs/host_tour.cpp)
warpglass_dap_test(noDebug $<TARGET_FILE:host_tour> tests/programs/host_tour.cpp)
warpglass_dap_test(dump ${PROJECT_SOURCE_DIR}/samples/dumps/big_grid_2.nvcudmp.xz samples/big_grid.cu)
warpglass_dap_test(gpu ${PROJECT_BINARY_DIR}/samples/big_grid samples/big_grid.cu)
set_tests_properties(DapClient.gpu PROPERTIES RESOURCE_LOCK gpu)

warpglass_layer(parsers USES client cudagdb)
target_include_directories(warpglass_parsers PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})

file(GLOB benchmarks CONFIGURE_DEPENDS benchmark/*Benchmark.cpp)
add_executable(warpglass-benchmark benchmark/main.cpp benchmark/BareGdb.cpp ${benchmarks})
warpglass_own(warpglass-benchmark)
target_link_libraries(warpglass-benchmark PRIVATE warpglass_support warpglass_parsers)
add_dependencies(warpglass-benchmark warpglass-agent warpglass-cli slow-line)

add_executable(slow-line benchmark/slow_line.cpp)
warpglass_own(slow-line)
target_link_libraries(slow-line PRIVATE warpglass_platform)
