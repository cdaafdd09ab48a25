#include "runtime/criteria/Paths.h"

#include <algorithm>
#include <map>

namespace allele::criteria {
namespace {

using model::FunctionId;
using model::indexOf;
using model::OutcomeKind;

constexpr std::size_t kMostComplexity = 1000;
constexpr std::size_t kLongestPath = 4096;

std::string describeArc(const model::Outcome &outcome) {
  const bool isLabel = outcome.caseValue || outcome.text == "default" || outcome.kind == OutcomeKind::Block;
  return std::to_string(outcome.line) + (isLabel ? " " + outcome.text : outcome.side ? "T" : "F");
}

} // namespace

Paths::Paths(Ledger &ledger) : ledger_(ledger), places_(ledger.counters.size()), stack_(kStackSize + 1) {
  std::mt19937_64 random;
  const model::Program &program = ledger.program;
  for (const FunctionId id : program.functions.ids())
    if (program.functions[id].isUnderTest && program.firstCopyOf(id) == id)
      addBasis(id, random);
  current_.reserve(kLongestPath);
  news_.reserve(kLongestPath);
}

void Paths::addBasis(FunctionId id, std::mt19937_64 &random) {
  model::Program &program = ledger_.program;
  const model::LinkedFunction &function = program.functions[id];
  std::map<std::optional<std::uint32_t>, std::uint32_t> nodes = {{std::nullopt, 0}};
  const auto nodeOf = [&](std::optional<std::uint32_t> condition) {
    return nodes.try_emplace(condition, nodes.size()).first->second;
  };
  std::vector<Arc> arcs;
  for (const auto &[outcome, to] : function.arcs) {
    const std::uint32_t target = to ? nodeOf(to) : kNone;
    if (!arcs.empty() && arcs.back().goal == function.goals[outcome])
      arcs.back().to = kNone;
    else
      arcs.push_back(
          {function.goals[outcome], nodeOf(function.outcomes[outcome].condition), target, random()});
  }
  // A function that was never emitted has one path, as far as anyone knows.
  const std::size_t size = arcs.empty() ? 1 : arcs.size() + 1 - nodes.size();
  if (size > kMostComplexity) {
    program.oversized.push_back(
        {options::Criterion::Path, function.file, function.line,
         function.name + " has over " + std::to_string(kMostComplexity) + " basis paths"});
    return;
  }

  for (std::uint32_t arc = 0; arc < arcs.size(); ++arc)
    for (const model::CounterId counter : program.goals[arcs[arc].goal].counters)
      places_[indexOf(counter)] = {static_cast<std::uint32_t>(bases_.size()), arc};
  const auto firstSlot = static_cast<model::CounterId>(ledger_.counters.size());
  for (std::size_t slot = 0; slot < size; ++slot)
    ledger_.add({.function = id, .parents = {function.goals[0]}, .isSlot = true},
                {.kind = OutcomeKind::Path, .line = function.line});
  basisOf_[id] = bases_.size();
  bases_.push_back({id, arcs, firstSlot, size, Span(arcs.size()), {}, {}});
}

model::CounterId Paths::slotOf(const Basis &basis, std::size_t path) const {
  return static_cast<model::CounterId>(indexOf(basis.firstSlot) + path);
}

void Paths::beginRun() {
  top_ = 0;
  progress_ = 0;
  news_.clear();
}

void Paths::end(std::uint32_t start) {
  const std::uint32_t top = std::exchange(top_, start);
  if (top <= start || top > kStackSize || top - start > kLongestPath || places_[stack_[start]].basis == kNone)
    return;
  const std::uint32_t own = places_[stack_[start]].basis;
  const Basis &basis = bases_[own];
  std::uint64_t hash = 0;
  std::uint64_t weight = 0;
  current_.clear();
  for (std::uint32_t node = 0; const std::uint32_t counter : std::span(stack_).subspan(start, top - start)) {
    // A callee that was left by an exception or a jump leaves its arcs behind. So does an instantiation that
    // has other branches. Either way, what does not join up is no path.
    const auto [owner, index] = places_[counter];
    if (owner != own)
      continue;
    const Arc &arc = basis.arcs[index];
    if (arc.from != node && node != kNone)
      return;
    node = arc.to;
    hash += arc.hash;
    weight += basis.span.weights()[index];
    current_.push_back(index);
  }
  if (own == aimedBasis_)
    progress_ = std::max<std::uint32_t>(progress_, std::ranges::mismatch(aim_, current_).in1 - aim_.begin());
  if (weight % Span::kPrime == 0) {
    if (const auto bound = basis.byHash.find(hash); bound != basis.byHash.end())
      ledger_.mark(slotOf(basis, bound->second));
  } else if (basis.paths.size() < basis.size && (news_.empty() || current_.size() < news_.size())) {
    news_.assign(current_.begin(), current_.end());
    newsBasis_ = own;
  }
}

void Paths::bind() {
  Basis &basis = bases_[newsBasis_];
  std::vector<std::uint32_t> counts(basis.arcs.size());
  std::uint64_t hash = 0;
  for (const std::uint32_t arc : news_) {
    ++counts[arc];
    hash += basis.arcs[arc].hash;
  }
  basis.span.add(std::move(counts));
  basis.byHash[hash] = basis.paths.size();
  basis.paths.push_back(news_);
  news_.clear();
}

/// Follows the path to one of its conditions, goes another way there, and then on as some known path does.
Paths::Path Paths::deviate(const Basis &basis, Path path, std::mt19937_64 &random) const {
  const std::size_t shared = random() % path.size();
  const std::uint32_t left = path[shared];
  path.resize(shared);
  for (std::uint32_t node = basis.arcs[left].from; node != kNone && path.size() < kLongestPath;) {
    Path ways;
    for (std::uint32_t arc = 0; arc < basis.arcs.size(); ++arc)
      if (basis.arcs[arc].from == node && (arc != left || path.size() != shared))
        ways.push_back(arc);
    if (ways.empty())
      return {};
    node = basis.arcs[path.emplace_back(ways[random() % ways.size()])].to;
    const Path &other = basis.paths[random() % basis.paths.size()];
    const auto joint =
        std::ranges::find(other, node, [&](std::uint32_t arc) { return basis.arcs[arc].from; });
    if (joint != other.end()) {
      path.insert(path.end(), joint, other.end());
      break;
    }
  }
  return path;
}

sequence::PathAim Paths::aimAt(FunctionId function, std::uint64_t seed) {
  constexpr int kDraws = 16;
  std::mt19937_64 random(seed);
  aimedBasis_ = basisOf_.at(function);
  const Basis &basis = bases_[aimedBasis_];
  for (int draw = 0; draw < kDraws && !basis.paths.empty(); ++draw) {
    const std::size_t base = random() % basis.paths.size();
    aim_ = deviate(basis, basis.paths[base], random);
    sequence::PathAim aim{.base = ledger_.program.goalOfCounter[slotOf(basis, base)]};
    std::uint64_t weight = 0;
    for (const std::uint32_t arc : aim_) {
      aim.arcs.push_back(basis.arcs[arc].goal);
      weight += basis.span.weights()[arc];
    }
    if (weight % Span::kPrime != 0)
      return aim;
  }
  aimedBasis_ = kNone;
  return {};
}

void Paths::describe(std::vector<sequence::Binding> &bindings) const {
  constexpr std::size_t kMostShown = 40;
  const model::Program &program = ledger_.program;
  for (const Basis &basis : bases_)
    for (std::size_t index = 0; index < basis.paths.size(); ++index) {
      std::string text;
      for (const std::uint32_t arc : basis.paths[index] | std::views::take(kMostShown))
        if (const model::Outcome &outcome = program.outcomeOf(basis.arcs[arc].goal);
            outcome.kind != OutcomeKind::Entry)
          text += (text.empty() ? "" : ", ") + describeArc(outcome);
      const model::Function &function = program.functions[basis.function];
      bindings.push_back({program.goalOfCounter[slotOf(basis, index)], basis.function, function.line,
                          text.empty()
                              ? "the one path"
                              : "path " + text + (basis.paths[index].size() > kMostShown ? "..." : ""),
                          "on path " + std::to_string(index + 1)});
    }
}

} // namespace allele::criteria
