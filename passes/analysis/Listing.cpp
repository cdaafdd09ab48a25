#include "passes/analysis/Listing.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>

using namespace llvm;

namespace allele::analysis {
namespace {

// In the order of the enumerations.
constexpr const char *kOutcomeKinds[] = {"entry", "branch", "vector", "flag", "block", "probe", "pair"};
constexpr const char *kSiteKinds[] = {"signed", "unsigned", "floating", "carried", "switch"};
constexpr const char *kChecks[] = {"overflow", "division", "shift", "index"};

std::string verbOf(const model::Edge &edge) {
  if (edge.kind == model::EdgeKind::Accesses)
    return edge.writes ? "writes" : "reads";
  std::string verb = StringRef(nameOf(edge.kind)).lower();
  std::ranges::replace(verb, '_', '-');
  return verb;
}

void print(const model::Outcome &outcome, raw_ostream &out) {
  out << kOutcomeKinds[model::indexOf(outcome.kind)];
  if (outcome.kind == model::OutcomeKind::Entry)
    return;
  out << (outcome.side ? " T" : " F") << " line " << outcome.line;
  if (!outcome.text.empty())
    out << " `" << outcome.text << '`';
  if (outcome.caseValue)
    out << " value " << *outcome.caseValue;
  if (outcome.site)
    out << " site " << *outcome.site;
  out << " after ";
  interleave(outcome.parents, out, ",");
  if (!outcome.region.empty())
    out << " region " << outcome.region;
}

void print(const model::Site &site, raw_ostream &out) {
  out << kSiteKinds[model::indexOf(site.kind)] << " width " << unsigned{site.width}
      << (site.isEquality ? " equality" : "");
  if (site.check)
    out << " check " << kChecks[*site.check];
  out << " line " << site.line;
}

void print(const model::Decision &decision, raw_ostream &out) {
  out << "line " << decision.line;
  for (const model::Decision::Condition &condition : decision.conditions)
    out << " `" << condition.text << (condition.isConstant ? "` (constant)" : "`");
}

template <class Row>
void printRows(const char *label, const std::vector<Row> &rows, raw_ostream &out) {
  for (const auto &[index, row] : enumerate(rows)) {
    out << "  " << label << index << ' ';
    print(row, out);
    out << '\n';
  }
}

void print(const model::Function &function, raw_ostream &out) {
  out << "function " << function.name << " at " << function.file << ':' << function.line << ':'
      << function.column << " key " << function.key << (function.isEmitted ? "\n" : " not emitted\n");
  printRows("", function.outcomes, out);
  printRows("site ", function.sites, out);
  printRows("decision ", function.decisions, out);
  out << "  lines";
  for (const model::Line &line : function.lines)
    interleave(line.outcomes, out << ' ' << line.number << ':', ",");
  out << "\n  arcs";
  for (const model::Arc &arc : function.arcs)
    out << ' ' << arc.outcome << '>' << (arc.to ? 'c' + std::to_string(*arc.to) : "exit");
  out << "\n  seeds";
  for (const std::int64_t integer : function.integers)
    out << ' ' << integer;
  for (const double real : function.reals)
    out << format(" %#g", real);
  for (const std::string &text : function.strings) {
    out << " \"";
    printEscapedString(text, out);
    out << '"';
  }
  out << '\n';
}

} // namespace

void printListing(const model::Code &code, raw_ostream &stream) {
  buffer_ostream out(stream);
  for (const model::Function &function : code.functions)
    print(function, out);
  for (const model::Import &import : code.imports)
    out << "import " << import.name << " symbol " << import.symbol << '\n';
  for (const model::Vertex &vertex : code.graph.vertices)
    out << nameOf(vertex.kind) << ' ' << vertex.name << " line " << vertex.line << '\n';
  for (const model::Edge &edge : code.graph.edges)
    out << "edge " << code.graph.vertices[edge.from].name << ' ' << verbOf(edge) << ' '
        << code.graph.vertices[edge.to].name << '\n';
}

} // namespace allele::analysis
