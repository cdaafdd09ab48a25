#include "passes/ast/Speller.h"

#include "passes/ast/Declarator.h"
#include "runtime/model/Spelling.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/SaveAndRestore.h>

namespace allele::ast {
namespace {

using namespace clang;

enum class Style : std::uint8_t { Written, Canonical, Key };

/// The declaration that the programmer wrote for `declaration`.
const Decl &patternOf(const Decl &declaration) {
  const Decl *pattern = nullptr;
  if (const auto *function = dyn_cast<FunctionDecl>(&declaration))
    pattern = function->getTemplateInstantiationPattern();
  if (const auto *record = dyn_cast<CXXRecordDecl>(&declaration))
    pattern = record->getTemplateInstantiationPattern();
  return *(pattern ? pattern : &declaration);
}

bool isReserved(const NamedDecl &declaration) {
  return declaration.getIdentifier() && declaration.getName().starts_with("_");
}

bool isVaListTag(QualType type) {
  const RecordDecl *record = type->getAsRecordDecl();
  return record && record->getIdentifier() && record->getName() == "__va_list_tag";
}

/// The namespaces and classes that a qualified name lists, outermost first.
std::vector<std::string> scopeNames(const Decl &declaration) {
  std::vector<std::string> names;
  for (const DeclContext *scope = declaration.getDeclContext(); scope; scope = scope->getParent())
    if (const auto *named = dyn_cast<NamedDecl>(scope);
        named && named->getIdentifier() && !scope->isInlineNamespace())
      names.insert(names.begin(), named->getNameAsString());
  return names;
}

std::string standardHeader(StringRef name) {
  name.consume_front("basic_");
  return llvm::StringSwitch<std::string>(name)
      .Cases({"string", "string_view", "vector", "deque", "list", "forward_list", "array", "span"},
             name.str())
      .Cases({"optional", "variant", "tuple", "istream", "ostream", "bitset", "complex", "stack"}, name.str())
      .Cases({"set", "multiset"}, "set")
      .Cases({"map", "multimap"}, "map")
      .Cases({"unordered_set", "unordered_multiset"}, "unordered_set")
      .Cases({"unordered_map", "unordered_multimap"}, "unordered_map")
      .Cases({"queue", "priority_queue"}, "queue")
      .Cases({"unique_ptr", "shared_ptr", "weak_ptr"}, "memory")
      .Case("pair", "utility")
      .Case("function", "functional")
      .Case("iostream", "istream")
      .EndsWith("stringstream", "sstream")
      .EndsWith("fstream", "fstream")
      .StartsWith("chrono::", "chrono")
      .StartsWith("filesystem::", "filesystem")
      .Default("");
}

/// "std::basic_string<char>" as "std::string".
std::string standardAlias(const std::string &name) {
  StringRef rest = name;
  if (rest.consume_front("std::basic_")) {
    const auto [family, argument] = rest.split('<');
    const bool isString = family.starts_with("string") && !family.ends_with("stream");
    if (argument == "char>" || argument == "wchar_t>")
      return (argument == "char>" ? "std::" : "std::w") + family.str();
    if (isString && (argument == "char8_t>" || argument == "char16_t>" || argument == "char32_t>"))
      return "std::u" + argument.drop_front(4).drop_back(3).str() + family.str();
  }
  if (!rest.consume_front("std::chrono::duration<long"))
    return name;
  const char *unit = llvm::StringSwitch<const char *>(rest)
                         .Case(", std::ratio<1, 1000000000>>", "nanoseconds")
                         .Case(", std::ratio<1, 1000000>>", "microseconds")
                         .Case(", std::ratio<1, 1000>>", "milliseconds")
                         .Case(">", "seconds")
                         .Case(", std::ratio<60>>", "minutes")
                         .Case(", std::ratio<3600>>", "hours")
                         .Default(nullptr);
  return unit ? std::string("std::chrono::") + unit : name;
}

} // namespace

/// Spells one thing. After a failure it goes on, and its text is thrown away.
class Speller::Printer {
public:
  Printer(const Speller &speller, Style style)
      : speller_(speller), context_(speller.compiler_.context()), style_(style) {}

  std::optional<Spelling> finish(std::string text) {
    spelling_.text = std::move(text);
    return hasFailed_ ? std::nullopt : std::optional(std::move(spelling_));
  }

  std::string declarator(QualType type) {
    if (style_ != Style::Written)
      type = type.getCanonicalType();
    for (;;) {
      if (const auto *alias = dyn_cast<TypedefType>(type.getTypePtr()); alias && isUsable(*alias->getDecl()))
        return qualified(name(*alias->getDecl()) + " $", type);
      const QualType next = type.getSingleStepDesugaredType(context_);
      if (next == type)
        break;
      type = next;
    }
    if (const ArrayType *array = context_.getAsArrayType(type))
      return arrayDeclarator(*array);
    return qualified(unqualifiedDeclarator(*type), type);
  }

