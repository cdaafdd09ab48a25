#include "runtime/search/Guidance.h"

#include "runtime/search/Numbers.h"

#include <algorithm>
#include <bit>

namespace allele::search {
namespace {

using model::isSet;
using model::kNo;
using model::TypeKind;
using model::VertexId;
using sequence::ComparisonKind;
using sequence::NodeId;
using sequence::NodeKind;

/// Ranking a goal can cost as much as a turn, so new evidence waits this many of its turns at most.
constexpr std::uint32_t kAimsBetweenRankings = 64;

/// The shares add up to one.
VertexId draw(const std::vector<graph::Scored> &shares, Random &random) {
  double point = random.fraction();
  for (const graph::Scored &share : shares) {
    point -= share.score;
    if (point < 0)
      return share.vertex;
  }
  return shares.back().vertex;
}

} // namespace

const std::vector<graph::Scored> &Guidance::leversOf(VertexId variable) {
  const auto [entry, isNew] = byVariable_.try_emplace(variable);
  if (isNew)
    entry->second = ranking_.leversOf(variable);
  return entry->second;
}

void Guidance::aimAt(VertexId goal, const sequence::Comparison *comparison,
                     std::span<const std::int64_t> openCases) {
  goal_ = goal;
  comparison_ = comparison;
  openCases_ = openCases;
  aimed_ = nullptr;
  words_ = {};
  if (!isSet(goal))
    return;
  const auto [entry, isNew] = byGoal_.try_emplace(goal);
  Ranks &ranks = entry->second;
  constexpr float kWordSlots = 24;
  for (const graph::Scored &word : isNew ? ranking_.wordsOf(goal) : std::vector<graph::Scored>())
    ranks.words.insert(ranks.words.end(), 1 + static_cast<std::size_t>(kWordSlots * word.score),
                       program_.graph.vertices[word.vertex].name);
  words_ = ranks.words;
  ++ranks.aims;
  if (std::has_single_bit(ranks.aims) || ranks.aims % kAimsBetweenRankings == 0)
    ranks.causes = ranking_.causesOf(goal);
  aimed_ = &ranks;
}

void Guidance::forgetRanks() {
  for (auto &[goal, ranks] : byGoal_)
    ranks.aims = 0;
}

bool Guidance::wantsTurn() {
  constexpr std::uint32_t kSteersInFull = 256;
  constexpr std::uint32_t kRarest = 8;
  return isAimed() && random_.oneIn(std::min(1 + aimed_->steers++ / kSteersInFull, kRarest));
}

bool Guidance::steer(sequence::Test &test) {
  if (!words_.empty() && isAimed() && random_.oneIn(4))
    if (const NodeId call = mutator_.insertKeyed(test); isSet(call)) {
      steered_ = kNo<VertexId>;
      giveText(test, test.operands(call)[1], random_.pick(words_));
      return true;
    }
  constexpr int kAttempts = 6;
  for (int attempt = 0; attempt < kAttempts && isAimed(); ++attempt) {
    steered_ = draw(aimed_->causes, random_);
    const std::vector<graph::Scored> &setters = leversOf(steered_);
    if (setters.empty())
      continue;
    if (const std::vector<Lever> &levers = levers_.at(draw(setters, random_));
        !levers.empty() && pull(test, random_.pick(levers)))
      return true;
  }
  return false;
}

/// Of the parent's calls or structs that the lever is part of, more often a late one, whose write stands.
NodeId Guidance::findHolder(const sequence::Test &test, const Lever &lever) {
  NodeId found = kNo<NodeId>;
  for (const NodeId id : mutator_.anatomy().holders())
    if (test[id].kind != NodeKind::List && Lever::of(test[id], lever.operand) == lever) {
      found = id;
      if (random_.oneIn(2))
        break;
    }
  return found;
}

bool Guidance::pull(sequence::Test &test, const Lever &lever) {
  const NodeId holder = findHolder(test, lever);
  // A call that the test makes already has mostly done what it can.
  if (isSet(holder) && !lever.operand && !random_.oneIn(4))
    return false;
  // The other operators spend most of their time on the bytes that the test passes.
  if (isSet(holder) && lever.operand && isSet(test.operands(holder)[*lever.operand]) &&
      test[test.operands(holder)[*lever.operand]].kind == NodeKind::Buffer && words_.empty())
    return false;
  if (isSet(holder) && lever.operand && (!isSet(lever.callable) || !random_.oneIn(5))) {
    if (!mutator_.changeOperand(test, holder, *lever.operand))
      return false;
    if (random_.oneIn(8))
      giveOperand(test, test.operands(holder)[*lever.operand]);
    return true;
  }
  const NodeId call = mutator_.insertAimed(test, lever.callable);
  if (isSet(call) && lever.operand && random_.oneIn(2))
    giveOperand(test, test.operands(call)[*lever.operand]);
  return isSet(call);
}

void Guidance::giveText(sequence::Test &test, NodeId value, std::string_view text) const {
  if (test[value].kind == NodeKind::Container)
    value = test.operands(value)[0];
  const model::Type &type = program_.types[test[value].type];
  if (test[value].kind != NodeKind::Buffer || !type.isCharacter || type.size != 1)
    return;
  test.setBytes(value, text);
}

/// A variable that nothing has set is not in the input, so operand copying cannot find it. Its setter can
/// still be given what it is compared with.
void Guidance::giveOperand(sequence::Test &test, NodeId value) {
  if (!comparison_ || !isSet(value))
    return;
  const model::Type &type = program_.types[test[value].type];
  const bool isLeft = random_.oneIn(4);
  if (comparison_->kind >= ComparisonKind::Bytes)
    return giveText(test, value, isLeft ? comparison_->lhsBytes() : comparison_->rhsBytes());
  const bool isReal = comparison_->kind == ComparisonKind::Floating;
  if (test[value].kind != NodeKind::Scalar || test[value].isLength ||
      isReal != (type.kind == TypeKind::Floating))
    return;
  const std::uint64_t bits = isLeft ? comparison_->lhs[0] : comparison_->rhs[0];
  const int step = random_.oneIn(2) ? 0 : random_.oneIn(2) ? 1 : -1;
  if (isReal)
    test[value].bits =
        fromOrdinal(type, ordinalOf(type, sequence::fromReal(type, std::bit_cast<double>(bits))) + step);
  else if (comparison_->kind != ComparisonKind::Switch)
    test[value].bits = fitInteger(type, sequence::Integer{static_cast<std::int64_t>(bits)} + step);
  else if (!openCases_.empty())
    test[value].bits = fitInteger(type, random_.pick(openCases_));
}

void Guidance::observe(bool wasSteered, bool hasMoved) {
  if (!isSet(goal_) || ranking_.method() == options::Ranking::Uniform)
    return;
  const VertexId changed = levers_.vertexOf(mutator_.lastChange());
  if (wasSteered && isSet(steered_) && steered_ != changed)
    ranking_.influence().observe(steered_, goal_, 1, hasMoved);
  // Chance changes are many, and most that do nothing are of variables that no ranking would name.
  if (isSet(changed) && (hasMoved || wasSteered || ranking_.influence().hasObserved(changed, goal_)))
    ranking_.influence().observe(changed, goal_, 1, hasMoved);
}

} // namespace allele::search
