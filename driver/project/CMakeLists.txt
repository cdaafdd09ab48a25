allele_library(project allele_os allele_writer allele_llvm ${ALLELE_CLANG})
