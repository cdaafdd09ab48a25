// Ranks lines by how suspicious the runs of tests make them (Abreu, Zoeteweij and van Gemund, "On the
// Accuracy of Spectrum-based Fault Localization", 2007).
#pragma once

#include "driver/assess/TestBed.h"
#include "driver/assess/TracedCode.h"

namespace allele::assess {

struct Spectrum {
  bool fails = false;
  std::vector<Edge> edges; // in ascending order

  auto operator<=>(const Spectrum &) const = default;
};

struct Suspect {
  Place place;
  /// The higher of the line's own and that of a side of one of its branches.
  double ochiai = 0;
  /// A mutant of the line under which every failing test passes.
  std::optional<Mutant> remedy;
  bool breaksOthers = true; // whether a passing test then fails

  /// Lines of equal weight are tied.
  std::pair<int, double> weight() const { return {!remedy ? 0 : breaksOthers ? 1 : 2, ochiai}; }
};

/// Takes each path once, and of the passing ones those that are most like a failing one.
std::vector<Spectrum> telling(std::vector<Spectrum> spectra);

/// The lines that a failing run has run, the most suspicious first.
std::vector<Suspect> rankLines(const Lines &lines, const std::vector<Spectrum> &spectra);

/// Spectra cannot tell the lines of a block apart. So this tries the mutants of the first suspects on the
/// failing tests, and moves up the lines where one makes them pass (after Moon et al., "Ask the Mutants",
/// 2014).
void seekRemedies(std::vector<Suspect> &suspects, const TestBed &bed, const std::vector<Mutant> &mutants);

} // namespace allele::assess