  std::string name(const NamedDecl &declaration) {
    checkAccess(declaration);
    if (style_ != Style::Key && speller_.isSubjects(declaration))
      spelling_.files.insert(speller_.homeOf(declaration));
    return scope(*declaration.getDeclContext()) + declaration.getNameAsString();
  }

  std::string arguments(ArrayRef<TemplateArgument> list) {
    std::vector<std::string> texts;
    for (const TemplateArgument &argument : list)
      append(argument, texts);
    return "<" + join(texts) + ">";
  }

private:
  std::string fail() {
    hasFailed_ = true;
    return "$";
  }

  void checkAccess(const Decl &declaration) {
    if (style_ != Style::Key &&
        (declaration.getAccess() == AS_private || declaration.getAccess() == AS_protected))
      fail();
  }

  static std::string qualified(std::string text, QualType type) {
    if (type.isLocalVolatileQualified())
      text = model::declare(text, "volatile $");
    return type.isLocalConstQualified() ? withConst(text) : text;
  }

  bool isUsable(const TypedefNameDecl &alias) const {
    if (!speller_.isSubjects(alias)) {
      // `std::vector<int>::iterator` hides an internal name, whereas `::size_type` only obscures a plain one.
      const TagDecl *target = alias.getUnderlyingType()->getAsTagDecl();
      if (isReserved(alias) || (alias.isCXXClassMember() && !(target && isReserved(*target))))
        return false;
    }
    return speller_.qualifiedName(alias).has_value();
  }

  std::string arrayDeclarator(const ArrayType &array) {
    const auto *sized = dyn_cast<ConstantArrayType>(&array);
    if (!sized && !isa<IncompleteArrayType>(array))
      return fail();
    return model::declare(declarator(array.getElementType()),
                          "$[" + (sized ? std::to_string(sized->getZExtSize()) : "") + "]");
  }

  std::string unqualifiedDeclarator(const Type &type) {
    if (const auto *builtin = dyn_cast<BuiltinType>(&type)) {
      if (builtin->isBooleanType())
        return style_ == Style::Key ? "bool $" : speller_.boolName_ + " $";
      return builtin->isNullPtrType() ? "decltype(nullptr) $"
                                      : builtin->getName(context_.getPrintingPolicy()).str() + " $";
    }
    if (isa<PointerType>(type) && isVaListTag(type.getPointeeType()))
      return "@va_list $";
    if (isa<PointerType, ReferenceType>(type)) {
      const char *sigil = isa<PointerType>(type) ? "*" : type.isLValueReferenceType() ? "&" : "&&";
      const llvm::SaveAndRestore indirect(isIndirect_, true);
      return withIndirection(declarator(type.getPointeeType()), sigil);
    }
    if (const auto *function = dyn_cast<FunctionType>(&type))
      return functionDeclarator(*function);
    if (const TagDecl *tag = type.getAsTagDecl(); tag && !isVaListTag(QualType(&type, 0)))
      return keyword(*tag) + tagName(*tag) + " $";
    return fail();
  }

  std::string functionDeclarator(const FunctionType &function) {
    std::vector<std::string> parameters;
    const auto *prototype = dyn_cast<FunctionProtoType>(&function);
    if (prototype) {
      for (const QualType parameter : prototype->param_types())
        parameters.push_back(typeName(declarator(parameter)));
      if (prototype->isVariadic())
        parameters.emplace_back("...");
      if (parameters.empty() && (style_ == Style::Key || !context_.getLangOpts().CPlusPlus))
        parameters.emplace_back("void");
    }
    const bool isNoexcept = prototype && context_.getLangOpts().CPlusPlus17 && prototype->isNothrow();
    return model::declare(declarator(function.getReturnType()),
                          "$(" + join(parameters) + (isNoexcept ? ") noexcept" : ")"));
  }

  const TypedefNameDecl *typedefOf(const TagDecl &tag) const {
    if (const TypedefNameDecl *alias = tag.getTypedefNameForAnonDecl())
      return alias;
    const auto found = speller_.typedefOfTag_.find(tag.getCanonicalDecl());
    return style_ == Style::Key || found == speller_.typedefOfTag_.end() ? nullptr : found->second;
  }

  /// C++ needs it only where a function or a variable hides the tag, as `stat` does.
  std::string keyword(const TagDecl &tag) const {
    if (style_ == Style::Key || typedefOf(tag) || !tag.getIdentifier())
      return "";
    const bool isNeeded = !context_.getLangOpts().CPlusPlus ||
                          llvm::any_of(tag.getDeclContext()->getRedeclContext()->lookup(tag.getDeclName()),
                                       llvm::IsaPred<ValueDecl>);
    return isNeeded ? tag.getKindName().str() + " " : "";
  }

