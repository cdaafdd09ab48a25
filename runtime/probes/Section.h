// Forced into every source of this library, so that backtraces can leave its frames out.
#pragma once

#pragma clang section text = "allele_probes"
