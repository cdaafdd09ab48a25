allele_library(criteria allele_exec)