  std::string tagName(const TagDecl &tag) {
    if (const TypedefNameDecl *alias = typedefOf(tag))
      return style_ == Style::Key ? "typedef " + name(*alias) + locality(tag) : name(*alias);
    if (!tag.getIdentifier())
      return style_ == Style::Key ? place(tag) : fail();

    const auto *specialization = dyn_cast<ClassTemplateSpecializationDecl>(&tag);
    if (specialization)
      checkAccess(*specialization->getSpecializedTemplate());
    std::string text = name(isIndirect_ && !specialization ? *tag.getFirstDecl() : tag);
    if (specialization)
      text += arguments(significantArguments(*specialization));
    if (const std::string header = standardHeader(speller_.standardName(tag)); !header.empty())
      spelling_.includes.insert("<" + header + ">");
    return standardAlias(text) + locality(tag);
  }

  /// What tells apart the keys of two sources' private types of one name.
  std::string locality(const TagDecl &tag) const {
    if (style_ != Style::Key)
      return "";
    const auto isInSource = [&](const Decl *declaration) { return speller_.isInSource(*declaration); };
    if (!tag.isInAnonymousNamespace() && !llvm::all_of(patternOf(tag).redecls(), isInSource))
      return "";
    return inFile(speller_.compiler_.sourcePath());
  }

  /// A key must not hold the character that stands for a declarator's name.
  static std::string inFile(std::string path) {
    std::ranges::replace(path, '$', '%');
    return "{" + path + "}";
  }

  std::string place(const TagDecl &tag) {
    const SourceManager &sources = context_.getSourceManager();
    const SourceLocation location = tag.getLocation();
    return scope(*tag.getDeclContext()) + "unnamed" + inFile(speller_.compiler_.pathOf(location)) +
           std::to_string(sources.getDecomposedExpansionLoc(location).second) + "." +
           std::to_string(sources.getSpellingColumnNumber(location));
  }

  ArrayRef<TemplateArgument>
  significantArguments(const ClassTemplateSpecializationDecl &specialization) const {
    const ArrayRef<TemplateArgument> all = specialization.getTemplateArgs().asArray();
    // Which defaults are visible can differ between units.
    if (style_ == Style::Key && speller_.isSubjects(specialization))
      return all;
    const TemplateParameterList &parameters =
        *specialization.getSpecializedTemplate()->getMostRecentDecl()->getTemplateParameters();
    ArrayRef<TemplateArgument> kept = all;
    while (!kept.empty() &&
           isSubstitutedDefaultArgument(context_, kept.back(), parameters.getParam(kept.size() - 1), all,
                                        parameters.getDepth()))
      kept = kept.drop_back();
    return kept;
  }

  void append(const TemplateArgument &argument, std::vector<std::string> &texts) {
    switch (argument.getKind()) {
    case TemplateArgument::Type:
      texts.push_back(typeName(declarator(argument.getAsType())));
      return;
    case TemplateArgument::Integral:
      texts.push_back(integer(argument.getAsIntegral(), argument.getIntegralType()));
      return;
    case TemplateArgument::NullPtr:
      texts.emplace_back("nullptr");
      return;
    case TemplateArgument::Declaration:
      texts.push_back((argument.getParamTypeForDecl()->isReferenceType() ? "" : "&") +
                      name(*argument.getAsDecl()));
      return;
    case TemplateArgument::Template:
      texts.push_back(name(*argument.getAsTemplate().getAsTemplateDecl()));
      return;
    case TemplateArgument::Pack:
      for (const TemplateArgument &element : argument.pack_elements())
        append(element, texts);
      return;
    default:
      fail();
    }
  }

  std::string integer(const llvm::APSInt &value, QualType type) {
    if (type->isBooleanType())
      return value.isZero() ? "false" : "true";
    std::string digits =
        llvm::toString(value, 10) + (value.isUnsigned() && value.getActiveBits() > 63 ? "u" : "");
    const EnumDecl *enumeration = type->getAsEnumDecl();
    if (!enumeration)
      return digits;
    for (const EnumConstantDecl *enumerator : enumeration->enumerators())
      if (llvm::APSInt::isSameValue(enumerator->getInitVal(), value))
        return name(*enumerator);
    return "static_cast<" + tagName(*enumeration) + ">(" + digits + ")";
  }

  std::string scope(const DeclContext &context) {
    const llvm::SaveAndRestore direct(isIndirect_, false);
    if (context.isTranslationUnit())
      return "";
    if (const auto *function = dyn_cast<FunctionDecl>(&context))
      return style_ == Style::Key ? name(*function) + "()::" : fail();
    if (const auto *space = dyn_cast<NamespaceDecl>(&context);
        space && !space->isAnonymousNamespace() && !space->isInline())
      return scope(*context.getParent()) + space->getNameAsString() + "::";
    if (const auto *tag = dyn_cast<TagDecl>(&context);
        tag && context_.getLangOpts().CPlusPlus && !context.isTransparentContext())
      return tagName(*tag) + "::";
    return scope(*context.getParent());
  }

