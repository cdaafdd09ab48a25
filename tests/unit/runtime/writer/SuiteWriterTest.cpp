#include "runtime/writer/SuiteWriter.h"
#include "runtime/os/Files.h"
#include "runtime/os/Process.h"
#include "runtime/os/TemporaryFolder.h"
#include "runtime/writer/OutputFolder.h"
#include "tests/unit/Sketch.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

namespace allele::writer {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

class Folder : public testing::Test {
protected:
  void replace(const Files &files) const { OutputFolder(root).replace(files); }
  static auto refusal(const std::string &text) { return ThrowsMessage<std::runtime_error>(HasSubstr(text)); }

  const os::TemporaryFolder temporary;
  const fs::path root = temporary.path() / "suite";
};

TEST_F(Folder, RemovesOnlyWhatItWroteBefore) {
  replace({{"api/old.c", "a"}, {"kept.c", "b"}});
  os::writeFile(root / "notes.txt", "mine");
  replace({{"kept.c", "c"}});
  EXPECT_FALSE(fs::exists(root / "api"));
  EXPECT_EQ(os::readFile(root / "kept.c"), "c");
  EXPECT_THAT([&] { replace({{"notes.txt", ""}}); }, refusal("notes.txt was not written by Allele"));
  EXPECT_EQ(os::readFile(root / "notes.txt"), "mine");
  EXPECT_TRUE(fs::exists(root / "kept.c"));
}

TEST_F(Folder, RefusesToLoseAnEditButNotLineEndingsOrRules) {
  replace({{"a.c", "x\n"}, {"rules.txt", ""}});
  os::writeFile(root / "a.c", "x\r\n");
  os::writeFile(root / "rules.txt", "mine");
  EXPECT_NO_THROW(checkOutputFolder(root));
  os::writeFile(root / "a.c", "y\n");
  EXPECT_THAT([&] { checkOutputFolder(root); }, refusal("a.c was edited"));
  EXPECT_THAT([&] { OutputFolder(root).update("a.c", "z\n"); }, refusal("a.c was edited"));
  fs::remove(root / "a.c");
  OutputFolder(root).update("a.c", "z\n");
  EXPECT_NO_THROW(checkOutputFolder(root));
}

TEST_F(Folder, RefusesWhatIsNotItsOwn) {
  os::writeFile(root / "main.c", "");
  EXPECT_THAT([&] { checkOutputFolder(root); }, refusal("holds files that Allele did not write"));
  EXPECT_THAT([&] { checkOutputFolder(root / "main.c/suite"); }, refusal("main.c is not a folder"));
  os::writeFile(root / ".allele-manifest", "allele-manifest 1\n0 ../outside\n");
  EXPECT_THAT([&] { checkOutputFolder(root); }, refusal("is damaged"));
}

constexpr std::string_view kHeader = R"(
#ifdef __cplusplus
extern "C" {
#endif
unsigned long digest(const void *data, unsigned long size);
struct packet { unsigned id : 3; union { char tag; double level; }; int values[]; };
double weigh(const struct packet *packet);
int shout(int status);
#ifdef __cplusplus
}
#endif
)";

// Old C: it declares the library in its own way, and takes names that the standard headers use.
constexpr std::string_view kSource = R"(
#include "subject.h"
char *malloc();
int index, y1, bool, sensor(), absent();
unsigned long digest(const void *data, unsigned long size) {
  unsigned long sum = 0;
  while (size > 0) sum = sum * 31 + ((const unsigned char *)data)[--size];
  return sum;
}
double weigh(const struct packet *packet) { return packet->id + packet->level + packet->values[1]; }
int shout(int status) { printf("%s %c\n", GREETING, getchar()); close(creat("litter", 0600)); if (status) exit(status); return 0; }
static int allocates() { char *block = malloc(4UL); free(block); return block != 0; }
static leak() { return malloc(4UL) != 0; }
main() { return index ? absent() : sensor(); }
)";

