#include "runtime/oracle/Spectra.h"

#include "runtime/sequence/Editing.h"
#include "runtime/sequence/Values.h"

#include <set>

namespace allele::oracle {
namespace {

using sequence::NodeId;
using sequence::NodeKind;
using sequence::Test;

constexpr std::size_t kMostRuns = 600;
constexpr std::size_t kMostElements = 48;

template <class Visit>
void forEachNeighbour(const model::Program &program, const Test &test, Visit visit) {
  for (const NodeId step : test.steps) {
    Test without = test;
    removeCall(without, step);
    visit(without);
  }
  for (const NodeId id : test.nodes.ids()) {
    if (test[id].kind != NodeKind::Scalar && test[id].kind != NodeKind::Buffer)
      continue;
    const model::Type &type = program.types[test[id].type];
    const std::size_t count = elementCount(program, test, id);
    for (std::size_t index = 0; index < std::min(count, kMostElements) && type.size != 0; ++index) {
      const sequence::Integer value = sequence::toInteger(type, scalarAt(program, test, id, index));
      for (const sequence::Integer other :
           {value - 1, value + 1, value / 2, 2 * value, -value, sequence::Integer{0}}) {
        Test changed = test;
        setScalarAt(program, changed, id, index, sequence::fromInteger(type, other));
        visit(changed);
      }
    }
    if (test[id].kind == NodeKind::Buffer)
      for (const std::size_t length : {count / 2, count - (count != 0 ? 1 : 0), count + 1}) {
        Test resized = test;
        resizeArray(program, resized, id, length);
        visit(resized);
      }
  }
}

} // namespace

std::vector<sequence::Spectrum> spectraAround(const model::Program &program,
                                              const contracts::Contracts &contracts, sequence::Runner &runner,
                                              const contracts::Finding &finding) {
  std::set<std::pair<bool, std::vector<model::GoalId>>> seen;
  std::size_t runs = 0;
  const auto run = [&](Test test) {
    if (++runs > kMostRuns)
      return;
    contracts.enforce(test);
    const sequence::Execution &execution = runner.run(test, sequence::Depth::Audit);
    const bool fails = execution.verdict == sequence::Verdict::Failed &&
                       execution.failure.kind == finding.kind &&
                       execution.failure.stack[0] == finding.stack[0];
    // Without the call that releases, a test leaks, and has still got past the fault.
    if (fails || execution.verdict == sequence::Verdict::Passed ||
        (execution.verdict == sequence::Verdict::Failed &&
         execution.failure.group == model::FailureClass::Leak))
      seen.emplace(fails, coveredGoals(program, execution));
  };
  run(finding.test);
  forEachNeighbour(program, finding.test, run);
  std::vector<sequence::Spectrum> spectra;
  spectra.reserve(seen.size());
  for (const auto &[fails, covered] : seen)
    spectra.push_back({covered, fails});
  return spectra;
}

} // namespace allele::oracle
