#include "driver/solve/Divergence.h"

using namespace llvm;

namespace allele::solve {
namespace {

/// Each takes time in proportion to the whole formula.
constexpr std::size_t kMostComparisons = 300;

} // namespace

Term Divergence::ask(const Path *path, const CallBase &hook, const Term &differs) {
  if (switchOf(hook) != mutant_ || differs.isFalse())
    return Term::truth(false);
  if (depth_ == Depth::Infection) {
    breaches_.push_back({path, differs, world_.assumptions.size()});
    return Term::truth(false);
  }
  if (!switch_)
    switch_ = world_.terms.fresh(1);
  return world_.terms.both(*switch_, differs);
}

Term Divergence::withSwitch(const Term &term, bool isOn) {
  Term result = world_.memory.flatten(term);
  Z3_ast position = world_.terms.asTruth(Term::truth(isOn));
  if (result.formula)
    result.formula = Z3_substitute(world_.terms.context(), result.formula, 1, &switch_->formula, &position);
  return result;
}

void Divergence::compare(const Term &happens, ArrayRef<Parts> values, bool needsBoth) {
  Terms &terms = world_.terms;
  if (++comparisons_ >= kMostComparisons) {
    if (comparisons_ == kMostComparisons && world_.mode == Mode::Proof)
      breaches_.push_back({world_.paths.root(), Term::truth(true), 0});
    return;
  }
  const auto differ = [&](const Term &off, const Term &on) {
    return off.hasSameBits(on) ? Term::truth(false) : terms.negate(terms.equal(off, on));
  };
  const Term inOriginal = withSwitch(happens, false);
  const Term inMutant = withSwitch(happens, true);
  Term differs = Term::truth(false);
  for (const Parts &parts : values)
    for (const Term &part : parts)
      differs = terms.either(differs, differ(withSwitch(part, false), withSwitch(part, true)));
  differs = terms.both(terms.both(inOriginal, inMutant), differs);
  if (!needsBoth)
    differs = terms.either(differs, differ(inOriginal, inMutant));
  if (!differs.isFalse())
    breaches_.push_back({world_.paths.root(),
                         terms.fromTruth(Z3_simplify(terms.context(), terms.asTruth(differs))),
                         world_.assumptions.size()});
}

void Divergence::observe(const Path *path, ArrayRef<Parts> values) {
  if (switch_)
    compare(world_.paths.given(path, world_.paths.root()), values, false);
}

void Divergence::observeIfBoth(const Path *path, ArrayRef<Parts> values) {
  if (switch_)
    compare(world_.paths.given(path, world_.paths.root()), values, true);
}

void Divergence::load(const Path *path, const Term &pointer) {
  if (world_.mode == Mode::Replay)
    return;
  const auto [first, end] = loads_.equal_range({pointer.object, pointer.formula});
  if (pointer.object != 0 && std::any_of(first, end, [&](const auto &entry) {
        return Paths::commonPart(entry.second, path) == entry.second;
      }))
    return;
  observe(path, Parts{pointer});
  loads_.insert({{pointer.object, pointer.formula}, path});
}

void Divergence::store(const Path *path, const Term &pointer, Type *type, const Parts &value) {
  if (!switch_)
    return;
  Terms &terms = world_.terms;
  Term changes = Term::truth(false);
  for (const auto [before, after] : zip(world_.operations.load(path, pointer, type), value))
    changes = terms.either(changes, world_.memory.compare(CmpInst::ICMP_NE, before, after));
  compare(terms.both(world_.paths.given(path, world_.paths.root()), changes), {Parts{pointer}, value}, false);
}

} // namespace allele::solve