class WrittenSuite : public testing::Test, protected Sketch {
protected:
  WrittenSuite() : Sketch({}) {
    const fs::path folder = temporary.path() / "caf\u00E9's $ource";
    os::writeFile(folder / "subject.h", kHeader);
    os::writeFile(folder / "old code.c", kSource);
    program.units.rows[0] = {.source = folder / "old code.c",
                             .flags = {"-std=c89", "-I" + folder.string(), "-DGREETING=\"a; $b $<c>\\\\\""},
                             .headers = {{.path = folder / "subject.h", .supportsCxx = true}}};
    const std::string &source = program.units.rows[0].source;
    program.functions.add({{.key = "main@" + source, .name = "main", .file = source, .outcomes = {{}}},
                           {program.goals.add({.function = {}})}});
    program.undefined = {{"sensor", "sensor"}, {"absent", "absent"}};
    program.helpers = {{.text = "int sensor(void) { return 7; }", .symbol = "sensor"}};
  }

  CallableId internal(const std::string &name, CallableKind kind = CallableKind::Function) {
    const CallableId id = function(name, integer, {}, kind);
    program.callables[id].access = model::Access::Internal;
    return id;
  }

  /// Once through the header, in C++, and once through the source, in C.
  void addInBothLanguages() {
    suite.tests.push_back(observed);
    addThroughSource();
  }

  void addThroughSource() {
    // A source is included only where a call needs it.
    sequence::Node &focus = observed.test[observed.focus];
    model::LinkedCallable twin = program.callables[focus.callable];
    twin.access = std::max(twin.access, model::Access::Source);
    focus.callable = program.callables.add(twin);
    observed.test.home = {};
    suite.tests.push_back(take());
  }

  /// Any bits that a literal spells wrongly change the digest that the compiled test computes.
  void addRandomArrays() {
    const CallableId digest = function("digest", size, {{"data", pointer(nothing, true)}, {"size", size}});
    const TypeId types[] = {character,
                            byte,
                            integer,
                            size,
                            real,
                            scalar(TypeKind::Floating, "float", 4),
                            scalar(TypeKind::Integer, "long", 8),
                            scalar(TypeKind::Integer, "__int128", 16)};
    constexpr std::string_view kAwkward("\0\0\0\xFF\xFF\x7F\x80\xF0?\?/\"\\a1\n", 16);
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
    for (std::size_t round = 0; round < 80; ++round) {
      const TypeId type = types[round % std::size(types)];
      std::string bytes;
      while (bytes.size() < 96)
        bytes.append(random() % 40 == 0  ? 35
                     : random() % 2 == 0 ? 1
                                         : random() % 8,
                     kAwkward[random() % kAwkward.size()]);
      bytes.resize(96);
      std::uint64_t sum = 0;
      for (const char c : bytes | std::views::reverse)
        sum = sum * 31 + static_cast<unsigned char>(c);
      call(digest, {buffer(type, bytes), number(size, 96, true)});
      see({.bits = sum});
    }
    addInBothLanguages();
  }

  void addPacket() {
    const TypeId packet = record("packet", 16,
                                 {{"id", integer, 0, 3},
                                  {"tag", character, 64},
                                  {"level", real, 64},
                                  {"values", array(integer, 0), 128}});
    const NodeId id = number(integer, 10);
    const NodeId level =
        observed.test.add({.bits = sequence::fromReal(program.types[real], 0.5), .type = real});
    const NodeId values = buffer(integer, {"\0\0\0\0\4\0\0\0", 8});
    const NodeId value = node(NodeKind::Aggregate, packet, {id, kUnset, level, values});
    call(function("weigh", real, {{"packet", pointer(packet, true)}}), {value});
    see({.bits = sequence::fromReal(program.types[real], 6.5)});
    see({.subject = value, .path = ".id", .isBitField = true, .bits = 2});
    addInBothLanguages();
  }

