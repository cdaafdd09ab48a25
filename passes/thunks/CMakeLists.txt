allele_library(thunks allele_ast allele_os)
