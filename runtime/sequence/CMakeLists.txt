allele_library(sequence allele_model)