  void addIsolated() {
    const CallableId shout = function("shout", integer, {{"status", integer}});
    const CallableId input =
        function("allele_set_stdin", nothing, {{"data", string}, {"size", size}}, CallableKind::Environment);
    for (const int status : {0, 3}) {
      call(input, {text("x"), number(size, 1)});
      call(shout, {number(integer, status)});
      observed.calls.back().exitStatus = status != 0 ? std::optional(status) : std::nullopt;
      observed.needsIsolation = true;
      observed.output = "a; $b $<c>\\ x\n";
      addInBothLanguages();
    }
    call(function("allele_fail_allocation", nothing, {{"nth", integer}}, CallableKind::Environment),
         {number(integer, 1)});
    call(internal("allocates"));
    see({.bits = 0});
    observed.needsIsolation = true;
    addThroughSource();
  }

  /// Each must fail, and say why.
  void addWrongTests() {
    const CallableId wrong =
        function("wrong", integer, {{"status", integer}}, CallableKind::Function, "shout($0)");
    program.callables[wrong].access = model::Access::Internal;
    for (const int status : {0, 4}) {
      call(wrong, {number(integer, status)});
      see({.bits = 5});
      observed.needsIsolation = true;
      observed.output = "silence";
      addThroughSource();
    }
  }

  std::string run(const std::vector<std::string> &arguments, bool succeeds = true) const {
    const os::ProcessResult result =
        os::run({.arguments = arguments, .folder = work, .output = os::Output::Merge});
    EXPECT_EQ(result.succeeded(), succeeds) << arguments[0] << "\n" << result.output;
    return result.output;
  }

  const os::TemporaryFolder temporary;
  const fs::path out = temporary.path() / "suite";
  const fs::path work = temporary.path() / "work";
  sequence::Suite suite;
};

/// The C compiler, the C++ compiler and their flags.
using Toolchain = std::tuple<std::string, std::string, std::string>;

class BuiltSuite : public WrittenSuite, public testing::WithParamInterface<Toolchain> {};

INSTANTIATE_TEST_SUITE_P(, BuiltSuite,
                         testing::Values(Toolchain{ALLELE_LLVM_ROOT "/bin/clang",
                                                   ALLELE_LLVM_ROOT "/bin/clang++",
                                                   "-fsanitize=address,undefined -fno-sanitize-recover=all"},
                                         Toolchain{"gcc", "g++", "-fsanitize=leak"}));

TEST_P(BuiltSuite, PassesFailsAndReproducesAsRecorded) {
  addRandomArrays();
  addPacket();
  addIsolated();
  addWrongTests();
  call(internal("main", CallableKind::Main));
  see({.bits = 7});
  addThroughSource();
  call(internal("leak"));
  observed.test.home = {};
  suite.faults.push_back({.kind = "leak", .function = "leak", .reproducer = take()});
  saveSuite(draftSuite(program, suite, {.out = out}), out);

  fs::create_directory(work);
  const std::string build = temporary.path() / "build";
  const auto &[c, cxx, flags] = GetParam();
  run({"cmake", "-S", out, "-B", build, "-GNinja", "-DCMAKE_C_COMPILER=" + c, "-DCMAKE_CXX_COMPILER=" + cxx,
       "-DCMAKE_C_FLAGS=" + flags, "-DCMAKE_CXX_FLAGS=" + flags});
  EXPECT_THAT(run({"cmake", "--build", build, "--target", "all", "leak_in_leak"}), Not(HasSubstr("warning")));
  ASSERT_FALSE(HasFailure());

  EXPECT_THAT(run({build + "/api_tests", "--gtest_shuffle", "--gtest_repeat=2"}),
              HasSubstr("[  PASSED  ] 8 tests"));
  EXPECT_THAT(run({build + "/internal_tests", "--gtest_filter=-Wrong.*"}), HasSubstr("[  PASSED  ] 2 tests"));
  const std::string failures = run({build + "/internal_tests", "--gtest_filter=Wrong.*"}, false);
  EXPECT_THAT(failures, HasSubstr("Expected: shout(0) == 5\n  Actual: 0 vs 5"));
  EXPECT_THAT(failures, HasSubstr("Expected output: \"silence\""));
  EXPECT_THAT(failures, HasSubstr("The test exited with status 4"));
  EXPECT_THAT(run({build + "/leak_in_leak"}, false), HasSubstr("LeakSanitizer"));
  EXPECT_TRUE(fs::is_empty(work));
}

