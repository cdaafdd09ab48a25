allele_library(options)
