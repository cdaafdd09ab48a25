allele_library(probes allele_abi allele_os)