TEST_F(WrittenSuite, IncludesWhatAHeaderMayRelyOn) {
  model::Unit &unit = program.units.rows[0];
  unit.headers[0].supportsCxx = false;
  os::writeFile(unit.source, "\xEF\xBB\xBF#include <stdio.h>\r\n#ifdef _WIN32\n#include <windows.h>\n#endif\n"
                             "#include \"subject.h\"\n#include <time.h>\n");
  call(function("shout", integer, {{"status", integer}}), {number(integer, 0)});
  suite.tests = {observed};
  saveSuite(draftSuite(program, suite, {.out = out}), out);
  EXPECT_THAT(os::readFile(out / "api/old_code_test.c"),
              HasSubstr("*/\n#include <stdio.h>\n\n#include \"subject.h\"\n"));
}

TEST_F(WrittenSuite, KeepsASourceFromClashingWithAHeaderThatItLacks) {
  const std::string source = temporary.path() / "alone.c";
  const std::string shared = temporary.path() / "shared.h";
  os::writeFile(source, "#define level 3\n#define OTHER 4\n");
  os::writeFile(shared, "#if !defined(SHARED)\n#define SHARED\n#endif\n");
  const std::string header = program.units.rows[0].headers[0].path;
  program.units.rows[0].headers.push_back({.path = shared, .includedBy = header});
  const model::UnitId alone = program.units.add({.source = source, .headers = {{.path = shared}}});
  call(internal("hidden"));
  observed.test.home = alone;
  suite.tests = {observed};

  saveSuite(draftSuite(program, suite, {.out = out}), out);
  EXPECT_THAT(os::readFile(out / "internal/alone_test.c"), HasSubstr("*/\n#undef level\n\n#include"));
  os::writeFile(shared, "struct twice { int a; };\n");
  saveSuite(draftSuite(program, suite, {.out = out}), out);
  EXPECT_FALSE(fs::exists(out / "internal"));
}

TEST_F(WrittenSuite, ReportsCoverageAndTheLinesOfEachTest) {
  const CallableId shout = function("shout", integer, {{"status", integer}});
  const CallableId unused = function("unused", integer, {});
  function("bodiless", integer, {});
  program.callables[shout].function = program.callables[unused].function = {};
  model::LinkedFunction &code = program.functions.rows[0];
  for (const bool side : {true, false}) {
    program.goals.add({.kind = model::OutcomeKind::Branch, .function = {}, .outcome = side ? 1U : 2U});
    code.outcomes.push_back(
        {.kind = model::OutcomeKind::Branch, .side = side, .line = 9, .text = "status > 2"});
  }
  call(shout, {number(integer, 0)});
  see({.bits = 0});
  observed.purpose = observed.covered = {model::GoalId{2}};
  suite.tests = {observed, observed};
  saveSuite(draftSuite(program, suite, {.out = out}), out);

  EXPECT_THAT(os::readFile(out / "api/old_code_test.cpp"), testing::EndsWith(R"(
#include "subject.h"

// old code.c:9  `status > 2` is false
TEST(Shout, ReturnsZeroWhenStatusAtMost2) {
  EXPECT_EQ(shout(0), 0);
}

// old code.c:9  `status > 2` is false
TEST(Shout, ReturnsZeroWhenStatusAtMost2Case2) {
  EXPECT_EQ(shout(0), 0);
}
)"));
  std::string report = os::readFile(out / "report.json");
  std::erase_if(report, [](char c) { return c == ' ' || c == '\n' || c == '"'; });
  EXPECT_THAT(report, HasSubstr("branch:{total:2,covered:1,infeasible:0}"));
  EXPECT_THAT(report, HasSubstr("functions:{total:2,called:1,uncalled:[unused]}"));
  EXPECT_THAT(report, HasSubstr("first_line:11,last_line:14,statements:0"));
}

} // namespace
} // namespace allele::writer
