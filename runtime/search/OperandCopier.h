// Finds where one side of a comparison stands in a test's input, and puts the other side there.
// After RedQueen (Aschermann et al., 2019), without its colouring step: a wrong guess costs one execution.
#pragma once

#include "runtime/search/Anatomy.h"
#include "runtime/search/Random.h"
#include "runtime/sequence/Runner.h"
#include "runtime/sequence/Values.h"

namespace allele::search {

struct Patch {
  sequence::NodeId node = model::kNo<sequence::NodeId>;
  sequence::Bits bits = 0;             // for a Scalar
  std::optional<std::uint32_t> length; // to stretch or cut a Buffer to
  // For a Buffer: `size` bytes of `bytes` take the place of `erased` bytes at `offset`.
  std::uint32_t offset = 0;
  std::uint8_t erased = 0;
  std::uint8_t size = 0;
  std::array<char, sequence::Comparison::kMostBytes> bytes = {};
};

class OperandCopier {
public:
  OperandCopier(const model::Program &program, Random &random) : program_(program), random_(random) {}

  /// A bounded number of patches to the values that `anatomy` lists. Valid until the next call.
  /// For a switch, `wantedCase` is the value to aim at.
  std::span<const Patch> findPatches(const sequence::Test &test, const Anatomy &anatomy,
                                     const sequence::Comparison &comparison, std::int64_t wantedCase = 0);
  void apply(sequence::Test &test, const Anatomy &anatomy, const Patch &patch);

private:
  void replaceInteger(sequence::NodeId id, std::uint64_t from, std::uint64_t to, std::size_t width);
  void replaceInScalar(sequence::NodeId id, std::uint64_t from, std::uint64_t to, std::size_t width);
  void replaceReal(sequence::NodeId id, double from, double to);
  void replaceNumeral(sequence::NodeId id, double from, double to);
  void replaceBytes(sequence::NodeId id, std::string_view from, std::string_view to,
                    std::size_t alignment = 1);
  void addPatch(sequence::NodeId id, std::size_t offset, std::size_t erased, std::string_view bytes);

  const model::Program &program_;
  Random &random_;
  const sequence::Test *test_ = nullptr;
  std::vector<Patch> patches_;
  std::string scratch_;
};

} // namespace allele::search
