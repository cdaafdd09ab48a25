// rules.txt: the user's rules, which win, and as comments the ones that Allele found.
#pragma once

#include "runtime/contracts/Rule.h"

#include <span>
#include <string>
#include <string_view>

namespace allele::contracts {

struct RuleFile {
  std::vector<Rule> rules;
  /// Every line that is not Allele's own, to be written back as it was.
  std::string userText;
  /// A line that names nothing in the subject is kept, since the code may be left out of this run only.
  std::vector<std::string> warnings;
};

/// Throws std::runtime_error, naming `fileName` and the line, for a line that is not a rule.
RuleFile parseRules(const model::Program &program, std::string_view text, const std::string &fileName);

std::string printRules(const model::Program &program, const RuleFile &user, std::span<const Rule> all);

/// As a line of the file has it.
std::string spellRule(const model::Program &program, const Rule &rule);

} // namespace allele::contracts
