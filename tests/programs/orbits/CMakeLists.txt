cmake_minimum_required(VERSION 3.24)
project(Orbits LANGUAGES CXX CUDA)

set(CMAKE_CUDA_STANDARD 17)
add_compile_options($<$<CONFIG:Debug>:-G>)
add_library(gravity SHARED gravity/pull.cu)
target_include_directories(gravity PUBLIC include)
add_executable(orbits app/main.cu app/advance.cu)
target_link_libraries(orbits PRIVATE gravity)
