#include "passes/plugin/Declarations.h"

#include "passes/analysis/Metadata.h"
#include "passes/analysis/Symbols.h"
#include "passes/plugin/Classes.h"
#include "passes/plugin/Mutants.h"
#include "runtime/model/Code.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/Basic/SourceManager.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <llvm/IR/Module.h>

using namespace clang;

namespace allele::plugin {
namespace {

using model::EdgeKind;
using model::VertexId;
using model::VertexKind;

/// The members of an anonymous struct or union belong to the record around it.
const RecordDecl &namedOwnerOf(const FieldDecl &field) {
  const RecordDecl *record = field.getParent();
  while (!record->hasNameForLinkage() && isa<RecordDecl>(record->getParent()))
    record = cast<RecordDecl>(record->getParent());
  return *record;
}

/// Qualified, and without template arguments: the instantiations of a template share their variables'
/// vertices.
std::string nameOf(const NamedDecl &declaration) {
  std::string name = declaration.getNameAsString();
  if (const auto *record = dyn_cast<RecordDecl>(&declaration); record && name.empty())
    name = record->getTypedefNameForAnonDecl() ? record->getTypedefNameForAnonDecl()->getName() : "(unnamed)";
  const auto *field = dyn_cast<FieldDecl>(&declaration);
  const DeclContext *scope = field ? &namedOwnerOf(*field) : declaration.getDeclContext()->getRedeclContext();
  const auto *outer = dyn_cast<NamedDecl>(scope);
  const std::string prefix = outer ? nameOf(*outer) : "";
  return prefix.empty() || name.empty() ? prefix + name : prefix + "::" + name;
}

/// Whether an expression's value, once its parent has it, can no longer change the object that it names.
bool isReadOnly(const Expr &expression) {
  const auto *cast = dyn_cast<CastExpr>(&expression);
  if (cast && cast->getCastKind() == CK_LValueToRValue)
    return true;
  const QualType type = expression.getType();
  if (type.isNull())
    return false;
  return expression.isGLValue() ? type.isConstQualified()
                                : type->isPointerType() && type->getPointeeType().isConstQualified();
}

void addMetadata(CodeGenerator &generator, StringRef name, StringRef value) {
  llvm::Module &module = *generator.GetModule();
  module.getOrInsertNamedMetadata(name)->addOperand(
      llvm::MDNode::get(module.getContext(), llvm::MDString::get(module.getContext(), value)));
}

class Collector : public DynamicRecursiveASTVisitor {
public:
  Collector(CodeGenerator &generator, const SourceManager &sources)
      : generator_(generator), sources_(sources) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseDecl(Decl *declaration) override {
    return !declaration || (!isa<TranslationUnitDecl>(declaration) && !isSubjects(*declaration)) ||
           DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitLambdaExpr(LambdaExpr *lambda) override {
    if (const FunctionTemplateDecl *generic = lambda->getDependentCallOperator())
      for (FunctionDecl *instance : generic->specializations())
        VisitFunctionDecl(instance);
    return VisitFunctionDecl(lambda->getCallOperator());
  }

  bool VisitFunctionDecl(FunctionDecl *function) override {
    if (function->isTemplated() || function->isDeleted() || function->isImmediateFunction() ||
        function->isInvalidDecl() || isa<CXXDeductionGuideDecl>(function) ||
        !(function->isUsed() || function->doesThisDeclarationHaveABody()))
      return true;
    const VertexId method = vertexOf(*function);
    if (const auto *member = dyn_cast<CXXMethodDecl>(function))
      for (const CXXMethodDecl *overridden : member->overridden_methods())
        if (isSubjects(*overridden))
          addOverride(vertexOf(*overridden), method);
    if (!function->doesThisDeclarationHaveABody())
      return true;
    for (const auto *attribute : function->specific_attrs<NoSanitizeAttr>())
      if (attribute->getMask() & SanitizerKind::Address)
        addMetadata(generator_, analysis::kUncheckedMetadata, graph_.vertices[method].key);
    if (const auto *member = dyn_cast<CXXMethodDecl>(function); member && !member->getParent()->isLambda())
      addEdge(EdgeKind::HasMethod, vertexOf(*member->getParent()), method);
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(function))
      for (const CXXCtorInitializer *initializer : constructor->inits()) {
        if (const FieldDecl *field = initializer->getAnyMember())
          access(method, *field, true);
        readBody(method, initializer->getInit());
      }
    readBody(method, function->getBody());
    return true;
  }

  model::Graph take() {
    while (!unopened_.empty()) {
      const FieldDecl *field = unopened_.pop_back_val();
      addContents(vertexOf(*field), field->getType());
    }
    return std::move(graph_);
  }

private:
  bool isSubjects(const Decl &declaration) const {
    return declaration.getLocation().isValid() && !sources_.isInSystemHeader(declaration.getLocation());
  }

