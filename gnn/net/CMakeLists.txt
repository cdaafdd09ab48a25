# LibTorch's own CMake package would link all of it. OpenBLAS comes first, so that its products are the ones
# used, whichever BLAS the system prefers.
find_library(ALLELE_OPENBLAS openblas REQUIRED)
find_library(ALLELE_TORCH torch_cpu REQUIRED)
find_library(ALLELE_C10 c10 REQUIRED)
find_path(ALLELE_TORCH_API torch/optim/adam.h PATH_SUFFIXES torch/csrc/api/include REQUIRED)

allele_library(net allele_graph ${ALLELE_OPENBLAS} ${ALLELE_TORCH} ${ALLELE_C10})
target_include_directories(allele_net SYSTEM PRIVATE ${ALLELE_TORCH_API})
# LibTorch 1.13's headers are not valid C++20. The arithmetic is in allele_graph and in LibTorch itself, so
# optimising this glue would only slow the build.
set_target_properties(allele_net PROPERTIES CXX_STANDARD 17)
target_compile_options(allele_net PRIVATE -O0)
