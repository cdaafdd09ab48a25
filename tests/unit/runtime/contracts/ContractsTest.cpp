#include "runtime/contracts/Contracts.h"
#include "runtime/contracts/RuleFile.h"
#include "tests/unit/Sketch.h"

#include <gmock/gmock.h>

#include <random>

namespace allele::contracts {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

class Rules : public testing::Test {
protected:
  std::vector<std::string> spell(const std::vector<Rule> &rules) const {
    std::vector<std::string> lines;
    lines.reserve(rules.size());
    for (const Rule &rule : rules)
      lines.push_back(spellRule(sketch.program, rule));
    return lines;
  }
  std::vector<std::string> inferred() const { return spell(inferRules(sketch.program)); }
  RuleFile parse(std::string_view text) const { return parseRules(sketch.program, text, "rules.txt"); }
  CallableId addSend() {
    return sketch.function("send", sketch.integer, {{"data", bytes}, {"dataLen", sketch.integer}});
  }

  Sketch sketch{{.source = "/src/a.c"}};
  const TypeId bytes = sketch.pointer(sketch.byte, true);
};

TEST_F(Rules, NamesPairArraysWithTheirLengths) {
  addSend();
  sketch.function("fill", sketch.nothing, {{"n", sketch.size}, {"values", sketch.pointer(sketch.real)}});
  sketch.function("scan", sketch.nothing, {{"begin", sketch.string}, {"end", sketch.string}});
  sketch.function("pack", sketch.nothing, {{"out", bytes}, {"out_size", sketch.pointer(sketch.size)}});
  EXPECT_THAT(inferred(), ElementsAre("send data counted-by dataLen", "fill values counted-by n",
                                      "scan end end-of begin", "pack out counted-by out_size"));
}

TEST_F(Rules, ANumberBesideAStringOrAStructNeedNotBeItsLength) {
  sketch.function("set", sketch.nothing, {{"name", sketch.string}, {"flags", sketch.integer}});
  sketch.function("reserve", sketch.nothing,
                  {{"buffer", sketch.pointer(sketch.record("buffer", 8, {}))}, {"size", sketch.size}});
  EXPECT_THAT(inferred(), IsEmpty());
}

TEST_F(Rules, AFactoryMakesItsStructAHandle) {
  sketch.function("list_new", sketch.pointer(sketch.record("list", 8, {})), {});
  const TypeId node = sketch.pointer(sketch.record("node", 8, {}));
  sketch.function("node_new_after", node, {{"previous", node}});
  sketch.function("parser_init", sketch.nothing,
                  {{"parser", sketch.pointer(sketch.record("parser", 8, {}))}});
  EXPECT_THAT(inferred(), ElementsAre("list handle", "parser_init parser initialized-here"));
}

TEST_F(Rules, NoLengthEverExceedsItsArray) {
  const CallableId send = addSend();
  const Contracts contracts(sketch.program, inferRules(sketch.program));
  std::mt19937 random(1);
  for (int round = 0; round < 500; ++round) {
    const int size = static_cast<int>(random() % 20);
    const int asked = static_cast<int>(random() % 40) - 5;
    const bool follows = random() % 2 == 0;
    const NodeId data = sketch.buffer(sketch.byte, std::string(size, 'x'));
    const NodeId length = sketch.number(sketch.integer, asked, follows);
    sketch.call(send, {data, length});
    sequence::Test test = sketch.take().test;

    contracts.enforce(test);
    EXPECT_EQ(static_cast<int>(test[length].bits), follows ? size : std::min(asked, size));
    EXPECT_EQ(test[data].size, size);
  }
}

TEST_F(Rules, AnArrayGrowsToItsMinimumAndANumberKeepsToItsRange) {
  const CallableId hash =
      sketch.function("hash", sketch.nothing, {{"digest", bytes}, {"rounds", sketch.integer}});
  const Contracts contracts(sketch.program,
                            parse("hash digest min-elements 16\nhash rounds at-most 9").rules);
  const NodeId digest = sketch.buffer(sketch.byte, "ab");
  const NodeId rounds = sketch.number(sketch.integer, 100);
  sketch.call(hash, {digest, rounds});

  contracts.enforce(sketch.observed.test);
  EXPECT_EQ(sketch.observed.test.bytes(digest), "ab" + std::string(14, '\0'));
  EXPECT_TRUE(sketch.observed.test[rounds].bits == 9);
}

TEST_F(Rules, TheUsersWordBeatsANamesAndATrials) {
  const CallableId send = addSend();
  Contracts contracts(sketch.program, parse("send data plain").rules);
  EXPECT_FALSE(contracts.add(inferRules(sketch.program).at(0)));
  EXPECT_FALSE(contracts.add({.kind = RuleKind::NonNull, .origin = Origin::Trial, .callable = send}));
  EXPECT_FALSE(contracts.of(send)[0].countedBy);
}

TEST_F(Rules, CommentsAndBlankLinesAreNoRules) {
  addSend();
  EXPECT_THAT(spell(parse("send data nonnull # mine\n\n  # send data plain\nsend skip  \n").rules),
              ElementsAre("send data nonnull", "send skip"));
}

TEST_F(Rules, RewritingKeepsTheUsersLinesAndTakesNoneOfItsOwnForThem) {
  addSend();
  const RuleFile user = parse("# why\nsend data nonnull\ngone skip\n");
  const std::string written = printRules(sketch.program, user, inferRules(sketch.program));
  EXPECT_THAT(written, HasSubstr("#: send data counted-by dataLen  # from its name\n"));
  EXPECT_THAT(user.warnings, ElementsAre(HasSubstr("rules.txt:3")));

  const RuleFile again = parse(written);
  EXPECT_EQ(again.rules, user.rules);
  EXPECT_EQ(printRules(sketch.program, again, inferRules(sketch.program)), written);
}

TEST_F(Rules, ABadLineIsNamed) {
  addSend();
  EXPECT_THAT([&] { parse("\nsend data sometimes"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("rules.txt:2: expected")));
  EXPECT_THAT([&] { parse("send dataLen at-most 1.5"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("not a whole number")));
  EXPECT_THAT([&] { parse("#: Allele rules, format 2"); },
              ThrowsMessage<std::runtime_error>(HasSubstr("later version")));
}

} // namespace
} // namespace allele::contracts
