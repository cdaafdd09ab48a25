allele_library(check allele_project)
