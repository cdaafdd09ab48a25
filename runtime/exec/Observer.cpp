#include "runtime/exec/Observer.h"

#include "runtime/exec/Image.h"
#include "runtime/model/Spelling.h"
#include "runtime/probes/Heap.h"

#include <algorithm>
#include <cstring>
#include <cxxabi.h>
#include <memory>

namespace allele::exec {
namespace {

using model::isSet;
using model::kNo;
using model::TypeId;
using model::TypeKind;
using sequence::NodeId;
using sequence::NodeKind;
using sequence::Observation;
using sequence::ValueKind;

// Past these sizes, an assertion is more noise than specification.
constexpr std::size_t kLongestString = 600;
constexpr std::size_t kMostElements = 32;
constexpr std::size_t kMostNestedElements = 3;

std::optional<std::string> readString(const std::byte *start, std::size_t limit) {
  std::string text;
  for (; text.size() < std::min(limit, kLongestString) && probes::isReadable(start, 1); ++start) {
    if (*start == std::byte{})
      return text;
    text += static_cast<char>(*start);
  }
  return std::nullopt;
}

sequence::Bits readScalar(const model::Type &type, const std::byte *address) {
  sequence::Bits bits = 0;
  std::memcpy(&bits, address, type.size);
  return type.kind == TypeKind::Floating ? sequence::fromReal(type, sequence::toReal(type, bits)) : bits;
}

sequence::Bits readBitField(const model::Type &type, const model::Field &field, const std::byte *object) {
  sequence::Integer value = 0;
  for (std::uint32_t bit = field.bitWidth; bit-- > 0;) {
    const std::uint64_t position = field.bitOffset + bit;
    const int set = static_cast<int>(object[position / 8] >> position % 8) & 1;
    value = value * 2 + (type.isSigned && bit + 1 == field.bitWidth ? -set : set);
  }
  return sequence::fromInteger(type, value);
}

Observation within(Observation where, const std::string &step, TypeId type) {
  where.path += step;
  where.type = type;
  return where;
}

} // namespace

Observer::Observer(const model::Program &program, const Evaluator &evaluator, Monitor *monitor,
                   sequence::Execution &execution)
    : program_(program), evaluator_(evaluator), monitor_(monitor), execution_(execution) {
  execution.records.clear();
  execution.usedChance.clear();
  execution.firstCall.rows.assign(program.goals.size(), kNo<NodeId>);
}

void Observer::beforeCall(NodeId call) {
  if (monitor_)
    monitor_->beforeCall(call);
  const probes::Pause pause;
  earlierEffects_ = std::exchange(probes::effects(), probes::effects() & ~probes::UsedChance);
  execution_.records.push_back({.call = call});
  execution_.usedChance.push_back(false);
  before_.clear();
  const sequence::Test &test = evaluator_.test();
  if (!isSubjects(program_.callables[test[call].callable].kind))
    return;
  // A call can write to any of the test's arrays that an earlier call or a struct points at.
  for (const NodeId id : test.nodes.ids())
    if (evaluator_.isAlive(id) &&
        (std::ranges::count(test.operands(call), id) != 0 || test[id].kind == NodeKind::Buffer ||
         test[id].kind == NodeKind::List || test[id].kind == NodeKind::Aggregate))
      before_[id] = describeState(id);
}

void Observer::afterCall(NodeId call, bool threw) {
  if (monitor_)
    monitor_->afterCall(call, threw);
  const probes::Pause pause;
  execution_.usedChance.back() = (probes::effects() & probes::UsedChance) != 0;
  probes::effects() |= earlierEffects_;
  attributeGoals(call);
  sequence::CallRecord &record = execution_.records.back();
  record.threw = threw;
  if (threw) {
    record.exception = nameOfCurrentException();
    return;
  }
  describeResult(call, record.observations);
  describeChanges(record.observations);
}

void Observer::finish(std::optional<int> exitStatus) {
  if (exitStatus && isSet(evaluator_.currentCall()))
    execution_.records.back().exitStatus = exitStatus;
  // What the destructors cover goes to the last call.
  if (!execution_.calls.empty())
    attributeGoals(execution_.calls.back());

  execution_.produced.clear();
  const sequence::Test &test = evaluator_.test();
  for (const NodeId id : test.nodes.ids()) {
    if (test[id].kind != NodeKind::Buffer || !evaluator_.isAlive(id))
      continue;
    const std::string_view given = test.bytes(id);
    const std::string_view now(reinterpret_cast<const char *>(evaluator_.objectOf(id)), given.size());
    if (const auto changed = now.rend() - std::mismatch(now.rbegin(), now.rend(), given.rbegin()).first;
        changed != 0)
      execution_.produced.emplace_back(now.substr(0, changed));
  }
}

void Observer::attributeGoals(NodeId call) {
  const std::span<const std::uint8_t> counters = monitor_ ? monitor_->counters() : counterBytes();
  for (std::size_t counter = 0; counter < counters.size(); ++counter) {
    if (counters[counter] == 0)
      continue;
    if (const model::GoalId goal = program_.goalOfCounter.rows[counter];
        isSet(goal) && !isSet(execution_.firstCall[goal]))
      execution_.firstCall[goal] = call;
  }
}

std::string Observer::nameOfCurrentException() const {
  const std::type_info *type = abi::__cxa_current_exception_type();
  const std::unique_ptr<char, decltype(&std::free)> demangled(
      type ? abi::__cxa_demangle(type->name(), nullptr, nullptr, nullptr) : nullptr, std::free);
  std::string name = demangled ? demangled.get() : "";
  constexpr std::array kInStdexcept = {"logic_error",  "invalid_argument", "domain_error",
                                       "length_error", "out_of_range",     "runtime_error",
                                       "range_error",  "overflow_error",   "underflow_error"};
  if (name == "int" || std::ranges::any_of(kInStdexcept, [&](const char *known) {
        return name == std::string("std::") + known;
      }))
    return name;
  for (const TypeId id : program_.types.ids())
    if (!program_.types[id].definedIn.empty() && model::declare(program_.types[id].declarator, "") == name)
      return isInSight(id) ? name : "";
  return {};
}

bool Observer::isInSight(TypeId id) const {
  const model::LinkedType &type = program_.types[id];
  const model::UnitId home = evaluator_.test().home;
  return type.access == model::Access::Header ||
         (type.access != model::Access::None && isSet(home) && program_.sees(home, type.definedIn));
}

void Observer::describeResult(NodeId call, Observations &out) const {
  const sequence::Test &test = evaluator_.test();
  const model::Callable &callable = program_.callables[test[call].callable];
  const sequence::Referent result = sequence::referentOf(program_, callable.result);
  const bool isWorthAsserting = isSubjects(callable.kind) || callable.kind == model::CallableKind::Accessor ||
                                callable.kind == model::CallableKind::GlobalGetter;
  if (!isWorthAsserting)
    return;
  std::byte *object = evaluator_.objectOf(call);
  const Observation where{.subject = call, .type = result.type};
  const TypeKind kind = program_.types[result.type].kind;
  if (result.isPointer) {
    Observation pointer = describePointer(within(where, "", callable.result.type), result.type, object);
    for (const NodeId operand : test.operands(call))
      if (pointer.kind == ValueKind::NotNull && evaluator_.objectOf(operand) == object &&
          test[operand].type == result.type) {
        pointer.kind = ValueKind::SameAs;
        pointer.other = operand;
      }
    out.push_back(pointer);
    if (kind != TypeKind::Struct || pointer.kind != ValueKind::NotNull)
      return;
  }
  if (object && (!result.isIndirect || probes::isReadable(object, program_.types[result.type].size)))
    describe(where, object, out);
}

Observer::Observations Observer::describeState(NodeId id) const {
  const sequence::Test &test = evaluator_.test();
  const sequence::Node &node = test[id];
  std::byte *object = evaluator_.objectOf(id);
  Observations state;
  const Observation where{.subject = id, .type = node.type};
  if (node.kind == NodeKind::Buffer || node.kind == NodeKind::List)
    describeArray(where, object, sequence::elementCount(program_, test, id) + node.isTerminated, state);
  else if (object && node.kind != NodeKind::End &&
           (node.kind == NodeKind::Scalar || probes::isReadable(object, program_.types[node.type].size)))
    describe(where, object, state);
  return state;
}

void Observer::describeChanges(Observations &out) const {
  for (const auto &[id, before] : before_) {
    if (!evaluator_.isAlive(id))
      continue;
    for (Observation &now : describeState(id)) {
      const auto earlier = std::ranges::find(before, now.path, &Observation::path);
      if (earlier != before.end() && *earlier == now)
        continue;
      if (earlier != before.end() && now.kind == ValueKind::Elements &&
          earlier->bytes.size() == now.bytes.size()) {
        const std::size_t stride = sequence::strideOf(program_.types[now.type]);
        const auto lastChange =
            std::mismatch(now.bytes.rbegin(), now.bytes.rend(), earlier->bytes.rbegin()).first;
        now.bytes.resize((now.bytes.rend() - lastChange + stride - 1) / stride * stride);
      }
      out.push_back(std::move(now));
    }
  }
}

void Observer::describe(Observation where, std::byte *address, Observations &out) const {
  const model::Type &type = program_.types[where.type];
  if (model::isScalar(type.kind)) {
    where.bits = readScalar(type, address);
    out.push_back(std::move(where));
  } else if (type.kind == TypeKind::Pointer) {
    const std::byte *pointer = nullptr;
    std::memcpy(static_cast<void *>(&pointer), address, sizeof pointer);
    out.push_back(describePointer(std::move(where), type.element, pointer));
  } else if (type.kind == TypeKind::Array) {
    describeArray(within(std::move(where), "", type.element), address, type.count, out);
  } else if (type.kind == TypeKind::Struct && isInSight(where.type)) {
    describeFields(where, address, out);
  } else if (type.kind == TypeKind::Text && isSet(type.viewer)) {
    const std::string_view text = evaluator_.view(where.type, address);
    where.kind = ValueKind::Text;
    if (text.size() <= kLongestString && (text.empty() || probes::isReadable(text.data(), text.size()))) {
      where.bytes = text;
      out.push_back(std::move(where));
    }
  }
}

void Observer::describeFields(const Observation &where, std::byte *address, Observations &out) const {
  std::uint64_t describedBits = 0;
  for (const model::Field &field : program_.types[where.type].fields) {
    // Which alternative of a union is alive is unknown, and the first says as much as any.
    if (field.bitOffset < describedBits)
      continue;
    const model::Type &type = program_.types[field.type];
    describedBits = field.bitOffset + (field.bitWidth != 0 ? field.bitWidth : 8 * type.size);
    Observation inner = within(where, '.' + field.name, field.type);
    if (field.bitWidth == 0) {
      // A reference to a misaligned field of a packed struct would be undefined.
      if (reinterpret_cast<std::uintptr_t>(address + field.bitOffset / 8) % type.alignment == 0 &&
          program_.types[where.type].alignment >= type.alignment)
        describe(std::move(inner), address + field.bitOffset / 8, out);
      continue;
    }
    inner.isBitField = true;
    inner.bits = readBitField(type, field, address);
    out.push_back(std::move(inner));
  }
}

void Observer::describeArray(Observation where, std::byte *address, std::size_t count,
                             Observations &out) const {
  const model::Type &element = program_.types[where.type];
  const std::size_t stride = sequence::strideOf(element);
  if (count == 0 || !address)
    return;
  if (element.kind != TypeKind::Void && !model::isScalar(element.kind)) {
    for (std::size_t index = 0; index < std::min(count, kMostNestedElements); ++index)
      describe(within(where, '[' + std::to_string(index) + ']', where.type), address + index * stride, out);
    return;
  }
  const std::optional<std::string> text =
      element.isCharacter && stride == 1 ? readString(address, count) : std::nullopt;
  where.kind = text ? ValueKind::String : ValueKind::Elements;
  where.bytes = text.value_or(
      std::string(reinterpret_cast<const char *>(address), std::min(count, kMostElements) * stride));
  out.push_back(std::move(where));
}

Observation Observer::describePointer(Observation where, TypeId pointee, const std::byte *pointer) const {
  where.kind = pointer ? ValueKind::NotNull : ValueKind::Null;
  const model::Type &type = program_.types[pointee];
  if (pointer && type.isCharacter && type.size == 1)
    if (std::optional<std::string> text = readString(pointer, kLongestString)) {
      where.kind = ValueKind::String;
      where.bytes = std::move(*text);
    }
  return where;
}

} // namespace allele::exec
