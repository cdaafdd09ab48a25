# Clang and LLVM symbols come from the compiler that loads the plugin, so only their headers are needed.
add_library(allele_llvm_headers INTERFACE)
target_include_directories(allele_llvm_headers SYSTEM INTERFACE ${ALLELE_LLVM_ROOT}/include)

foreach(folder ast thunks analysis instrument plugin)
  add_subdirectory(${folder})
endforeach()
