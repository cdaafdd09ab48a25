#include "passes/ast/FunctionReader.h"

#include "passes/ast/Declarator.h"
#include "passes/ast/Formats.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Mangle.h>
#include <clang/Basic/Builtins.h>
#include <clang/Lex/Preprocessor.h>

namespace allele::ast {
namespace {

using namespace clang;
using model::CallableKind;

/// The declaration whose typedefs a test can see: a header's, rather than the definition's.
const FunctionDecl &firstPrototype(const FunctionDecl &function) {
  const FunctionDecl *first = &function;
  for (const FunctionDecl *other = function.getMostRecentDecl(); other; other = other->getPreviousDecl())
    if (other->hasWrittenPrototype() && !other->isImplicit() &&
        other->getNumParams() == function.getNumParams())
      first = other;
  return *first;
}

std::optional<std::int64_t> defaultValueOf(const ParmVarDecl &parameter) {
  if (!parameter.hasDefaultArg() || parameter.hasUnparsedDefaultArg())
    return std::nullopt;
  const Expr *value = parameter.hasUninstantiatedDefaultArg() ? parameter.getUninstantiatedDefaultArg()
                                                              : parameter.getDefaultArg();
  Expr::EvalResult result;
  if (value->isValueDependent() || !parameter.getType()->isScalarType() ||
      !value->EvaluateAsRValue(result, parameter.getASTContext()))
    return std::nullopt;
  if (result.Val.isInt() && parameter.getType()->isIntegralOrEnumerationType())
    return result.Val.getInt().extOrTrunc(64).getSExtValue();
  return result.Val.isLValue() && result.Val.isNullPointer() ? std::optional<std::int64_t>(0) : std::nullopt;
}

/// Adds what one declaration promises about parameter `index`. `slots` are those of its written parameters.
void readPromises(const FunctionDecl &declaration, unsigned index, std::span<model::Slot> slots,
                  std::uint32_t firstSlot) {
  const ParmVarDecl &parameter = *declaration.getParamDecl(index);
  model::Slot &slot = slots[index];
  if (slot.name.empty())
    slot.name = parameter.getName().str();
  if (!parameter.getType()->isPointerType())
    return;
  slot.isNonNull |= parameter.hasAttr<NonNullAttr>() ||
                    parameter.getType()->getNullability() == NullabilityKind::NonNull ||
                    llvm::any_of(declaration.specific_attrs<NonNullAttr>(),
                                 [&](const NonNullAttr *attribute) { return attribute->isNonNull(index); });

  const ArrayType *array = declaration.getASTContext().getAsArrayType(parameter.getOriginalType());
  if (!array)
    return;
  slot.isArray = true;
  slot.isNonNull |= array->getSizeModifier() == ArraySizeModifier::Static;
  if (const auto *sized = dyn_cast<ConstantArrayType>(array))
    slot.minimumElements = std::max(slot.minimumElements, sized->getZExtSize());
  if (const auto *variable = dyn_cast<VariableArrayType>(array); variable && variable->getSizeExpr())
    if (const auto *size = dyn_cast<DeclRefExpr>(variable->getSizeExpr()->IgnoreParenCasts()))
      if (const auto *length = dyn_cast<ParmVarDecl>(size->getDecl());
          length && length->getFunctionScopeIndex() < slots.size())
        slots[length->getFunctionScopeIndex()].lengthOf = firstSlot + index;
}

bool isOverloaded(const FunctionDecl &function) {
  if (function.getPrimaryTemplate() || (function.isOverloadedOperator() && !isa<CXXMethodDecl>(function)))
    return true;
  return llvm::any_of(
      function.getDeclContext()->getRedeclContext()->lookup(function.getDeclName()),
      [&](const NamedDecl *other) {
        const auto *constructor = dyn_cast<CXXConstructorDecl>(other);
        return other->getCanonicalDecl() != function.getCanonicalDecl() && !isa<TypeDecl>(other) &&
               !(constructor && (constructor->isCopyOrMoveConstructor() || constructor->param_empty()));
      });
}

bool hasMutableTwin(const CXXMethodDecl &method) {
  return llvm::any_of(method.getParent()->lookup(method.getDeclName()), [&](const NamedDecl *other) {
    const auto *twin = dyn_cast_or_null<CXXMethodDecl>(other->getAsFunction());
    return twin && twin->isInstance() && !twin->isConst() &&
           twin->getMinRequiredArguments() <= method.getNumParams() &&
           twin->getNumParams() >= method.getMinRequiredArguments();
  });
}

/// Only argument-dependent lookup finds it.
bool isHiddenFriend(const FunctionDecl &function) {
  const FunctionTemplateDecl *pattern = function.getPrimaryTemplate();
  return !isa<CXXMethodDecl>(function) &&
         llvm::all_of(
             (pattern ? pattern->getTemplatedDecl() : &function)->redecls(),
             [](const FunctionDecl *other) { return other->getFriendObjectKind() != Decl::FOK_None; });
}

bool isPostfix(const FunctionDecl &function) {
  return llvm::is_contained({OO_PlusPlus, OO_MinusMinus}, function.getOverloadedOperator()) &&
         function.getNumParams() == (isa<CXXMethodDecl>(function) ? 1 : 2);
}

/// Empty for an operator that reads no better, or means something else, when it is not called by name.
std::string spellOperator(const FunctionDecl &function, const std::vector<std::string> &operands) {
  const OverloadedOperatorKind kind = function.getOverloadedOperator();
  const std::string sign = getOperatorSpelling(kind);
  const std::string rest = join({operands.begin() + 1, operands.end()});
  switch (kind) {
  case OO_Call:
    return operands[0] + "(" + rest + ")";
  case OO_Subscript:
    return operands[0] + "[" + rest + "]";
  case OO_Arrow:
  case OO_Comma:
  case OO_Coawait:
    return "";
  default:
    if (isPostfix(function))
      return operands[0] + sign;
    return operands.size() == 1 ? sign + operands[0] : operands[0] + " " + sign + " " + rest;
  }
}

/// A null `caller` stands for a function with no attributes.
bool canBeCalledFrom(const FunctionDecl *caller, const FunctionDecl &callee) {
  if (callee.hasAttr<ErrorAttr>())
    return false;
  const ASTContext &context = callee.getASTContext();
  const unsigned builtin = callee.getBuiltinID();
  if (builtin == 0 && !(callee.hasAttr<AlwaysInlineAttr>() && callee.hasAttr<TargetAttr>()))
    return true;
  llvm::StringMap<bool> available;
  context.getFunctionFeatureMap(available, caller);
  if (builtin != 0)
    return Builtin::evaluateRequiredTargetFeatures(context.BuiltinInfo.getRequiredFeatures(builtin),
                                                   available);
  llvm::StringMap<bool> needed;
  context.getFunctionFeatureMap(needed, &callee);
  return llvm::all_of(
      needed, [&](const auto &feature) { return !feature.second || available.lookup(feature.first()); });
}

/// Only the code generator finds these errors, so no trial does; and it never sees an unused inline function.
bool canBeEmitted(const FunctionDecl &function, std::set<const FunctionDecl *> &visited) {
  if ((function.isExternallyVisible() && !function.isInlined()) ||
      !visited.insert(function.getCanonicalDecl()).second)
    return true;
  bool isValid = true;
  forEachStatement(function.getBody(), [&](const Stmt &statement) {
    if (const auto *call = dyn_cast<CallExpr>(&statement); call && call->getDirectCallee())
      isValid = isValid && canBeCalledFrom(&function, *call->getDirectCallee()) &&
                (function.getASTContext().getSourceManager().isInSystemHeader(
                     call->getDirectCallee()->getLocation()) ||
                 canBeEmitted(*call->getDirectCallee(), visited));
    if (const auto *assembly = dyn_cast<GCCAsmStmt>(&statement))
      for (unsigned input = 0; input < assembly->getNumInputs(); ++input)
        if (const std::string constraint = assembly->getInputConstraint(input);
            constraint == "i" || constraint == "n")
          isValid = isValid && assembly->getInputExpr(input)->isEvaluatable(function.getASTContext());
  });
  return isValid;
}

const char *reasonNotToCall(const FunctionDecl &function) {
  if (function.getDeclName().isAnyOperatorNewOrDelete())
    return "it is an allocation operator";
  if (std::set<const FunctionDecl *> visited;
      !canBeCalledFrom(nullptr, function) || !canBeEmitted(function, visited))
    return "it needs processor features or constant arguments that an ordinary call lacks";
  if (function.hasCXXExplicitFunctionObjectParameter())
    return "it has an explicit object parameter";
  if (!function.getASTContext().getLangOpts().CPlusPlus && function.isInlined() &&
      function.isExternallyVisible() && !function.isInlineDefinitionExternallyVisible())
    return "it is inline, and this unit does not hold its external definition";
  return nullptr;
}

} // namespace

void forEachStatement(const Stmt *root, const std::function<void(const Stmt &)> &visit) {
  std::vector<const Stmt *> pending{root};
  while (!pending.empty()) {
    const Stmt *statement = pending.back();
    pending.pop_back();
    if (!statement)
      continue;
    visit(*statement);
    const auto firstChild = static_cast<std::ptrdiff_t>(pending.size());
    llvm::append_range(pending, statement->children());
    std::reverse(pending.begin() + firstChild, pending.end());
  }
}

FunctionReader::FunctionReader(Compiler &compiler, const Speller &speller, TypeTable &types)
    : compiler_(compiler), speller_(speller), types_(types),
      mangler_(compiler.context().createMangleContext()) {}

FunctionReader::~FunctionReader() = default;

std::variant<Function, model::Skipped> FunctionReader::read(FunctionDecl &function,
                                                            const CXXRecordDecl *constructed) {
  if (const char *reason = reasonNotToCall(function))
    return skipped(function, reason);
  compiler_.deduceResult(function);
  if (function.getReturnType()->isUndeducedType())
    return skipped(function, "its result type cannot be deduced");

  const ASTContext &context = compiler_.context();
  Function result{.isSpeculative = !function.isDefined() && !function.isImplicit()};
  model::Callable &callable = result.callable;
  locate(function, callable);
  callable.symbol = function.isPureVirtual() ? "" : symbolOf(function);
  callable.kind = function.isMain() ? CallableKind::Main : CallableKind::Function;
  // Without a prototype, nothing converts the arguments.
  callable.needsExactTypes = isOverloaded(function) || (!context.getLangOpts().CPlusPlus &&
                                                        !function.getFirstDecl()->hasWrittenPrototype());
  // A result that a test cannot hold is no reason to leave the call out.
  callable.result =
      types_.slot(firstPrototype(function).getReturnType()).value_or(types_.slot(types_.named("void $")));
  callable.result.isNonNull = function.hasAttr<ReturnsNonNullAttr>();

  const auto *method = dyn_cast<CXXMethodDecl>(&function);
  if (method && method->isInstance()) {
    std::optional<model::Slot> object =
        types_.slot(context.getCanonicalTagType(constructed ? constructed : method->getParent()));
    if (!object)
      return skipped(function, "a test cannot name its class");
    if (isa<CXXConstructorDecl>(method)) {
      callable.kind = CallableKind::Constructor;
      callable.result = *object;
      if (constructed) {
        const std::string inherited = callable.key;
        locate(*constructed, callable);
        callable.key = types_[object->type].key + " using " + inherited;
        callable.name += "::" + constructed->getNameAsString();
      }
    } else {
      callable.kind = CallableKind::Method;
      object->reference =
          method->getRefQualifier() == RQ_RValue ? model::Reference::Rvalue : model::Reference::Lvalue;
      object->isConst = method->isConst();
      callable.parameters.push_back(*object);
    }
  }
  if (const std::optional<std::string> problem = readParameters(function, callable))
    return skipped(function, *problem);
  if (const std::optional<std::string> problem = spellPattern(function, callable))
    return skipped(function, *problem);
  readVariadic(function, result);

  if (callable.kind == CallableKind::Function && !isHiddenFriend(function) && !isOverloaded(function)) {
    result.address = speller_.qualifiedName(function).value().text;
    result.typeKey = speller_.key(function.getType()).value_or("");
  }
  return result;
}

std::optional<std::string> FunctionReader::readParameters(const FunctionDecl &function,
                                                          model::Callable &callable) {
  const FunctionDecl &prototype = firstPrototype(function);
  const auto firstSlot = static_cast<std::uint32_t>(callable.parameters.size());
  for (const ParmVarDecl *parameter : prototype.parameters()) {
    if (isPostfix(function) && !callable.parameters.empty())
      break;
    std::optional<model::Slot> slot = types_.slot(parameter->getType());
    if (slot && types_.facts(slot->type).standardName != "initializer_list" &&
        (slot->declarator != kVaListDeclarator ||
         (parameter == prototype.parameters().back() && prototype.getNumParams() > 1))) {
      slot->defaultValue = defaultValueOf(*parameter);
      callable.parameters.push_back(*slot);
    } else if (parameter->hasDefaultArg()) {
      break;
    } else {
      return "parameter " + std::to_string(parameter->getFunctionScopeIndex() + 1) +
             " has a type that a test cannot build: " +
             parameter->getOriginalType().getAsString(compiler_.context().getPrintingPolicy());
    }
  }

  const std::span slots = std::span(callable.parameters).subspan(firstSlot);
  for (const FunctionDecl *declaration : function.redecls())
    for (unsigned index = 0; index < std::min<std::size_t>(slots.size(), declaration->getNumParams());
         ++index)
      readPromises(*declaration, index, slots, firstSlot);
  if (function.isMain() && slots.size() >= 2)
    slots[0].lengthOf = 1;
  return std::nullopt;
}

std::string FunctionReader::spellReceiver(const FunctionDecl &function, const model::Slot &receiver) const {
  if (!receiver.isConst || receiver.reference == model::Reference::Rvalue ||
      !hasMutableTwin(cast<CXXMethodDecl>(function)))
    return placeholder(0, receiver, types_[receiver.type]);
  return compiler_.context().getLangOpts().CPlusPlus17
             ? "@std::as_const($0)"
             : "static_cast<" + typeName(declaratorOf(receiver)) + ">($0)";
}

std::optional<std::string> FunctionReader::spellPattern(const FunctionDecl &function,
                                                        model::Callable &callable) const {
  const bool isMethod = callable.kind == CallableKind::Method;
  std::vector<std::string> operands;
  operands.reserve(callable.parameters.size());
  for (const model::Slot &slot : callable.parameters)
    operands.push_back(isMethod && operands.empty() ? spellReceiver(function, slot)
                                                    : placeholder(operands.size(), slot, types_[slot.type]));
  const std::optional<Spelling> qualified = speller_.qualifiedName(function);
  const std::optional<Spelling> arguments = speller_.templateArguments(function);
  if (!qualified || !arguments)
    return "a test cannot name its class or its template arguments";
  callable.includes.assign(arguments->includes.begin(), arguments->includes.end());

  if (callable.kind == CallableKind::Constructor) {
    callable.pattern = join(operands);
    return std::nullopt;
  }
  if (isa<CXXConversionDecl>(function)) {
    const std::string target = typeName(declaratorOf(callable.result));
    if (types_[callable.result.type].kind == model::TypeKind::Void)
      return "a test cannot name the type that it converts to";
    // A cast to a class might pick one of that class's constructors.
    callable.pattern = function.getReturnType()->isScalarType()
                           ? "static_cast<" + target + ">(" + operands[0] + ")"
                           : operands[0] + ".operator " + target + "()";
    return std::nullopt;
  }
  if (function.isOverloadedOperator() && (isMethod || !isa<CXXMethodDecl>(function))) {
    callable.pattern = spellOperator(function, operands);
    if (!callable.pattern.empty())
      return std::nullopt;
  }

  std::string callee = qualified->text;
  if (isMethod) {
    callee = operands.front() + "." + function.getNameAsString();
    operands.erase(operands.begin());
  } else if (isHiddenFriend(function)) {
    callee = function.getNameAsString();
  }
  if (!isHiddenFriend(function))
    callee += arguments->text;
  const MacroInfo *macro =
      function.getIdentifier() ? compiler_.preprocessor().getMacroInfo(function.getIdentifier()) : nullptr;
  callable.pattern =
      (macro && macro->isFunctionLike() ? "(" + callee + ")" : callee) + "(" + join(operands) + ")";
  return std::nullopt;
}

void FunctionReader::readVariadic(const FunctionDecl &function, Function &result) {
  std::span<const model::Slot> fixed = result.callable.parameters;
  const bool takesList = !fixed.empty() && fixed.back().declarator == kVaListDeclarator;
  result.isVariadic = takesList || (function.isVariadic() && !function.param_empty());
  if (!result.isVariadic || fixed.empty())
    return;

  const model::Slot &last = fixed[fixed.size() - (takesList ? 2 : 1)];
  const auto *format = function.getAttr<FormatAttr>();
  const std::string name = StringRef(last.name).lower();
  result.isPrintfLike =
      types_[last.type].key == "const char *" && (format ? format->getType()->getName().contains("printf")
                                                         : name.ends_with("fmt") || name.ends_with("format"));
  for (const auto &[text, types] :
       types_[last.type].key == "const char *" ? findFormats(function) : std::vector<Format>()) {
    std::vector<model::Slot> arguments;
    for (const QualType type : types)
      if (const std::optional<model::Slot> slot =
              type->isScalarType() ? types_.slot(type, "value") : std::nullopt)
        arguments.push_back(*slot);
    if (arguments.size() == types.size())
      result.formats.emplace_back(text, std::move(arguments));
  }
  forEachStatement(function.getBody(), [&](const Stmt &statement) {
    if (const auto *read = dyn_cast<VAArgExpr>(&statement);
        read && !result.extraArgument && read->getType()->isScalarType())
      result.extraArgument = types_.slot(read->getType(), "value");
  });
}

model::Skipped FunctionReader::skipped(const NamedDecl &declaration, std::string reason) const {
  return {Speller::displayName(declaration), speller_.fileOf(declaration), speller_.lineOf(declaration),
          std::move(reason)};
}

std::string FunctionReader::symbolOf(const NamedDecl &declaration) const {
  if (!isa<ValueDecl>(declaration) || !mangler_->shouldMangleDeclName(&declaration))
    return declaration.getNameAsString();
  GlobalDecl global;
  // Unless there are virtual bases, the complete constructor only forwards to the base one.
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&declaration))
    global =
        GlobalDecl(constructor, constructor->getParent()->getNumVBases() == 0 ? Ctor_Base : Ctor_Complete);
  else
    global = GlobalDecl(&declaration);
  std::string symbol;
  llvm::raw_string_ostream stream(symbol);
  mangler_->mangleName(global, stream);
  return symbol.starts_with('\1') ? symbol.substr(1) : symbol;
}

