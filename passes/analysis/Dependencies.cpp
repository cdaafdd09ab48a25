#include "passes/analysis/Dependencies.h"

#include "passes/analysis/DataFlow.h"
#include "passes/analysis/Metadata.h"
#include "passes/analysis/Symbols.h"
#include "runtime/model/Code.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <map>

using namespace llvm;

namespace allele::analysis {
namespace {

using model::EdgeKind;
using model::isSet;
using model::kNo;
using model::VertexId;
using model::VertexKind;

/// What follows the last "::" of a name.
StringRef lastPartOf(StringRef name) {
  return name.substr(name.rfind(':') + 1);
}

/// LLVM makes a name unique by adding digits, and a local static's by adding a dot before them.
bool isNumbered(StringRef name, StringRef stem) {
  return name.consume_front(stem) && name.ltrim('.').find_first_not_of("0123456789") == StringRef::npos;
}

class Builder : FlowScope {
public:
  Builder(Module &module, model::Graph declared) : module_(module), declared_(std::move(declared)) {
    for (const VertexId id : declared_.vertices.ids())
      if (declared_.vertices[id].kind == VertexKind::Method)
        methods_[declared_.vertices[id].key] = id;
    leaving_.rows.resize(declared_.vertices.size());
    for (const model::Edge &edge : declared_.edges)
      leaving_[edge.from].push_back(edge);
    kept_.rows.assign(declared_.vertices.size(), kNo<VertexId>);
  }

  model::Graph build(std::span<const Plan> plans) {
    for (const VertexId id : declared_.vertices.ids())
      if (const Function *function = definitionOf(id)) {
        keep(id);
        addCalls(*function, id);
      }
    for (const model::Edge &edge : declared_.edges)
      if (definitionOf(edge.kind == EdgeKind::HasMethod ? edge.to : edge.from) ||
          (edge.kind == EdgeKind::Calls && definitionOf(edge.to)))
        add(edge);
    for (const model::Edge &edge : declared_.edges)
      if (edge.kind == EdgeKind::HasField && isSet(kept_[edge.to]))
        keep(edge.from);
    for (const model::Edge &edge : declared_.edges)
      if (is_contained({EdgeKind::HasField, EdgeKind::Inherits, EdgeKind::Contains}, edge.kind) &&
          isSet(kept_[edge.from]))
        add(edge);
    for (const model::Edge &edge : declared_.edges)
      if (isSet(kept_[edge.from]) && isSet(kept_[edge.to]))
        add(edge);
    for (const Plan &plan : plans)
      if (const std::optional<VertexId> method = plan.function ? methodOf(*plan.function) : std::nullopt)
        addBody(plan, *method);
    return std::move(graph_);
  }

private:
  void addBody(const Plan &plan, VertexId method) {
    current_ = method;
    const Signature signature = signatureOf(method);
    std::vector<VertexId> conditions;
    for (const auto [index, condition] : enumerate(plan.conditions)) {
      const model::Outcome &outcome = plan.model.outcomes[condition.outcome];
      const bool isSwitch = outcome.site && plan.model.sites[*outcome.site].kind == model::SiteKind::Switch;
      conditions.push_back(
          graph_.vertices.add({.kind = VertexKind::Condition,
                               .key = model::conditionKey(plan.model.key, index),
                               .name = isSwitch               ? "switch"
                                       : outcome.text.empty() ? "comparison"
                                                              : outcome.text,
                               .file = plan.model.file,
                               .line = isSwitch ? plan.model.sites[*outcome.site].line : outcome.line}));
      addEdge(EdgeKind::Declares, signature.method, conditions.back());
    }
    addDataFlow(plan, signature, conditions, *this);
  }

