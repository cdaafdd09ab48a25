#include "passes/ast/Subject.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/CXXInheritance.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <llvm/ADT/SetVector.h>

namespace allele::ast {
namespace {

using namespace clang;
using model::TypeId;

bool isPublic(const Decl &declaration) {
  const auto *specialization = dyn_cast<ClassTemplateSpecializationDecl>(&declaration);
  const AccessSpecifier access =
      (specialization ? specialization->getSpecializedTemplate() : &declaration)->getAccess();
  const auto *parent = dyn_cast<CXXRecordDecl>(declaration.getDeclContext());
  return access != AS_private && access != AS_protected && (!parent || isPublic(*parent));
}

bool canBeConstructed(const CXXRecordDecl &record) {
  const CXXDestructorDecl *destructor = record.getDestructor();
  return !record.isAbstract() &&
         (!destructor || (!destructor->isDeleted() && destructor->getAccess() == AS_public));
}

/// Its own, and those that it inherits by a using-declaration.
std::vector<CXXConstructorDecl *> publicConstructors(const CXXRecordDecl &record) {
  std::vector<CXXConstructorDecl *> found;
  for (Decl *member : record.decls()) {
    const auto *inherited = dyn_cast<ConstructorUsingShadowDecl>(member);
    auto *constructor = dyn_cast<CXXConstructorDecl>(inherited ? inherited->getTargetDecl() : member);
    if (!constructor || constructor->getAccess() != AS_public || constructor->isDeleted() ||
        constructor->isInheritingConstructor())
      continue;
    const bool isSpecial = constructor->isCopyOrMoveConstructor() || constructor->param_empty();
    if (inherited ? !isSpecial : !(constructor->isImplicit() && constructor->isMoveConstructor()))
      found.push_back(constructor);
  }
  return found;
}

bool hasBodyHere(const FunctionDecl &function) {
  const FunctionDecl *pattern = function.getTemplateInstantiationPattern();
  return function.isDefined() || (pattern && pattern->isDefined());
}

} // namespace

/// Lists the subject's declarations first, because reading them adds instantiations to the unit.
class Subject::Finder {
public:
  explicit Finder(const Speller &speller) : speller_(speller) {}

  void visitAll(const DeclContext &scope) {
    for (Decl *declaration : scope.decls())
      visit(*declaration);
  }

  llvm::SetVector<FunctionDecl *> functions; // defined here, or pure
  llvm::SetVector<const FunctionDecl *> undefined;
  llvm::SetVector<FunctionTemplateDecl *> unusedFunctionTemplates;
  llvm::SetVector<const ClassTemplateDecl *> unusedClassTemplates;
  llvm::SetVector<CXXRecordDecl *> classes;
  llvm::SetVector<const VarDecl *> variables;
  llvm::SetVector<QualType> thrown;

private:
  void visit(Decl &declaration) {
    if (declaration.isInvalidDecl() || !speller_.isSubjects(declaration))
      return;
    if (isa<NamespaceDecl, LinkageSpecDecl>(declaration)) {
      visitAll(*cast<DeclContext>(&declaration));
    } else if (auto *friendship = dyn_cast<FriendDecl>(&declaration)) {
      if (NamedDecl *befriended = friendship->getFriendDecl(); befriended && befriended->getAsFunction())
        visit(*befriended);
    } else if (auto *function = dyn_cast<FunctionDecl>(&declaration)) {
      visitFunction(*function);
    } else if (auto *functionTemplate = dyn_cast<FunctionTemplateDecl>(&declaration)) {
      visitFunctionTemplate(*functionTemplate);
    } else if (auto *classTemplate = dyn_cast<ClassTemplateDecl>(&declaration)) {
      visitClassTemplate(*classTemplate);
    } else if (auto *record = dyn_cast<CXXRecordDecl>(&declaration)) {
      if (record->isThisDeclarationADefinition() && !record->isDependentContext() && !record->isLambda() &&
          classes.insert(record))
        visitAll(*record);
    } else if (const auto *variable = dyn_cast<VarDecl>(&declaration)) {
      if (!variable->isTemplated() && !isa<VarTemplateSpecializationDecl>(variable) &&
          variable->hasDefinition() != VarDecl::DeclarationOnly)
        variables.insert(variable->getDefinition() ? variable->getDefinition()
                                                   : variable->getActingDefinition());
    }
  }

