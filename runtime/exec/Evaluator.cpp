#include "runtime/exec/Evaluator.h"

#include "runtime/probes/Heap.h"

#include <cstring>

namespace allele::exec {
namespace {

using model::isSet;
using model::kNo;
using model::TypeId;
using model::TypeKind;
using sequence::Node;
using sequence::NodeId;
using sequence::NodeKind;

constexpr std::uint64_t kCallOverhead = 30;
constexpr std::uint64_t kExceptionOverhead = 5000;

Evaluator *current = nullptr;

std::byte *allocateZeroes(std::size_t size, std::size_t alignment) {
  return static_cast<std::byte *>(std::memset(probes::allocateForTest(size, alignment), 0, size));
}

std::byte *loadPointer(const std::byte *address) {
  return *reinterpret_cast<std::byte *const *>(address);
}

} // namespace

Evaluator::Evaluator(const model::Program &program, std::span<const AlleleUnit> units) : program_(program) {
  std::size_t mostParameters = 0;
  for (const model::LinkedCallable &callable : program.callables) {
    Signature signature{};
    signature.thunk = units[model::indexOf(callable.unit)].thunks[model::indexOf(callable.local)];
    for (const model::Slot &slot : callable.parameters) {
      const sequence::Referent referent = sequence::referentOf(program, slot);
      const bool isMoved = slot.reference == model::Reference::Rvalue ||
                           (!referent.isIndirect && !program.types[slot.type].isCopyable);
      signature.parameters.push_back({referent.type, referent.isPointer, isMoved && !referent.isPointer});
    }
    if (isSet(callable.result.type)) {
      const TypeKind result = program.types[callable.result.type].kind;
      signature.resultIndirections =
          (result == TypeKind::Pointer) + (callable.result.reference != model::Reference::None);
      signature.isResultLarge =
          signature.resultIndirections == 0 && result != TypeKind::Void && !model::isScalar(result);
    }
    mostParameters = std::max(mostParameters, callable.parameters.size());
    signatures_.add(std::move(signature));
  }
  arguments_.resize(mostParameters);
  pointers_.resize(mostParameters);
  current = this;
}

Evaluator::~Evaluator() {
  current = nullptr;
}

void Evaluator::prepare(const sequence::Test &test, std::vector<NodeId> &calls, CallListener *listener) {
  test_ = &test;
  calls_ = &calls;
  listener_ = listener;
  const std::size_t count = test.nodes.size();
  values_.rows.assign(count, Value{});
  for (std::vector<NodeId> *list : {calls_, &toDestroy_, &borrowed_}) {
    list->clear();
    list->reserve(count);
  }
  currentCall_ = kNo<NodeId>;
  overhead_ = test.nodes.size() * 4;
}

void Evaluator::execute() {
  for (const NodeId step : test_->steps)
    evaluate(step);
  for (const NodeId id : toDestroy_ | std::views::reverse) {
    void *object = values_[id].object;
    values_[id].state = State::Dead;
    signatures_[program_.types[(*test_)[id].type].destructor].thunk(&object, nullptr);
  }
}

void Evaluator::executeReversed() {
  for (const NodeId id : test_->nodes.ids() | std::views::reverse)
    if ((*test_)[id].kind == NodeKind::Buffer)
      evaluate(id);
  execute();
}

bool Evaluator::isAlive(NodeId id) const {
  const Value &value = values_[id];
  if (value.state != State::Borrowed)
    return value.state == State::Owned;
  if (probes::isReadable(value.object, 1) || program_.types[(*test_)[id].type].kind == TypeKind::Function)
    return true;
  const probes::Block *block = probes::blockAt(value.object);
  return block && block->start == value.object && block->size == 0 && !block->isFreed;
}

void Evaluator::noteDestroyed(const void *object) {
  for (const NodeId id : borrowed_)
    if (values_[id].object == object)
      values_[id].state = State::Dead;
}

std::string_view Evaluator::view(TypeId text, void *object) const {
  struct {
    const char *data;
    std::size_t size;
  } result{};
  const model::Type &type = program_.types[text];
  signatures_[type.viewer].thunk(&object, &result);
  return {result.data, result.size * program_.types[type.element].size};
}

void Evaluator::own(NodeId id, std::byte *object) {
  values_[id].object = object;
  values_[id].state = State::Owned;
}

void Evaluator::borrow(NodeId id, std::byte *object) {
  values_[id].object = object;
  // A pointer to less than a whole object came from somewhere that no test should read.
  const model::Type &type = program_.types[(*test_)[id].type];
  const bool isWhole =
      object && (type.kind != TypeKind::Object || type.size == 0 || probes::isReadable(object, type.size));
  values_[id].state = isWhole ? State::Borrowed : State::Dead;
  borrowed_.push_back(id);
}

void Evaluator::evaluateScalar(NodeId id, const Node &node) {
  std::memcpy(values_[id].storage.data(), &node.bits, sizeof node.bits);
  own(id, values_[id].storage.data());
}

bool Evaluator::evaluateOperands(NodeId id) {
  const std::span<const NodeId> operands = test_->operands(id);
  bool mayBeReleased = false;
  for (const NodeId operand : operands) {
    if (!isSet(operand))
      continue;
    if (const Node &node = (*test_)[operand];
        node.kind == NodeKind::Scalar && values_[operand].state == State::Waiting) {
      evaluateScalar(operand, node);
      continue;
    }
    if (!evaluate(operand))
      return false;
    mayBeReleased |= values_[operand].state == State::Borrowed || operands.size() > 1;
  }
  // Checked last, because evaluating one operand can release another.
  return !mayBeReleased ||
         std::ranges::all_of(operands, [&](NodeId operand) { return !isSet(operand) || isAlive(operand); });
}

bool Evaluator::evaluate(NodeId id) {
  Value &value = values_[id];
  if (value.state != State::Waiting)
    return value.state != State::Dead;
  const Node &node = (*test_)[id];
  if (node.kind == NodeKind::Scalar) {
    evaluateScalar(id, node);
    return true;
  }

  value.state = State::Dead;
  const std::span<const NodeId> operands = test_->operands(id);
  if (node.kind == NodeKind::Output) {
    // The call's own result may well be null or void.
    evaluate(operands[0]);
    if (std::ranges::count(*calls_, operands[0]) != 0 && values_[operands[1]].state == State::Owned &&
        (*test_)[operands[1]].size != 0)
      borrow(id, loadPointer(values_[operands[1]].object));
  } else if (node.kind == NodeKind::Container) {
    if (std::byte *object = makeContainer(id))
      own(id, object);
  } else if (!evaluateOperands(id)) {
    return false;
  } else if (node.kind == NodeKind::Call) {
    call(id);
  } else if (node.kind == NodeKind::Aggregate) {
    own(id, makeStruct(id));
  } else if (node.kind == NodeKind::End) {
    own(id, values_[operands[0]].object + sizeOf(operands[0]));
  } else {
    own(id, node.kind == NodeKind::Null ? nullptr : makeArray(id));
  }
  return value.state != State::Dead;
}

std::size_t Evaluator::sizeOf(NodeId array) const {
  const Node &node = (*test_)[array];
  return node.kind == NodeKind::Buffer ? node.size : node.size * program_.types[node.type].size;
}

std::byte *Evaluator::makeArray(NodeId id) {
  const Node &node = (*test_)[id];
  const model::Type &element = program_.types[node.type];
  if (node.kind == NodeKind::Buffer) {
    const std::size_t terminator = node.isTerminated ? sequence::strideOf(element) : 0;
    auto *bytes =
        static_cast<std::byte *>(probes::allocateForTest(node.size + terminator, element.alignment));
    std::memcpy(bytes, test_->bytes(id).data(), node.size);
    std::fill_n(bytes + node.size, terminator, std::byte{});
    overhead_ += node.size / 8;
    return bytes;
  }
  std::byte *bytes = allocateZeroes(sizeOf(id), element.alignment);
  for (std::size_t index = 0; index < node.size; ++index)
    store(node.type, test_->operands(id)[index], bytes + index * element.size);
  return bytes;
}

std::byte *Evaluator::makeStruct(NodeId id) {
  const model::Type &type = program_.types[(*test_)[id].type];
  const std::span<const NodeId> operands = test_->operands(id);
  std::size_t size = type.size;
  if (!operands.empty() && isSet(operands.back()) && program_.types[type.fields.back().type].size == 0)
    size = std::max<std::size_t>(size, type.fields.back().bitOffset / 8 + sizeOf(operands.back()));
  std::byte *object = allocateZeroes(size, type.alignment);
  for (std::size_t index = 0; index < operands.size(); ++index) {
    const model::Field &field = type.fields[index];
    if (field.bitWidth == 0)
      store(field.type, operands[index], object + field.bitOffset / 8);
    else if (isSet(operands[index]))
      sequence::storeBitField(field, (*test_)[operands[index]].bits, object);
  }
  return object;
}

void Evaluator::store(TypeId type, NodeId operand, std::byte *destination) const {
  if (!isSet(operand))
    return;
  const model::Type &stored = program_.types[type];
  if (stored.kind == TypeKind::Pointer) {
    const std::byte *pointer = addressAs(operand, stored.element);
    std::memcpy(destination, static_cast<const void *>(&pointer), sizeof pointer);
  } else if (stored.kind == TypeKind::Array) {
    std::memcpy(destination, values_[operand].object,
                stored.count == 0 ? sizeOf(operand) : std::min<std::size_t>(stored.size, sizeOf(operand)));
  } else {
    std::memcpy(destination, addressAs(operand, type), stored.size);
  }
}

std::byte *Evaluator::addressAs(NodeId id, TypeId wanted) const {
  std::byte *object = values_[id].object;
  const TypeId type = (*test_)[id].type;
  return type == wanted || !object ? object : object + program_.baseOffset(type, wanted).value_or(0);
}

std::byte *Evaluator::allocateObject(TypeId type) const {
  return static_cast<std::byte *>(
      probes::allocateForTest(program_.types[type].size, program_.types[type].alignment));
}

std::byte *Evaluator::makeContainer(NodeId id) {
  const model::Type &type = program_.types[(*test_)[id].type];
  const NodeId array = test_->operands(id)[0];
  const bool isBuffer = (*test_)[array].kind == NodeKind::Buffer;
  // A list's items stay where they were made: they need not be trivially copyable.
  if (!(isBuffer ? evaluate(array) : evaluateOperands(array)))
    return nullptr;

  std::size_t count = sequence::elementCount(program_, *test_, array);
  void *data = values_[array].object;
  if (type.kind == TypeKind::Sequence) {
    const model::Type &element = program_.types[type.element];
    auto **items =
        static_cast<std::byte **>(probes::allocateForTest(2 * count * sizeof(void *), alignof(void *)));
    for (std::size_t index = 0; index < count; ++index) {
      const NodeId item = isBuffer ? kNo<NodeId> : test_->operands(array)[index];
      if (isBuffer) {
        items[index] = values_[array].object + index * element.size;
      } else if (element.kind == TypeKind::Pointer) {
        items[count + index] = isSet(item) ? addressAs(item, element.element) : nullptr;
        items[index] = reinterpret_cast<std::byte *>(&items[count + index]);
      } else if (isSet(item)) {
        if (!isAlive(item))
          return nullptr;
        items[index] = addressAs(item, type.element);
        values_[item].state = State::Dead;
      } else if (element.kind == TypeKind::Struct) {
        items[index] = allocateZeroes(element.size, element.alignment);
      } else {
        return nullptr;
      }
    }
    data = static_cast<void *>(items);
  }

  std::byte *object = allocateObject((*test_)[id].type);
  std::array<void *, 2> arguments = {static_cast<void *>(&data), &count};
  if (!invoke(signatures_[type.builder].thunk, arguments.data(), object, kNo<NodeId>))
    return nullptr;
  if (isSet(type.destructor))
    toDestroy_.push_back(id);
  return object;
}

bool Evaluator::invoke(AlleleThunk thunk, void **arguments, void *result, NodeId call) {
  overhead_ += kCallOverhead;
  try {
    thunk(arguments, result);
    return true;
  } catch (...) {
    overhead_ += kExceptionOverhead;
    if (listener_ && isSet(call))
      listener_->afterCall(call, true);
    return false;
  }
}

void Evaluator::call(NodeId id) {
  const Node &node = (*test_)[id];
  const Signature &signature = signatures_[node.callable];
  const std::span<const NodeId> operands = test_->operands(id);
  for (std::size_t index = 0; index < operands.size(); ++index) {
    const Parameter &parameter = signature.parameters[index];
    pointers_[index] = addressAs(operands[index], parameter.type);
    arguments_[index] = parameter.isPointer ? static_cast<void *>(&pointers_[index]) : pointers_[index];
  }
  std::byte *result = signature.isResultLarge ? allocateObject(node.type) : values_[id].storage.data();

  calls_->push_back(id);
  currentCall_ = id;
  if (listener_)
    listener_->beforeCall(id);
  const bool returned = invoke(signature.thunk, arguments_.data(), result, id);
  currentCall_ = kNo<NodeId>;
  for (std::size_t index = 0; index < operands.size(); ++index)
    if (signature.parameters[index].isMoved)
      values_[operands[index]].state = State::Dead;
  if (!returned)
    return;

  if (signature.resultIndirections == 0) {
    own(id, result);
    if (signature.isResultLarge && isSet(program_.types[node.type].destructor))
      toDestroy_.push_back(id);
  } else {
    std::byte *pointer = loadPointer(result);
    borrow(id, signature.resultIndirections == 1 ? pointer : loadPointer(pointer));
  }
  if (listener_)
    listener_->afterCall(id, false);
}

} // namespace allele::exec

void __allele_destroyed(const void *object) {
  if (allele::exec::current)
    allele::exec::current->noteDestroyed(object);
}
