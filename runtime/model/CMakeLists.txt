allele_library(model allele_abi)
