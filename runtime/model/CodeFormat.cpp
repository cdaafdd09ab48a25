#include "runtime/model/Code.h"

#include "runtime/model/Binary.h"

namespace allele::model {

template <class Archive>
void serialize(Archive &archive, Outcome &outcome) {
  archive(outcome.kind, outcome.region, outcome.side, outcome.line, outcome.text, outcome.site,
          outcome.caseValue, outcome.parents, outcome.condition, outcome.definition, outcome.origins,
          outcome.isCutOff, outcome.isCounted);
}

template <class Archive>
void serialize(Archive &archive, Site &site) {
  archive(site.kind, site.width, site.isEquality, site.check, site.line);
}

template <class Archive>
void serialize(Archive &archive, Decision::Vector &vector) {
  archive(vector.outcome, vector.values, vector.result, vector.isPossible);
}

template <class Archive>
void serialize(Archive &archive, Decision::Condition &condition) {
  archive(condition.text, condition.isConstant);
}

template <class Archive>
void serialize(Archive &archive, Decision &decision) {
  archive(decision.region, decision.line, decision.conditions, decision.vectors, decision.lacksVectors);
}

template <class Archive>
void serialize(Archive &archive, Line &line) {
  archive(line.number, line.outcomes);
}

template <class Archive>
void serialize(Archive &archive, Arc &arc) {
  archive(arc.outcome, arc.to);
}

template <class Archive>
void serialize(Archive &archive, VariableAccess &access) {
  archive(access.outcome, access.variable, access.column, access.isDefinition, access.isOpen, access.feeds);
}

template <class Archive>
void serialize(Archive &archive, Dispatch &dispatch) {
  archive(dispatch.outcome, dispatch.declared);
}

template <class Archive>
void serialize(Archive &archive, StateField &field) {
  archive(field.name, field.bitOffset, field.bitWidth, field.isFlag, field.values);
}

template <class Archive>
void serialize(Archive &archive, Class &record) {
  archive(record.key, record.name, record.file, record.line, record.size, record.stateFields,
          record.isConcrete, record.isPolymorphic, record.bases, record.methods);
}

template <class Archive>
void serialize(Archive &archive, VirtualCall &call) {
  archive(call.file, call.line, call.column, call.receiver, call.method);
}

template <class Archive>
void serialize(Archive &archive, Function &function) {
  archive(function.key, function.name, function.file, function.line, function.column, function.lastLine,
          function.isEmitted, function.outcomes, function.sites, function.decisions, function.lines,
          function.arcs, function.accesses, function.dispatches, function.mutants, function.integers,
          function.reals, function.strings);
}

template <class Archive>
void serialize(Archive &archive, Import &imported) {
  archive(imported.symbol, imported.name);
}

template <class Archive>
void serialize(Archive &archive, Vertex &vertex) {
  archive(vertex.kind, vertex.key, vertex.name, vertex.file, vertex.line);
}

template <class Archive>
void serialize(Archive &archive, Code &code) {
  archive(code.functions, code.imports, code.graph.vertices, code.graph.edges, code.classes,
          code.virtualCalls, code.probed.bits);
}

std::string encode(const Code &code) {
  return toBytes(code);
}

Code decodeCode(std::string_view bytes) {
  return fromBytes<Code>(bytes);
}

} // namespace allele::model
