#include "runtime/os/Cluster.h"

#include <cstdlib>
#include <initializer_list>
#include <utility>

namespace allele::os {

Rank ownRank() {
  // A batch script has SLURM_NTASKS too, but only a step's tasks have the step's count.
  for (const auto &[indexName, countName] : {std::pair("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
                                             std::pair("SLURM_PROCID", "SLURM_STEP_NUM_TASKS")}) {
    const char *index = std::getenv(indexName);
    const char *count = std::getenv(countName);
    if (index && count)
      return {static_cast<unsigned>(std::strtoul(index, nullptr, 10)),
              static_cast<unsigned>(std::strtoul(count, nullptr, 10))};
  }
  return {};
}

} // namespace allele::os
