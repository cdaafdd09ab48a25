// A test as one entry of a corpus. See docs/keeping.md.
#pragma once

#include "runtime/contracts/Contracts.h"
#include "runtime/corpus/CorpusFile.h"
#include "runtime/corpus/Labels.h"
#include "runtime/sequence/Suite.h"

namespace allele::corpus {

struct StoredTest {
  /// Normalised, and without what it was seen to do. Only the name and the file are of use if it does not
  /// fit.
  sequence::ObservedTest observed;
  /// Why it cannot be made of this program; empty if it can.
  std::string misfit;
  std::string behaviour;
  /// An earlier run has left it out of the suite, and has said so.
  bool isDormant = false;
};

class Codec {
public:
  /// `rules` are the user's.
  Codec(const model::Program &program, std::span<const contracts::Rule> rules)
      : program_(program), rules_(program, rules), labels_(program) {}

  /// The test must be normalised.
  Entry encode(const sequence::Test &test) const;
  /// With its name, its place, and a digest of its behaviour.
  Entry encode(const sequence::ObservedTest &observed) const;
  /// Throws std::invalid_argument if no program's test could have been stored so.
  StoredTest decode(const Entry &entry) const;

private:
  const model::Program &program_;
  contracts::Contracts rules_;
  Labels labels_;
};

/// Differs when any fact that the test could assert does.
std::string behaviourOf(const sequence::ObservedTest &observed);
Entry asDormant(const Entry &entry);

} // namespace allele::corpus