  /// An object may change unless its use is known to be a read, so an address that escapes is a write.
  void readBody(VertexId method, const Stmt *body) {
    for (SmallVector<std::pair<const Stmt *, bool>> pending{{body, true}}; !pending.empty();) {
      auto [statement, mayWrite] = pending.pop_back_val();
      if (!statement || isa<UnaryExprOrTypeTraitExpr>(statement))
        continue;
      const auto *expression = dyn_cast<Expr>(statement);
      mayWrite = mayWrite && !(expression && isReadOnly(*expression));
      if (const auto *member = dyn_cast<MemberExpr>(statement)) {
        access(method, *member->getMemberDecl(), mayWrite);
        if (const auto *callee = dyn_cast<CXXMethodDecl>(member->getMemberDecl())) {
          mayWrite = !callee->isConst();
          if (callee->isVirtual() && isSubjects(*callee) && !callee->isTemplated())
            addEdge(EdgeKind::Calls, method, vertexOf(*callee));
        }
      } else if (const auto *reference = dyn_cast<DeclRefExpr>(statement)) {
        access(method, *reference->getDecl(), mayWrite);
      }
      const auto *unary = dyn_cast<UnaryOperator>(statement);
      const bool namesSameObject =
          isa<MemberExpr, ParenExpr, CastExpr, ArraySubscriptExpr, ConditionalOperator>(statement) ||
          (unary && !unary->isIncrementDecrementOp());
      for (const Stmt *child : statement->children())
        pending.emplace_back(child, mayWrite || !namesSameObject);
    }
  }

  void access(VertexId method, const ValueDecl &variable, bool writes) {
    const auto *global = dyn_cast<VarDecl>(&variable);
    const bool isState =
        global ? global->hasGlobalStorage() && !global->getType().isConstant(global->getASTContext())
               : isa<FieldDecl>(variable);
    if (isState && variable.getIdentifier() && isSubjects(variable))
      addEdge(EdgeKind::Accesses, method, vertexOf(variable), writes);
  }

  void addEdge(EdgeKind kind, VertexId from, VertexId to, bool writes = false) {
    const auto [entry, isNew] = edges_.try_emplace({from, to}, graph_.edges.size());
    if (isNew)
      graph_.edges.push_back({kind, from, to});
    graph_.edges[entry->second].writes |= writes;
  }

  void addOverride(VertexId overridden, VertexId method) {
    addEdge(EdgeKind::Calls, overridden, method);
    for (const auto [theirs, ours] : llvm::zip(signatures_[overridden], signatures_[method]))
      if (graph_.vertices[ours].kind == VertexKind::Result)
        addEdge(EdgeKind::Flows, ours, theirs);
      else
        addEdge(EdgeKind::Flows, theirs, ours);
  }

  /// The parameters in order, and then the result.
  void addSignature(VertexId method, const FunctionDecl &declared) {
    const FunctionDecl &function = declared.getDefinition() ? *declared.getDefinition() : declared;
    std::vector<VertexId> &signature = signatures_[method];
    const auto add = [&](VertexKind kind, StringRef name) {
      model::Vertex vertex = graph_.vertices[method];
      vertex.kind = kind;
      vertex.name += ("(" + name + ")").str();
      signature.push_back(graph_.vertices.add(std::move(vertex)));
      addEdge(EdgeKind::Declares, method, signature.back());
    };
    if (const auto *member = dyn_cast<CXXMethodDecl>(&function);
        member && member->isImplicitObjectMemberFunction())
      add(VertexKind::Parameter, "this");
    for (const ParmVarDecl *parameter : function.parameters())
      add(VertexKind::Parameter, parameter->getIdentifier() ? parameter->getName() : "_");
    if (!function.getReturnType()->isVoidType())
      add(VertexKind::Result, "");
  }

  /// Looks through pointers, arrays, and the standard library's containers and smart pointers.
  void addContents(VertexId field, QualType type) {
    const Type *bare = type.getNonReferenceType()->getBaseElementTypeUnsafe();
    if (bare->isPointerType())
      return addContents(field, bare->getPointeeType());
    const RecordDecl *record = bare->getAsRecordDecl();
    if (!record || !record->getDefinition())
      return;
    if (isSubjects(*record))
      addEdge(EdgeKind::Contains, field, vertexOf(*record->getDefinition()));
    else if (const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(record))
      for (const TemplateArgument &argument : instance->getTemplateArgs().asArray().take_front(2))
        if (argument.getKind() == TemplateArgument::Type)
          addContents(field, argument.getAsType());
  }

