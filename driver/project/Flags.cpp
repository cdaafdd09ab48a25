#include "driver/project/Flags.h"

#include "driver/project/Errors.h"
#include "driver/project/Patterns.h"

#include <clang/Options/Options.h>
#include <llvm/Option/ArgList.h>

namespace allele::project {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

const Patterns kMakesNoCode = {"-[EMS]", "-MM", "-fsyntax-only"};
const Patterns kLeftOut = {
    // Other instrumentation.
    "-fsanitize*", "-fno-sanitize*", "--coverage", "-coverage", "-ftest-coverage", "-fcoverage-*",
    "-fprofile-*", "-pg", "-fplugin*", "-fpass-plugin=*",
    // What is written, and how.
    "-O*", "-g*", "-o*", "-[cSE]", "-M*", "-Wp,-M*", "-Wa,*", "-flto*", "-fsyntax-only", "-save-temps*",
    "-shared", "-f[pP][iI][cCeE]", "-mtune=*", "-include-pch", "-ftime-trace*", "--serialize-diagnostics",
    // Messages.
    "-Werror*", "-pedantic-errors", "-fdiagnostics-*", "-fcolor-diagnostics"};
const Patterns kLinkFiles = {"[!-]*.[ao]", "[!-]*.so", "[!-]*.so.[0-9]*"};
const Patterns kLinkOnly = {"-l*", "-Wl,*", "-Xlinker", "-z", "-rdynamic", "-fuse-ld=*"};
const Patterns kCompileAndLink = {"-pthread", "-fopenmp*", "-stdlib=*"};

Language languageNamed(const std::string &name) {
  if (name != "c" && name != "c++")
    throw InputError("-x " + name + " is not supported; the languages are c and c++");
  return name == "c" ? Language::C : Language::Cxx;
}

/// `words` spell the one argument.
void place(const llvm::opt::Arg &argument, const Words &words, const fs::path &folder, Flags &flags) {
  using namespace clang::options;
  const llvm::opt::Option &option = argument.getOption();
  const std::string &flag = words.front();
  const auto path = [&] { return (folder / argument.getValue()).lexically_normal(); };
  const auto addTo = [&](Words &list) { list.insert(list.end(), words.begin(), words.end()); };

  flags.makesCode &= !matches(flag, kMakesNoCode);
  if (option.matches(OPT_o))
    flags.output = path();
  if (option.matches(OPT_I))
    flags.includeFolders.push_back(path());
  if (matches(flag, kLeftOut))
    return;
  if (option.matches(OPT_UNKNOWN) || option.hasFlag(Unsupported)) {
    flags.unknown.push_back(flag);
  } else if (option.matches(OPT_x)) {
    flags.language = languageNamed(argument.getValue());
  } else if (option.matches(OPT_std_EQ)) {
    addTo(matches(words.back(), {"*++*"}) ? flags.cxx : flags.c);
  } else if (option.matches(OPT_L)) {
    // A shared library must also be found when the programs run.
    flags.link.insert(flags.link.end(), {"-L" + path().string(), "-Wl,-rpath," + path().string()});
  } else if (option.matches(OPT_l)) {
    flags.link.push_back(std::string("-l") + argument.getValue());
  } else if (matches(flag, kLinkFiles)) {
    flags.link.push_back(path());
  } else if (option.matches(OPT_INPUT)) {
    flags.inputs.push_back(path());
  } else if (matches(flag, kLinkOnly)) {
    addTo(flags.link);
  } else {
    addTo(flags.c);
    addTo(flags.cxx);
    if (matches(flag, kCompileAndLink))
      addTo(flags.link);
  }
}

/// A precompiled header has none of the plugin's settings. CMake includes the header's text as well.
Words withoutPrecompiledHeader(Words words) {
  const auto flag = std::ranges::search(words, Words{"-Xclang", "-include-pch", "-Xclang"});
  if (flag.end() != words.end())
    words.erase(flag.begin(), flag.end() + 1);
  return words;
}

} // namespace

Flags sortFlags(const Words &given, const fs::path &folder) {
  const Words words = withoutPrecompiledHeader(given);
  std::vector<const char *> pointers;
  std::ranges::transform(words, std::back_inserter(pointers), &std::string::c_str);
  unsigned lacking = 0;
  unsigned lackedCount = 0;
  const llvm::opt::InputArgList parsed = clang::getDriverOptTable().ParseArgs(
      pointers, lacking, lackedCount, llvm::opt::Visibility(clang::options::ClangOption));
  if (lackedCount != 0)
    throw InputError("the compiler flag " + words[lacking] + " needs a value");

  Flags flags;
  for (auto argument = parsed.begin(); argument != parsed.end(); ++argument) {
    const auto next = std::next(argument);
    const auto end = next == parsed.end() ? words.end() : words.begin() + (*next)->getIndex();
    place(**argument, {words.begin() + (*argument)->getIndex(), end}, folder, flags);
  }
  return flags;
}

} // namespace allele::project
