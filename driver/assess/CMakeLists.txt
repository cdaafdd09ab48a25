allele_library(assess allele_project)
