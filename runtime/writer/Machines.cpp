#include "runtime/writer/Machines.h"

#include "runtime/writer/Paths.h"

namespace allele::writer {
namespace {

/// Names of states and calls have no backslash.
std::string inQuotes(const std::string &text) {
  return '"' + replaceAll(text, "\"", "\\\"") + '"';
}

} // namespace

Files drawMachines(const model::Program &program, const sequence::Suite &suite) {
  const std::vector<bool> covered = coveredBy(program, suite.tests);
  Files files;
  std::set<std::string> taken;
  for (const sequence::Machine &machine : suite.machines) {
    std::map<std::pair<std::string, std::string>, std::set<std::string>> edges;
    for (const sequence::Machine::Transition &transition : machine.transitions)
      if (covered[model::indexOf(transition.goal)])
        edges[{transition.from, transition.to}].insert(transition.call);
    std::string text = "digraph " + inQuotes(machine.name) + " {\n  \"\" [shape=point];\n";
    for (const auto &[ends, calls] : edges)
      text += "  " + inQuotes(ends.first) + " -> " + inQuotes(ends.second) +
              " [label=" + inQuotes(join({calls.begin(), calls.end()})) + "];\n";
    files["machines/" + claimName(plainStem(machine.name), taken) + ".dot"] = text + "}\n";
  }
  return files;
}

} // namespace allele::writer