  const Speller &speller_;
  ASTContext &context_;
  Style style_;
  Spelling spelling_;
  bool isIndirect_ = false; // behind a pointer, a forward declaration is enough
  bool hasFailed_ = false;
};

Speller::Speller(Compiler &compiler) : compiler_(compiler) {
  const ASTContext &context = compiler.context();
  Preprocessor &preprocessor = compiler.preprocessor();
  const MacroInfo *macro = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo("bool"));
  const bool hasBoolMacro =
      macro && macro->getNumTokens() == 1 && macro->getReplacementToken(0).is(tok::kw__Bool);
  boolName_ = context.getLangOpts().Bool || hasBoolMacro ? "bool" : "_Bool";

  if (const QualType file = context.getFILEType(); !file.isNull())
    if (const auto *alias = file->getAs<TypedefType>(); alias && file->getAsTagDecl())
      typedefOfTag_.emplace(file->getAsTagDecl()->getCanonicalDecl(), alias->getDecl());
  if (context.getLangOpts().CPlusPlus)
    return;
  // A typedef in another file than the tag may be out of sight where the tag is not.
  for (const Decl *declaration : context.getTranslationUnitDecl()->decls())
    if (const auto *alias = dyn_cast<TypedefNameDecl>(declaration); alias && isSubjects(*alias))
      if (const QualType type = alias->getUnderlyingType(); type->getAsTagDecl() && !type.hasQualifiers())
        if (const TagDecl *tag = type->getAsTagDecl()->getCanonicalDecl(); homeOf(*tag) == homeOf(*alias))
          typedefOfTag_.emplace(tag, alias);
}

std::optional<Spelling> Speller::written(QualType type) const {
  Printer printer(*this, Style::Written);
  return printer.finish(printer.declarator(type));
}

std::optional<Spelling> Speller::canonical(QualType type) const {
  Printer printer(*this, Style::Canonical);
  return printer.finish(printer.declarator(type));
}

std::optional<std::string> Speller::key(QualType type) const {
  Printer printer(*this, Style::Key);
  const std::optional<Spelling> spelling = printer.finish(printer.declarator(type));
  return spelling ? std::optional(typeName(spelling->text)) : std::nullopt;
}

std::optional<Spelling> Speller::qualifiedName(const NamedDecl &declaration) const {
  Printer printer(*this, Style::Canonical);
  return printer.finish(printer.name(declaration));
}

std::optional<Spelling> Speller::templateArguments(const FunctionDecl &function) const {
  Printer printer(*this, Style::Canonical);
  const TemplateArgumentList *arguments = function.getTemplateSpecializationArgs();
  return printer.finish(arguments ? printer.arguments(arguments->asArray()) : "");
}

std::string Speller::displayName(const NamedDecl &declaration) {
  std::vector<std::string> names = scopeNames(declaration);
  const auto *function = declaration.getAsFunction();
  names.push_back(isa_and_nonnull<CXXConstructorDecl>(function) && !names.empty()
                      ? names.back()
                      : declaration.getNameAsString());
  return join(names, "::");
}

std::string Speller::standardName(const TagDecl &tag) const {
  const std::string name = displayName(tag);
  return name.starts_with("std::") && !isSubjects(tag) ? name.substr(5) : "";
}

std::string Speller::bareName(const TagDecl &tag) const {
  if (const TypedefNameDecl *alias = tag.getTypedefNameForAnonDecl())
    return alias->getNameAsString();
  if (const auto found = typedefOfTag_.find(tag.getCanonicalDecl()); found != typedefOfTag_.end())
    return found->second->getNameAsString();
  StringRef name = tag.getName();
  if (!standardName(tag).empty())
    name.consume_front("basic_");
  return name.str();
}

bool Speller::isSubjects(const Decl &declaration) const {
  const SourceLocation location = patternOf(declaration).getLocation();
  const SourceManager &sources = compiler_.context().getSourceManager();
  return location.isValid() && !sources.isInSystemHeader(sources.getExpansionLoc(location));
}

bool Speller::isInSource(const Decl &declaration) const {
  return homeOf(declaration) == compiler_.sourcePath();
}

std::string Speller::homeOf(const Decl &declaration) const {
  return compiler_.homeOf(patternOf(declaration).getLocation());
}

std::string Speller::fileOf(const Decl &declaration) const {
  return compiler_.pathOf(patternOf(declaration).getLocation());
}

std::uint32_t Speller::lineOf(const Decl &declaration) const {
  return compiler_.context().getSourceManager().getExpansionLineNumber(patternOf(declaration).getLocation());
}

} // namespace allele::ast
