find_program(NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATHS /usr/local/cuda /opt/cuda ${PROJECT_BINARY_DIR}/toolkit
             PATH_SUFFIXES bin)

if(EXISTS /dev/nvidiactl OR EXISTS /dev/dxg)
  set(WARPGLASS_SAMPLE_ARCH native CACHE STRING "nvcc's -arch for the samples")
else()
  set(WARPGLASS_SAMPLE_ARCH sm_90 CACHE STRING "nvcc's -arch for the samples")
endif()

# Builds one CUDA source for debugging, as a user would, into the current build folder.
function(warpglass_cuda_program source)
  if(NOT NVCC)
    return()
  endif()
  cmake_path(GET source STEM name)
  cmake_path(ABSOLUTE_PATH source)
  add_custom_command(OUTPUT ${name} DEPENDS ${source} COMMENT "Building CUDA program ${name}" VERBATIM
                     COMMAND ${NVCC} -g -G -arch=${WARPGLASS_SAMPLE_ARCH} ${ARGN} -o ${name} ${source})
  add_custom_target(cuda_${name} ALL DEPENDS ${name})
endfunction()

foreach(sample big_grid block_sum cut_pointer early_return heat_plate silent_launch stuck_block template_kernel
               twin_branches)
  warpglass_cuda_program(${sample}.cu)
endforeach()
warpglass_cuda_program(nested_launch.cu -rdc=true -lcudadevrt)
