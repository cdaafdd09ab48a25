// The rules in force, arranged for look-up, and the repair that makes a test obey them.
#pragma once

#include "runtime/contracts/Rule.h"
#include "runtime/sequence/Test.h"

#include <optional>
#include <span>
#include <vector>

namespace allele::contracts {

/// All that is known about one parameter or field.
struct OperandRules {
  /// Null is never passed against a declaration or the user's word, and seldom against a trial's.
  std::optional<Origin> nonNull;
  std::optional<std::uint32_t> countedBy;
  std::optional<std::uint32_t> indexedBy;
  std::optional<std::uint32_t> endOf;
  std::optional<std::int64_t> atLeast;
  std::optional<std::int64_t> atMost;
  std::uint32_t minElements = 0;
  bool isNullTerminated = false;
  bool isPath = false;
  bool isDescriptor = false;
  bool isPlain = false;
  // Seen from the other side of a rule.
  std::optional<std::uint32_t> counts; // the first array that it counts
  bool isBegin = false;

  bool forbidsNull() const { return nonNull >= Origin::Declaration; }
  bool hasExtent() const { return countedBy || isBegin; }
};

class Contracts {
public:
  /// Starts from `rules`, of which the user's must come first.
  Contracts(const model::Program &program, std::span<const Rule> rules);

  /// Returns false if the rule is not news, or a stronger one contradicts it.
  bool add(const Rule &rule);
  /// In the order in which they were added.
  const std::vector<Rule> &rules() const { return rules_; }

  /// Those added since the last time of asking.
  std::vector<Rule> takeNews() { return std::exchange(news_, {}); }

  /// One per operand of a Call or an Aggregate; none for any other node.
  std::span<const OperandRules> of(const sequence::Node &holder) const;
  std::span<const OperandRules> of(model::CallableId callable) const { return callables_[callable].operands; }
  std::span<const OperandRules> of(model::TypeId type) const { return types_[type].operands; }

  bool isSkipped(model::CallableId callable) const { return callables_[callable].isSkipped; }
  model::CallableId releaserOf(model::CallableId callable) const { return callables_[callable].releaser; }
  bool isHandle(model::TypeId type) const { return types_[type].use == RuleKind::Handle; }
  std::span<const model::CallableId> initializersOf(model::TypeId type) const {
    return types_[type].initializers;
  }

  /// Adjusts lengths, sizes and ranges to fit the rules. Adds nodes, but renumbers none.
  void enforce(sequence::Test &test) const;

private:
  struct CallableRules {
    std::vector<OperandRules> operands;
    model::CallableId releaser = model::kNo<model::CallableId>;
    bool isSkipped = false;
    bool needsEnforcing = false;
  };
  struct TypeRules {
    std::vector<OperandRules> operands;
    std::vector<model::CallableId> initializers;
    std::optional<RuleKind> use;
  };

  bool apply(const Rule &rule);
  bool applyToOperand(const Rule &rule, std::vector<OperandRules> &operands);
  void enforceOperand(sequence::Test &test, sequence::NodeId holder, std::size_t index) const;
  void enforceSize(sequence::Test &test, sequence::NodeId holder, std::size_t index) const;
  void fillGaps(sequence::Test &test, sequence::NodeId list) const;
  void enforceLength(sequence::Test &test, sequence::NodeId holder, std::size_t index) const;

  const model::Program &program_;
  std::vector<Rule> rules_;
  std::vector<Rule> news_;
  model::Table<model::CallableId, CallableRules> callables_;
  model::Table<model::TypeId, TypeRules> types_;
};

/// The most elements that a rule may ask of an array.
constexpr std::size_t kMostElements = 1 << 16;

/// Makes operand `index` of `holder` an array that can be resized, if it is one struct. Returns it if it is
/// one.
std::optional<sequence::NodeId> asArray(const model::Program &program, sequence::Test &test,
                                        sequence::NodeId holder, std::size_t index);

} // namespace allele::contracts
