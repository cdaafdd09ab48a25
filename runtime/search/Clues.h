// The comparisons that a parent made, and the patches to its input that they suggest.
#pragma once

#include "runtime/search/Frontier.h"
#include "runtime/search/OperandCopier.h"

namespace allele::search {

class Clues {
public:
  Clues(const model::Program &program, const Frontier &frontier, Random &random)
      : program_(program), frontier_(frontier), random_(random), copier_(program, random) {}

  /// Those at `site` are the telling ones; if it is unset, all that bear on an open goal are.
  void read(std::span<const sequence::Comparison> comparisons, model::SiteId site);
  std::span<const sequence::Comparison> all() const { return comparisons_; }
  std::size_t tellingCount() const { return telling_.size(); }
  /// Each is null if none is telling.
  const sequence::Comparison *lastTelling() const;
  const sequence::Comparison *pickTelling();

  /// Valid until the next call.
  std::span<const Patch> patchesFor(const sequence::Test &test, const Anatomy &anatomy,
                                    const sequence::Comparison &comparison);
  void apply(sequence::Test &test, const Anatomy &anatomy, const Patch &patch) {
    copier_.apply(test, anatomy, patch);
  }
  /// Applies one patch for one comparison, which is a telling one in so many cases of a hundred.
  bool patch(sequence::Test &test, const Anatomy &anatomy, std::size_t tellingPercent);

private:
  std::int64_t pickCase(model::SiteId site);

  const model::Program &program_;
  const Frontier &frontier_;
  Random &random_;
  OperandCopier copier_;
  std::vector<sequence::Comparison> comparisons_;
  std::vector<std::uint32_t> telling_;
};

} // namespace allele::search
