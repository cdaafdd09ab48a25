#include "passes/ast/TypeTable.h"

#include "passes/ast/Declarator.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/CXXInheritance.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/RecordLayout.h>

namespace allele::ast {
namespace {

using namespace clang;
using model::isSet;
using model::kNo;
using model::TypeId;
using model::TypeKind;

bool isOneOf(StringRef name, std::initializer_list<StringRef> names) {
  return llvm::is_contained(names, name);
}

bool isMap(StringRef name) {
  return isOneOf(name, {"map", "multimap", "unordered_map", "unordered_multimap"});
}

bool isSequence(StringRef name) {
  return isMap(name) ||
         isOneOf(name, {"vector", "deque", "list", "set", "multiset", "unordered_set", "unordered_multiset"});
}

QualType withoutQualifiers(const ASTContext &context, QualType type) {
  Qualifiers removed;
  return context.getUnqualifiedArrayType(type, removed);
}

bool isConst(const ASTContext &context, QualType type) {
  return context.getBaseElementType(type).isConstQualified();
}

std::optional<TypeKind> kindOf(const Type &type) {
  if (type.isVoidType())
    return TypeKind::Void;
  if (type.isEnumeralType())
    return type.isIncompleteType() ? std::nullopt : std::optional(TypeKind::Enum);
  if (type.isBooleanType())
    return TypeKind::Bool;
  if (const auto *builtin = dyn_cast<BuiltinType>(&type)) {
    if (builtin->isInteger())
      return TypeKind::Integer;
    if (llvm::is_contained({BuiltinType::Float, BuiltinType::Double, BuiltinType::LongDouble},
                           builtin->getKind()))
      return TypeKind::Floating;
  }
  if (type.isPointerType())
    return TypeKind::Pointer;
  if (type.isArrayType())
    return TypeKind::Array;
  if (type.isFunctionType())
    return TypeKind::Function;
  if (type.isRecordType() || type.isNullPtrType())
    return TypeKind::Object;
  return std::nullopt;
}

std::vector<QualType> typeArgumentsOf(const Type &type) {
  std::vector<QualType> types;
  if (const auto *specialization = dyn_cast_or_null<ClassTemplateSpecializationDecl>(type.getAsRecordDecl()))
    for (const TemplateArgument &argument : specialization->getTemplateArgs().asArray())
      for (const TemplateArgument &element :
           argument.getKind() == TemplateArgument::Pack ? argument.getPackAsArray() : argument)
        if (element.getKind() == TemplateArgument::Type)
          types.push_back(element.getAsType());
  return types;
}

bool isUsable(const CXXMethodDecl *method) {
  return method && !method->isDeleted() && method->getAccess() == AS_public;
}

} // namespace

TypeTable::TypeTable(Compiler &compiler, const Speller &speller) : compiler_(compiler), speller_(speller) {
  for (const char *declarator : {"void $", "char $", "unsigned char $", "int $", "unsigned long $"})
    named(declarator);
}

TypeId TypeTable::add(QualType type) {
  ASTContext &context = compiler_.context();
  type = withoutQualifiers(context, type);
  const Type *origin = withoutQualifiers(context, type.getCanonicalType()).getTypePtr();
  if (const auto found = byOrigin_.find(origin); found != byOrigin_.end())
    return found->second;
  const std::optional<TypeKind> kind = origin->isDependentType() ? std::nullopt : kindOf(*origin);
  const std::optional<std::string> key = kind ? speller_.key(type) : std::nullopt;
  if (!key)
    return kNo<TypeId>;

  TypeId element = kNo<TypeId>;
  if (kind == TypeKind::Array || kind == TypeKind::Pointer) {
    element = add(kind == TypeKind::Array ? context.getAsArrayType(type)->getElementType()
                                          : type->getPointeeType());
    if (!isSet(element) && kind == TypeKind::Array)
      return kNo<TypeId>;
    // A pointer to what the model lacks can still be null, or come from a call.
    if (!isSet(element))
      element = add(context.VoidTy);
  }

  // Adding the element may have added this type too, through a field.
  const auto [entry, isNew] = byKey_.try_emplace(*key, static_cast<TypeId>(rows_.size()));
  const TypeId id = byOrigin_[origin] = entry->second;
  if (!isNew)
    return id;
  Row &row =
      rows_.emplace_back(Row{.type = {.kind = *kind, .key = *key, .element = element}, .origin = origin});
  if (kind != TypeKind::Function && compiler_.complete(type)) {
    row.type.size = context.getTypeSizeInChars(origin).getQuantity();
    row.type.alignment = context.getTypeAlignInChars(origin).getQuantity();
    row.type.isCopyable = isCopyable(type);
  }
  row.type.isSigned = origin->isSignedIntegerOrEnumerationType() || kind == TypeKind::Floating;
  row.type.isCharacter = origin->isAnyCharacterType() && !origin->isSpecificBuiltinType(BuiltinType::SChar) &&
                         !origin->isSpecificBuiltinType(BuiltinType::UChar);
  if (kind == TypeKind::Pointer)
    row.type.isElementConst = isConst(context, type->getPointeeType());
  if (const ConstantArrayType *array = context.getAsConstantArrayType(type))
    row.type.count = array->getZExtSize();
  spell(row, type);

  if (const TagDecl *tag = origin->getAsTagDecl()) {
    row.type.name = speller_.bareName(*tag);
    row.facts.standardName = speller_.standardName(*tag);
    if (tag->isCompleteDefinition() && speller_.isSubjects(*tag))
      row.type.definedIn = isa<ClassTemplateSpecializationDecl>(tag) && !row.facts.declaredIn.empty()
                               ? row.facts.declaredIn.front()
                               : speller_.homeOf(*tag);
    if (!row.type.definedIn.empty())
      row.type.line = speller_.lineOf(*tag);
    if (kind == TypeKind::Enum)
      describeEnum(row);
    else if (recordOf(id))
      describeRecord(row);
  }
  return id;
}

void TypeTable::spell(Row &row, QualType written) const {
  std::optional<Spelling> spelling = speller_.canonical(written);
  if (!spelling)
    spelling = speller_.written(written);
  if (spelling) {
    row.type.declarator = spelling->text;
    row.type.includes.assign(spelling->includes.begin(), spelling->includes.end());
    row.facts.declaredIn = compiler_.filesShowing(spelling->files);
    row.facts.isNameable = true;
  } else if (const EnumDecl *enumeration = written->getAsEnumDecl()) {
    row.type.declarator = speller_.canonical(enumeration->getIntegerType()).value().text;
  } else {
    row.type.declarator =
        written->isPointerType() ? "void *$" : "unsigned char $[" + std::to_string(row.type.size) + "]";
  }
}

void TypeTable::describeEnum(Row &row) {
  const EnumDecl &enumeration = *row.origin->getAsEnumDecl();
  row.type.isOpenEnum = !compiler_.context().getLangOpts().CPlusPlus || enumeration.isFixed();
  for (const EnumConstantDecl *enumerator : enumeration.enumerators())
    if (const std::optional<Spelling> name = speller_.qualifiedName(*enumerator))
      row.type.enumerators.push_back({name->text, enumerator->getInitVal().extOrTrunc(64).getSExtValue()});
}

void TypeTable::describeRecord(Row &row) {
  RecordDecl &record = *row.origin->getAsRecordDecl();
  if (auto *cxx = dyn_cast<CXXRecordDecl>(&record)) {
    compiler_.declareImplicitMembers(*cxx);
    row.facts.isAbstract = cxx->isAbstract();
    row.facts.isDestructible = isUsable(cxx->getDestructor());
    row.facts.needsDestructor = row.facts.isDestructible && !cxx->hasTrivialDestructor();
    row.facts.isDefaultConstructible = llvm::any_of(cxx->ctors(), [](const CXXConstructorDecl *constructor) {
      return constructor->isDefaultConstructor() && isUsable(constructor);
    });
    if (describeContainer(row))
      return;
    addBases(row.type, *cxx);
  }
  // A test can fill a record that it cannot name only as a field of another.
  if (isPlainData(record) && (row.facts.isNameable || record.getLexicalDeclContext()->isRecord())) {
    row.type.kind = TypeKind::Struct;
    addFields(record, 0, row.type.fields);
  }
}

bool TypeTable::describeContainer(Row &row) {
  const std::string &name = row.facts.standardName;
  const bool isText = isOneOf(name, {"basic_string", "basic_string_view"});
  if (!row.facts.isNameable || (!isText && !isSequence(name)))
    return false;
  const std::vector<model::Slot> arguments = typeArguments(byOrigin_.at(row.origin), isMap(name) ? 2 : 1);
  if (arguments.empty())
    return false;
  row.type.element = isMap(name) ? named("std::pair<" + typeName(arguments[0].declarator) + ", " +
                                         typeName(arguments[1].declarator) + "> $")
                                 : arguments[0].type;
  if (isSet(row.type.element))
    row.type.kind = isText ? TypeKind::Text : TypeKind::Sequence;
  return isSet(row.type.element);
}

bool TypeTable::isPlainData(const RecordDecl &record) const {
  // The fields of `struct tm` are for anyone to set; those of FILE or pthread_mutex_t are not.
  if (!speller_.isSubjects(record) && (!record.getDeclContext()->getRedeclContext()->isTranslationUnit() ||
                                       record.getName().starts_with("_") || record.field_empty() ||
                                       record.field_begin()->getName().starts_with("_")))
    return false;
  const auto *cxx = dyn_cast<CXXRecordDecl>(&record);
  if (!cxx)
    return true;
  return cxx->isTrivial() && !cxx->hasUserDeclaredConstructor() && !cxx->hasPrivateFields() &&
         !cxx->hasProtectedFields() && !cxx->hasUninitializedReferenceMember() &&
         llvm::all_of(cxx->bases(), [&](const CXXBaseSpecifier &base) {
           return base.getAccessSpecifier() == AS_public && isPlainData(*base.getType()->getAsRecordDecl());
         });
}

/// Containers, and classes that hold them, declare a copy constructor even when it cannot be instantiated.
bool TypeTable::isCopyable(QualType type) {
  CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!record || !compiler_.complete(type))
    return true;
  record = record->getDefinition();
  if (const auto [known, isNew] = copyable_.try_emplace(record, true); !isNew)
    return known->second;

