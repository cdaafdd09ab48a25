allele_library(project allele_os allele_writer)
