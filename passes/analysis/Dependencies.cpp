#include "passes/analysis/Dependencies.h"

#include "passes/analysis/Metadata.h"
#include "passes/analysis/Symbols.h"
#include "runtime/model/Code.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <map>
#include <set>

using namespace llvm;

namespace allele::analysis {
namespace {

using model::EdgeKind;
using model::VertexId;
using model::VertexKind;

class Builder {
public:
  Builder(Module &module, model::Graph declared) : module_(module), declared_(std::move(declared)) {
    for (const VertexId id : declared_.vertices.ids())
      if (declared_.vertices[id].kind == VertexKind::Method)
        methods_[declared_.vertices[id].key] = id;
  }

  model::Graph build() {
    for (const VertexId id : declared_.vertices.ids())
      if (const Function *function = definitionOf(id)) {
        keep(id);
        addCalls(*function, id);
      }
    for (const model::Edge &edge : declared_.edges)
      if (definitionOf(edge.kind == EdgeKind::HasMethod ? edge.to : edge.from))
        add(edge);
    for (const model::Edge &edge : declared_.edges)
      if (edge.kind == EdgeKind::HasField && kept_.contains(edge.to))
        keep(edge.from);
    for (const model::Edge &edge : declared_.edges)
      if (edge.kind == EdgeKind::HasField && kept_.contains(edge.from))
        add(edge);
    return std::move(graph_);
  }

private:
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
      for (const Function *callee : calleesOf(*pending.pop_back_val())) {
        if (!seen.insert(callee).second)
          continue;
        if (const std::optional<VertexId> to = methodOf(*callee))
          add({EdgeKind::Calls, from, *to});
        else
          pending.push_back(callee);
      }
  }

  const std::vector<const Function *> &calleesOf(const Function &function) {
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

  VertexId keep(VertexId id) {
    const auto [entry, isNew] = kept_.try_emplace(id);
    if (isNew) {
      model::Vertex vertex = declared_.vertices[id];
      if (const Function *function = definitionOf(id))
        vertex.key = keyOf(*function);
      entry->second = graph_.vertices.add(std::move(vertex));
    }
    return entry->second;
  }

  void add(const model::Edge &edge) {
    if (added_.emplace(edge.from, edge.to).second)
      graph_.edges.push_back({edge.kind, keep(edge.from), keep(edge.to), edge.writes});
  }

  Module &module_;
  model::Graph declared_;
  model::Graph graph_;
  StringMap<VertexId> methods_;
  std::map<const Function *, std::vector<const Function *>> callees_;
  std::map<VertexId, VertexId> kept_;
  std::set<std::pair<VertexId, VertexId>> added_;
};

} // namespace

model::Graph takeDependencyGraph(Module &module) {
  NamedMDNode *metadata = module.getNamedMetadata(kDeclarationsMetadata);
  if (!metadata)
    return {};
  model::Graph declared =
      model::decodeCode(cast<MDString>(metadata->getOperand(0)->getOperand(0))->getString()).graph;
  metadata->eraseFromParent();
  return Builder(module, std::move(declared)).build();
}

} // namespace allele::analysis
