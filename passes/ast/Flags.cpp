#include "passes/ast/Flags.h"

#include <algorithm>
#include <array>
#include <string_view>

namespace allele::ast {
namespace {

using namespace std::string_view_literals;

constexpr std::array kPathOptions = {"-I"sv, "-isystem"sv, "-iquote"sv, "-idirafter"sv};
constexpr std::array kFileOptions = {"-include"sv, "-imacros"sv};
constexpr std::array kKeptPrefixes = {"-std="sv, "-fno-builtin"sv, "-fpack-struct="sv};
constexpr std::array kKept = {"-fwrapv"sv,         "-fshort-enums"sv, "-fcommon"sv,  "-fgnu89-inline"sv,
                              "-fms-extensions"sv, "-ffast-math"sv,   "-fno-rtti"sv, "-pthread"sv,
                              "-fchar8_t"sv,       "-fno-char8_t"sv};
constexpr std::array kRenamed = {std::pair{"-fno-signed-char"sv, "-funsigned-char"sv},
                                 std::pair{"-relaxed-aliasing"sv, "-fno-strict-aliasing"sv},
                                 std::pair{"-fwchar-type=short"sv, "-fshort-wchar"sv}};
constexpr std::string_view kDriversOwnMacro = "__GCC_HAVE_DWARF2_CFI_ASM";

} // namespace

std::vector<std::string> portableFlags(std::span<const std::string> arguments,
                                       const std::filesystem::path &directory) {
  const auto absolute = [&](const std::string &path) {
    return (directory / path / "").lexically_normal().parent_path().string();
  };
  std::vector<std::string> flags;
  bool namesProcessor = false;
  for (std::size_t at = 0; at < arguments.size(); ++at) {
    const std::string &argument = arguments[at];
    const auto isPrefix = [&](std::string_view prefix) { return argument.starts_with(prefix); };
    const auto valueAfter = [&](std::string_view option) {
      return argument == option && at + 1 < arguments.size() ? arguments[++at]
                                                             : argument.substr(option.size());
    };

    if (const auto *option = std::ranges::find_if(kPathOptions, isPrefix); option != kPathOptions.end()) {
      flags.push_back(std::string(*option) + absolute(valueAfter(*option)));
    } else if (std::ranges::count(kFileOptions, argument) != 0) {
      // A file that is not in the working directory is found on the include path.
      const std::string file = valueAfter(argument);
      flags.push_back(argument + (std::filesystem::exists(directory / file) ? absolute(file) : file));
    } else if (isPrefix("-D") || isPrefix("-U")) {
      const std::string name = argument.substr(0, 2);
      if (const std::string macro = valueAfter(name); !macro.starts_with(kDriversOwnMacro))
        flags.push_back(name + macro);
    } else if (argument == "-target-cpu") {
      const std::string processor = valueAfter(argument);
      namesProcessor = processor != "x86-64" && processor != "generic";
      if (namesProcessor)
        flags.push_back("-march=" + processor);
    } else if (argument == "-target-feature") {
      // A processor implies its features, some of which GCC knows by other names.
      if (const std::string feature = valueAfter(argument); !namesProcessor && feature.starts_with('+'))
        flags.push_back("-m" + feature.substr(1));
    } else if (std::ranges::count(kKept, argument) != 0 || std::ranges::any_of(kKeptPrefixes, isPrefix)) {
      flags.push_back(argument);
    } else {
      for (const auto &[internal, portable] : kRenamed)
        if (argument == internal)
          flags.emplace_back(portable);
    }
  }
  return flags;
}

} // namespace allele::ast
