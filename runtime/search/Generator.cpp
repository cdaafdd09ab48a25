#include "runtime/search/Generator.h"

#include "runtime/contracts/Names.h"
#include "runtime/search/Numbers.h"
#include "runtime/sequence/Editing.h"

namespace allele::search {
namespace {

using model::CallableId;
using model::isSet;
using model::kNo;
using model::TypeId;
using model::TypeKind;
using sequence::Node;
using sequence::NodeId;
using sequence::NodeKind;

/// From this depth on the shallowest way to make a value is taken, and at twice this the attempt fails.
constexpr std::uint32_t kComfortableDepth = 4;
constexpr std::uint32_t kMostHops = 3;
constexpr NodeId kFailed = kNo<NodeId>;
const contracts::OperandRules noRules;

} // namespace

Generator::Generator(const model::Program &program, const contracts::Contracts &contracts,
                     const Catalog &catalog, Seeds &seeds, Random &random)
    : program_(program), contracts_(contracts), catalog_(catalog), seeds_(seeds), random_(random),
      bytes_(seeds, random) {}

void Generator::begin(sequence::Test &test, std::size_t limit, Reuse reuse) {
  test_ = &test;
  reuse_ = reuse;
  firstNew_ = test.nodes.size();
  limit_ = std::min(limit, firstNew_);
  depth_ = 0;
  prelude_.clear();
}

/// A random one of the nodes that may be reused; the later ones are likelier.
template <class Predicate>
NodeId Generator::findExisting(Predicate matches) {
  NodeId found = kFailed;
  std::size_t seen = 0;
  for (const auto &[first, end] :
       {std::pair(std::size_t{0}, limit_), std::pair(firstNew_, test_->nodes.size())})
    for (std::size_t index = first; index < end; ++index)
      if (matches(static_cast<NodeId>(index)) && random_.below(++seen + 1) < 2)
        found = static_cast<NodeId>(index);
  return found;
}

Generator::Want Generator::wantOf(const Node &holder, std::size_t index) const {
  Want want{sequence::referentOf(program_, holder, index)};
  want.rules = holder.kind == NodeKind::List ? &noRules : &contracts_.of(holder)[index];
  if (holder.kind == NodeKind::Call)
    want.slot = &program_.callables[holder.callable].parameters[index];
  return want;
}

NodeId Generator::makeCall(CallableId callable, NodeId given, std::size_t givenIndex) {
  const model::LinkedCallable &called = program_.callables[callable];
  if (!sequence::isVisible(program_, test_->home, callable))
    return kFailed;
  if (called.access != model::Access::Header && !isSet(test_->home))
    test_->home = called.unit;
  const CallableId outer = callable_;
  if (isSubjects(called.kind) || depth_ == 0)
    callable_ = callable;
  const Node node{.type = sequence::referentOf(program_, called.result).type,
                  .callable = callable,
                  .kind = NodeKind::Call};
  const NodeId call = makeHolder(node, called.parameters.size(), given, givenIndex);
  callable_ = outer;
  return call;
}

NodeId Generator::makeOperand(NodeId holder, std::size_t index, CallableId callable) {
  callable_ = callable;
  Want want = wantOf((*test_)[holder], index);
  const Node &node = (*test_)[holder];
  if (node.kind == NodeKind::Aggregate && !want.isPointer && !contracts_.initializersOf(node.type).empty() &&
      isEverWritten(node.type) && program_.callables[callable].access != model::Access::Internal)
    return kFailed;
  want.mustBeFresh = (*test_)[holder].kind == NodeKind::List && !want.isPointer;
  return make(want);
}

NodeId Generator::makeHolder(const Node &holder, std::size_t count, NodeId given, std::size_t givenIndex,
                             bool hasFreshItems) {
  if (depth_ >= 2 * kComfortableDepth || test_->nodes.size() >= kMostNodes)
    return kFailed;
  ++depth_;
  const std::size_t base = operandStack_.size();
  std::uint64_t filledBits = 0;
  for (std::size_t index = 0; index < count; ++index) {
    Want want = wantOf(holder, index);
    want.mustBeFresh = hasFreshItems;
    NodeId operand = isSet(given) && index == givenIndex ? given : kFailed;
    if (holder.kind == NodeKind::Aggregate) {
      // Of the alternatives of a union, one is usually enough.
      const model::Field &field = program_.types[holder.type].fields[index];
      if (field.bitOffset >= filledBits || random_.oneIn(3))
        operand = make(want);
      filledBits =
          std::max(filledBits, field.bitOffset + (field.bitWidth != 0 ? field.bitWidth
                                                                      : 8 * program_.types[field.type].size));
    } else {
      operand = isSet(operand) ? operand : make(want);
      if (!isSet(operand))
        break;
    }
    operandStack_.push_back(operand);
  }
  --depth_;
  const std::span<const NodeId> operands = std::span(operandStack_).subspan(base);
  const NodeId id = operands.size() == count ? test_->add(holder, operands) : kFailed;
  operandStack_.resize(base);
  return id;
}

/// The object that a call works on is its first operand, and so is the one that an accessor gives a part of.
bool Generator::insistsOnReuse() const {
  return reuse_ == Reuse::Always && operandStack_.empty();
}

bool Generator::choosesNull(const Want &want) {
  if (want.rules->forbidsNull() || insistsOnReuse())
    return false;
  if (want.rules->nonNull)
    return random_.oneIn(200);
  // A linked structure has to end somewhere.
  if (!want.slot && program_.types[want.type].kind == TypeKind::Struct)
    return random_.percent(std::size_t{25} * depth_);
  return random_.oneIn(want.slot && want.slot->defaultValue ? 3 : 16);
}

NodeId Generator::addNull(TypeId pointee) {
  return test_->add({.type = pointee, .kind = NodeKind::Null});
}

NodeId Generator::make(const Want &want) {
  const model::Type &type = program_.types[want.type];
  if (want.isPointer) {
    // The contracts make an end from its beginning.
    const NodeId pointee = want.rules->endOf || choosesNull(want) ? kFailed : makePointee(want);
    return isSet(pointee) || (want.rules->forbidsNull() && !want.rules->endOf) ? pointee : addNull(want.type);
  }
  switch (type.kind) {
  case TypeKind::Array:
    return makeArray(type.element, type.count != 0 ? type.count : random_.below(4));
  case TypeKind::Text:
  case TypeKind::Sequence:
    return makeContainer(want);
  case TypeKind::Struct:
  case TypeKind::Object:
    return makeObject(want);
  default:
    return model::isScalar(type.kind) ? makeScalar(want) : kFailed;
  }
}

/// A `void *` that the subject hands out under a name of its own, or one that has turned out to have an
/// inside.
bool Generator::isUntypedHandle(const Want &want) const {
  return want.slot && std::ranges::any_of(catalog_.producersOf(want.type), [&](const Producer &producer) {
           const std::string &returned = program_.callables[producer.callable].result.declarator;
           return want.rules->minElements != 0 ||
                  (returned == want.slot->declarator && !returned.starts_with("void "));
         });
}

NodeId Generator::makePointee(const Want &want) {
  const model::Type &type = program_.types[want.type];
  const bool isArray = want.rules->hasExtent() || want.rules->indexedBy || want.rules->isNullTerminated;
  const std::size_t count = std::max<std::size_t>(want.rules->minElements, isArray ? random_.below(5) : 1);
  switch (type.kind) {
  case TypeKind::Void:
    if (!isArray && isUntypedHandle(want))
      return makeObject(want);
    if (const NodeId made = isArray || !random_.oneIn(4) ? kFailed : makeObject(want); isSet(made))
      return made;
    return makeBuffer(want, want.type);
  case TypeKind::Pointer:
  case TypeKind::Array:
    return makeArray(want.type, count);
  case TypeKind::Text:
  case TypeKind::Sequence:
    return makeContainer(want);
  case TypeKind::Struct:
    if ((isArray || count > 1) && catalog_.isFillable(want.type) && isInSight(want.type))
      return makeArray(want.type, count);
    [[fallthrough]];
  case TypeKind::Object:
  case TypeKind::Function:
    return makeObject(want);
  default:
    return makeBuffer(want, want.type);
  }
}

NodeId Generator::makeScalar(const Want &want) {
  const model::Type &type = program_.types[want.type];
  const bool isPlainParameter = want.slot && !want.isIndirect && !want.rules->counts;
  if (const CallableId opener =
          want.rules->isDescriptor ? catalog_.environment("allele_open_descriptor") : kNo<CallableId>;
      isSet(opener) && isPlainParameter && !random_.oneIn(8))
    return makeCall(opener);

  Node node{.type = want.type, .isLength = want.rules->counts && !random_.oneIn(8)};
  if (want.slot && want.slot->defaultValue && random_.oneIn(2)) {
    node.bits = sequence::fromInteger(type, *want.slot->defaultValue);
    node.isLength = false;
    return test_->add(node);
  }
  const NodeId existing =
      random_.oneIn(6) ? findExisting([&](NodeId id) { return (*test_)[id].type == want.type; }) : kFailed;
  const Node *other = isSet(existing) ? &(*test_)[existing] : nullptr;
  // An integer that one call returns may be the identifier that another wants.
  if (other && other->kind == NodeKind::Call && isPlainParameter && type.kind == TypeKind::Integer &&
      !want.rules->isDescriptor && !want.rules->atLeast && !want.rules->atMost &&
      program_.callables[other->callable].result.type == want.type &&
      program_.callables[other->callable].result.reference == model::Reference::None)
    return existing;
  node.bits = other && other->kind == NodeKind::Scalar
                  ? other->bits
                  : drawScalar(type, seeds_.constantsNear(callable_, random_), random_);
  // Clamping alone would put nearly all the values of a narrow range at its ends.
  if (const auto least = want.rules->atLeast, most = want.rules->atMost;
      least && most && *least <= *most && type.kind == TypeKind::Integer) {
    const sequence::Integer value = sequence::toInteger(type, node.bits);
    if (value < *least || value > *most)
      node.bits =
          sequence::fromInteger(type, *least + random_.next() % (sequence::Integer{*most} - *least + 1));
  }
  return test_->add(node);
}

NodeId Generator::addBuffer(TypeId element, std::string_view bytes, bool isTerminated) {
  const NodeId id = test_->add({.type = element, .kind = NodeKind::Buffer, .isTerminated = isTerminated});
  test_->setBytes(id, bytes);
  return id;
}

NodeId Generator::makeBuffer(const Want &want, TypeId element) {
  const model::Type &type = program_.types[element];
  const std::size_t stride = sequence::strideOf(type);
  const bool isInContainer = element != want.type;
  if (want.rules->isPath && stride == 1)
    return makePath(element);

  const bool isOneValue = !isInContainer && !want.rules->hasExtent() && !want.rules->indexedBy &&
                          !type.isCharacter && (stride > 1 || type.kind == TypeKind::Bool) &&
                          !(want.slot && want.slot->isArray && random_.oneIn(2));
  if (isOneValue || want.rules->counts) {
    const NodeId cell = makeArray(element, std::max<std::size_t>(want.rules->minElements, 1));
    (*test_)[cell].isLength = want.rules->counts && !random_.oneIn(8);
    return cell;
  }

  // A string always has its terminator: taking a number for its length by mistake must not make a fault.
  const bool isTerminated =
      type.isCharacter || (stride == 1 && type.kind == TypeKind::Integer && !want.rules->hasExtent() &&
                           want.rules->minElements == 0 && !isInContainer);
  const NodeId existing = random_.oneIn(4) ? findExisting([&](NodeId id) {
    return (*test_)[id].kind == NodeKind::Buffer && (*test_)[id].type == element;
  })
                                           : kFailed;
  if (isSet(existing)) {
    // Passing the very array that an earlier call wrote to makes its output this one's input.
    const bool wasWritable = want.slot && !isInContainer && want.rules->hasExtent() &&
                             (*test_)[existing].isTerminated == isTerminated &&
                             std::ranges::any_of(test_->steps, [&](NodeId step) {
                               const auto operands = test_->operands(step);
                               const std::size_t index =
                                   std::ranges::find(operands, existing) - operands.begin();
                               return index < operands.size() &&
                                      sequence::referentOf(program_, (*test_)[step], index).isWritable();
                             });
    if (wasWritable && random_.oneIn(2))
      return existing;
    scratch_ = test_->bytes(existing);
  } else if (want.isWritable() && !isInContainer && want.rules->hasExtent() && random_.percent(60)) {
    constexpr std::array<std::size_t, 8> kRoom = {1, 4, 16, 64, 64, 256, 256, 1024};
    scratch_.assign(random_.pick(kRoom) * stride - (isTerminated ? stride : 0), '\0');
  } else {
    bytes_.draw(scratch_, type, callable_);
  }
  return addBuffer(element, scratch_, isTerminated);
}

/// A name inside the scratch folder, and often a file of that name.
NodeId Generator::makePath(TypeId element) {
  constexpr std::array<std::string_view, 4> kOdd = {"other.txt", "missing/file.txt", "", "."};
  const bool isOurs = !isSubjects(program_.callables[callable_].kind) || depth_ > 1;
  std::string_view name = "file.txt";
  if (isOurs && depth_ == 1 && !seeds_.fileNames().empty() && !random_.oneIn(4))
    name = random_.pick(seeds_.fileNames());
  else if (random_.oneIn(5))
    name = kOdd[random_.below(isOurs ? 1 : kOdd.size())];

  const CallableId writer = catalog_.environment("allele_write_file");
  if (isSet(writer) && callable_ != writer && name == "file.txt" && random_.oneIn(2)) {
    const TypeId character = sequence::referentOf(program_, program_.callables[writer].parameters[0]).type;
    if (const NodeId call = makeCall(writer, addBuffer(character, name, true), 0); isSet(call))
      prelude_.push_back(call);
  }
  return addBuffer(element, name, true);
}

NodeId Generator::makeArray(TypeId element, std::size_t count, bool hasFreshItems) {
  const model::Type &type = program_.types[element];
  // What is left out of a long array is zeroes.
  constexpr std::size_t kMostDrawn = 32;
  if (!model::isScalar(type.kind) && type.kind != TypeKind::Void) {
    const bool isCopiedAsBytes =
        type.kind == TypeKind::Pointer || type.kind == TypeKind::Array || type.kind == TypeKind::Struct;
    if (!isCopiedAsBytes && !hasFreshItems)
      return kFailed;
    return makeHolder({.type = element, .kind = NodeKind::List}, std::min(count, kMostDrawn / 4), kFailed, 0,
                      hasFreshItems || type.kind == TypeKind::Struct);
  }
  if (type.isCharacter && count > 1) {
    bytes_.draw(scratch_, type, callable_);
    scratch_.resize(std::min<std::size_t>(scratch_.size(), (count - 1) * type.size));
    return addBuffer(element, scratch_, false);
  }
  scratch_.clear();
  const Constants &constants = seeds_.constantsNear(callable_, random_);
  for (std::size_t index = 0; index < std::min(count, kMostDrawn); ++index) {
    const sequence::Bits bits = type.kind == TypeKind::Void ? 0 : drawScalar(type, constants, random_);
    scratch_.append(reinterpret_cast<const char *>(&bits), sequence::strideOf(type));
  }
  return addBuffer(element, scratch_, false);
}

NodeId Generator::makeContainer(const Want &want) {
  const model::Type &type = program_.types[want.type];
  if (!want.mustBeFresh && (!isSet(type.builder) || random_.oneIn(type.kind == TypeKind::Text ? 16 : 4)))
    if (const NodeId existing = findExisting([&](NodeId id) { return catalog_.provides(*test_, id, want); });
        isSet(existing))
      return existing;
  if (!isSet(type.builder))
    return kFailed;
  NodeId items = kFailed;
  if (model::isScalar(program_.types[type.element].kind)) {
    items = makeBuffer(want, type.element);
    (*test_)[items].isTerminated = false;
  } else {
    items = makeArray(type.element, random_.below(5), true);
    if (!isSet(items))
      items = test_->add({.type = type.element, .kind = NodeKind::List});
  }
  return test_->add({.type = want.type, .kind = NodeKind::Container}, {&items, 1});
}

bool Generator::isInSight(TypeId id) const {
  const model::LinkedType &type = program_.types[id];
  return type.access == model::Access::Header ||
         (isSet(test_->home) && program_.sees(test_->home, type.definedIn));
}

NodeId Generator::makeObject(const Want &want) {
  // Sharing the nodes of a linked structure would make cycles and tangles that no caller has.
  const bool isFillable = catalog_.isFillable(want.type) && isInSight(want.type);
  const bool mayReuse = !want.mustBeFresh && (want.slot || !isFillable);
  if (mayReuse && (depth_ > kComfortableDepth || insistsOnReuse() ||
                   random_.percent(reuse_ == Reuse::Seldom ? 15 : 80))) {
    const auto isTaken = [&](NodeId id) { return std::ranges::count(operandStack_, id) != 0; };
    const bool mayAlias = random_.oneIn(12);
    const NodeId existing = findExisting(
        [&](NodeId id) { return catalog_.provides(*test_, id, want) && (mayAlias || !isTaken(id)); });
    if (isSet(existing))
      return existing;
  }
  if (isFillable && (!want.slot || catalog_.producersOf(want.type).empty() || !random_.oneIn(5)))
    return makeStruct(want);
  constexpr int kAttempts = 3;
  for (int attempt = 0; attempt < kAttempts; ++attempt)
    if (const NodeId made = produce(want); isSet(made))
      return made;
  return kFailed;
}

/// Whether a call other than its initialisers may change it.
bool Generator::isEverWritten(TypeId type) const {
  return std::ranges::any_of(catalog_.changersOf(type), [&](const Consumer &changer) {
    return isSubjects(program_.callables[changer.callable].kind) &&
           std::ranges::count(contracts_.initializersOf(type), changer.callable) == 0;
  });
}

NodeId Generator::makeStruct(const Want &want) {
  const Node node{.type = want.type, .kind = NodeKind::Aggregate};
  const std::size_t count = program_.types[want.type].fields.size();
  const std::span<const CallableId> initializers = contracts_.initializersOf(want.type);
  const bool isInitializing = std::ranges::count(initializers, callable_) != 0 && depth_ <= 1;
  // What has an initialiser is filled by hand only if the code just reads it, or is not part of the API.
  const bool isForInternals =
      isSet(callable_) && program_.callables[callable_].access == model::Access::Internal;
  if (initializers.empty() || !want.slot ||
      (!isInitializing && ((want.isConst && !isEverWritten(want.type)) || isForInternals) &&
       random_.oneIn(2)))
    return makeHolder(node, count, kFailed, 0);

  const std::size_t base = operandStack_.size();
  operandStack_.resize(base + count, kNo<NodeId>);
  const NodeId zeroed = test_->add(node, std::span(operandStack_).subspan(base));
  operandStack_.resize(base);
  const auto kinship = [&](CallableId id) {
    return isSet(callable_)
               ? contracts::commonPrefix(program_.callables[id].name, program_.callables[callable_].name)
               : 0;
  };
  CallableId initializer = random_.pick(initializers);
  for (std::size_t rivals = 2 * initializers.size(); rivals > 0; --rivals)
    if (const CallableId rival = random_.pick(initializers); kinship(rival) > kinship(initializer))
      initializer = rival;
  if (const NodeId call = isInitializing || !catalog_.isUsable(initializer) || random_.oneIn(16)
                              ? kFailed
                              : makeCall(initializer, zeroed, 0);
      isSet(call))
    prelude_.push_back(call);
  // A struct that is initialised and then given arrays to work on, as a stream is, does little without them.
  const bool getsArrays = !isInitializing && random_.percent(60);
  for (const CallableId setter :
       getsArrays ? std::span(catalog_.arraySettersOf(want.type)) : std::span<const CallableId>())
    if (const NodeId call = makeCall(setter, zeroed, 0); isSet(call))
      prelude_.push_back(call);
  return zeroed;
}

/// A producer that gives a part of an object that the test has, or a part of such a part: only a change to
/// one of those can matter to the calls that are already there.
const Producer *Generator::findRouteFromTest(const Want &want, std::uint32_t hops) {
  constexpr std::size_t kMostTried = 6;
  const std::vector<Producer> &producers = catalog_.producersOf(want.type);
  const std::size_t start = random_.below(producers.size());
  for (std::size_t offset = 0; offset < std::min(producers.size(), kMostTried) && limit_ != 0; ++offset) {
    const Producer &producer = producers[(start + offset) % producers.size()];
    const model::Callable &callable = program_.callables[producer.callable];
    if (producer.isByValue || callable.parameters.empty() || (producer.isConst && want.isWritable()))
      continue;
    const Want owner{sequence::referentOf(program_, callable.parameters[0])};
    if (owner.type != want.type &&
        (isSet(findExisting([&](NodeId id) { return catalog_.provides(*test_, id, owner); })) ||
         (hops > 1 && findRouteFromTest(owner, hops - 1))))
      return &producer;
  }
  return nullptr;
}

NodeId Generator::produce(const Want &want) {
  const std::vector<Producer> &producers = catalog_.producersOf(want.type);
  if (producers.empty())
    return kFailed;
  const Producer *producer =
      (insistsOnReuse() || (reuse_ != Reuse::Seldom && random_.percent(60))) && !want.mustBeFresh
          ? findRouteFromTest(want, kMostHops)
          : nullptr;
  // Getters far outnumber constructors, and each needs an object of its own first.
  if (!producer && (depth_ >= kComfortableDepth || !random_.oneIn(reuse_ == Reuse::Seldom ? 8 : 2))) {
    const auto deeper = std::ranges::partition_point(
        producers, [&](const Producer &other) { return other.depth <= producers.front().depth; });
    producer = &producers[random_.below(deeper - producers.begin())];
  }
  if (!producer)
    producer = &random_.pick(producers);
  const bool needsOwn =
      (want.mustBeFresh && !want.isPointer) || (!want.isIndirect && !program_.types[want.type].isCopyable);
  if ((producer->isConst && want.isWritable()) || (needsOwn && !producer->isByValue))
    return kFailed;
  if (!producer->outputParameter)
    return makeCall(producer->callable);

  const TypeId pointer =
      program_.types[program_.callables[producer->callable].parameters[*producer->outputParameter].type]
          .element;
  const TypeId pointee = program_.types[pointer].element;
  const NodeId null = addNull(pointee);
  const NodeId cell = test_->add({.type = pointer, .kind = NodeKind::List}, {&null, 1});
  const NodeId call = makeCall(producer->callable, cell, *producer->outputParameter);
  return isSet(call) ? test_->add({.type = pointee, .kind = NodeKind::Output}, std::array{call, cell})
                     : kFailed;
}

} // namespace allele::search
