allele_library(thunks allele_ast)
