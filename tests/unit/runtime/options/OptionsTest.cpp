#include "runtime/options/Options.h"

#include <gmock/gmock.h>

namespace allele::options {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Words = std::vector<std::string>;

std::optional<ExitStatus> parseWords(Words words, BinaryOptions &options) {
  words.insert(words.begin(), "subject.gen");
  std::vector<char *> pointers;
  for (std::string &word : words)
    pointers.push_back(word.data());
  return parse(static_cast<int>(pointers.size()), pointers.data(), options);
}

BinaryOptions accepted(const Words &words) {
  BinaryOptions options;
  EXPECT_EQ(parseWords(words, options), std::nullopt);
  return options;
}

std::string refusal(const Words &words) {
  BinaryOptions options;
  testing::internal::CaptureStderr();
  EXPECT_EQ(parseWords(words, options), BadInput);
  return testing::internal::GetCapturedStderr();
}

TEST(Options, SurviveBeingSpelledAndReadAgain) {
  Options given;
  given.seconds = 0.1;
  given.executions = 12345678901234;
  given.seed = UINT64_MAX;
  given.jobs = 3;
  given.out = "--a folder, é=1";
  given.api = {"/", "."};
  given.apiOnly = true;
  given.criteria = {Criterion::Fault, Criterion::Branch};
  given.algorithm = Algorithm::Random;
  given.ranking = Ranking::Uniform;
  given.seeds = {".."};
  given.rules = "/proc/self/exe";
  given.excluded = {"/proc"};
  given.shard = {2, 3};
  given.fresh = given.noSandbox = true;
  EXPECT_TRUE(static_cast<const Options &>(accepted(toArguments(given))) == given);
  EXPECT_TRUE(static_cast<const Options &>(accepted(toArguments({}))) == Options());
}

TEST(Options, ReadNumbersAsDecimal) {
  EXPECT_EQ(accepted({"--seed", "010"}).seed, 10);
}

TEST(Options, CountACriterionOnce) {
  EXPECT_TRUE(
      (accepted({"--criteria", "mcdc,fault,mcdc"}).criteria == Criteria{Criterion::Mcdc, Criterion::Fault}));
}

TEST(Options, KeepLinkFlagsWhole) {
  EXPECT_THAT(accepted({"--link-flag=-lz", "--link-flag=-Wl,-rpath,/a b"}).linkFlags,
              ElementsAre("-lz", "-Wl,-rpath,/a b"));
}

TEST(Options, NameTheCauseOfARefusal) {
  EXPECT_THAT(refusal({"--seed=-1"}), HasSubstr("--seed: '-1' is not a whole number from 0"));
  EXPECT_THAT(refusal({"--jobs", "0"}), HasSubstr("--jobs: '0' is not a whole number from 1 to 1024"));
  EXPECT_THAT(refusal({"--time", "nan"}), HasSubstr("--time: 'nan' is not a number"));
  EXPECT_THAT(refusal({"--time", "5s"}), HasSubstr("--time: '5s' is not a number"));
  EXPECT_THAT(refusal({"--algorithm", "luck"}), HasSubstr("'luck' is not one of dynamosa, ga, nsa, random"));
  EXPECT_THAT(refusal({"--api", "no-such.h"}), HasSubstr("no-such.h"));
  EXPECT_THAT(refusal({"--out", "/proc/self/exe"}), HasSubstr("is not a folder"));
  for (const char *shard : {"0/2", "3/2", "1/", "/2", "1", "1/2x"})
    EXPECT_THAT(refusal({"--shard", shard}), HasSubstr("is not I/N"));
  EXPECT_THAT(refusal({"--colour"}), HasSubstr("--colour"));
}

} // namespace
} // namespace allele::options
