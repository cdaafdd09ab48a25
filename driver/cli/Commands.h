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
  // Where to keep the graph, if anywhere.
  std::string graph;
  std::string dot;
  std::string svg;
  std::string around; // the variable whose neighbourhood is all that is drawn
  unsigned top = 20;
  options::Ranking ranking = options::Options().ranking;
  std::uint64_t seed = options::Options().seed;
};

int generate(const SubjectWords &words, options::Options options);
/// One of the files may be FILE:LINE.
int rank(SubjectWords words, const RankOptions &options);

} // namespace allele::cli
