find_library(ALLELE_LLVM LLVM-22 PATHS ${ALLELE_LLVM_ROOT}/lib NO_DEFAULT_PATH REQUIRED)
find_library(ALLELE_CLANG clang-cpp PATHS ${ALLELE_LLVM_ROOT}/lib NO_DEFAULT_PATH REQUIRED)
add_library(allele_llvm INTERFACE)
target_link_libraries(allele_llvm INTERFACE allele_llvm_headers ${ALLELE_LLVM})
add_compile_definitions(FMT_HEADER_ONLY)

foreach(folder project verify report check solve assess change cli wrapper mpi package)
  add_subdirectory(${folder})
endforeach()
