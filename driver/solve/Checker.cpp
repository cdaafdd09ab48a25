#include "driver/solve/Checker.h"

#include "driver/solve/Decider.h"
#include "driver/solve/Unroller.h"

#include <llvm/IR/Constants.h>

using namespace llvm;

namespace allele::solve {
namespace {

using solving::Script;
using solving::Verdict;

// In the rough nanoseconds of Execution::cost.
constexpr std::uint64_t kPerInstruction = 2000;
constexpr std::uint64_t kPerSolverStep = 700;
constexpr std::uint64_t kPerPreparedInstruction = 1000;

constexpr std::uint64_t kFormulasPerContext = 200'000;
constexpr const char *kMostMegabytes = "1024";

/// Takes the steps of a test, whose inputs become variables.
class Player {
public:
  Player(World &world, Unroller &unroller) : world_(world), memory_(world.memory), unroller_(unroller) {}

  std::vector<Input> play(const Script &script) {
    for (const Function *constructor : world_.code.constructors())
      call(*constructor, {});
    std::vector<Input> inputs;
    for (const Script::Input &input : script.inputs) {
      std::uint64_t usual = 0;
      std::memcpy(&usual, &script.steps[input.object].bytes[input.offset], input.size);
      inputs.push_back({world_.terms.fresh(8 * input.size), APInt(8 * input.size, usual)});
      limit(inputs.back().variable, input);
    }
    for (const Script::Step &step : script.steps) {
      addresses_.push_back(take(step));
      for (const auto [input, open] : zip(script.inputs, inputs))
        if (input.object + 1 == addresses_.size())
          memory_.write(world_.paths.root(), memory_.moved(addresses_.back(), Term::offset(input.offset)),
                        open.variable);
    }
    return inputs;
  }

private:
  void limit(const Term &variable, const Script::Input &input) {
    const Term wide = world_.terms.resize(variable, 2 * kAddressWidth, input.isSigned);
    for (const auto &[bound, predicate] :
         {std::pair(input.least, CmpInst::ICMP_SGE), std::pair(input.most, CmpInst::ICMP_SLE)})
      if (bound)
        world_.assumptions.push_back(
            {world_.paths.root(),
             world_.terms.compare(predicate, wide, {APInt(wide.width(), *bound, true)})});
  }

  /// The next call is made whether this one returns or throws.
  void call(const Function &function, ArrayRef<Parts> arguments) {
    if (const Body *body = world_.code.bodyOf(function))
      unroller_.run(*body, world_.paths.root(), arguments);
  }

  Term take(const Script::Step &step) {
    const Path *root = world_.paths.root();
    switch (step.action) {
    case Script::Action::Object:
      return memory_.create(
          Storage::Shared, Term::offset(step.bytes.size()),
          ConstantDataArray::getString(world_.code.module().getContext(), step.bytes, false));
    case Script::Action::Offset:
      return memory_.moved(addresses_[step.from], Term::offset(step.offset));
    case Script::Action::Load:
      return memory_.read(root, addresses_[step.from], sizeof(void *));
    case Script::Action::Store:
      memory_.write(root, addresses_[step.to], addresses_[step.from]);
      break;
    case Script::Action::Copy:
      memory_.copy(root, addresses_[step.to], addresses_[step.from], Term::offset(step.offset));
      break;
    case Script::Action::Call:
      call(*world_.code.thunk(step.unit, step.thunk), {{addresses_[step.from]}, {addresses_[step.to]}});
      break;
    case Script::Action::Null:
      break;
    }
    return Term::offset(0);
  }

