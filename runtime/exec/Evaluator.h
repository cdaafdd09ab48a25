// Interprets a test, as Test.h describes, by calling the subject's thunks.
#pragma once

#include "runtime/abi/Abi.h"
#include "runtime/sequence/Runner.h"
#include "runtime/sequence/Values.h"

#include <vector>

namespace allele::exec {

/// Hears of each call. It runs inside the subject's world.
class CallListener {
public:
  virtual ~CallListener() = default;
  virtual void beforeCall(sequence::NodeId call) = 0;
  /// `threw` is true while the exception is being handled.
  virtual void afterCall(sequence::NodeId call, bool threw) = 0;
};

/// There is one per process.
class Evaluator {
public:
  Evaluator(const model::Program &program, std::span<const AlleleUnit> units);
  ~Evaluator();
  Evaluator(const Evaluator &) = delete;
  Evaluator &operator=(const Evaluator &) = delete;

  /// Makes room, so that execute() need not allocate. The calls that are made go to `calls`.
  void prepare(const sequence::Test &test, std::vector<sequence::NodeId> &calls, CallListener *listener);
  /// Inside a run of the machine, which may abandon it.
  void execute();
  /// The same, with the test's arrays laid out in the opposite order. Code that compares the addresses of
  /// two of them then shows that it is unstable.
  void executeReversed();

  const sequence::Test &test() const { return *test_; }
  /// The call in progress when the run ended, if any.
  sequence::NodeId currentCall() const { return currentCall_; }
  /// What the calls so far cost beyond their fuel.
  std::uint64_t overhead() const { return overhead_; }
  /// Null if the node was not evaluated, or is a null pointer. It may have been released since.
  std::byte *objectOf(sequence::NodeId id) const { return values_[id].object; }
  bool isAlive(sequence::NodeId id) const;
  std::string_view view(model::TypeId text, void *object) const;

  void noteDestroyed(const void *object);

private:
  enum class State : std::uint8_t { Waiting, Owned, Borrowed, Dead };
  struct Value {
    alignas(16) std::array<std::byte, 16> storage; // a scalar or a pointer that a call returned
    std::byte *object;
    State state;
  };
  struct Parameter {
    model::TypeId type; // of the object, pointers and references aside
    bool isPointer;
    bool isMoved;
  };
  /// A Callable, reduced to what each call needs.
  struct Signature {
    AlleleThunk thunk;
    std::vector<Parameter> parameters;
    std::uint8_t resultIndirections;
    bool isResultLarge;
  };

  bool evaluate(sequence::NodeId id);
  void evaluateScalar(sequence::NodeId id, const sequence::Node &node);
  bool evaluateOperands(sequence::NodeId id);
  std::byte *makeArray(sequence::NodeId id);
  std::byte *makeStruct(sequence::NodeId id);
  std::byte *makeContainer(sequence::NodeId id);
  void call(sequence::NodeId id);
  bool invoke(AlleleThunk thunk, void **arguments, void *result, sequence::NodeId call);
  std::byte *addressAs(sequence::NodeId id, model::TypeId wanted) const;
  std::size_t sizeOf(sequence::NodeId array) const;
  void store(model::TypeId type, sequence::NodeId operand, std::byte *destination) const;
  std::byte *allocateObject(model::TypeId type) const;
  void own(sequence::NodeId id, std::byte *object);
  void borrow(sequence::NodeId id, std::byte *object);

  const model::Program &program_;
  model::Table<model::CallableId, Signature> signatures_;

  const sequence::Test *test_ = nullptr;
  std::vector<sequence::NodeId> *calls_ = nullptr;
  CallListener *listener_ = nullptr;
  model::Table<sequence::NodeId, Value> values_;
  std::vector<sequence::NodeId> toDestroy_;
  std::vector<sequence::NodeId> borrowed_;
  std::vector<void *> arguments_;
  std::vector<void *> pointers_;
  sequence::NodeId currentCall_ = model::kNo<sequence::NodeId>;
  std::uint64_t overhead_ = 0;
};

} // namespace allele::exec
