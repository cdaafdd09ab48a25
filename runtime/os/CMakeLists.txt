allele_library(os)
