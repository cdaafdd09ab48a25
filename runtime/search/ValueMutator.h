// Changes the numbers and the arrays of a test, and none of its calls.
#pragma once

#include "runtime/search/Anatomy.h"
#include "runtime/search/Bytes.h"

namespace allele::search {

class ValueMutator {
public:
  /// `anatomy` is that of the parent, whichever that is at the time.
  ValueMutator(const model::Program &program, const contracts::Contracts &contracts, const Anatomy &anatomy,
               Seeds &seeds, Random &random)
      : program_(program), contracts_(contracts), anatomy_(anatomy), seeds_(seeds), random_(random),
        bytes_(seeds, random) {}

  /// `id` is one of the parent's Scalars or Buffers.
  bool mutate(sequence::Test &test, sequence::NodeId id);
  /// Makes all the integers of the last call small: an exact relation between them then holds far more often.
  bool shrinkNumbers(sequence::Test &test);

private:
  bool mutateScalar(sequence::Test &test, sequence::NodeId id);
  bool mutateBuffer(sequence::Test &test, sequence::NodeId id);
  bool mutateLength(sequence::Test &test, sequence::NodeId id);

  const model::Program &program_;
  const contracts::Contracts &contracts_;
  const Anatomy &anatomy_;
  Seeds &seeds_;
  Random &random_;
  Bytes bytes_;
  std::string scratch_;
};

} // namespace allele::search