  void visitFunction(FunctionDecl &function) {
    if (function.isDependentContext() || function.isDeleted() || isa<CXXDeductionGuideDecl>(function))
      return;
    if (!hasBodyHere(function) && !function.isPureVirtual()) {
      if (function.isUsed() && !isa<CXXMethodDecl>(function))
        undefined.insert(function.getFirstDecl());
      return;
    }
    FunctionDecl *definition = function.getDefinition() ? function.getDefinition() : function.getFirstDecl();
    if (!speller_.isSubjects(*definition) || !functions.insert(definition))
      return;
    forEachStatement(definition->getBody(), [&](const Stmt &statement) {
      if (const auto *raise = dyn_cast<CXXThrowExpr>(&statement); raise && raise->getSubExpr())
        thrown.insert(raise->getSubExpr()->getType());
      // Implicit and block-scope declarations appear in no scope that is walked.
      if (const auto *use = dyn_cast<DeclRefExpr>(&statement))
        if (const auto *used = dyn_cast<FunctionDecl>(use->getDecl());
            used && (used->isImplicit() || used->isLocalExternDecl()))
          if (!used->isDefined() && !isa<CXXMethodDecl>(used))
            undefined.insert(used->getFirstDecl());
    });
  }

  void visitFunctionTemplate(FunctionTemplateDecl &pattern) {
    if (pattern.getDeclContext()->isDependentContext() || pattern.getTemplatedDecl()->isDeleted() ||
        isa<CXXDeductionGuideDecl>(pattern.getTemplatedDecl()))
      return;
    // Overload resolution leaves behind specialisations that it did not choose.
    bool isUsed = false;
    for (FunctionDecl *specialization : pattern.specializations())
      if (specialization->isDefined()) {
        isUsed |= specialization->isTemplateInstantiation();
        visit(*specialization);
      }
    const FunctionTemplateDecl *origin = pattern.getInstantiatedFromMemberTemplate();
    if (!isUsed && (origin ? origin : &pattern)->getTemplatedDecl()->isDefined())
      unusedFunctionTemplates.insert(pattern.getCanonicalDecl());
  }

  void visitClassTemplate(ClassTemplateDecl &pattern) {
    bool isUsed = false;
    for (ClassTemplateSpecializationDecl *specialization : pattern.specializations())
      if (CXXRecordDecl *definition = specialization->getDefinition()) {
        isUsed = true;
        visit(*definition);
      }
    if (!isUsed && pattern.isThisDeclarationADefinition())
      unusedClassTemplates.insert(&pattern);
  }

