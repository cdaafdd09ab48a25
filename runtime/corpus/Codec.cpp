#include "runtime/corpus/Codec.h"

#include "runtime/corpus/Fit.h"
#include "runtime/os/Files.h"
#include "runtime/sequence/Editing.h"
#include "runtime/sequence/Values.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cstring>

namespace allele::corpus {
namespace {

using Json = nlohmann::ordered_json;
using model::indexOf;
using model::isSet;
using model::kNo;
using sequence::Node;
using sequence::NodeId;
using sequence::NodeKind;
using sequence::Test;

/// In the order of the enumeration. A node's kind is its first key, whose value is its type or its callable.
constexpr std::array<std::string_view, 9> kKinds = {"scalar",    "null", "buffer", "list", "struct",
                                                    "container", "end",  "output", "call"};
constexpr std::size_t kMostNodes = 16384;

struct Misfit {
  std::string reason;
};

/// An enumerator keeps its meaning when its number changes.
void encodeScalar(const model::Type &type, sequence::Bits bits, Json &json) {
  std::string bytes(reinterpret_cast<const char *>(&bits), sizeof bits);
  const sequence::Integer value = sequence::toInteger(type, bits);
  const auto enumerator = std::ranges::find(type.enumerators, value, &model::Enumerator::value);
  if (enumerator != type.enumerators.end())
    json["enumerator"] = escape(enumerator->spelling);
  // Many readers of JSON keep numbers as doubles.
  else if (type.kind != model::TypeKind::Floating && value >= INT32_MIN && value <= UINT32_MAX)
    json["value"] = static_cast<std::int64_t>(value);
  else
    json["bytes"] = escape(bytes.erase(bytes.find_last_not_of('\0') + 1));
}

sequence::Bits decodeScalar(const model::Type &type, const Json &json) {
  if (!model::isScalar(type.kind))
    throw Misfit{"the type " + type.key + " has changed"};
  if (json.contains("value"))
    return sequence::fromInteger(type, json.at("value").get<std::int64_t>());
  if (json.contains("enumerator")) {
    const std::string name = unescape(json.at("enumerator").get<std::string>());
    const auto enumerator = std::ranges::find(type.enumerators, name, &model::Enumerator::spelling);
    if (enumerator == type.enumerators.end())
      throw Misfit{name + " is gone"};
    return sequence::fromInteger(type, enumerator->value);
  }
  sequence::Bits bits = 0;
  unescape(json.at("bytes").get<std::string>())
      .copy(reinterpret_cast<char *>(&bits), std::min<std::size_t>(type.size, sizeof bits));
  return bits;
}

Json encodeNode(const model::Program &program, const Labels &labels, const Test &test, NodeId id) {
  const Node &node = test[id];
  const model::Type &type = program.types[node.type];
  Json json = {{kKinds[indexOf(node.kind)],
                node.kind == NodeKind::Call ? labels.callables[node.callable] : labels.types[node.type]}};
  if (node.kind == NodeKind::Scalar)
    encodeScalar(type, node.bits, json);
  if (node.kind == NodeKind::Buffer)
    json["bytes"] = escape(test.bytes(id));
  if (node.isTerminated)
    json["terminated"] = true;
  if (node.isLength)
    json["length"] = true;
  for (std::size_t index = 0; index < test.operands(id).size(); ++index) {
    const NodeId operand = test.operands(id)[index];
    if (node.kind != NodeKind::Aggregate)
      json["of"].push_back(isSet(operand) ? Json(indexOf(operand)) : Json());
    else if (isSet(operand))
      json["fields"][escape(type.fields[index].name)] = indexOf(operand);
  }
  return json;
}

std::vector<NodeId> decodeOperands(const model::Type &type, NodeKind kind, const Json &json,
                                   std::size_t earlier) {
  const auto operandOf = [&](const Json &place) {
    if (!place.is_null() && place.get<std::size_t>() >= earlier)
      throw std::invalid_argument("an operand does not come before its user");
    return place.is_null() ? kNo<NodeId> : static_cast<NodeId>(place.get<std::size_t>());
  };
  std::vector<NodeId> operands;
  if (kind != NodeKind::Aggregate) {
    std::ranges::transform(json.value("of", Json::array_t()), std::back_inserter(operands), operandOf);
    return operands;
  }
  operands.assign(type.fields.size(), kNo<NodeId>);
  const Json fields = json.value("fields", Json::object());
  for (const auto &[name, place] : fields.get_ref<const Json::object_t &>()) {
    const auto field = std::ranges::find(type.fields, unescape(name), &model::Field::name);
    if (field == type.fields.end())
      throw Misfit{"the field " + name + " of " + type.key + " is gone"};
    operands[field - type.fields.begin()] = operandOf(place);
  }
  return operands;
}

void decodeNode(const model::Program &program, const Labels &labels, const Json &json, Test &test) {
  const auto *kind = std::ranges::find_if(kKinds, [&](std::string_view key) { return json.contains(key); });
  if (kind == kKinds.end())
    throw std::invalid_argument("a value is of no known kind");
  const std::string label = json.at(*kind);
  Node node{.kind = static_cast<NodeKind>(kind - kKinds.begin()),
            .isTerminated = json.value("terminated", false),
            .isLength = json.value("length", false)};
  if (node.kind == NodeKind::Call) {
    node.callable = labels.callables.find(label);
    if (!isSet(node.callable))
      throw Misfit{"a function that it calls is gone, or has other parameters: " + label};
    test.steps.push_back(addCall(program, test, node.callable, {}));
    test.setOperands(test.steps.back(), decodeOperands({}, node.kind, json, test.nodes.size() - 1));
    return;
  }
  node.type = labels.types.find(label);
  if (!isSet(node.type))
    throw Misfit{"nothing takes the type " + label + " any more"};
  if (node.kind == NodeKind::Scalar)
    node.bits = decodeScalar(program.types[node.type], json);
  const NodeId id =
      test.add(node, decodeOperands(program.types[node.type], node.kind, json, test.nodes.size()));
  if (node.kind == NodeKind::Buffer)
    test.setBytes(id, unescape(json.at("bytes").get<std::string>()));
}

void encodeTest(const model::Program &program, const Labels &labels, const Test &test, Json &json) {
  if (isSet(test.home))
    json["home"] = labels.units[test.home];
  for (const NodeId id : test.nodes.ids())
    json["nodes"].push_back(encodeNode(program, labels, test, id));
}

Test decodeTest(const model::Program &program, const Labels &labels, const Json &json) {
  Test test;
  test.home = labels.units.find(json.value("home", ""));
  const auto &nodes = json.at("nodes").get_ref<const Json::array_t &>();
  if (nodes.size() > kMostNodes)
    throw std::invalid_argument("it has more than " + std::to_string(kMostNodes) + " values");
  for (const Json &node : nodes)
    decodeNode(program, labels, node, test);
  if (test.steps.empty())
    throw std::invalid_argument("it makes no call");
  return test;
}

bool isTestName(std::string_view name) {
  const auto isIdentifier = [](std::string_view part) {
    return !part.empty() && std::isalpha(static_cast<unsigned char>(part[0])) != 0 &&
           std::ranges::all_of(part, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
  };
  const std::size_t dot = name.find('.');
  return dot != std::string_view::npos && isIdentifier(name.substr(0, dot)) &&
         isIdentifier(name.substr(dot + 1));
}

} // namespace

Entry Codec::encode(const Test &test) const {
  Json json;
  encodeTest(program_, labels_, test, json);
  return {"", json.dump()};
}

Entry Codec::encode(const sequence::ObservedTest &observed) const {
  Json json = {
      {"name", observed.name},
      {"file", observed.file},
      {"behaviour", behaviourOf(observed)},
      {"focus", std::ranges::find(observed.test.steps, observed.focus) - observed.test.steps.begin()},
      {"purpose", Json::array()}};
  for (const model::GoalId goal : observed.purpose)
    json["purpose"].push_back(labels_.goals[goal]);
  json["asserts"] = Json::array();
  for (std::size_t step = 0; step < observed.calls.size(); ++step)
    for (const sequence::Observation &seen : observed.calls[step].observations)
      json["asserts"].push_back({step, seen.subject, escape(seen.path)});
  encodeTest(program_, labels_, observed.test, json);
  return {observed.name, json.dump()};
}

StoredTest Codec::decode(const Entry &entry) const try {
  const Json json = Json::parse(entry.json);
  if (!entry.name.empty() && !isTestName(entry.name))
    throw std::invalid_argument("its name is not one that a test can have");
  StoredTest stored{.observed = {.name = entry.name, .file = json.value("file", "")},
                    .behaviour = json.value("behaviour", ""),
                    .isDormant = json.value("dormant", false)};
  sequence::ObservedTest &observed = stored.observed;
  try {
    observed.test = decodeTest(program_, labels_, json);
    stored.misfit = findMisfit(program_, rules_, observed.test);
  } catch (const Misfit &misfit) {
    stored.misfit = misfit.reason;
  }
  if (!stored.misfit.empty())
    return stored;
  observed.test = normalized(observed.test);
  observed.focus =
      observed.test.steps[std::min(json.value("focus", SIZE_MAX), observed.test.steps.size() - 1)];
  for (const std::string &label : json.value("purpose", std::vector<std::string>()))
    if (const model::GoalId goal = labels_.goals.find(label); isSet(goal))
      observed.purpose.push_back(goal);
  observed.calls.resize(json.contains("asserts") ? observed.test.steps.size() : 0);
  for (const auto &[step, subject, path] :
       json.value("asserts", std::vector<std::tuple<std::size_t, NodeId, std::string>>()))
    if (step < observed.calls.size())
      observed.calls[step].observations.push_back({.subject = subject, .path = unescape(path)});
  return stored;
} catch (const Json::exception &error) {
  throw std::invalid_argument(error.what());
}

std::string behaviourOf(const sequence::ObservedTest &observed) {
  std::string facts = observed.output.value_or("");
  for (const sequence::CallRecord &record : observed.calls) {
    facts += (record.threw ? "\nthrows " : "\n") + record.exception +
             (record.exitStatus ? std::to_string(*record.exitStatus) : "");
    for (const sequence::Observation &seen : record.observations)
      facts.append(Json{seen.subject, escape(seen.path), seen.kind, seen.other,
                        escape({reinterpret_cast<const char *>(&seen.bits), sizeof seen.bits}),
                        escape(seen.bytes)}
                       .dump());
  }
  return os::digestOf(facts);
}

Entry asDormant(const Entry &entry) {
  Json json = Json::parse(entry.json);
  json["dormant"] = true;
  return {entry.name, json.dump()};
}

} // namespace allele::corpus
