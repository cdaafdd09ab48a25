allele_library(probes allele_abi allele_os)

# Backtraces follow frame pointers, and know this library's own frames by their section.
target_compile_options(allele_probes PRIVATE -fno-omit-frame-pointer -mno-omit-leaf-frame-pointer
                       -ftls-model=initial-exec "SHELL:-include ${CMAKE_CURRENT_SOURCE_DIR}/Section.h")
