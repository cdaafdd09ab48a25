#include "driver/solve/Decider.h"

#include <deque>

using namespace llvm;

namespace allele::solve {
namespace {

using solving::Verdict;

/// Z3's general solver starts in a tenth of the time that bit-blasting does, and is slower from then on. So
/// it gets this many steps first.
constexpr std::uint64_t kStepsOfQuickTry = 6000;
// What starting each costs, however small the formula.
constexpr std::uint64_t kStepsToStartQuickly = 400;
constexpr std::uint64_t kStepsToStartBlasting = 9000;
/// Of multiplying or dividing by a constant.
constexpr unsigned kSizeOfScaling = 4;
constexpr std::size_t kMostAlternatives = 8;

/// It takes floating point as well.
Z3_tactic makeBlaster(Z3_context context) {
  Z3_tactic all = nullptr;
  for (const char *name : {"simplify", "propagate-values", "fpa2bv", "simplify", "bit-blast", "sat"}) {
    Z3_tactic next = Z3_mk_tactic(context, name);
    Z3_tactic_inc_ref(context, next);
    if (all) {
      Z3_tactic both = Z3_tactic_and_then(context, all, next);
      Z3_tactic_inc_ref(context, both);
      Z3_tactic_dec_ref(context, all);
      Z3_tactic_dec_ref(context, std::exchange(next, both));
    }
    all = next;
  }
  return all;
}

std::uint32_t stepsSoFar(Z3_context context, Z3_solver solver) {
  Z3_stats statistics = Z3_solver_get_statistics(context, solver);
  Z3_stats_inc_ref(context, statistics);
  std::uint32_t steps = 0;
  for (unsigned index = 0; index < Z3_stats_size(context, statistics); ++index)
    if (StringRef(Z3_stats_get_key(context, statistics, index)) == "rlimit count")
      steps = Z3_stats_get_uint_value(context, statistics, index);
  Z3_stats_dec_ref(context, statistics);
  return steps;
}

SmallVector<Z3_ast, 3> operandsOf(Z3_context context, Z3_ast formula) {
  SmallVector<Z3_ast, 3> operands;
  Z3_app application = Z3_to_app(context, formula);
  for (unsigned index = 0; index < Z3_get_app_num_args(context, application); ++index)
    operands.push_back(Z3_get_app_arg(context, application, index));
  return operands;
}

Z3_decl_kind kindOf(Z3_context context, Z3_ast formula) {
  return Z3_get_decl_kind(context, Z3_get_app_decl(context, Z3_to_app(context, formula)));
}

/// As Effort::formulaSize counts.
unsigned sizeOf(Z3_context context, Z3_ast formula) {
  switch (kindOf(context, formula)) {
  case Z3_OP_FPA_ADD:
  case Z3_OP_FPA_SUB:
  case Z3_OP_FPA_ROUND_TO_INTEGRAL:
    return 100;
  case Z3_OP_FPA_MUL:
    return 300;
  case Z3_OP_FPA_DIV:
  case Z3_OP_FPA_SQRT:
    return 800;
  case Z3_OP_BMUL:
  case Z3_OP_BUDIV:
  case Z3_OP_BSDIV:
  case Z3_OP_BUREM:
  case Z3_OP_BSREM:
    return Z3_is_numeral_ast(context, operandsOf(context, formula)[1])
               ? kSizeOfScaling
               : 3 * Z3_get_bv_sort_size(context, Z3_get_sort(context, formula));
  case Z3_OP_NOT:
  case Z3_OP_EXTRACT:
  case Z3_OP_ZERO_EXT:
  case Z3_OP_SIGN_EXT:
    return 0;
  default:
    return operandsOf(context, formula).empty() ? 0 : 1;
  }
}

} // namespace

Decider::Decider(World &world, const solving::Effort &effort)
    : world_(world), context_(world.terms.context()), effort_(effort) {}

Decider::~Decider() {
  if (model_)
    Z3_model_dec_ref(context_, model_);
  if (quickSolver_)
    Z3_solver_dec_ref(context_, quickSolver_);
  if (blaster_)
    Z3_tactic_dec_ref(context_, blaster_);
}

solving::Result Decider::refute(std::span<const Breach> breaches) {
  solving::Result result{.verdict = Verdict::Proved};
  stepsLeft_ = effort_.solverSteps;
  for (const Breach &breach : breaches) {
    const Path *dead = breach.path;
    while (dead && !deadPaths_.contains(dead))
      dead = dead->parent;
    std::vector<std::uint32_t> lines = deadPaths_.lookup(dead);
    if (!dead && stepsLeft_ == 0)
      return {.verdict = Verdict::TooHard};
    if (!dead) {
      std::vector<Constraint> constraints = constraintsOf(breach);
      const Z3_lbool answer = decide(constraints, {});
      if (answer != Z3_L_FALSE)
        return {.verdict = answer == Z3_L_TRUE && keptSize_ < effort_.formulaSize && replaced_.empty()
                               ? Verdict::Undecided
                               : Verdict::TooHard};
      for (const Constraint &constraint : constraints)
        if (constraint.isIncluded && constraint.line != 0)
          lines.push_back(constraint.line);
      // Only what came before the path began may be assumed for all of it.
      if (breach.condition.isTrue() && none_of(constraints, [](const Constraint &constraint) {
            return constraint.isIncluded && constraint.isAssumption;
          }))
        deadPaths_[breach.path] = lines;
    }
    append_range(result.lines, lines);
  }
  llvm::sort(result.lines);
  result.lines.erase(llvm::unique(result.lines), result.lines.end());
  return result;
}

solving::Result Decider::satisfy(std::span<const Breach> breaches, std::span<const Input> inputs) {
  solving::Result result;
  stepsLeft_ = effort_.solverSteps;
  for (const Breach &breach : breaches.last(std::min(breaches.size(), kMostAlternatives))) {
    std::vector<Constraint> constraints = constraintsOf(breach);
    const Z3_lbool answer = decide(constraints, inputs);
    if (answer == Z3_L_UNDEF)
      return {.verdict = Verdict::TooHard};
    if (answer == Z3_L_FALSE)
      continue;
    result.verdict = Verdict::Broken;
    for (const Input &input : inputs) {
      Z3_ast value = nullptr;
      Z3_model_eval(context_, model_, input.variable.formula, true, &value);
      Z3_get_numeral_uint64(context_, value, &result.inputs.emplace_back());
    }
    break;
  }
  return result;
}

/// The nearest come first.
std::vector<Decider::Constraint> Decider::constraintsOf(const Breach &breach) {
  Terms &terms = world_.terms;
  std::vector<Constraint> constraints;
  if (!breach.condition.isTrue())
    constraints.push_back({.formula = breach.condition.formula});
  for (const Path *path = breach.path; path->parent; path = path->parent)
    constraints.push_back({.formula = terms.asTruth(path->condition), .line = path->line});
  DenseSet<Z3_ast> seen;
  for (const auto &[path, holds, line] :
       reverse(ArrayRef(world_.assumptions).take_front(breach.assumptionsBefore)))
    if (const Term implied = terms.either(terms.negate(world_.paths.given(path, breach.path)), holds);
        !implied.isTrue() && seen.insert(terms.asTruth(implied)).second)
      constraints.push_back({.formula = terms.asTruth(implied), .line = line, .isAssumption = true});
  work_ += 4 * (constraints.size() + breach.assumptionsBefore);
  return constraints;
}

std::vector<Z3_ast> Decider::fixOtherInputs(std::span<const Constraint> constraints,
                                            std::span<const Input> inputs) {
  const auto violated =
      effort_.onlyInput == 0
          ? constraints.end()
          : find_if(constraints, [&](const Constraint &constraint) { return !holds(constraint.formula); });
  if (violated == constraints.end())
    return {};
  std::vector<const Input *> relevant;
  for (const Input &input : reverse(inputs))
    if ((signatureOf(input.variable.formula) & signatureOf(violated->formula)).any())
      relevant.push_back(&input);
  std::vector<Z3_ast> equations;
  for (const Input &input : inputs)
    if (relevant.empty() || &input != relevant[(effort_.onlyInput - 1) % relevant.size()])
      equations.push_back(world_.terms.equal(input.variable, {input.usual}).formula);
  return equations;
}

Z3_lbool Decider::decide(std::vector<Constraint> &constraints, std::span<const Input> inputs) {
  const bool isProof = world_.mode == Mode::Proof;
  visited_.clear();
  replaced_.clear();
  replacements_.clear();
  keptSize_ = 0;
  needsBlasting_ = !isProof;
  setModel(Z3_mk_model(context_), inputs);
  std::vector<Z3_ast> included = fixOtherInputs(constraints, inputs);
  Signature mentioned;
  for (std::size_t most = 1;; most += (most + 1) / 2) {
    const std::size_t before = included.size();
    for (Constraint &constraint : constraints) {
      if (included.size() == before + most ||
          (keptSize_ >= effort_.formulaSize && isProof && !included.empty()))
        break;
      // A condition that shares no variable with the rest cannot help to contradict them. If it is false by
      // itself, that is for the goal that it leads to to show.
      if (constraint.isIncluded ||
          (isProof && !included.empty() && (signatureOf(constraint.formula) & mentioned).none()) ||
          ((!isProof || !included.empty()) && holds(abstracted(constraint.formula))))
        continue;
      if (isProof) {
        mentioned |= signatureOf(constraint.formula);
        abstractFarParts(constraint.formula);
      }
      constraint.isIncluded = true;
      included.push_back(abstracted(constraint.formula));
    }
    if (included.size() == before)
      return Z3_L_TRUE;
    if (const Z3_lbool answer = check(included, inputs); answer != Z3_L_TRUE)
      return answer;
  }
}

Z3_solver Decider::quickSolver() {
  if (!quickSolver_) {
    quickSolver_ = Z3_mk_simple_solver(context_);
    Z3_solver_inc_ref(context_, quickSolver_);
  }
  return quickSolver_;
}

Z3_lbool Decider::check(std::span<const Z3_ast> formulas, std::span<const Input> inputs) {
  const auto run = [&](Z3_solver solver, std::uint64_t mostSteps, std::uint64_t stepsToStart) {
    Z3_solver_inc_ref(context_, solver);
    Z3_solver_push(context_, solver);
    Z3_params limits = Z3_mk_params(context_);
    Z3_params_inc_ref(context_, limits);
    Z3_params_set_uint(context_, limits, Z3_mk_string_symbol(context_, "rlimit"), mostSteps);
    Z3_solver_set_params(context_, solver, limits);
    Z3_params_dec_ref(context_, limits);
    for (Z3_ast formula : formulas)
      Z3_solver_assert(context_, solver, formula);

    const std::uint32_t before = stepsSoFar(context_, solver);
    const Z3_lbool answer = Z3_solver_check(context_, solver);
    const std::uint64_t steps = stepsSoFar(context_, solver) - before + stepsToStart;
    work_ += steps;
    stepsLeft_ -= std::min(stepsLeft_, steps);
    if (answer == Z3_L_TRUE)
      setModel(Z3_solver_get_model(context_, solver), inputs);
    Z3_solver_pop(context_, solver, 1);
    Z3_solver_dec_ref(context_, solver);
    return answer;
  };
  Z3_lbool answer = Z3_L_UNDEF;
  if (stepsLeft_ != 0 && !needsBlasting_)
    answer = run(quickSolver(), kStepsOfQuickTry, kStepsToStartQuickly);
  needsBlasting_ = answer == Z3_L_UNDEF;
  if (stepsLeft_ < kStepsToStartBlasting || !needsBlasting_)
    return answer;
  blaster_ = blaster_ ? blaster_ : makeBlaster(context_);
  return run(Z3_mk_solver_from_tactic(context_, blaster_), stepsLeft_, kStepsToStartBlasting);
}

/// An input that no constraint has touched keeps its value.
void Decider::setModel(Z3_model model, std::span<const Input> inputs) {
  Z3_model_inc_ref(context_, model);
  if (Z3_model before = std::exchange(model_, model))
    Z3_model_dec_ref(context_, before);
  for (const auto &[variable, usual] : inputs)
    if (Z3_func_decl name = Z3_get_app_decl(context_, Z3_to_app(context_, variable.formula));
        !Z3_model_has_interp(context_, model, name))
      Z3_add_const_interp(context_, model, name, world_.terms.asBits({usual}));
}

bool Decider::holds(Z3_ast formula) {
  Z3_ast value = nullptr;
  work_ += 20;
  return Z3_model_eval(context_, model_, formula, true, &value) &&
         Z3_get_bool_value(context_, value) == Z3_L_TRUE;
}

const Decider::Signature &Decider::signatureOf(Z3_ast formula) {
  for (std::vector<Z3_ast> pending = {formula}; !pending.empty();) {
    Z3_ast next = pending.back();
    if (signatures_.contains(next)) {
      pending.pop_back();
      continue;
    }
    Signature signature;
    const std::size_t waiting = pending.size();
    for (Z3_ast operand : operandsOf(context_, next))
      if (const auto known = signatures_.find(operand); known != signatures_.end())
        signature |= known->second;
      else
        pending.push_back(operand);
    if (kindOf(context_, next) == Z3_OP_UNINTERPRETED)
      signature.set(variables_++ % signature.size());
    if (pending.size() == waiting)
      signatures_[next] = signature;
    ++work_;
  }
  return signatures_[formula];
}

/// Breadth first, so that those which are kept are the nearest.
void Decider::abstractFarParts(Z3_ast formula) {
  for (std::deque<Z3_ast> pending = {formula}; !pending.empty(); pending.pop_front()) {
    Z3_ast next = pending.front();
    if (!visited_.insert(next).second)
      continue;
    ++work_;
    if (const unsigned size = sizeOf(context_, next); keptSize_ + size <= effort_.formulaSize) {
      keptSize_ += size;
      // The quick solver does not count the steps of building such circuits.
      needsBlasting_ |= size > kSizeOfScaling ||
                        (size == kSizeOfScaling && kindOf(context_, next) != Z3_OP_BMUL) ||
                        Z3_get_sort_kind(context_, Z3_get_sort(context_, next)) == Z3_FLOATING_POINT_SORT;
      append_range(pending, operandsOf(context_, next));
    } else {
      replaced_.push_back(next);
      replacements_.push_back(Z3_mk_fresh_const(context_, "any", Z3_get_sort(context_, next)));
    }
  }
}

Z3_ast Decider::abstracted(Z3_ast formula) {
  return replaced_.empty()
             ? formula
             : Z3_substitute(context_, formula, replaced_.size(), replaced_.data(), replacements_.data());
}

} // namespace allele::solve
