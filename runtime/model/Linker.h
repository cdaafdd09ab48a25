// Joins the models of a binary's units into one Program.
#pragma once

#include "runtime/model/Program.h"

#include <filesystem>
#include <vector>

namespace allele::model {

/// One unit's models, and what the binary's linker made of it.
struct LinkInput {
  struct Placement {
    CounterId counters = kNo<CounterId>;
    SiteId sites = kNo<SiteId>;
    SwitchId switches = kNo<SwitchId>;
  };

  Interface interface;
  Code code;
  std::vector<Placement> placements; // parallel to code.functions
  std::vector<bool> isUndefined;     // parallel to code.imports
};

struct LinkSettings {
  std::size_t counterCount = 0;
  std::size_t siteCount = 0;
  /// Public headers, or folders of them. Empty: all the subject's headers, and the sources that have none.
  std::vector<std::filesystem::path> api;
  bool apiOnly = false;
  /// Files that are not under test, or folders of them.
  std::vector<std::filesystem::path> excluded;
  options::Criteria criteria = options::kUsualCriteria;
};

/// Neither path may have a link in it.
bool liesIn(const std::filesystem::path &file, const std::filesystem::path &fileOrFolder);

/// Throws std::runtime_error if a path in `settings.api` names no header that the subject includes, or if
/// a unit lacks the probes of a criterion.
Program link(const std::vector<LinkInput> &units, const LinkSettings &settings);

// The steps of link(), in order.
void linkInterfaces(const std::vector<LinkInput> &units, Program &program);
void linkCode(const std::vector<LinkInput> &units, const LinkSettings &settings, Program &program);
void assignAccess(const LinkSettings &settings, Program &program);

} // namespace allele::model
