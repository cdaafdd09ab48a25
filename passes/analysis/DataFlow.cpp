#include "passes/analysis/DataFlow.h"

#include <llvm/ADT/SparseBitVector.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <deque>

using namespace llvm;

namespace allele::analysis {
namespace {

using model::EdgeKind;
using model::isSet;
using model::VertexId;

/// Of indices of Memory.
using Set = SparseBitVector<256>;

/// Each round follows values one assignment further against the order of the text.
constexpr unsigned kMostRounds = 4;
/// In generated code one local can be set under thousands of conditions, and tested by as many.
constexpr unsigned kMostInputs = 256;

struct Facts {
  Set inputs;  // the vertices that the value is computed from
  Set targets; // the places that it may point into
};

/// A vertex, or else a local variable.
struct Memory {
  VertexId vertex = model::kNo<VertexId>;
  Facts contents;
};

/// The parameters that an argument may be for. The ABI passes some in two arguments, and some in none.
ArrayRef<VertexId> parametersAt(const Signature &signature, std::size_t argument, std::size_t argumentCount) {
  const std::size_t count = signature.parameters.size();
  const std::size_t first = argument - std::min(argument, argumentCount - std::min(argumentCount, count));
  const std::size_t end = std::min(count, argument + 1 + count - std::min(argumentCount, count));
  return ArrayRef(signature.parameters).slice(std::min(first, end), end - std::min(first, end));
}

bool isBookkeeping(const Instruction &instruction) {
  const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  if (intrinsic && intrinsic->getType()->isVoidTy())
    return !isa<MemIntrinsic>(intrinsic);
  // Checked arithmetic is part of its check, and still gives the value.
  return isPartOfCheck(instruction) &&
         !isa<WithOverflowInst, ExtractValueInst, GetElementPtrInst>(instruction);
}

class Tracer {
public:
  Tracer(const Plan &plan, const Signature &signature, ArrayRef<VertexId> conditions, FlowScope &scope)
      : plan_(plan), signature_(signature), conditions_(conditions), scope_(scope) {}

  void run() {
    bindArguments();
    for (unsigned round = 0; round < kMostRounds && std::exchange(hasGrown_, false); ++round)
      visitAll();
    isLastRound_ = true;
    visitAll();
    for (const auto [condition, vertex] : zip(plan_.conditions, conditions_)) {
      for (const Value *value : condition.values)
        connect(factsOf(value).inputs, vertex);
      for (const std::uint32_t parent : plan_.model.outcomes[condition.outcome].parents)
        if (const VertexId controller = conditionOf(parent); isSet(controller))
          scope_.addEdge(EdgeKind::Controls, controller, vertex);
    }
  }

private:
  void visitAll() {
    for (const Instruction &instruction : instructions(*plan_.function))
      if (!isBookkeeping(instruction))
        visit(instruction);
  }

  VertexId conditionOf(std::uint32_t outcome) const {
    const std::optional<std::uint32_t> condition = plan_.model.outcomes[outcome].condition;
    return condition ? conditions_[*condition] : model::kNo<VertexId>;
  }

  bool isReceiver(VertexId vertex) const {
    return signature_.hasReceiver && vertex == signature_.parameters[0];
  }
  bool isCondition(VertexId vertex) const { return binary_search(conditions_, vertex); }

  unsigned placeOf(VertexId vertex) {
    const auto [entry, isNew] = places_.try_emplace(model::indexOf(vertex), memory_.size());
    if (isNew) {
      Memory &memory = memory_.emplace_back(Memory{.vertex = vertex});
      memory.contents.inputs.set(entry->second);
      memory.contents.targets.set(entry->second);
    }
    return entry->second;
  }

  void add(Facts &facts, VertexId vertex) {
    const unsigned place = placeOf(vertex);
    facts.inputs.set(place);
    facts.targets.set(place);
  }

