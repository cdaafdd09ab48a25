allele_library(graph allele_model)
