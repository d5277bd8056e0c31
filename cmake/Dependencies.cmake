find_package(Qt6 6.4 REQUIRED COMPONENTS Core Gui Widgets Test)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(spdlog REQUIRED)
find_package(Threads REQUIRED)

# Header-only, so that the agent stays one file that needs nothing but the C library.
add_library(spdlog_headers INTERFACE)
target_include_directories(spdlog_headers SYSTEM INTERFACE
                           $<TARGET_PROPERTY:spdlog::spdlog_header_only,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(spdlog_headers INTERFACE FMT_HEADER_ONLY
                           $<TARGET_PROPERTY:spdlog::spdlog_header_only,INTERFACE_COMPILE_DEFINITIONS>)
target_compile_options(spdlog_headers INTERFACE $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-UFMT_SHARED>)

if(LINUX)
  find_library(LZMA_ARCHIVE liblzma.a REQUIRED)
  find_library(ZLIB_ARCHIVE libz.a REQUIRED)
  find_library(ZSTD_ARCHIVE libzstd.a REQUIRED)
endif()
