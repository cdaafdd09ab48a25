#include "driver/assess/Suspects.h"

#include "driver/assess/Scoring.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace allele::assess {
namespace {

constexpr std::size_t kPassingPerFailing = 32;
constexpr std::size_t kMostRemediesTried = 200;

/// Jaccard's.
double likeness(const Spectrum &first, const Spectrum &second) {
  std::vector<Edge> shared;
  std::ranges::set_intersection(first.edges, second.edges, std::back_inserter(shared));
  const std::size_t all = first.edges.size() + second.edges.size() - shared.size();
  return all == 0 ? 0 : static_cast<double>(shared.size()) / static_cast<double>(all);
}

double ochiaiOf(const std::set<Edge> &edges, const std::vector<Spectrum> &spectra, double allFailing) {
  double failing = 0;
  double all = 0;
  for (const Spectrum &spectrum : spectra)
    if (std::ranges::any_of(edges,
                            [&](Edge edge) { return std::ranges::binary_search(spectrum.edges, edge); })) {
      ++all;
      failing += spectrum.fails ? 1 : 0;
    }
  return failing == 0 ? 0 : failing / std::sqrt(allFailing * all);
}

void sortByWeight(std::vector<Suspect> &suspects) {
  std::ranges::sort(suspects, [](const Suspect &first, const Suspect &second) {
    return first.weight() != second.weight() ? first.weight() > second.weight() : first.place < second.place;
  });
}

} // namespace

std::vector<Spectrum> telling(std::vector<Spectrum> spectra) {
  std::ranges::sort(spectra, std::greater());
  spectra.erase(std::ranges::unique(spectra).begin(), spectra.end());
  const std::ranges::subrange passing(std::ranges::find(spectra, false, &Spectrum::fails), spectra.end());
  std::vector<Spectrum> kept(spectra.begin(), passing.begin());
  std::multimap<double, const Spectrum *, std::greater<>> byLikeness;
  for (const Spectrum &spectrum : passing) {
    double best = 0;
    for (const Spectrum &failing : kept)
      best = std::max(best, likeness(spectrum, failing));
    if (best > 0)
      byLikeness.emplace(best, &spectrum);
  }
  const std::size_t most = (kPassingPerFailing + 1) * kept.size();
  for (auto next = byLikeness.begin(); next != byLikeness.end() && kept.size() < most; ++next)
    kept.push_back(*next->second);
  return kept;
}

std::vector<Suspect> rankLines(const Lines &lines, const std::vector<Spectrum> &spectra) {
  const auto failing = static_cast<double>(std::ranges::count(spectra, true, &Spectrum::fails));
  std::vector<Suspect> suspects;
  for (const auto &[place, edges] : lines) {
    double ochiai = ochiaiOf(edges.leading, spectra, failing);
    for (const Edge side : edges.leaving)
      ochiai = std::max(ochiai, ochiaiOf({side}, spectra, failing));
    if (ochiai > 0)
      suspects.push_back({.place = place, .ochiai = ochiai});
  }
  sortByWeight(suspects);
  return suspects;
}

void seekRemedies(std::vector<Suspect> &suspects, const TestBed &bed, const std::vector<Mutant> &mutants) {
  const auto fails = [&](std::size_t test) { return bed.tests()[test].ending != Ending::Passed; };
  const auto failing = std::ranges::count_if(std::views::iota(0UL, bed.tests().size()), fails);
  auto infectors = infectorsOf(bed.tests());
  std::multimap<Place, const Mutant *> candidates;
  for (const Mutant &mutant : mutants)
    if (std::ranges::count_if(infectors[mutant.id], fails) == failing)
      candidates.emplace(Place{mutant.file, mutant.span.begin.line}, &mutant);

  std::vector<std::pair<Suspect *, const Mutant *>> tried;
  std::vector<Trial> mending;
  std::vector<Trial> breaking;
  for (Suspect &suspect : suspects)
    for (auto [next, end] = candidates.equal_range(suspect.place);
         next != end && tried.size() < kMostRemediesTried; ++next) {
      const std::uint64_t id = tried.emplace_back(&suspect, next->second).second->id;
      std::ranges::partition_copy(
          infectors[id], std::back_inserter(mending.emplace_back(Trial{.mutant = id}).tests),
          std::back_inserter(breaking.emplace_back(Trial{.mutant = id}).tests), fails);
    }
  const std::vector<Ending> mended = bed.run(mending);
  for (std::size_t index = 0; index < tried.size(); ++index)
    if (mended[index] != Ending::Passed)
      breaking[index].tests.clear();
  const std::vector<Ending> others = bed.run(breaking);
  for (std::size_t index = 0; index < tried.size(); ++index)
    if (const auto [suspect, mutant] = tried[index];
        mended[index] == Ending::Passed && suspect->breaksOthers) {
      suspect->remedy = *mutant;
      suspect->breaksOthers = others[index] != Ending::Passed;
    }
  sortByWeight(suspects);
}

} // namespace allele::assess
