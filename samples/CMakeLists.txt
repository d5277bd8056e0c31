if(EXISTS /dev/nvidiactl OR EXISTS /dev/dxg)
  set(WARPGLASS_SAMPLE_ARCH native CACHE STRING "nvcc's -arch for the samples")
else()
  set(WARPGLASS_SAMPLE_ARCH sm_90 CACHE STRING "nvcc's -arch for the samples")
endif()

# Builds one CUDA source into the current build folder, with these flags and no others.
function(warpglass_cuda_variant name source)
  cmake_path(ABSOLUTE_PATH source)
  add_custom_command(OUTPUT ${name} DEPENDS ${source} COMMENT "Building CUDA program ${name}" VERBATIM
                     COMMAND ${NVCC} ${ARGN} -o ${name} ${source})
  add_custom_target(cuda_${name} ALL DEPENDS ${name})
endfunction()

# Builds it for debugging, as a user would.
function(warpglass_cuda_program source)
  cmake_path(GET source STEM name)
  warpglass_cuda_variant(${name} ${source} -g -G -arch=${WARPGLASS_SAMPLE_ARCH} ${ARGN})
endfunction()

foreach(sample big_grid block_sum cut_pointer early_return heat_plate silent_launch stuck_block template_kernel
               twin_branches)
  warpglass_cuda_program(${sample}.cu)
endforeach()
foreach(sample launch_tree nested_launch)
  warpglass_cuda_program(${sample}.cu -rdc=true -lcudadevrt)
endforeach()