  void addMembers(VertexId id, const RecordDecl &record) {
    for (const FieldDecl *member : record.fields())
      if (member->getIdentifier())
        vertexOf(*member);
    if (const auto *derived = dyn_cast<CXXRecordDecl>(&record))
      for (const CXXBaseSpecifier &base : derived->bases())
        if (const RecordDecl *parent = base.getType()->getAsRecordDecl(); parent && isSubjects(*parent))
          addEdge(EdgeKind::Inherits, id, vertexOf(*parent));
  }

  std::string symbolOf(const FunctionDecl &function) {
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function))
      return generator_.GetMangledName({constructor, Ctor_Base}).str();
    if (const auto *destructor = dyn_cast<CXXDestructorDecl>(&function))
      return generator_.GetMangledName({destructor, Dtor_Base}).str();
    return generator_.GetMangledName(&function).str();
  }

  model::Vertex locate(VertexKind kind, const NamedDecl &declaration, const Decl *definition) const {
    model::Vertex vertex{.kind = kind, .name = nameOf(declaration)};
    if (definition) {
      const SourceLocation location = sources_.getExpansionLoc(definition->getLocation());
      vertex.file = analysis::absolutePath(sources_.getFilename(location));
      vertex.line = sources_.getExpansionLineNumber(location);
    }
    vertex.key = vertex.name + '@' + vertex.file + ':' + std::to_string(vertex.line);
    return vertex;
  }

  model::Vertex describe(const NamedDecl &declaration) {
    if (const auto *function = dyn_cast<FunctionDecl>(&declaration)) {
      model::Vertex vertex = locate(VertexKind::Method, *function, function->getDefinition());
      vertex.key = symbolOf(*function);
      return vertex;
    }
    if (const auto *global = dyn_cast<VarDecl>(&declaration)) {
      const VarDecl *definition = global->getDefinition();
      model::Vertex vertex =
          locate(VertexKind::Global, *global, definition ? definition : global->getActingDefinition());
      if (global->isExternallyVisible())
        vertex.key = "::" + vertex.name;
      return vertex;
    }
    return locate(isa<FieldDecl>(declaration) ? VertexKind::Field : VertexKind::Class, declaration,
                  &declaration);
  }

  VertexId vertexOf(const NamedDecl &declaration) {
    if (const auto found = byDeclaration_.find(&declaration); found != byDeclaration_.end())
      return found->second;
    model::Vertex vertex = describe(declaration);
    const auto [entry, isNew] = byKey_.try_emplace(vertex.key);
    if (isNew)
      entry->second = graph_.vertices.add(std::move(vertex));
    const VertexId id = byDeclaration_[&declaration] = entry->second;
    if (const auto *field = dyn_cast<FieldDecl>(&declaration)) {
      addEdge(EdgeKind::HasField, vertexOf(namedOwnerOf(*field)), id);
      unopened_.push_back(field);
    } else if (const auto *record = dyn_cast<RecordDecl>(&declaration)) {
      addMembers(id, *record);
    } else if (const auto *function = dyn_cast<FunctionDecl>(&declaration); function && isNew) {
      addSignature(id, *function);
    }
    return id;
  }

  CodeGenerator &generator_;
  const SourceManager &sources_;
  model::Graph graph_;
  llvm::DenseMap<const Decl *, VertexId> byDeclaration_;
  llvm::StringMap<VertexId> byKey_;
  std::map<VertexId, std::vector<VertexId>> signatures_;
  /// Fields whose types are still to be followed. Recursion would be as deep as a chain of structs is long.
  SmallVector<const FieldDecl *> unopened_;
  std::map<std::pair<VertexId, VertexId>, std::size_t> edges_;
};

class Consumer : public ASTConsumer {
public:
  Consumer(CodeGenerator &generator, bool isTracing) : generator_(generator), isTracing_(isTracing) {}

  void HandleTranslationUnit(ASTContext &context) override {
    if (!generator_.GetModule() || context.getDiagnostics().hasErrorOccurred())
      return;
    addMetadata(generator_, analysis::kMutantsMetadata, encode(draftMutants(context)));
    if (isTracing_)
      return addMetadata(generator_, analysis::kTracingMetadata, "");
    Collector collector(generator_, context.getSourceManager());
    collector.TraverseAST(context);
    model::Code declared{.graph = collector.take()};
    collectClasses(context, declared);
    addMetadata(generator_, analysis::kDeclarationsMetadata, model::encode(declared));
  }

private:
  CodeGenerator &generator_;
  bool isTracing_;
};

} // namespace

std::unique_ptr<ASTConsumer> createDeclarationConsumer(CodeGenerator &generator, bool isTracing) {
  return std::make_unique<Consumer>(generator, isTracing);
}

} // namespace allele::plugin