  compiler_.declareImplicitMembers(*record);
  const auto copy = llvm::find_if(record->ctors(), [](const CXXConstructorDecl *constructor) {
    return constructor->isCopyConstructor() && isUsable(constructor);
  });
  if (copy == record->ctor_end() || record->isAbstract())
    return copyable_[record] = false;

  std::vector<QualType> parts;
  const std::string name = speller_.standardName(*record);
  if (isSequence(name) ||
      isOneOf(name, {"optional", "pair", "tuple", "variant", "array", "stack", "queue"})) {
    parts = typeArgumentsOf(*type->getBaseElementTypeUnsafe());
  } else if (name.empty() && !copy->isUserProvided()) {
    for (const FieldDecl *field : record->fields())
      parts.push_back(field->getType());
  }
  return copyable_[record] = llvm::all_of(parts, [&](QualType part) { return isCopyable(part); });
}

void TypeTable::addFields(const RecordDecl &record, std::uint64_t bitOffset,
                          std::vector<model::Field> &fields) {
  const ASTContext &context = compiler_.context();
  const ASTRecordLayout &layout = context.getASTRecordLayout(&record);
  if (const auto *cxx = dyn_cast<CXXRecordDecl>(&record))
    for (const CXXBaseSpecifier &specifier : cxx->bases()) {
      const CXXRecordDecl *base = specifier.getType()->getAsCXXRecordDecl();
      addFields(*base, bitOffset + context.toBits(layout.getBaseClassOffset(base)), fields);
    }
  for (const FieldDecl *field : record.fields()) {
    const std::uint64_t offset = bitOffset + layout.getFieldOffset(field->getFieldIndex());
    if (field->isAnonymousStructOrUnion()) {
      addFields(*field->getType()->getAsRecordDecl(), offset, fields);
    } else if (field->getIdentifier() &&
               (speller_.isSubjects(record) || !field->getName().starts_with("_"))) {
      if (const TypeId type = add(field->getType()); isSet(type))
        fields.push_back({field->getNameAsString(), type, offset,
                          field->isBitField() ? field->getBitWidthValue() : 0,
                          isConst(context, field->getType())});
    }
  }
}

