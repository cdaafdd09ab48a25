#include "passes/plugin/Classes.h"

#include "passes/analysis/Symbols.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/Mangle.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Basic/SourceManager.h>

using namespace clang;

namespace allele::plugin {
namespace {

class ClassCollector : public DynamicRecursiveASTVisitor {
public:
  ClassCollector(ASTContext &context, model::Code &code)
      : context_(context), sources_(context.getSourceManager()), mangler_(context.createMangleContext()),
        code_(code) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseDecl(Decl *declaration) override {
    return !declaration || (!isa<TranslationUnitDecl>(declaration) && !isSubjects(*declaration)) ||
           DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool VisitRecordDecl(RecordDecl *record) override {
    if (!record->isCompleteDefinition() || record->isDependentContext() || record->isInvalidDecl() ||
        record->isUnion() || record->isLambda() || !record->hasNameForLinkage())
      return true;
    const SourceLocation place = sources_.getExpansionLoc(record->getLocation());
    const NamedDecl *alias = record->getTypedefNameForAnonDecl();
    model::Class described{
        .key = keyOf(*record),
        .name = (alias ? alias : record)->getQualifiedNameAsString(),
        .file = analysis::absolutePath(sources_.getFilename(place)),
        .line = sources_.getExpansionLineNumber(place),
        .size = static_cast<std::uint64_t>(context_.getASTRecordLayout(record).getSize().getQuantity())};
    addStateFields(*record, 0, described.stateFields);
    if (const auto *cxx = dyn_cast<CXXRecordDecl>(record))
      addHierarchy(*cxx, described);
    if (!described.stateFields.empty() || !described.methods.empty() || described.isPolymorphic)
      code_.classes.push_back(std::move(described));
    return true;
  }

  bool VisitCXXMemberCallExpr(CXXMemberCallExpr *call) override {
    if (const CXXMethodDecl *method = call->getMethodDecl())
      addCall(*call, *method, call->getImplicitObjectArgument());
    return true;
  }

  bool VisitCXXOperatorCallExpr(CXXOperatorCallExpr *call) override {
    if (const auto *method = dyn_cast_or_null<CXXMethodDecl>(call->getDirectCallee()))
      addCall(*call, *method, call->getArg(0));
    return true;
  }

  bool VisitCXXDeleteExpr(CXXDeleteExpr *deletion) override {
    const QualType type = deletion->getDestroyedType();
    const CXXRecordDecl *record = type.isNull() ? nullptr : type->getAsCXXRecordDecl();
    if (record && record->hasDefinition() && record->getDestructor())
      addCall(*deletion, *record->getDestructor(), deletion->getArgument());
    return true;
  }

private:
  bool isSubjects(const Decl &declaration) const {
    return declaration.getLocation().isValid() && !sources_.isInSystemHeader(declaration.getLocation());
  }

  /// In C++, what its type_info calls it.
  std::string keyOf(const RecordDecl &record) const {
    if (!context_.getLangOpts().CPlusPlus)
      return std::to_string(sources_.getExpansionLineNumber(record.getLocation())) +
             record.getNameAsString() +
             sources_.getFilename(sources_.getExpansionLoc(record.getLocation())).str();
    std::string symbol;
    llvm::raw_string_ostream stream(symbol);
    mangler_->mangleCXXRTTIName(context_.getCanonicalTagType(&record), stream);
    return symbol.substr(std::string_view("_ZTS").size());
  }

  void addStateFields(const RecordDecl &record, std::uint64_t start,
                      std::vector<model::StateField> &fields) const {
    constexpr std::uint64_t kWidest = 32;
    const ASTRecordLayout &layout = context_.getASTRecordLayout(&record);
    if (const auto *cxx = dyn_cast<CXXRecordDecl>(&record))
      for (const CXXBaseSpecifier &specifier : cxx->bases())
        if (const CXXRecordDecl *base = specifier.getType()->getAsCXXRecordDecl();
            base && !specifier.isVirtual() && isSubjects(*base))
          addStateFields(*base, start + context_.toBits(layout.getBaseClassOffset(base)), fields);
    for (const FieldDecl *field : record.fields()) {
      const QualType type = field->getType();
      if (!field->getIdentifier() || !type->isIntegralOrEnumerationType() || type.isConstQualified())
        continue;
      const std::uint64_t width =
          field->isBitField() ? field->getBitWidthValue() : context_.getTypeSize(type);
      model::StateField state{.name = field->getNameAsString(),
                              .bitOffset = start + layout.getFieldOffset(field->getFieldIndex()),
                              .bitWidth = static_cast<std::uint32_t>(std::min(width, kWidest)),
                              .isFlag = type->isBooleanType() || (width == 1 && !type->isEnumeralType())};
      if (const EnumDecl *enumeration = type->getAsEnumDecl())
        for (const EnumConstantDecl *enumerator : enumeration->enumerators())
          state.values.emplace_back(enumerator->getInitVal().extOrTrunc(state.bitWidth).getZExtValue(),
                                    enumerator->getNameAsString());
      // C often keeps a state in a plain integer, with macros for its values.
      if (state.isFlag || !state.values.empty() || field->getName().rtrim('_').ends_with_insensitive("state"))
        fields.push_back(std::move(state));
    }
  }

  void addHierarchy(const CXXRecordDecl &record, model::Class &described) const {
    described.isConcrete = !record.isAbstract();
    described.isPolymorphic = record.isPolymorphic();
    const auto addMethods = [&](const CXXRecordDecl &owner) {
      for (const CXXMethodDecl *method : owner.methods())
        if (runsOn(*method, record)) {
          llvm::raw_string_ostream stream(described.methods.emplace_back());
          mangler_->mangleName(method, stream);
        }
    };
    addMethods(record);
    record.forallBases([&](const CXXRecordDecl *base) {
      described.bases.push_back(keyOf(*base));
      if (isSubjects(*base))
        addMethods(*base);
      return true;
    });
  }

  /// Whether the class has it as a virtual method, or inherits it and does not hide it.
  static bool runsOn(const CXXMethodDecl &method, const CXXRecordDecl &record) {
    if (!method.isInstance() || !method.isUserProvided() || method.isPureVirtual() ||
        isa<CXXConstructorDecl, CXXDestructorDecl>(method) || method.getReturnType()->isUndeducedType())
      return false;
    if (method.isVirtual())
      return method.getCorrespondingMethodInClass(&record) == &method;
    return method.getParent() != &record && method.getAccess() != AS_private &&
           llvm::all_of(record.lookup(method.getDeclName()), llvm::IsaPred<UsingShadowDecl>);
  }

  void addCall(const Expr &call, const CXXMethodDecl &method, const Expr *object) {
    if (!method.isVirtual() || !object || call.isInstantiationDependent())
      return;
    // The object as it is written, before it is converted to the class that declares the method.
    const QualType type = object->IgnoreParenBaseCasts()->getType();
    const CXXRecordDecl *receiver =
        (type->isPointerType() ? type->getPointeeType() : type)->getAsCXXRecordDecl();
    const PresumedLoc place = sources_.getPresumedLoc(call.getExprLoc());
    if (receiver && place.isValid())
      code_.virtualCalls.push_back({.file = analysis::absolutePath(place.getFilename()),
                                    .line = place.getLine(),
                                    .column = place.getColumn(),
                                    .receiver = keyOf(*receiver),
                                    .method = method.getNameAsString()});
  }

  ASTContext &context_;
  const SourceManager &sources_;
  std::unique_ptr<MangleContext> mangler_;
  model::Code &code_;
};

} // namespace

void collectClasses(ASTContext &context, model::Code &code) {
  ClassCollector(context, code).TraverseAST(context);
}

} // namespace allele::plugin
