cmake_minimum_required(VERSION 3.25)
project(Warpglass VERSION 0.1.0 DESCRIPTION "A graphical CUDA debugger" LANGUAGES CXX)

option(WARPGLASS_WERROR "Treat warnings as errors" OFF)
option(WARPGLASS_TESTS "Build the tests and the benchmark" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(GNUInstallDirs)
include(cmake/Targets.cmake)
include(cmake/Dependencies.cmake)

if(LINUX)
  add_subdirectory(kernels)
endif()
add_subdirectory(src)
add_subdirectory(ui)

if(WARPGLASS_TESTS)
  enable_testing()
  add_subdirectory(samples)
  add_subdirectory(tests)
endif()

install(FILES LICENSE README.md DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/warpglass)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/warpglass)
