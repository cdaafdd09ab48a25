allele_library(report allele_project)
