#include "driver/cli/Assessment.h"
#include "driver/cli/Commands.h"
#include "driver/cli/StatusLine.h"
#include "driver/cli/Summary.h"
#include "driver/report/Assessments.h"
#include "driver/report/Page.h"
#include "runtime/os/TemporaryFolder.h"
#include "runtime/writer/Details.h"

#include <fmt/format.h>

namespace allele::cli {
namespace {

using assess::Fate;
using assess::Verdict;
using report::Json;

assess::Mutant mutantOf(const Json &json, const std::string &file) {
  const std::array<std::uint32_t, 4> span = json.at("span");
  const auto *kind = std::ranges::find(model::kMutantKindNames, json.at("kind").get<std::string>());
  if (kind == model::kMutantKindNames.end())
    throw std::out_of_range("a mutant is of no known kind");
  assess::Mutant mutant{{.kind = static_cast<model::MutantKind>(kind - model::kMutantKindNames.begin()),
                         .span = {{span[0], span[1]}, {span[2], span[3]}},
                         .original = json.at("original"),
                         .replacement = json.at("replacement")},
                        file};
  mutant.id = idOf(file, mutant);
  return mutant;
}

/// `allele gen` has seen code that the tests leave uncompiled, such as inline functions, and has proved some
/// mutants equivalent. Its proofs hold only while no file has changed.
void addWhatGenKnows(const std::filesystem::path &suite, const Assessment &assessment,
                     std::vector<Verdict> &verdicts) try {
  if (!std::filesystem::exists(suite / writer::kReportFolder / writer::kDetailsFile))
    return;
  const report::Results results(suite);
  const Json &files = results.details().at("files");
  if (!std::ranges::all_of(files, isCurrent))
    return;
  std::vector<bool> isWanted;
  for (const Json &file : files)
    isWanted.push_back(assessment.looksAt(file.at("path").get<std::string>()));
  std::map<std::uint64_t, std::size_t> places;
  for (const Verdict &verdict : verdicts)
    places.emplace(verdict.mutant.id, places.size());
  for (const Json &json : results.details().value("mutants", Json::array())) {
    const assess::Mutant mutant = mutantOf(json, results.file(json.at("file")).at("path"));
    // JSON cannot hold a text that is not UTF-8.
    const bool isExact = mutant.original.find("\uFFFD") == std::string::npos;
    if (!isWanted.at(json.at("file")) || !isExact)
      continue;
    const auto [place, isNew] = places.emplace(mutant.id, verdicts.size());
    Verdict &verdict = isNew ? verdicts.emplace_back(Verdict{.mutant = mutant}) : verdicts[place->second];
    if (json.contains("equivalent") && verdict.fate >= Fate::Survived) {
      verdict.fate = Fate::Equivalent;
      verdict.proof = json["equivalent"];
    }
  }
  std::ranges::sort(verdicts, assess::precedes, &Verdict::mutant);
} catch (const Json::exception &error) {
  report::refuseResults(suite, error);
} catch (const std::out_of_range &error) {
  report::refuseResults(suite, error);
}

} // namespace

int mutate(const Request &request) {
  const Assessment assessment(request);
  const os::TemporaryFolder work;
  const assess::TestBed bed = assessment.runTests(work.path());
  const assess::TracedCode code = assessment.codeOf(bed);
  report::Listings listings;
  // A source that has changed since the build is refused before the long part.
  for (const assess::Mutant &mutant : code.mutants())
    listings.diffOf(mutant);
  std::vector<Verdict> verdicts = [&] {
    const StatusLine status("trying " + counted(code.mutants().size(), "mutant"));
    return assess::score(bed, code.mutants());
  }();
  addWhatGenKnows(request.options.out, assessment, verdicts);

  std::map<Fate, std::size_t> counts;
  for (const Verdict &verdict : verdicts)
    ++counts[verdict.fate];
  std::string diffs;
  std::size_t listed = 0;
  for (const Fate fate : {Fate::Survived, Fate::Unreached})
    for (const Verdict &verdict : verdicts)
      if (verdict.fate == fate) {
        const std::string diff = listings.diffOf(verdict.mutant);
        diffs += diff;
        std::cout << (++listed <= request.assess.top ? diff : "");
      }
  const Json mutation = report::mutationJson(verdicts, bed.tests(), listings);
  const std::filesystem::path folder = assessment.write(
      {{"mutation.json", mutation.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n"},
       {"survivors.diff", diffs},
       {report::kMutantsPage, report::writeMutantsPage(mutation)}});

  const std::size_t killed = counts[Fate::Killed] + counts[Fate::Endless];
  const std::size_t total = killed + listed;
  std::cout << fmt::format(
      "{}killed {}% ({}/{}) with {}: {} survived, {} not reached; {} more proved equivalent\n"
      "wrote {}: survivors.diff, mutation.json and {}\n",
      listed == 0 ? "" : "\n", total == 0 ? 100 : 100 * killed / total, killed, total,
      counted(bed.tests().size(), "test"), counts[Fate::Survived], counts[Fate::Unreached],
      counts[Fate::Equivalent], (folder / "").string(), report::kMutantsPage);
  if (100 * static_cast<double>(killed) >= request.assess.leastPercent * static_cast<double>(total))
    return options::Done;
  std::cerr << fmt::format("allele: failed: under {}% of the mutants are killed\n",
                           request.assess.leastPercent);
  return options::GateFailed;
}

} // namespace allele::cli