  const Speller &speller_;
};

Subject::Subject(Compiler &compiler, const std::vector<std::string> &instantiations)
    : compiler_(compiler), speller_(compiler), types_(compiler, speller_),
      reader_(compiler, speller_, types_) {
  // Most units of a subject do not know the template, so a name that fails is no error.
  if (cxxYear() != 0)
    for (const std::string &name : instantiations)
      types_.named(name + " $");

  Finder found(speller_);
  found.visitAll(*compiler.context().getTranslationUnitDecl());
  classes_.assign(found.classes.begin(), found.classes.end());

  for (FunctionDecl *function : found.functions)
    if (!function->isImplicit())
      read(*function);
  for (const CXXRecordDecl *record : found.classes)
    readUnwrittenConstructors(*record);
  for (FunctionTemplateDecl *pattern : found.unusedFunctionTemplates)
    readTemplate(*pattern);
  for (const ClassTemplateDecl *pattern : found.unusedClassTemplates)
    if (isPublic(*pattern))
      for (const CXXMethodDecl *method : pattern->getTemplatedDecl()->methods())
        if (method->getAccess() == AS_public && method->hasBody() && !isa<CXXDestructorDecl>(method))
          skipped_.push_back(reader_.skipped(
              *method->getDefinition(), "nothing instantiates its class; name one in ALLELE_INSTANTIATE"));
  llvm::append_range(functions_, reader_.readMacros(functions_));

  for (const VarDecl *variable : found.variables)
    if (variable)
      readGlobal(*variable);
  for (const FunctionDecl *function : found.undefined)
    readUndefined(*function);
  for (const QualType type : found.thrown)
    if (speller_.canonical(type))
      types_.add(type);
}

int Subject::cxxYear() const {
  const LangOptions &language = compiler_.context().getLangOpts();
  if (language.CPlusPlus14)
    return language.CPlusPlus17 ? 2017 : 2014;
  return language.CPlusPlus ? 2011 : 0;
}

TypeId Subject::fileType() {
  const QualType file = compiler_.context().getFILEType();
  return file.isNull() ? model::kNo<TypeId> : types_.add(file);
}

void Subject::read(FunctionDecl &function, const CXXRecordDecl *constructed) {
  const auto *constructor = dyn_cast<CXXConstructorDecl>(&function);
  if (!isPublic(function) || isa<CXXDestructorDecl>(function) ||
      (constructor && !canBeConstructed(constructed ? *constructed : *constructor->getParent())))
    return;
  std::variant<Function, model::Skipped> outcome = reader_.read(function, constructed);
  if (auto *readable = std::get_if<Function>(&outcome)) {
    readable->callable.needsExactTypes |= isHiddenInDescendant(function);
    functions_.push_back(std::move(*readable));
  } else if (!function.isImplicit()) {
    skipped_.push_back(std::get<model::Skipped>(outcome));
  }
}

/// This also puts each class among the types, so that it is known when it is thrown.
void Subject::readUnwrittenConstructors(const CXXRecordDecl &record) {
  const std::optional<model::Slot> object = types_.slot(compiler_.context().getCanonicalTagType(&record));
  if (!object || types_[object->type].kind != model::TypeKind::Object)
    return;
  for (CXXConstructorDecl *constructor : publicConstructors(record)) {
    if (constructor->getParent() != &record)
      read(*constructor, &record);
    else if (constructor->isImplicit() &&
             (types_[object->type].isCopyable || !constructor->isCopyConstructor()))
      read(*constructor);
  }
}

/// Then the same call on an object of the descendant would not reach the method.
bool Subject::isHiddenInDescendant(const FunctionDecl &function) const {
  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  return method && !isa<CXXConstructorDecl>(method) &&
         llvm::any_of(classes_, [&](const CXXRecordDecl *record) {
           if (record->getNumBases() == 0 || record->lookup(method->getDeclName()).empty() ||
               !record->isDerivedFrom(method->getParent()))
             return false;
           const CXXMethodDecl *overrider =
               method->isVirtual() ? method->getCorrespondingMethodDeclaredInClass(record) : nullptr;
           return !overrider || overrider->getAccess() != AS_public;
         });
}

void Subject::readTemplate(FunctionTemplateDecl &pattern) {
  if (!isPublic(pattern))
    return;
  const std::size_t before = functions_.size();
  const TemplateParameterList &parameters = *pattern.getTemplateParameters();
  const auto readWith = [&](QualType argument) {
    if (!argument.isNull() && !argument->isDependentType() && compiler_.complete(argument))
      if (FunctionDecl *function = compiler_.instantiate(pattern, argument);
          function && hasBodyHere(*function))
        read(*function);
  };
  if (llvm::all_of(parameters, llvm::IsaPred<TemplateTypeParmDecl>) && !parameters.hasParameterPack()) {
    if (const auto *first = cast<TemplateTypeParmDecl>(parameters.getParam(0)); first->hasDefaultArgument())
      readWith(first->getDefaultArgument().getArgument().getAsType());
    if (functions_.size() == before) {
      for (const char *declarator : {"int $", "std::string $"})
        readWith(compiler_.typeNamed(declarator));
      for (Function &function : llvm::drop_begin(functions_, before))
        function.callable.hasGuessedTypes = true;
    }
  }
  if (functions_.size() == before) {
    const FunctionDecl *definition = pattern.getTemplatedDecl()->getDefinition();
    skipped_.push_back(reader_.skipped(definition ? *definition : *pattern.getTemplatedDecl(),
                                       "it is a template that nothing instantiates"));
  }
}

void Subject::readGlobal(const NamedDecl &declaration) {
  const QualType type = cast<VarDecl>(declaration).getMostRecentDecl()->getType();
  const std::optional<Spelling> name = speller_.qualifiedName(declaration);
  if (!name || !declaration.getIdentifier() || type->isReferenceType() ||
      compiler_.context().getBaseElementType(type).isConstQualified())
    return;
  if (const std::optional<model::Slot> slot = types_.slot(type, declaration.getNameAsString())) {
    model::Callable &global = globals_.emplace_back(
        model::Callable{.kind = model::CallableKind::GlobalGetter, .pattern = name->text, .result = *slot});
    reader_.locate(declaration, global);
    global.name = declaration.getNameAsString();
  }
}

void Subject::readUndefined(const FunctionDecl &function) {
  const auto isSubjects = [&](const FunctionDecl *other) { return speller_.isSubjects(*other); };
  if (function.getBuiltinID() != 0 || !function.getIdentifier() || !function.isExternallyVisible() ||
      function.getPrimaryTemplate() || !llvm::all_of(function.redecls(), isSubjects))
    return;
  // A later declaration may add a prototype to one that had none.
  const FunctionDecl *declaration = &function;
  for (const FunctionDecl *other : function.redecls())
    if (!declaration->hasPrototype() && other->hasPrototype())
      declaration = other;
  const std::optional<Signature> signature = types_.signature(declaration->getType());
  if (!signature)
    return;

  const bool isInHeader =
      !speller_.isInSource(*declaration) && !declaration->isImplicit() && !declaration->isLocalExternDecl();
  Undefined &stub =
      undefined_.emplace_back(Undefined{.name = function.getNameAsString(),
                                        .symbol = reader_.symbolOf(function),
                                        .signature = *signature,
                                        .header = isInHeader ? speller_.homeOf(*declaration) : "",
                                        .isExternC = function.isExternC(),
                                        .isNoReturn = function.getMostRecentDecl()->isNoReturn()});
  for (const DeclContext *scope = function.getDeclContext(); scope; scope = scope->getParent())
    if (const auto *space = dyn_cast<NamespaceDecl>(scope))
      stub.namespaces.insert(stub.namespaces.begin(), space->getNameAsString());
}

std::vector<model::Callable> Subject::constructors(TypeId type) {
  std::vector<model::Callable> found;
  const auto *record = dyn_cast_or_null<CXXRecordDecl>(types_.recordOf(type));
  if (!record || !canBeConstructed(*record) || !speller_.isSubjects(*record))
    return found;
  for (CXXConstructorDecl *constructor : publicConstructors(*record)) {
    if (constructor->isMoveConstructor() || (constructor->isCopyConstructor() && !types_[type].isCopyable))
      continue;
    const auto outcome = reader_.read(*constructor, constructor->getParent() == record ? nullptr : record);
    if (const auto *function = std::get_if<Function>(&outcome); function && !function->isVariadic)
      found.push_back(function->callable);
  }
  return found;
}

std::vector<TypeId> Subject::concreteDescendants(TypeId base) {
  std::vector<TypeId> found;
  const auto *ancestor = dyn_cast_or_null<CXXRecordDecl>(types_.recordOf(base));
  for (const CXXRecordDecl *record : classes_)
    if (ancestor && canBeConstructed(*record) && record->isDerivedFrom(ancestor))
      if (const std::optional<model::Slot> slot =
              types_.slot(compiler_.context().getCanonicalTagType(record)))
        found.push_back(slot->type);
  return found;
}

std::vector<TypeId> Subject::virtualBases(TypeId type) {
  std::vector<TypeId> found;
  if (const auto *record = dyn_cast_or_null<CXXRecordDecl>(types_.recordOf(type));
      record && speller_.isSubjects(*record))
    for (const CXXBaseSpecifier &base : record->vbases())
      if (const std::optional<model::Slot> slot = types_.slot(base.getType());
          slot && base.getAccessSpecifier() == AS_public)
        found.push_back(slot->type);
  return found;
}

std::vector<Member> Subject::members(TypeId record) {
  std::vector<Member> found;
  if (const RecordDecl *declaration = types_.recordOf(record);
      declaration && speller_.isSubjects(*declaration))
    addMembers(*declaration, found);
  return found;
}

void Subject::addMembers(const RecordDecl &record, std::vector<Member> &members) {
  const ASTContext &context = compiler_.context();
  for (const FieldDecl *field : record.fields()) {
    if (field->getAccess() == AS_private || field->getAccess() == AS_protected)
      continue;
    if (field->isAnonymousStructOrUnion())
      addMembers(*field->getType()->getAsRecordDecl(), members);
    QualType type = field->getType();
    const bool isConst = type.isConstQualified() || type->isReferenceType() || type->isArrayType();
    if (const ArrayType *array = context.getAsArrayType(type); array && array->getElementType()->isCharType())
      type = context.getPointerType(array->getElementType().withConst());
    if (field->getIdentifier() && !type->isArrayType())
      if (const std::optional<model::Slot> slot =
              types_.slot(type.getNonReferenceType(), field->getNameAsString()))
        members.push_back({*slot, isConst});
  }
}

bool Subject::isSimpleAggregate(TypeId record) {
  const auto *declaration = dyn_cast_or_null<CXXRecordDecl>(types_.recordOf(record));
  return declaration && speller_.isSubjects(*declaration) && declaration->isAggregate() &&
         !declaration->isUnion() && declaration->getNumBases() == 0 &&
         llvm::all_of(declaration->fields(), [&](const FieldDecl *field) {
           const QualType type = field->getType();
           return field->getIdentifier() && !type->isArrayType() && !type->isReferenceType() &&
                  types_.slot(type);
         });
}

std::optional<std::vector<PureMethod>> Subject::pureMethods(TypeId type) {
  const auto *record = dyn_cast_or_null<CXXRecordDecl>(types_.recordOf(type));
  // A visitor or a listener often has defaults that do nothing, and is there to be derived from all the same.
  const auto isInterface = [](const CXXRecordDecl &candidate) {
    return candidate.field_empty() && candidate.getNumBases() == 0 &&
           llvm::any_of(candidate.methods(), [](const CXXMethodDecl *method) {
             return method->isVirtual() && !isa<CXXDestructorDecl>(method);
           });
  };
  const auto isOpenToHeirs = [](const CXXMethodDecl *method) {
    return !method->isDeleted() && method->getAccess() != AS_private;
  };
  if (!record || !record->hasDefinition() || !speller_.isSubjects(*record) || record->isEffectivelyFinal() ||
      !(record->isAbstract() || isInterface(*record)) || !isOpenToHeirs(record->getDestructor()) ||
      llvm::none_of(record->ctors(), [&](const CXXConstructorDecl *constructor) {
        return constructor->isDefaultConstructor() && isOpenToHeirs(constructor);
      }))
    return std::nullopt;

  CXXFinalOverriderMap overriders;
  record->getFinalOverriders(overriders);
  llvm::SetVector<const CXXMethodDecl *> pure;
  for (const auto &[method, byObject] : overriders)
    for (const auto &[object, finals] : byObject)
      if (const CXXMethodDecl *last = finals.front().Method;
          (last->isPureVirtual() || (!record->isAbstract() && !last->hasAttr<FinalAttr>())) &&
          !isa<CXXDestructorDecl>(last))
        pure.insert(last);

  std::vector<PureMethod> methods;
  for (const CXXMethodDecl *method : pure) {
    const std::optional<Signature> signature = types_.signature(method->getType());
    if (!signature)
      return std::nullopt;
    methods.push_back({isa<CXXConversionDecl>(method) ? "" : method->getNameAsString(), *signature});
  }
  return methods;
}

} // namespace allele::ast
