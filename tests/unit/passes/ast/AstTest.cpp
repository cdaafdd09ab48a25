#include "passes/ast/Declarator.h"
#include "passes/ast/Flags.h"

#include <gmock/gmock.h>

namespace allele::ast {
namespace {

using testing::ElementsAre;

std::vector<std::string> flagsOf(const std::vector<std::string> &arguments) {
  return portableFlags(arguments, "/project/build");
}

TEST(Declarator, ConstGoesWhereItQualifiesTheWholeType) {
  EXPECT_EQ(withConst("int $"), "const int $");
  EXPECT_EQ(withConst("char *$"), "char *const $");
  EXPECT_EQ(withConst("int (*$)(int)"), "int (*const $)(int)");
  EXPECT_EQ(withConst("short $[3]"), "const short $[3]");
}

TEST(Declarator, PointersToArraysAndFunctionsGetParentheses) {
  EXPECT_EQ(withIndirection("char *$", "*"), "char **$");
  EXPECT_EQ(withIndirection("int $[3]", "&"), "int (&$)[3]");
  EXPECT_EQ(withIndirection("void $(int)", "*"), "void (*$)(int)");
}

TEST(Flags, PathsBecomeAbsolute) {
  EXPECT_THAT(flagsOf({"-I", "../my include/", "-I.", "-isystem", "/opt/lib"}),
              ElementsAre("-I/project/my include", "-I/project/build", "-isystem/opt/lib"));
}

TEST(Flags, TheDriversOwnAreLeftOut) {
  EXPECT_THAT(flagsOf({"-O2", "-internal-isystem", "/usr/include", "-D", "A=1", "-target-cpu", "x86-64", "-U",
                       "B", "-D__GCC_HAVE_DWARF2_CFI_ASM=1", "-include-pch", "all.pch"}),
              ElementsAre("-DA=1", "-UB"));
}

TEST(Flags, InternalSpellingsBecomeThoseThatGccKnows) {
  EXPECT_THAT(flagsOf({"-fno-signed-char", "-relaxed-aliasing", "-target-feature", "+avx2"}),
              ElementsAre("-funsigned-char", "-fno-strict-aliasing", "-mavx2"));
  EXPECT_THAT(flagsOf({"-target-cpu", "haswell", "-target-feature", "+avx2"}), ElementsAre("-march=haswell"));
}

} // namespace
} // namespace allele::ast