  Signature signatureOf(VertexId method) {
    Signature signature{.method = keep(method)};
    for (const model::Edge &edge : leaving_[method])
      if (edge.kind == EdgeKind::Declares && declared_.vertices[edge.to].kind == VertexKind::Result)
        signature.result = kept_[edge.to];
      else if (edge.kind == EdgeKind::Declares)
        signature.parameters.push_back(kept_[edge.to]);
    signature.hasReceiver =
        !signature.parameters.empty() && graph_.vertices[signature.parameters[0]].name.ends_with("(this)");
    return signature;
  }

  /// Of the variables that the function accesses, the one whose name fits best.
  template <class Rating>
  VertexId findVariable(VertexKind kind, Rating rate) {
    VertexId best = kNo<VertexId>;
    std::size_t bestRating = 0;
    for (const model::Edge &edge : leaving_[current_])
      if (const model::Vertex &vertex = declared_.vertices[edge.to]; vertex.kind == kind)
        if (const std::size_t rating = rate(StringRef(vertex.name)); rating > bestRating) {
          bestRating = rating;
          best = keep(edge.to);
        }
    return best;
  }

  VertexId fieldAt(const GetElementPtrInst &address) override {
    const auto *record = dyn_cast<StructType>(address.getSourceElementType());
    if (!record || !record->hasName() || address.getNumIndices() != 2)
      return kNo<VertexId>;
    return findVariable(VertexKind::Field, [&](StringRef name) -> std::size_t {
      const auto [owner, field] = name.rsplit("::");
      return isNumbered(address.getName(), field)
                 ? 2 * field.size() + record->getName().contains(lastPartOf(owner))
                 : 0;
    });
  }

  VertexId globalAt(const GlobalVariable &global) override {
    const std::string readable = readableName(global.getName());
    // C calls a function's own static "function.name".
    const StringRef own = lastPartOf(readable);
    const StringRef inner = own.split('.').second;
    return findVariable(VertexKind::Global, [&](StringRef name) -> std::size_t {
      const StringRef stem = lastPartOf(name);
      return name == readable ? 2 : isNumbered(own, stem) || isNumbered(inner, stem);
    });
  }

  VertexId wordAt(const GlobalVariable &global) override {
    constexpr std::size_t kLongestWord = 40;
    StringRef text;
    if (!global.hasPrivateLinkage() || !getConstantStringInfo(&global, text) || text.empty() ||
        text.size() > kLongestWord || text.contains(' '))
      return kNo<VertexId>;
    const auto [entry, isNew] = words_.try_emplace(text);
    if (isNew)
      entry->second =
          graph_.vertices.add({.kind = VertexKind::Word, .key = ("\"" + text).str(), .name = text.str()});
    return entry->second;
  }

  /// The IR does not say which method a virtual call is of, so it is taken for each that has as many
  /// parameters.
  std::vector<Signature> calleesOf(const CallBase &call) override {
    std::vector<Signature> callees;
    if (const auto *callee = dyn_cast<Function>(call.getCalledOperand()->stripPointerCastsAndAliases())) {
      if (const std::optional<VertexId> method = methodOf(*callee))
        callees.push_back(signatureOf(*method));
      return callees;
    }
    for (const model::Edge &edge : leaving_[current_])
      if (edge.kind == EdgeKind::Calls)
        if (Signature callee = signatureOf(edge.to);
            callee.parameters.size() + call.hasStructRetAttr() == call.arg_size())
          callees.push_back(std::move(callee));
    return callees;
  }

  bool mayWrite(VertexId variable) override {
    return !graph_.vertices[variable].isState() || any_of(leaving_[current_], [&](const model::Edge &edge) {
      return kept_[edge.to] == variable && edge.writes;
    });
  }

  void addEdge(EdgeKind kind, VertexId from, VertexId to) override {
    if (added_.insert({model::indexOf(kind), model::indexOf(from), model::indexOf(to)}).second)
      graph_.edges.push_back({kind, from, to});
  }

  const Function *definitionOf(VertexId id) const {
    const model::Vertex &vertex = declared_.vertices[id];
    const Function *function = vertex.kind == VertexKind::Method ? module_.getFunction(vertex.key) : nullptr;
    return function && !function->isDeclaration() ? function : nullptr;
  }

