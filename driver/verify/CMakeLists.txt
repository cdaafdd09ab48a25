allele_library(verify allele_project)