  World &world_;
  Memory &memory_;
  Unroller &unroller_;
  std::vector<Term> addresses_;
};

void runFromAnyState(World &world, Unroller &unroller, const Body &body) {
  SmallVector<Parts> arguments;
  for (const Argument &parameter : body.function->args())
    arguments.push_back(world.operations.fresh(parameter.getType()));
  unroller.run(body, world.paths.root(), arguments);
}

/// Decides each claim in turn.
solving::Answer answerEach(std::size_t claims, const Unroller &unroller, const Decider &decider,
                           function_ref<solving::Result(std::size_t)> decide) {
  solving::Answer answer;
  for (std::size_t claim = 0; claim < claims; ++claim) {
    Verdict &verdict = answer.results.emplace_back(decide(claim)).verdict;
    if (verdict == Verdict::Undecided && unroller.isApproximate())
      verdict = Verdict::Approximate;
  }
  answer.cost = kPerInstruction * unroller.work() + kPerSolverStep * decider.work();
  return answer;
}

} // namespace

Checker::Checker(const solving::Subject &subject) : code_(subject) {
  // No formula depends on what Z3 leaves unspecified, and a fixed value needs no function symbols.
  Z3_global_param_set("rewriter.hi_fp_unspecified", "true");
  Z3_global_param_set("memory_max_size", kMostMegabytes);
}

solving::Answer Checker::answer(const solving::Query &query) {
  if (!terms_ || terms_->count() > kFormulasPerContext)
    terms_.emplace();
  solving::Answer answer;
  try {
    const bool isOfMutant = query.claims.size() == 1 && query.claims[0].mutant;
    answer = isOfMutant     ? settleMutant(query, query.script ? Divergence::Depth::Effects
                                                               : Divergence::Depth::Infection)
             : query.script ? replay(query)
                            : prove(query);
    if (isOfMutant && !query.script && answer.results[0].verdict != Verdict::Proved) {
      const std::uint64_t cost = answer.cost;
      answer = settleMutant(query, Divergence::Depth::Effects);
      answer.cost += cost;
    }
  } catch (const std::runtime_error &) {
    answer.results.assign(query.claims.size(), {.verdict = Verdict::TooHard});
    answer.cost = kPerSolverStep * query.effort.solverSteps;
    terms_.reset();
  }
  answer.cost += kPerPreparedInstruction * (code_.work() - std::exchange(chargedWork_, code_.work()));
  return answer;
}

solving::Answer Checker::prove(const solving::Query &query) {
  const Function *root = code_.functionOf(query.root);
  const Body *body = root ? code_.bodyOf(*root) : nullptr;
  if (!body)
    return {.results = std::vector<solving::Result>(query.claims.size())};
  World world(code_, *terms_, Mode::Proof);
  Traps traps(world, query.claims, root);
  Unroller unroller(world, traps, query.effort);
  runFromAnyState(world, unroller, *body);

  Decider decider(world, query.effort);
  return answerEach(query.claims.size(), unroller, decider, [&](std::size_t claim) {
    if (!traps.isAboutCode(claim))
      return solving::Result();
    solving::Result result = decider.refute(traps.breachesOf(claim));
    if (traps.breachesOf(claim).empty())
      result.method = traps.hasPlaceToBreak(claim) ? solving::Method::Ranges : solving::Method::NoPath;
    return result;
  });
}

solving::Answer Checker::settleMutant(const solving::Query &query, Divergence::Depth depth) {
  const solving::Claim &claim = query.claims[0];
  const Function *copy = code_.copyWith(*claim.mutant);
  const Body *body = copy ? code_.bodyOf(*copy) : nullptr;
  if (!body)
    return {.results = {solving::Result()}};
  World world(code_, *terms_, query.script ? Mode::Replay : Mode::Proof);
  Traps traps(world, {}, nullptr);
  Divergence divergence(world, *claim.mutant, depth);
  Unroller unroller(world, traps, query.effort);
  unroller.mutate(divergence, code_.functionOf(claim.counter), copy);
  std::vector<Input> inputs;
  if (query.script)
    inputs = Player(world, unroller).play(*query.script);
  else
    runFromAnyState(world, unroller, *body);
  Decider decider(world, query.effort);
  return answerEach(1, unroller, decider, [&](std::size_t) {
    solving::Result result =
        query.script ? decider.satisfy(divergence.breaches(), inputs) : decider.refute(divergence.breaches());
    result.method = depth == Divergence::Depth::Effects ? solving::Method::Effects : solving::Method::Solver;
    return result;
  });
}

solving::Answer Checker::replay(const solving::Query &query) {
  World world(code_, *terms_, Mode::Replay);
  Traps traps(world, query.claims, nullptr);
  Unroller unroller(world, traps, query.effort);
  const std::vector<Input> inputs = Player(world, unroller).play(*query.script);
  traps.end(world.paths.root(), {});
  Decider decider(world, query.effort);
  return answerEach(query.claims.size(), unroller, decider,
                    [&](std::size_t claim) { return decider.satisfy(traps.breachesOf(claim), inputs); });
}

} // namespace allele::solve
