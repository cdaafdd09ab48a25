#include "driver/change/Selection.h"
#include "driver/cli/Commands.h"
#include "driver/cli/StatusLine.h"
#include "driver/project/BuildFolder.h"
#include "driver/verify/SuiteBuild.h"
#include "runtime/model/Linker.h"
#include "runtime/model/Spelling.h"
#include "runtime/os/TemporaryFolder.h"

namespace allele::cli {
namespace {

namespace fs = std::filesystem;

/// Linux passes no longer argument to a program.
constexpr std::size_t kLongestFilter = 128'000;

std::vector<project::Source> unitsOf(const fs::path &suite, const fs::path &work) {
  const verify::SuiteBuild build({.suite = suite, .work = work, .purpose = verify::Purpose::List});
  std::vector<project::Source> units;
  for (const auto &[source, folder, language, flags] :
       project::readBuildFolder(build.binaries()).compilations)
    if (!model::liesIn(source, suite / "faults"))
      units.push_back({.path = source,
                       .compiled = source,
                       .language = language,
                       .flags = flags.of(language),
                       .folder = folder});
  return units;
}

} // namespace

int select(const Request &request) {
  const change::History history(request.since);
  const fs::path suite = fs::weakly_canonical(fs::absolute(request.options.out));
  const os::TemporaryFolder work;
  change::Selection selection = [&] {
    const StatusLine status("looking for changes");
    return change::selectTests(suite, history, [&] {
      return change::Comparison(unitsOf(suite, work.path()), work.path(), jobsOf(request));
    });
  }();
  const std::string filter = model::join({selection.tests.begin(), selection.tests.end()}, ":");
  if (filter.size() > kLongestFilter)
    selection.doubt = "the affected ones are too many to name in one argument";
  if (selection.doubt.empty())
    std::cerr << "allele: selected " << selection.tests.size() << " of " << selection.total << " tests\n";
  else
    std::cerr << "allele: selected all tests, since " << selection.doubt << '\n';
  std::cout << "--gtest_filter=" << (!selection.doubt.empty() ? "*" : filter.empty() ? "-*" : filter) << '\n';
  return options::Done;
}

} // namespace allele::cli