void TypeTable::addBases(model::Type &type, const CXXRecordDecl &record) {
  const ASTContext &context = compiler_.context();
  llvm::SetVector<const CXXRecordDecl *> ancestors;
  ancestors.insert(&record);
  for (std::size_t at = 0; at < ancestors.size(); ++at)
    for (const CXXBaseSpecifier &base : ancestors[at]->bases())
      if (base.getAccessSpecifier() == AS_public && !base.isVirtual())
        ancestors.insert(base.getType()->getAsCXXRecordDecl());

  for (const CXXRecordDecl *base : llvm::drop_begin(ancestors)) {
    CXXBasePaths paths;
    record.isDerivedFrom(base, paths);
    const bool isLibraryInternal = !speller_.isSubjects(*base) && base->getName().starts_with("_");
    if (isLibraryInternal || paths.isAmbiguous(context.getCanonicalTagType(base)))
      continue;
    CharUnits offset;
    for (const CXXBasePathElement &step : paths.front())
      offset += context.getASTRecordLayout(step.Class)
                    .getBaseClassOffset(step.Base->getType()->getAsCXXRecordDecl());
    if (const TypeId id = add(context.getCanonicalTagType(base)); isSet(id))
      type.bases.push_back({id, static_cast<std::uint64_t>(offset.getQuantity())});
  }
}

