allele_library(analysis allele_model allele_llvm_headers)
# The layout of mcdc::TVIdxBuilder depends on NDEBUG, with which LLVM itself is built.
set_source_files_properties(Decisions.cpp PROPERTIES COMPILE_DEFINITIONS NDEBUG)
