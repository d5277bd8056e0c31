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

# Static, for the same reason.
find_path(ZSTD_INCLUDE zstd.h REQUIRED)
find_path(LZ4_INCLUDE lz4.h REQUIRED)
find_library(ZSTD_ARCHIVE NAMES libzstd.a zstd_static zstd REQUIRED)
find_library(LZ4_ARCHIVE NAMES liblz4.a lz4 REQUIRED)
add_library(fat_binary_codecs INTERFACE)
target_include_directories(fat_binary_codecs SYSTEM INTERFACE ${ZSTD_INCLUDE} ${LZ4_INCLUDE})
target_link_libraries(fat_binary_codecs INTERFACE ${ZSTD_ARCHIVE} ${LZ4_ARCHIVE})

if(LINUX)
  find_program(NVCC nvcc REQUIRED HINTS ENV CUDA_HOME ENV CUDA_PATH
               PATHS /usr/local/cuda /opt/cuda ${PROJECT_BINARY_DIR}/toolkit PATH_SUFFIXES bin)
  find_library(LZMA_ARCHIVE liblzma.a REQUIRED)
  find_library(ZLIB_ARCHIVE libz.a REQUIRED)
endif()
