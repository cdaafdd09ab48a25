// This process's place among those that a launcher has started together.
#pragma once

namespace allele::os {

struct Rank {
  unsigned index = 0;
  unsigned count = 1;
};

/// As Open MPI's mpirun or Slurm's srun says in the environment. Otherwise it is the only one.
Rank ownRank();

} // namespace allele::os
