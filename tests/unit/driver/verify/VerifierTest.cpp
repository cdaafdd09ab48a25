// Verifies a small suite, written here, with the real compiler, sanitizers and llvm-cov.
#include "driver/verify/Verifier.h"

#include "driver/verify/WrittenSuite.h"
#include "runtime/os/Files.h"
#include "runtime/os/TemporaryFolder.h"

#include <gmock/gmock.h>

namespace allele::verify {
namespace {

using Json = nlohmann::ordered_json;
using testing::Pair;
using testing::StartsWith;

constexpr auto kScript = R"(cmake_minimum_required(VERSION 3.20)
project(Sample LANGUAGES CXX)
find_package(GTest REQUIRED)
add_executable(tests tests.cpp subject.cpp)
target_link_libraries(tests GTest::gtest_main)
)";
constexpr auto kSubject = "bool both(bool a, bool b) { if (a && b) return true; return false; }\n";
constexpr auto kPreamble = "#include <gtest/gtest.h>\nbool both(bool, bool), undefined(), isSpoiled;\n\n";

const std::vector<std::pair<std::string, std::string>> kTests = {
    {"Fails", "EXPECT_TRUE(both(true, false));"},
    {"Passes", "EXPECT_TRUE(both(true, true));"},
    {"Unknown", "unknown();"},
    {"Undefined", "undefined();"},
    {"Exits", "exit(0);"},
    {"Leaks", "for (int i = 0; i < 9; ++i) new int;"},
    {"Overflows", "int big = 2147483647; ++big;"},
    {"NeedsClang", R"(EXPECT_NE(strstr(__VERSION__, "Clang"), nullptr);)"},
    {"NeedsToBeEarly", "EXPECT_FALSE(isSpoiled);"},
    {"Spoils", "isSpoiled = !both(false, false);"},
};

/// Of the subject's one line, with the four sides of its two conditions.
std::string sampleDetails(const std::string &subject) {
  Json details = Json::parse(R"({"files": [{"lines": [{"line": 1}]}], "mutants": [],
                                 "functions": [{"file": 0, "line": 1, "column": 27}]})");
  details["files"][0]["path"] = subject;
  for (const char *region : {"0:1:33-1:34", "0:1:38-1:39"})
    for (const bool side : {true, false})
      details["goals"].push_back({{"kind", "branch"},
                                  {"function", 0},
                                  {"line", 1},
                                  {"region", region},
                                  {"text", region},
                                  {"side", side}});
  return details.dump();
}

writer::Files sampleSuite(const std::string &subject) {
  const Json count = {{"total", 4}, {"covered", 4}};
  Json report = {{"criteria", {{"branch", count}, {"mcdc", count}, {"line", count}}},
                 {"mutants", count},
                 {"faults", Json::array()}};
  report["files"].push_back({{"path", subject}, {"branches", count}, {"mcdc", count}, {"lines", count}});
  std::string text = kPreamble;
  for (const auto &[name, body] : kTests) {
    const auto line = std::ranges::count(text, '\n') + 1;
    report["tests"].push_back({{"name", "A." + name},
                               {"program", "tests"},
                               {"file", "tests.cpp"},
                               {"first_line", line},
                               {"last_line", line + 1}});
    text.append("TEST(A, ").append(name).append(")\n{ ").append(body).append(" }\n\n");
  }
  return {{"CMakeLists.txt", kScript},
          {"subject.cpp", kSubject},
          {"tests.cpp", text},
          {"corpus.json", R"({"version": 1, "tests": [{"name": "A.Fails"}, {"name": "A.Passes"}]})"},
          {"report.json", report.dump()}};
}

TEST(Verifier, KeepsAndMeasuresOnlyTheTestsThatHold) {
  const os::TemporaryFolder work;
  const std::filesystem::path suite = work.path() / "suite";
  writer::OutputFolder(suite).replace(sampleSuite(suite / "subject.cpp"));
  writer::OutputFolder(suite / "report").replace({{"details.json", sampleDetails(suite / "subject.cpp")}});

  verifySuite({.suite = suite, .work = work.path(), .jobs = 2});

  const Json report = WrittenSuite(suite).report();
  Blame dropped;
  for (const Json &entry : report.at("dropped"))
    dropped[entry.at("test")] = entry.at("reason");
  EXPECT_THAT(
      dropped,
      testing::UnorderedElementsAre(
          Pair("A.Fails", "fails an assertion"), Pair("A.Unknown", StartsWith("does not compile")),
          Pair("A.Undefined", StartsWith("does not link")), Pair("A.Leaks", "trips a sanitizer: leak"),
          Pair("A.Overflows", "trips a sanitizer: signed-integer-overflow"),
          Pair("A.NeedsClang", "built by GCC, it fails an assertion"),
          Pair("A.Exits", StartsWith("ends its program")), Pair("A.NeedsToBeEarly", "fails an assertion")));
  EXPECT_EQ(os::readFile(suite / "tests.cpp"), std::string(kPreamble) +
                                                   "TEST(A, Passes)\n{ EXPECT_TRUE(both(true, true)); }\n\n"
                                                   "TEST(A, Spoils)\n{ isSpoiled = !both(false, false); }\n");
  EXPECT_EQ(report["tests"][1]["first_line"], 7);
  EXPECT_EQ(report["files"][0]["branches"].dump(),
            R"({"total":4,"covered":3,"predicted":4,"infeasible":0,)"
            R"("open":[{"line":1,"condition":"0:1:38-1:39","outcome":false}]})");
  EXPECT_EQ(os::readFile(suite / "corpus.json"), "{\"version\":1,\"tests\":[\n{\"name\":\"A.Passes\"}\n]}\n");
  EXPECT_EQ(report["criteria"]["mcdc"]["covered"], 1);
  EXPECT_NO_THROW(writer::OutputFolder(suite).check());
}

} // namespace
} // namespace allele::verify