  /// All the variants of a constructor or destructor stand for the base one: C2 or D2 in the symbol.
  std::optional<VertexId> methodOf(const Function &function) const {
    const StringRef symbol = function.getName();
    auto found = methods_.find(symbol);
    for (std::size_t at = 1; found == methods_.end() && at < symbol.size(); ++at)
      if (is_contained({"C1", "D0", "D1"}, symbol.substr(at - 1, 2)))
        found = methods_.find(symbol.take_front(at).str() + '2' + symbol.drop_front(at + 1).str());
    return found == methods_.end() ? std::nullopt : std::optional(found->second);
  }

  /// Looks through code that is not the subject's, as from std::sort to a comparator.
  void addCalls(const Function &caller, VertexId from) {
    SmallPtrSet<const Function *, 32> seen;
    for (SmallVector<const Function *> pending{&caller}; !pending.empty();)
      for (const Function *callee : directCalleesOf(*pending.pop_back_val())) {
        if (!seen.insert(callee).second)
          continue;
        if (const std::optional<VertexId> to = methodOf(*callee))
          add({EdgeKind::Calls, from, *to});
        else
          pending.push_back(callee);
      }
  }

  const std::vector<const Function *> &directCalleesOf(const Function &function) {
    const auto [entry, isNew] = callees_.try_emplace(&function);
    if (isNew)
      for (const Instruction &instruction : instructions(function))
        if (const auto *call = dyn_cast<CallBase>(&instruction))
          if (const auto *callee =
                  dyn_cast<Function>(call->getCalledOperand()->stripPointerCastsAndAliases());
              callee && !callee->isIntrinsic())
            entry->second.push_back(callee);
    return entry->second;
  }

  /// A method comes with its parameters and its result.
  VertexId keep(VertexId id) {
    if (isSet(kept_[id]))
      return kept_[id];
    model::Vertex vertex = declared_.vertices[id];
    if (const Function *function = definitionOf(id))
      vertex.key = keyOf(*function);
    kept_[id] = graph_.vertices.add(vertex);
    std::size_t index = 0;
    for (const model::Edge &edge : leaving_[id])
      if (edge.kind == EdgeKind::Declares) {
        model::Vertex &part = graph_.vertices[keep(edge.to)];
        part.key = part.kind == VertexKind::Result ? model::resultKey(vertex.key)
                                                   : model::parameterKey(vertex.key, index++);
        add(edge);
      }
    return kept_[id];
  }

  void add(const model::Edge &edge) {
    const VertexId from = keep(edge.from);
    const VertexId to = keep(edge.to);
    const std::size_t place = graph_.edges.size();
    addEdge(edge.kind, from, to);
    if (place < graph_.edges.size())
      graph_.edges[place].writes = edge.writes;
  }

  Module &module_;
  model::Graph declared_;
  model::Graph graph_;
  StringMap<VertexId> methods_;
  StringMap<VertexId> words_;
  std::map<const Function *, std::vector<const Function *>> callees_;
  // By the vertices of `declared_`.
  model::Table<VertexId, std::vector<model::Edge>> leaving_;
  model::Table<VertexId, VertexId> kept_;
  VertexId current_ = kNo<VertexId>;
  DenseSet<std::tuple<unsigned, unsigned, unsigned>> added_;
};

} // namespace

model::Code takeDeclarations(Module &module) {
  NamedMDNode *metadata = module.getNamedMetadata(kDeclarationsMetadata);
  if (!metadata)
    return {};
  model::Code declared =
      model::decodeCode(cast<MDString>(metadata->getOperand(0)->getOperand(0))->getString());
  metadata->eraseFromParent();
  return declared;
}

model::Graph makeDependencyGraph(Module &module, model::Graph declared, std::span<const Plan> plans) {
  return declared.vertices.empty() ? model::Graph() : Builder(module, std::move(declared)).build(plans);
}

} // namespace allele::analysis
