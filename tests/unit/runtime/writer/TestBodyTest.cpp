#include "runtime/writer/TestBody.h"
#include "runtime/writer/Condition.h"
#include "runtime/writer/SourceText.h"
#include "tests/unit/Sketch.h"

#include <gtest/gtest.h>

#include <climits>

namespace allele::writer {
namespace {

using namespace std::string_view_literals;
using model::Language;
using model::Reference;

class Body : public testing::Test, protected Sketch {
protected:
  Body() : Sketch({.source = "/missing/subject.cpp", .language = Language::Cxx}) {}

  std::string written(const Style &style = {}) {
    return "\n" + writeBody(program, Vocabulary(program), observed, style).text;
  }

  TypeId stdString() {
    return add({.kind = TypeKind::Text, .declarator = "std::string $", .size = 32, .element = character});
  }

  NodeId container(std::string_view bytes) {
    return node(NodeKind::Container, stdString(), {buffer(character, bytes)});
  }
};

TEST_F(Body, NamesAHandleAndChecksItBeforeReadingThroughIt) {
  const TypeId item = record("item", 16, {{"name", string, 0}, {"count", size, 64}});
  const CallableId create = function("item_new", pointer(item), {{"name", string}});
  const CallableId rename = function("item_rename", string, {{"self", pointer(item)}, {"name", string}});
  const NodeId handle = call(create, {text("a")});
  call(rename, {handle, text("b")});
  see({.kind = ValueKind::Null});
  see({.subject = handle, .path = ".count", .bits = 2});
  EXPECT_EQ(written(), R"(
  struct item *self = item_new("a");
  EXPECT_EQ(item_rename(self, "b"), nullptr);
  ASSERT_NE(self, nullptr);
  EXPECT_EQ(self->count, 2u);
)");
}

TEST_F(Body, PassesOutputsAsVariablesAndLengthsAsSizes) {
  const CallableId copy =
      function("copy", nothing, {{"class", pointer(byte)}, {"room", size}, {"used", pointer(integer)}});
  const NodeId out = buffer(byte, std::string(64, '\0'));
  const NodeId room = number(size, 64, true);
  const NodeId used = buffer(integer, "\0\0\0\0"sv);
  call(copy, {out, room, used});
  see({.subject = used, .kind = ValueKind::Elements, .type = integer, .bytes = std::string("\3\0\0\0"sv)});
  EXPECT_EQ(written(), R"(
  unsigned char data[64] = {};
  int used = 0;
  copy(data, sizeof data, &used);
  EXPECT_EQ(used, 3);
)");
}

TEST_F(Body, DeclaresArraysBeforeAnObjectThatMayKeepThem) {
  const TypeId parser = object("Parser");
  const CallableId make = function("Parser::Parser", parser, {}, CallableKind::Constructor);
  const CallableId parse =
      function("Parser::parse", nothing, {{"", parser, Reference::Lvalue}, {"input", pointer(character)}},
               CallableKind::Method, "$0.parse($1)");
  const NodeId made = call(make);
  call(parse, {made, text("<" + std::string(100, 'a') + ">")});
  EXPECT_EQ(written(), R"(
  char input[103] = "<";
  std::memset(input + 1, 'a', 100);
  std::memcpy(input + 101, ">", 1);
  Parser parser{};
  parser.parse(input);
)");
}

TEST_F(Body, GivesOverloadsExactTypesAndLeavesOutDefaultsOtherwise) {
  const TypeId tiny = scalar(TypeKind::Integer, "short", 2);
  const CallableId set =
      function("set", nothing,
               {{"key", stdString(), Reference::Lvalue, true}, {"a", size}, {"b", tiny}, {"c", string}});
  program.callables[set].parameters[2].defaultValue = -1;
  program.callables[set].parameters[3].defaultValue = 0;
  call(set, {container("k"), number(size, 1), number(tiny, -1), node(NodeKind::Null, character)});
  EXPECT_EQ(written(), "\n  set(\"k\", 1);\n");
  program.callables[set].needsExactTypes = true;
  EXPECT_EQ(
      written(),
      "\n  set(std::string(\"k\"), 1UL, static_cast<short>(-1), static_cast<const char *>(nullptr));\n");
}

TEST_F(Body, KeepsAStringAliveThatAConstructorMayReferTo) {
  const CallableId make =
      function("Lexer::Lexer", object("Lexer"), {{"source", stdString(), Reference::Lvalue, true}},
               CallableKind::Constructor);
  call(make, {container("a\0"sv)});
  observed.calls.back().threw = true;
  observed.calls.back().exception = "std::range_error";
  EXPECT_EQ(written(), R"(
  std::string source = std::string("a\0", 2);
  EXPECT_THROW(static_cast<void>(Lexer(source)), std::range_error);
)");
}

TEST_F(Body, InlinesAnAccessorOnlyWhileNothingCanChangeItsResult) {
  const TypeId link = record("link", 8, {});
  const CallableId next = function("next", pointer(link), {{"", link, Reference::Lvalue, true}},
                                   CallableKind::Accessor, "$0.next");
  const CallableId use = function("use", nothing, {{"target", pointer(link)}});
  const NodeId head = node(NodeKind::Aggregate, link);
  call(use, {call(next, {head})});
  const NodeId earlier = call(next, {head});
  call(use, {head});
  call(use, {earlier});
  EXPECT_EQ(written(), R"(
  struct link link = {};
  use(link.next);
  struct link *target = link.next;
  use(&link);
  use(target);
)");
}

TEST_F(Body, CastsAReceiverWhoseClassHidesTheMethod) {
  const TypeId base = object("Shape");
  const TypeId derived = object("Circle");
  program.types[derived].bases = {{base, 0}};
  const CallableId make = function("Circle::Circle", derived, {}, CallableKind::Constructor);
  const CallableId grow =
      function("Shape::grow", nothing, {{"", base, Reference::Lvalue}}, CallableKind::Method, "$0.grow()");
  call(grow, {call(make)});
  EXPECT_EQ(written(), "\n  Circle circle{};\n  circle.grow();\n");
  program.functions.add({{.name = "Circle::grow"}, {}});
  EXPECT_EQ(written(), "\n  Circle circle{};\n  static_cast<Shape &>(circle).grow();\n");
  program.callables[grow].name = "Shape::operator=";
  EXPECT_EQ(written(), "\n  Circle circle{};\n  static_cast<Shape &>(circle).grow();\n");
}

TEST_F(Body, TakesTheTrueAddressOfAClassThatOverloadsIt) {
  const TypeId handle = object("Handle");
  function("Handle::operator&", string, {{"", handle, Reference::Lvalue}}, CallableKind::Method, "&$0");
  const CallableId make = function("Handle::Handle", handle, {}, CallableKind::Constructor);
  call(function("use", nothing, {{"h", pointer(handle)}}), {call(make)});
  EXPECT_EQ(written(), "\n  Handle handle{};\n  use(std::addressof(handle));\n");
}

TEST_F(Body, FillsStructsByNameInBothLanguages) {
  const TypeId point = record("point", 8, {{"x", integer, 0}, {"y", integer, 32}});
  const TypeId shape = record("shape", 16, {{"origin", point, 0}, {"label", array(character, 8), 64}});
  const CallableId draw = function("draw", nothing, {{"s", pointer(shape, true)}});
  const NodeId origin = node(NodeKind::Aggregate, point, {kUnset, number(integer, INT_MIN)});
  call(draw, {node(NodeKind::Aggregate, shape, {origin, buffer(character, "ab")})});
  EXPECT_EQ(written({.language = Language::C}), R"(
  struct shape shape = {.origin = {.y = INT_MIN}, .label = "ab"};
  draw(&shape);
)");
  EXPECT_EQ(written(), R"(
  struct shape shape = {};
  shape.origin.y = INT_MIN;
  std::memcpy(shape.label, "ab", 2);
  draw(&shape);
)");
}

TEST_F(Body, GivesAReproducerArraysOfExactlyTheirSize) {
  const CallableId scan = function("scan", nothing, {{"first", string}, {"last", string}, {"none", string}});
  const NodeId bytes = buffer(character, "ab");
  call(scan, {bytes, node(NodeKind::End, character, {bytes}), buffer(character, "")});
  EXPECT_EQ(written({.isReproducer = true}), R"(
  const char first[] = {'a', 'b'};
  const char none[1] = {};
  scan(first, first + 2, none + 1);
)");
}

TEST(Literals, KeepEscapesFromRunningOnAndTrigraphsFromForming) {
  EXPECT_EQ(Literals::string("\xFF"
                             "a\0"
                             "1?\?/\"\\"sv),
            R"("\xFF" "a\0" "1?\?/\"\\")");
}

TEST(SourceText, KeepsAnyTextInsideItsComment) {
  EXPECT_EQ(commentLine("a */ b\n\xFF", Language::C), "/* a * / b \uFFFD */\n");
  EXPECT_EQ(commentLine("caf\u00E9 \\ ", Language::Cxx), "// caf\u00E9 \\.\n");
  EXPECT_EQ(commentLine("?\?/", Language::Cxx), "// ?\? /\n");
}

TEST(SourceText, ParenthesisesOnlyWhatNeedsIt) {
  for (const std::string plain :
       {"a->b[1].c", "std::get<0>(a + b)", "static_cast<const T &>(*a)", "(*a).b", "\"a b\""})
    EXPECT_EQ(asOperand(plain), plain);
  for (const std::string compound : {"*a", "a + 1", "(char *)a", "a < b", "-1"})
    EXPECT_EQ(asOperand(compound), "(" + compound + ")");
  EXPECT_EQ(asMacroArgument("f(a, ',')"), "f(a, ',')");
  EXPECT_EQ(asMacroArgument("f<a, b>()"), "(f<a, b>())");
}

TEST(SourceText, BreaksLongStatementsBetweenTheOutermostArguments) {
  const std::string first = "f(" + std::string(50, 'a') + ", b)";
  const std::string second = "g(c, " + std::string(50, 'd') + ")";
  EXPECT_EQ(layOut("h(" + first + ", " + second + ");"), "  h(" + first + ",\n      " + second + ");\n");
}

TEST(Condition, ReadsAsWords) {
  const std::tuple<const char *, bool, const char *> cases[] = {
      {"order->total == 0", true, "WhenTotalIsZero"},
      {"declines_ <= 2u", false, "WhenDeclinesAbove2"},
      {"!(item != NULL)", true, "WhenItemIsNull"},
      {"!items.empty()", true, "UnlessItemsEmpty"},
      {"(unsigned char)text[i + 1] == '\\n'", false, "WhenTextIsNotNewline"},
      {"strcmp(argv[2], \"--fast\") == 0", true, "WhenStrcmpFastIsZero"},
      {"static_cast<int>(x) > 0.50f", true, "WhenXAbove0Point5"},
      {"case Colour::DarkRed", true, "ForDarkRed"},
      {"state->flags & GZIP", false, "WhenFlagsLacksGzip"},
      {"!*cursor", true, "WhenCursorIsUnset"},
      {"((", true, ""}};
  for (const auto &[text, side, words] : cases)
    EXPECT_EQ(camelCase(wordsOfCondition(text, side)), words) << text;
}

} // namespace
} // namespace allele::writer
