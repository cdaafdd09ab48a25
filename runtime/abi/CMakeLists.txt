allele_library(abi)