  Facts &factsOf(const Value *value) {
    if (isa<Constant>(value))
      value = value->stripInBoundsOffsets();
    const auto [entry, isNew] = indices_.try_emplace(value, facts_.size());
    if (!isNew)
      return facts_[entry->second];
    Facts &facts = facts_.emplace_back();
    if (isa<AllocaInst>(value)) {
      facts.targets.set(memory_.size());
      memory_.emplace_back();
    } else if (const auto *global = dyn_cast<GlobalVariable>(value)) {
      if (const VertexId word = scope_.wordAt(*global); isSet(word)) {
        facts.inputs.set(placeOf(word));
        words_ |= facts.inputs;
      } else if (const VertexId vertex =
                     global->isConstant() ? model::kNo<VertexId> : scope_.globalAt(*global);
                 isSet(vertex)) {
        add(facts, vertex);
      }
    }
    return facts;
  }

  void bindArguments() {
    const bool hasSlot = plan_.function->hasStructRetAttr();
    for (const Argument &argument : plan_.function->args())
      if (!argument.hasStructRetAttr())
        for (const VertexId parameter :
             parametersAt(signature_, argument.getArgNo() - hasSlot, plan_.function->arg_size() - hasSlot))
          add(factsOf(&argument), parameter);
      else if (isSet(signature_.result))
        factsOf(&argument).targets.set(placeOf(signature_.result));
  }

  /// The value, and for a pointer what it points at.
  Set allOf(const Value *value) {
    const Facts &facts = factsOf(value);
    Set all = facts.inputs;
    for (const unsigned place : facts.targets)
      all |= memory_[place].contents.inputs;
    return all;
  }

  Set controllersOf(const BasicBlock *block) {
    Set controllers;
    if (const auto found = plan_.controllers.find(block); found != plan_.controllers.end())
      for (const std::uint32_t outcome : found->second)
        if (const VertexId condition = conditionOf(outcome); isSet(condition))
          controllers.set(placeOf(condition));
    return controllers;
  }

  void connect(const Set &inputs, VertexId to) {
    for (const unsigned place : isLastRound_ ? inputs : Set())
      if (const VertexId from = memory_[place].vertex; from != to && !isReceiver(from))
        scope_.addEdge(isCondition(from) ? EdgeKind::Controls : EdgeKind::Flows, from, to);
  }

  /// A constant that is stored says only which way the code went, so it takes its inputs from there.
  void write(const Value *address, const Facts &value, const BasicBlock *block, bool isGuess = false) {
    Set inputs = value.inputs;
    const Set controllers = controllersOf(block);
    if (inputs.empty())
      inputs = controllers;
    for (const unsigned place : Set(factsOf(address).targets)) {
      Memory &memory = memory_[place];
      if (!isSet(memory.vertex)) {
        if (memory.contents.inputs.count() < kMostInputs)
          hasGrown_ |= memory.contents.inputs |= inputs;
        hasGrown_ |= memory.contents.targets |= value.targets;
      } else if (isLastRound_ && !isReceiver(memory.vertex) && (!isGuess || scope_.mayWrite(memory.vertex))) {
        connect(inputs | controllers, memory.vertex);
      }
    }
  }

  void visit(const Instruction &instruction) {
    Facts &facts = factsOf(&instruction);
    const auto *address = dyn_cast<GetElementPtrInst>(&instruction);
    if (const VertexId field = address ? scope_.fieldAt(*address) : model::kNo<VertexId>; isSet(field)) {
      add(facts, field);
    } else if (const auto *load = dyn_cast<LoadInst>(&instruction)) {
      facts.inputs |= allOf(load->getPointerOperand());
      for (const unsigned place :
           load->getType()->isPointerTy() ? factsOf(load->getPointerOperand()).targets : Set())
        facts.targets |= memory_[place].contents.targets;
    } else if (const auto *store = dyn_cast<StoreInst>(&instruction)) {
      write(store->getPointerOperand(), factsOf(store->getValueOperand()), store->getParent());
    } else if (const auto *call = dyn_cast<CallBase>(&instruction)) {
      visitCall(*call, facts);
    } else if (const auto *exit = dyn_cast<ReturnInst>(&instruction)) {
      if (exit->getReturnValue() && isSet(signature_.result))
        connect(allOf(exit->getReturnValue()), signature_.result);
    } else if (!instruction.isTerminator() && !isa<AllocaInst>(instruction)) {
      combine(instruction, facts);
    }
  }

