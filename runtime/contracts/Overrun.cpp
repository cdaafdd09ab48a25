// Learns the extent of an array from trials: with N elements, a length of N fits and N + 1 does not, while an
// index of N - 1 fits and N does not. An array that no number governs has a minimum size instead.
#include "runtime/contracts/RuleFile.h"
#include "runtime/contracts/Triage.h"

#include "runtime/sequence/Values.h"

#include <algorithm>
#include <bit>

namespace allele::contracts {
namespace {

using model::isSet;
using model::TypeKind;
using sequence::NodeId;
using sequence::NodeKind;
using sequence::Test;

/// A place where the array is passed or stored.
struct Use {
  NodeId holder;
  std::uint32_t operand;
};

class OverrunTrials {
public:
  OverrunTrials(const model::Program &program, Contracts &contracts, sequence::Runner &runner,
                const Test &test, const sequence::Failure &failure)
      : program_(program), contracts_(contracts), runner_(runner), test_(test), failure_(failure) {}

  std::optional<std::string> explain() {
    const std::optional<Use> use = findUse();
    if (!use)
      return "an object must be as large as the code expects";
    const OperandRules &rules = contracts_.of(test_[use->holder])[use->operand];
    const std::vector<std::uint32_t> numbers = freeNumbers(use->holder);
    for (const std::uint32_t number : numbers) {
      if (!rules.countedBy && governs(*use, number, 0))
        return learn(RuleKind::CountedBy, *use, number);
      if (!rules.indexedBy && governs(*use, number, 1))
        return learn(RuleKind::IndexedBy, *use, number);
    }
    // Two arrays may share one length.
    for (const OperandRules &other : contracts_.of(test_[use->holder]))
      if (!rules.countedBy && other.countedBy && governs(*use, *other.countedBy, 0))
        return learn(RuleKind::CountedBy, *use, *other.countedBy);

    const sequence::Node &array = test_[failure_.variable];
    const bool isString = array.isTerminated && program_.types[array.type].isCharacter &&
                          sequence::referentOf(program_, test_[use->holder], use->operand).isConst;
    if ((rules.hasExtent() || isString) && numbers.empty() && isExtentHonest(*use))
      return std::nullopt;
    if (const std::optional<std::size_t> size = findMinimum(*use);
        size && (!rules.hasExtent() || !isExtentHonest(*use)))
      return learn(RuleKind::MinElements, *use, static_cast<std::int64_t>(*size));
    return "an array must be as long as the call needs";
  }

private:
  /// The last use, up to the call that failed.
  std::optional<Use> findUse() const {
    std::optional<Use> found;
    const auto consider = [&](NodeId holder, NodeId wanted) {
      const std::size_t count = contracts_.of(test_[holder]).size();
      for (std::uint32_t index = 0; index < count; ++index)
        if (test_.operands(holder)[index] == wanted)
          found = Use{holder, index};
    };
    for (const NodeId holder : test_.nodes.ids())
      if (holder <= failure_.call)
        consider(holder, failure_.variable);
    // A struct that ends in a flexible array is overrun through that.
    const sequence::Node &variable = test_[failure_.variable];
    if (variable.kind == NodeKind::Aggregate && variable.size != 0) {
      const model::Type &last = program_.types[program_.types[variable.type].fields.back().type];
      if (last.kind == TypeKind::Array && last.count == 0)
        found = Use{failure_.variable, variable.size - 1};
    }
    return found;
  }

  /// The holder's integers that no rule ties to an array yet.
  std::vector<std::uint32_t> freeNumbers(NodeId holder) const {
    std::vector<std::uint32_t> numbers;
    const std::span<const OperandRules> rules = contracts_.of(test_[holder]);
    for (std::uint32_t index = 0; index < rules.size(); ++index) {
      const NodeId operand = test_.operands(holder)[index];
      if (isSet(operand) && test_[operand].kind == NodeKind::Scalar && !rules[index].counts &&
          program_.types[test_[operand].type].kind == TypeKind::Integer && test_[operand].bits != 0)
        numbers.push_back(index);
    }
    return numbers;
  }

  /// A default length, or one behind a pointer, is not a promise about this array.
  bool isExtentHonest(Use use) const {
    const std::optional<std::uint32_t> counter = contracts_.of(test_[use.holder])[use.operand].countedBy;
    const NodeId length = counter ? test_.operands(use.holder)[*counter] : model::kNo<NodeId>;
    return !isSet(length) ||
           (test_[length].kind == NodeKind::Scalar &&
            test_[length].bits <= sequence::elementCount(program_, test_, failure_.variable));
  }

  bool overruns(Use use, std::size_t size, std::optional<std::uint32_t> number, std::size_t value) {
    Test trial = test_;
    const std::optional<NodeId> array = asArray(program_, trial, use.holder, use.operand);
    if (!array)
      return true;
    sequence::resizeArray(program_, trial, *array, size);
    if (number) {
      const NodeId scalar = trial.operands(use.holder)[*number];
      if (!isSet(scalar) || trial[scalar].kind != NodeKind::Scalar)
        return true;
      trial[scalar].bits = value + trial[*array].isTerminated;
    }
    const sequence::Execution &execution = runner_.run(trial);
    return execution.verdict == sequence::Verdict::Failed &&
           execution.failure.group == model::FailureClass::Bounds &&
           (execution.failure.variable == *array || execution.failure.variable == failure_.variable);
  }

  /// Two sizes, so that a number which merely selects a path does not pass for a length.
  bool governs(Use use, std::uint32_t number, std::size_t slack) {
    const std::size_t count =
        sequence::elementCount(program_, test_, test_.operands(use.holder)[use.operand]);
    return std::ranges::all_of(std::array{count + 1, count + 8}, [&](std::size_t size) {
      return !overruns(use, size, number, size - slack) && overruns(use, size, number, size - slack + 1);
    });
  }

  std::optional<std::size_t> findMinimum(Use use) {
    const std::size_t stride = sequence::strideOf(program_.types[test_[failure_.variable].type]);
    const std::size_t most = kMostElements / stride;
    if (failure_.offset < 0 || most == 0 || overruns(use, most, std::nullopt, 0))
      return std::nullopt;
    std::size_t size = failure_.offset / stride + 1;
    while (size < most && overruns(use, size, std::nullopt, 0))
      size = size < 8 ? size + 1 : std::bit_ceil(size + 1);
    // What fits exactly now would be learned again, a byte at a time, for every longer output.
    return stride == 1 && size > 8 ? std::bit_ceil(size) : size + test_[failure_.variable].isTerminated;
  }

  std::string learn(RuleKind kind, Use use, std::int64_t value) {
    const sequence::Node &holder = test_[use.holder];
    Rule rule{.kind = kind, .origin = Origin::Trial, .operand = use.operand, .value = value};
    if (holder.kind == NodeKind::Call)
      rule.callable = holder.callable;
    else
      rule.type = holder.type;
    contracts_.add(rule);
    return spellRule(program_, rule);
  }

  const model::Program &program_;
  Contracts &contracts_;
  sequence::Runner &runner_;
  const Test &test_;
  const sequence::Failure &failure_;
};

} // namespace

std::optional<std::string> explainOverrun(const model::Program &program, Contracts &contracts,
                                          sequence::Runner &runner, const Test &test,
                                          const sequence::Failure &failure) {
  return OverrunTrials(program, contracts, runner, test, failure).explain();
}

} // namespace allele::contracts