void FunctionReader::locate(const NamedDecl &definition, model::Callable &callable) const {
  callable.name = Speller::displayName(definition);
  callable.file = speller_.fileOf(definition);
  callable.line = speller_.lineOf(definition);
  const auto *function = dyn_cast<FunctionDecl>(&definition);
  const FunctionDecl *pattern = function ? function->getTemplateInstantiationPattern() : nullptr;
  const bool isInline = function && (pattern ? pattern : function)->isInlined();
  const bool isInSource = speller_.isInSource(definition);
  callable.isExternal = definition.isExternallyVisible() || (isInline && !isInSource && !pattern);
  callable.key = symbolOf(definition);
  if (!definition.isExternallyVisible() || (function && function->isMain()))
    callable.key += " in " + (pattern ? compiler_.sourcePath() : callable.file);

  // The source's own inline functions and templates have no symbol that a test could rely on.
  const bool needsDefinition = isInSource && function && function->isDefined() &&
                               ((isInline && compiler_.context().getLangOpts().CPlusPlus) ||
                                function->getTemplateSpecializationKind() == TSK_ImplicitInstantiation);
  std::vector<const Decl *> declarations;
  for (const Decl *other = (pattern ? pattern : &definition)->getMostRecentDecl(); other;
       other = other->getPreviousDecl())
    if (!needsDefinition && !other->isImplicit() && !other->isLocalExternDecl() &&
        speller_.isSubjects(*other) &&
        (other->getFriendObjectKind() == Decl::FOK_None || other == &definition))
      declarations.insert(declarations.begin(), other);
  if (declarations.empty())
    declarations = {&definition};
  callable.declaredIn.clear();
  for (const bool isSourcesTurn : {false, true})
    for (const Decl *declaration : declarations)
      if (const std::string file = speller_.homeOf(*declaration);
          speller_.isInSource(*declaration) == isSourcesTurn &&
          !llvm::is_contained(callable.declaredIn, file))
        callable.declaredIn.push_back(file);

  // Template arguments may come from files that the template knows nothing of.
  if (pattern && function->getTemplateSpecializationKind() == TSK_ImplicitInstantiation) {
    std::set<std::string> files = speller_.templateArguments(*function).value_or(Spelling{}).files;
    files.merge(speller_.qualifiedName(definition).value_or(Spelling{}).files);
    files.insert(callable.declaredIn.front());
    if (files.size() > 1)
      callable.declaredIn = compiler_.filesShowing(files);
  }
}

} // namespace allele::ast
