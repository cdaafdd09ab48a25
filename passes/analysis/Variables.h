// Finds the loads and stores that are of a variable in the source: a local, a global or a field.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace llvm {
class Instruction;
class Value;
} // namespace llvm

namespace allele::analysis {

class SourceText;
struct Plan;

/// The accesses of one function to one variable. For a field, they are all in one object.
struct Track {
  std::string key; // as model::VariableAccess::variable
  std::string name;
  /// A local whose address goes nowhere, so that nothing else can read or write it.
  bool isPrivate = false;
  /// A field of whichever object a pointer has at the time, so that no store surely hides another.
  bool isLoose = false;
  std::vector<llvm::Instruction *> accesses; // those of a block are in order
};

/// Only of numbers and pointers: not of bit-fields, elements of arrays, or whole records.
std::vector<Track> findTracks(const Plan &plan, SourceText &source);

} // namespace allele::analysis