std::optional<model::Slot> TypeTable::slot(QualType type, std::string name) {
  const ASTContext &context = compiler_.context();
  model::Slot slot{.name = std::move(name)};
  if (type->isReferenceType()) {
    slot.reference = type->isLValueReferenceType() ? model::Reference::Lvalue : model::Reference::Rvalue;
    type = type.getNonReferenceType();
    slot.isConst = isConst(context, type);
  }
  type = withoutQualifiers(context, type);
  const std::optional<Spelling> spelling = type->isDependentType() ? std::nullopt : speller_.written(type);
  slot.type = spelling ? add(type) : kNo<TypeId>;
  if (!isSet(slot.type))
    return std::nullopt;
  slot.declarator = spelling->text;
  writtenAs_.emplace(slot.declarator, type.getTypePtr());
  if (type->isPointerType()) {
    const std::optional<Spelling> pointee =
        speller_.written(withoutQualifiers(context, type->getPointeeType()));
    slot.pointeeDeclarator = pointee ? pointee->text : (*this)[(*this)[slot.type].element].declarator;
  }
  return slot;
}

model::Slot TypeTable::slot(TypeId type, std::string name) const {
  const model::Type &described = (*this)[type];
  return {.name = std::move(name),
          .type = type,
          .declarator = described.declarator,
          .pointeeDeclarator =
              described.kind == TypeKind::Pointer ? (*this)[described.element].declarator : ""};
}

std::optional<Signature> TypeTable::signature(QualType function) {
  const std::optional<model::Slot> result = slot(function->castAs<FunctionType>()->getReturnType());
  if (!result)
    return std::nullopt;
  Signature signature{.result = *result};
  const auto *prototype = function->getAs<FunctionProtoType>();
  if (!prototype)
    return signature;
  for (const QualType type : prototype->param_types()) {
    const std::optional<model::Slot> parameter = slot(type);
    if (!parameter)
      return std::nullopt;
    signature.parameters.push_back(*parameter);
  }
  signature.isVariadic = prototype->isVariadic();
  if (prototype->isConst())
    signature.qualifiers += " const";
  if (prototype->getRefQualifier() != RQ_None)
    signature.qualifiers += prototype->getRefQualifier() == RQ_LValue ? " &" : " &&";
  if (compiler_.context().getLangOpts().CPlusPlus &&
      !isUnresolvedExceptionSpec(prototype->getExceptionSpecType()) && prototype->isNothrow())
    signature.qualifiers += " noexcept";
  return signature;
}

std::optional<CallbackType> TypeTable::callback(const model::Slot &slot) {
  const auto written = writtenAs_.find(slot.declarator);
  const QualType type(written == writtenAs_.end() ? rows_[model::indexOf(slot.type)].origin : written->second,
                      0);
  QualType function = type->isPointerType() ? type->getPointeeType() : type;
  if (facts(slot.type).standardName == "function")
    function = typeArgumentsOf(*type).front();
  const std::optional<Signature> found = function->isFunctionType() ? signature(function) : std::nullopt;
  if (!found)
    return std::nullopt;

  CallbackType callback{.signature = *found};
  const auto *alias = type->getAs<TypedefType>();
  if (!alias)
    alias = function->getAs<TypedefType>();
  if (alias)
    if (const std::optional<Spelling> name = speller_.qualifiedName(*alias->getDecl())) {
      callback.typedefName = name->text;
      callback.typedefFiles = compiler_.filesShowing(name->files);
    }
  return callback;
}

RecordDecl *TypeTable::recordOf(TypeId type) const {
  RecordDecl *record = rows_[model::indexOf(type)].origin->getAsRecordDecl();
  return record && record->isCompleteDefinition() && !record->isInvalidDecl() ? record : nullptr;
}

TypeId TypeTable::named(const std::string &declarator) {
  if (!byDeclarator_.contains(declarator)) {
    const QualType type = compiler_.typeNamed(declarator);
    byDeclarator_.emplace(declarator, type.isNull() ? kNo<TypeId> : add(type));
  }
  return byDeclarator_.at(declarator);
}

TypeId TypeTable::pointerTo(TypeId element, bool isConst) {
  const QualType pointee(rows_[model::indexOf(element)].origin, isConst ? Qualifiers::Const : 0);
  return add(compiler_.context().getPointerType(pointee));
}

std::vector<model::Slot> TypeTable::typeArguments(TypeId type, std::size_t limit) {
  std::vector<model::Slot> slots;
  for (const QualType argument : typeArgumentsOf(*rows_[model::indexOf(type)].origin)) {
    if (slots.size() == limit)
      break;
    const std::optional<model::Slot> found = slot(argument);
    if (!found)
      return {};
    slots.push_back(*found);
    slots.back().isConst |= argument.isConstQualified();
  }
  return slots;
}

std::uint64_t TypeTable::extent(TypeId type) const {
  return cast<ClassTemplateSpecializationDecl>(recordOf(type))
      ->getTemplateArgs()[1]
      .getAsIntegral()
      .getZExtValue();
}

model::Table<TypeId, model::Type> TypeTable::all() const {
  model::Table<TypeId, model::Type> table;
  for (const Row &row : rows_)
    table.add(row.type);
  return table;
}

} // namespace allele::ast
