#include "runtime/app/Messages.h"

#include "runtime/model/Binary.h"

namespace cereal {

template <class T, class... Choices>
concept OneOf = (std::same_as<T, Choices> || ...);

/// A Failure points only at static text, which lies at the same address in a fork.
template <class Archive, OneOf<allele::sequence::Node, allele::contracts::Rule, allele::sequence::Failure,
                               allele::sequence::Effects, allele::sequence::SiteDistance,
                               allele::sequence::Comparison, allele::sequence::StateCheck::Bits>
                             Plain>
void serialize(Archive &archive, Plain &plain) {
  archive(binary_data(&plain, sizeof plain));
}

template <class Archive>
void serialize(Archive &archive, allele::sequence::Test &test) {
  archive(test.nodes, test.operandPool, test.bytePool, test.steps, test.home);
}

template <class Archive>
void serialize(Archive &archive, allele::sequence::Witness &witness) {
  archive(witness.test, witness.covered);
}

template <class Archive>
void serialize(Archive &archive, allele::sequence::Observation &seen) {
  archive(seen.subject, seen.path, seen.kind, seen.type, seen.isBitField,
          binary_data(&seen.bits, sizeof seen.bits), seen.bytes, seen.other);
}

template <class Archive>
void serialize(Archive &archive, allele::sequence::CallRecord &record) {
  archive(record.call, record.threw, record.exception, record.exitStatus, record.observations);
}

template <class Archive>
void serialize(Archive &archive, allele::sequence::StateCheck &check) {
  archive(check.object, check.state, check.isForbidden, check.description);
}

template <class Archive>
void serialize(Archive &archive, allele::sequence::ObservedTest &test) {
  archive(test.test, test.calls, test.focus, test.purpose, test.covered, test.needsIsolation, test.output,
          test.name, test.file, test.check);
}

template <class Archive>
void serialize(Archive &archive, allele::sequence::Binding &binding) {
  archive(binding.slot, binding.function, binding.line, binding.text, binding.title);
}

template <class Archive>
void serialize(Archive &archive, allele::sequence::Machine::Transition &transition) {
  archive(transition.from, transition.call, transition.to, transition.goal, transition.isExtra);
}

template <class Archive>
void serialize(Archive &archive, allele::sequence::Machine &machine) {
  archive(machine.name, machine.file, machine.line, machine.isCutShort, machine.transitions,
          machine.unusedValues);
}

template <class Archive>
void serialize(Archive &archive, allele::sequence::Problem &problem) {
  archive(problem.kind, problem.file, problem.line, problem.function, problem.rule, problem.reproducer);
}

template <class Archive>
void serialize(Archive &archive, allele::sequence::NearMiss &miss) {
  archive(miss.site, miss.cases, miss.distance, miss.operands, miss.closest);
}

template <class Archive>
void serialize(Archive &archive, allele::contracts::Finding &finding) {
  archive(finding.kind, finding.group, finding.check, finding.stack, finding.rule, finding.test);
}

template <class Archive>
void serialize(Archive &archive, allele::graph::Matrix &matrix) {
  archive(matrix.rows, matrix.columns, matrix.values);
}

template <class Archive>
void serialize(Archive &archive, allele::sequence::Spectrum &spectrum) {
  archive(spectrum.covered, spectrum.fails);
}

template <class Archive>
void serialize(Archive &archive, allele::sequence::Lead &lead) {
  archive(lead.test, lead.goals, lead.check, lead.suspicion);
}

template <class Archive>
void serialize(Archive &archive, allele::app::Consultation &consultation) {
  archive(consultation.allowance, consultation.rank, consultation.leads);
}

template <class Archive>
void serialize(Archive &archive, allele::app::Advice &advice) {
  archive(advice.tests, advice.infeasible, advice.cost, advice.isExhausted);
}

template <class Archive>
void serialize(Archive &archive, allele::app::Report &report) {
  archive(report.witnesses, report.findings, report.rules, report.observations, report.isLast,
          report.nearMisses, report.slotHolders, report.consultation, report.solved);
}

template <class Archive>
void serialize(Archive &archive, allele::app::Reply &reply) {
  archive(reply.witnesses, reply.rules, reply.embeddings, reply.migrants, reply.advice);
}

template <class Archive>
void serialize(Archive &archive, allele::app::Finished &finished) {
  archive(finished.tests, finished.reproducers, finished.spectra, finished.nearMisses, finished.failures,
          finished.bindings, finished.machines, finished.deviations);
}

template <class Archive>
void serialize(Archive &archive, allele::app::ForkedRun &run) {
  allele::sequence::Execution &seen = run.execution;
  archive(seen.verdict, seen.failure, seen.effects, seen.cost, seen.calls, seen.leakedBlocks,
          seen.leakHolders, seen.records, seen.usedChance, seen.firstCall, seen.output, seen.paths,
          seen.produced, run.counters, run.distances, run.comparisons);
}

} // namespace cereal

namespace allele::app {

template <class Message>
std::string encode(const Message &message) {
  return model::toBytes(message);
}

template <class Message>
Message decode(const std::string &bytes) {
  return model::fromBytes<Message>(bytes);
}

template std::string encode(const Report &);
template std::string encode(const Reply &);
template std::string encode(const Finished &);
template std::string encode(const ForkedRun &);
template ForkedRun decode(const std::string &);
template Report decode(const std::string &);
template Reply decode(const std::string &);
template Finished decode(const std::string &);

} // namespace allele::app
