// Follows a change through: mends the equality that it made fail, then the next. That repairs a checksum,
// keeps related arguments related, and spells out a keyword that is matched a byte at a time.
#pragma once

#include "runtime/search/Judge.h"
#include "runtime/search/OperandCopier.h"

namespace allele::search {

class Mender {
public:
  Mender(const model::Program &program, Judge &judge, Random &random)
      : program_(program), judge_(judge), random_(random), copier_(program, random) {}

  /// Goes on for as long as it seems to be spelling something out. `site` may be unset.
  void chase(sequence::Test &test, const Anatomy &anatomy, model::SiteId site);
  /// Changes other values than `moved` until the test reaches `site` again, and returns its distance there.
  std::uint64_t restore(sequence::Test &test, const Anatomy &anatomy, model::SiteId site,
                        sequence::NodeId moved);

private:
  /// For one of the last equalities that failed in the judge's trace: of those that `fits`, the next in line
  /// after `previous`, or else any.
  template <class Fits>
  std::optional<Patch> findPatch(const sequence::Test &test, const Anatomy &anatomy, std::size_t skipped,
                                 const std::optional<Patch> &previous, Fits fits);

  const model::Program &program_;
  Judge &judge_;
  Random &random_;
  OperandCopier copier_;
};

} // namespace allele::search
