# The tests of the Windows build, which `run` starts under Wine.
set(INSTALL_GTEST OFF CACHE BOOL "")
add_subdirectory(/usr/src/googletest googletest EXCLUDE_FROM_ALL SYSTEM)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(bridge bridge.cpp)
warpglass_own(bridge)
target_link_libraries(bridge PRIVATE Qt6::Core ws2_32)

add_executable(crasher crasher.cpp)
warpglass_own(crasher)
target_link_libraries(crasher PRIVATE Qt6::Core)

add_executable(warpglass-tests WindowsTest.cpp ../main.cpp ../support/Driver.cpp ../support/Environment.cpp
               ../support/Window.cpp ../unit/CoreTest.cpp ../unit/EditsTest.cpp ../unit/GpuModeTest.cpp
               ../unit/ModelTest.cpp ../unit/NumbersTest.cpp ../unit/SettingsTest.cpp ../unit/TargetTest.cpp)
warpglass_own(warpglass-tests)
warpglass_resources(warpglass-tests)
target_include_directories(warpglass-tests PRIVATE ..)
target_compile_options(warpglass-tests PRIVATE -O0 -Wa,-mbig-obj)
target_link_libraries(warpglass-tests PRIVATE warpglass_ui Qt6::Test GTest::gmock)
add_dependencies(warpglass-tests bridge crasher)
