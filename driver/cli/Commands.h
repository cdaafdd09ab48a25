// What each command of `allele` does. They give the exit status, or throw what project/Errors.h describes.
#pragma once

#include "runtime/options/Options.h"

namespace allele::cli {

/// FILE... [-- FLAGS]
struct SubjectWords {
  std::vector<std::string> files;
  std::vector<std::string> flags;
};

struct RankOptions {
  std::string graph; // where to keep it, if anywhere
  unsigned top = 0;  // 0: all
  std::uint64_t seed = options::Options().seed;
};

int generate(const SubjectWords &words, options::Options options);
int rank(const SubjectWords &words, const RankOptions &options);

} // namespace allele::cli
