allele_library(change allele_project)
