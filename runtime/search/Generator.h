// Makes calls and their arguments, reusing what a test already has where it can.
#pragma once

#include "runtime/search/Bytes.h"
#include "runtime/search/Catalog.h"
#include "runtime/sequence/Values.h"

namespace allele::search {

class Generator {
public:
  Generator(const model::Program &program, const contracts::Contracts &contracts, const Catalog &catalog,
            Seeds &seeds, Random &random);

  /// How keen it is on the objects that the test has, and on their parts, as against new ones.
  enum class Reuse : std::uint8_t { Seldom, Often, Always };

  /// Starts adding to `test`. Of the nodes that it has now, only those before `limit` are reused.
  void begin(sequence::Test &test, std::size_t limit, Reuse reuse = Reuse::Often);

  /// These give an unset node if they fail, which may leave unused nodes behind.
  /// If `given` is set, it is the operand at `givenIndex`.
  sequence::NodeId makeCall(model::CallableId callable, sequence::NodeId given = model::kNo<sequence::NodeId>,
                            std::size_t givenIndex = 0);
  /// A new operand for a Call, an Aggregate or a List. `callable` is the one that the holder goes to.
  sequence::NodeId makeOperand(sequence::NodeId holder, std::size_t index, model::CallableId callable);

  /// Calls that must run before the nodes made since begin() are used, such as initialisers.
  std::span<const sequence::NodeId> prelude() const { return prelude_; }

private:
  struct Want : sequence::Referent {
    const contracts::OperandRules *rules = nullptr;
    const model::Slot *slot = nullptr; // for a parameter
    bool mustBeFresh = false;
  };

  Want wantOf(const sequence::Node &holder, std::size_t index) const;
  sequence::NodeId make(const Want &want);
  sequence::NodeId makePointee(const Want &want);
  sequence::NodeId makeScalar(const Want &want);
  sequence::NodeId makeBuffer(const Want &want, model::TypeId element);
  sequence::NodeId makePath(model::TypeId element);
  sequence::NodeId makeArray(model::TypeId element, std::size_t count, bool hasFreshItems = false);
  sequence::NodeId makeContainer(const Want &want);
  sequence::NodeId makeObject(const Want &want);
  sequence::NodeId makeStruct(const Want &want);
  sequence::NodeId produce(const Want &want);
  const Producer *findRouteFromTest(const Want &want, std::uint32_t hops);
  sequence::NodeId makeHolder(const sequence::Node &holder, std::size_t count, sequence::NodeId given,
                              std::size_t givenIndex, bool hasFreshItems = false);
  sequence::NodeId addBuffer(model::TypeId element, std::string_view bytes, bool isTerminated);
  sequence::NodeId addNull(model::TypeId pointee);
  bool isUntypedHandle(const Want &want) const;
  bool insistsOnReuse() const;
  bool choosesNull(const Want &want);
  bool isInSight(model::TypeId type) const;
  bool isEverWritten(model::TypeId type) const;
  template <class Predicate>
  sequence::NodeId findExisting(Predicate matches);

  const model::Program &program_;
  const contracts::Contracts &contracts_;
  const Catalog &catalog_;
  Seeds &seeds_;
  Random &random_;
  Bytes bytes_;

  sequence::Test *test_ = nullptr;
  std::size_t limit_ = 0;
  Reuse reuse_ = Reuse::Often;
  std::size_t firstNew_ = 0;
  std::uint32_t depth_ = 0;
  model::CallableId callable_ = model::kNo<model::CallableId>;
  std::vector<sequence::NodeId> operandStack_;
  std::vector<sequence::NodeId> prelude_;
  std::string scratch_;
};

/// Past either of these, a test stops growing.
constexpr std::size_t kMostCalls = 64;
constexpr std::size_t kMostNodes = 600;

} // namespace allele::search
