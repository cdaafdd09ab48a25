#include "runtime/solving/Query.h"

#include "runtime/model/Binary.h"

namespace allele::solving {

void serialize(auto &archive, Subject::Unit &unit) {
  archive(unit.bitcode, unit.firstCounters, unit.firstSwitches);
}
void serialize(auto &archive, Subject &subject) {
  archive(subject.units, subject.tracksReads);
}
void serialize(auto &archive, Script::Step &step) {
  archive(step.action, step.from, step.to, step.offset, step.unit, step.thunk, step.bytes);
}
void serialize(auto &archive, Script::Input &input) {
  archive(input.object, input.offset, input.size, input.isSigned, input.least, input.most);
}
void serialize(auto &archive, Script &script) {
  archive(script.steps, script.inputs);
}
void serialize(auto &archive, Claim &claim) {
  archive(claim.counter, claim.failure, claim.check, claim.lines, claim.mutant);
}
void serialize(auto &archive, Query &query) {
  archive(query.claims, query.script, query.root, cereal::binary_data(&query.effort, sizeof query.effort));
}
void serialize(auto &archive, Result &result) {
  archive(result.verdict, result.method, result.lines, result.inputs);
}
void serialize(auto &archive, Answer &answer) {
  archive(answer.results, answer.cost);
}

template <class Message>
std::string encode(const Message &message) {
  return model::toBytes(message);
}

template <class Message>
Message decode(const std::string &bytes) {
  return model::fromBytes<Message>(bytes);
}

template std::string encode(const Subject &);
template std::string encode(const Query &);
template std::string encode(const Answer &);
template Subject decode(const std::string &);
template Query decode(const std::string &);
template Answer decode(const std::string &);

} // namespace allele::solving