  void combine(const Instruction &instruction, Facts &facts) {
    for (const Value *operand : instruction.operand_values()) {
      facts.inputs |= factsOf(operand).inputs;
      if (instruction.getType()->isPointerTy())
        facts.targets |= factsOf(operand).targets;
    }
    // As in `a && b`, where `a` only chooses the way in.
    if (const auto *join = dyn_cast<PHINode>(&instruction))
      for (const BasicBlock *block : join->blocks())
        if (const auto *branch = dyn_cast<BranchInst>(block->getTerminator());
            branch && branch->isConditional() && !isPartOfCheck(*branch))
          facts.inputs |= factsOf(branch->getCondition()).inputs;
  }

  void visitCall(const CallBase &call, Facts &facts) {
    const std::vector<Signature> callees = scope_.calleesOf(call);
    for (const Signature &callee : callees)
      passArguments(call, callee, facts);
    if (!callees.empty())
      return;
    if (call.isIndirectCall())
      facts.inputs |= factsOf(call.getCalledOperand()).inputs;
    for (const Value *argument : call.args())
      facts.inputs |= allOf(argument);
    const auto *first = find_if(call.args(), [](const Use &use) { return use->getType()->isPointerTy(); });
    if (first == call.arg_end())
      return;
    if (call.getType()->isPointerTy())
      facts.targets |= factsOf(*first).targets;
    const bool isConstMethod = call.getCalledOperand()->getName().starts_with("_ZNK");
    if (call.hasStructRetAttr() || (!isConstMethod && !call.onlyReadsMemory() && !call.isIndirectCall()))
      write(*first, {.inputs = facts.inputs}, call.getParent(), !isa<MemIntrinsic>(call));
  }

  void passArguments(const CallBase &call, const Signature &callee, Facts &facts) {
    connect(controllersOf(call.getParent()), callee.method);
    if (isSet(callee.result))
      add(facts, callee.result);
    const bool hasSlot = call.hasStructRetAttr();
    // All callers share the Result, so what `settings["width"]` gives is told from the rest here.
    Set given;
    for (const Value *argument : drop_begin(call.args(), hasSlot))
      given |= allOf(argument);
    if (given.intersects(words_))
      facts.inputs |= given;
    if (hasSlot)
      write(call.getArgOperand(0), facts, call.getParent());
    for (std::size_t index = callee.hasReceiver; index + hasSlot < call.arg_size(); ++index) {
      const Value *argument = call.getArgOperand(index + hasSlot);
      for (const VertexId parameter : parametersAt(callee, index, call.arg_size() - hasSlot)) {
        connect(allOf(argument), parameter);
        // The address of a local number is there to be written through.
        if (const auto *local = dyn_cast<AllocaInst>(argument);
            local && !local->getAllocatedType()->isStructTy())
          write(local, Facts(memory_[placeOf(parameter)].contents), call.getParent());
      }
    }
  }

  const Plan &plan_;
  const Signature &signature_;
  ArrayRef<VertexId> conditions_;
  FlowScope &scope_;

  // Both keep references valid as they grow.
  std::deque<Facts> facts_;
  std::deque<Memory> memory_;
  DenseMap<const Value *, unsigned> indices_;
  DenseMap<unsigned, unsigned> places_;
  Set words_;
  bool hasGrown_ = true;
  bool isLastRound_ = false;
};

} // namespace

void addDataFlow(const Plan &plan, const Signature &signature, ArrayRef<VertexId> conditions,
                 FlowScope &scope) {
  Tracer(plan, signature, conditions, scope).run();
}

} // namespace allele::analysis
