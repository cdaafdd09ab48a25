// Which fields, globals, parameters and results go into which, within one function.
#pragma once

#include "passes/analysis/Plan.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

namespace llvm {
class CallBase;
class GetElementPtrInst;
class GlobalVariable;
} // namespace llvm

namespace allele::analysis {

struct Signature {
  model::VertexId method = model::kNo<model::VertexId>;
  std::vector<model::VertexId> parameters;
  model::VertexId result = model::kNo<model::VertexId>;
  bool hasReceiver = false;
};

/// What the IR of one function stands for in the graph.
class FlowScope {
public:
  virtual ~FlowScope() = default;

  /// Unset where it is none of the subject's.
  virtual model::VertexId fieldAt(const llvm::GetElementPtrInst &address) = 0;
  virtual model::VertexId globalAt(const llvm::GlobalVariable &global) = 0;
  /// Unset unless it is a string literal that could be a key or a keyword.
  virtual model::VertexId wordAt(const llvm::GlobalVariable &global) = 0;
  /// The subject's functions that it may be a call of.
  virtual std::vector<Signature> calleesOf(const llvm::CallBase &call) = 0;
  /// False for a variable that the front end knows the function to leave alone.
  virtual bool mayWrite(model::VertexId variable) = 0;
  virtual void addEdge(model::EdgeKind kind, model::VertexId from, model::VertexId to) = 0;
};

/// Adds the Flows and Controls edges. `conditions` is parallel to the plan's, and ascends.
///
/// The analysis ignores the order of statements, takes a field to be one variable in all objects, and looks
/// through locals. A library function is taken to return, and to write to its first pointer, all that it is
/// given. So the edges are hints for a search, and prove nothing.
void addDataFlow(const Plan &plan, const Signature &signature, llvm::ArrayRef<model::VertexId> conditions,
                 FlowScope &scope);

} // namespace allele::analysis
