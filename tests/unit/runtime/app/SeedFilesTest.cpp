#include "runtime/app/SeedFiles.h"

#include <gmock/gmock.h>

namespace allele::app {
namespace {

using testing::ElementsAre;

TEST(SeedFiles, ReadsALibFuzzerDictionary) {
  EXPECT_THAT(findLiterals("# \"comment\"\nkey=\"a\\x00\\\"\"\n\"b\"\n"),
              ElementsAre(std::string("a\0\"", 3), "b"));
}

TEST(SeedFiles, ReadsTheLiteralsOfASource) {
  EXPECT_THAT(findLiterals("#include \"a.h\"\nf('\"', \"one\\n\\101\", \"\");\n\"unclosed"),
              ElementsAre("one\nA", ""));
}

} // namespace
} // namespace allele::app
