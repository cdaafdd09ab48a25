#include "driver/project/Flags.h"

#include "driver/project/Errors.h"

#include <fnmatch.h>

#include <algorithm>
#include <filesystem>

namespace allele::project {
namespace {

using Patterns = std::initializer_list<const char *>;

/// The next word is the value of these, and is not a flag of its own whatever it looks like.
const Patterns kTakesValue = {"-[DILUlox]", "-M[FJQT]",   "-include",  "-imacros",       "-isystem",
                              "-iquote",    "-idirafter", "-isysroot", "--sysroot",      "-target",
                              "-Xclang",    "-Xlinker",   "-mllvm",    "-Xpreprocessor", "-z"};
const Patterns kLeftOut = {
    "-fsanitize*",  "-fno-sanitize*", "--coverage", "-coverage",        "-ftest-coverage",
    "-fcoverage-*", "-fprofile-*",    "-Werror*",   "-pedantic-errors", "-O*",
    "-o*",          "-[cSE]",         "-M*",        "-flto*",           "-fsyntax-only",
    "-save-temps*", "-shared"};
const Patterns kLinkFiles = {"[!-]*.[ao]", "[!-]*.so", "[!-]*.so.[0-9]*"};
const Patterns kLinkOnly = {"-l*", "-Wl,*", "-Xlinker", "-z", "-rdynamic", "-fuse-ld=*"};
const Patterns kCompileAndLink = {"-pthread", "-fopenmp*", "-stdlib=*"};

bool matches(const std::string &word, Patterns patterns) {
  return std::ranges::any_of(patterns,
                             [&](const char *pattern) { return fnmatch(pattern, word.c_str(), 0) == 0; });
}

std::string absolute(const std::string &path) {
  return std::filesystem::absolute(path).lexically_normal();
}

Language languageNamed(const std::string &name) {
  if (name != "c" && name != "c++")
    throw InputError("-x " + name + " is not supported; the languages are c and c++");
  return name == "c" ? Language::C : Language::Cxx;
}

/// `words` is one flag, with its value if that is separate.
void place(const std::vector<std::string> &words, Flags &flags) {
  const std::string &flag = words.front();
  const auto shortFlagValue = [&] { return words.size() > 1 ? words[1] : flag.substr(2); };
  const auto addTo = [&](std::vector<std::string> &list) {
    list.insert(list.end(), words.begin(), words.end());
  };

  if (matches(flag, kLeftOut))
    return;
  if (flag.starts_with("-x")) {
    flags.language = languageNamed(shortFlagValue());
  } else if (matches(flag, {"-std=*", "--std=*"})) {
    addTo(matches(flag, {"*++*"}) ? flags.cxx : flags.c);
  } else if (flag.starts_with("-L")) {
    // A shared library must also be found when the programs run.
    const std::string folder = absolute(shortFlagValue());
    flags.link.insert(flags.link.end(), {"-L" + folder, "-Wl,-rpath," + folder});
  } else if (flag == "-l") {
    flags.link.push_back(flag + words[1]);
  } else if (matches(flag, kLinkFiles)) {
    flags.link.push_back(absolute(flag));
  } else if (matches(flag, kLinkOnly)) {
    addTo(flags.link);
  } else {
    addTo(flags.c);
    addTo(flags.cxx);
    if (matches(flag, kCompileAndLink))
      addTo(flags.link);
  }
}

} // namespace

Flags sortFlags(const std::vector<std::string> &words) {
  Flags flags;
  for (auto word = words.begin(); word != words.end();) {
    const int count = matches(*word, kTakesValue) ? 2 : 1;
    if (words.end() - word < count)
      throw InputError("the compiler flag " + *word + " needs a value");
    place({word, word + count}, flags);
    word += count;
  }
  return flags;
}

} // namespace allele::project
