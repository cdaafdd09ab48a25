#include "driver/cli/Manual.h"

#include "runtime/options/Options.h"
#include "runtime/writer/Words.h"

#include <fmt/format.h>

namespace allele::cli {
namespace {

using writer::replaceAll;

constexpr std::string_view kManPage = R"(.TH ALLELE 1 "" "Allele {}" "User Commands"
.SH NAME
allele \- write GoogleTest suites for C and C++ code
.SH SYNOPSIS
.B allele
.I COMMAND
.RI [ OPTION ...]
.RI [ FILE ...]
.RB [ \-\-
.IR FLAG ...]
.br
.B CC=allele\-cc CXX=allele\-c++ make
.SH DESCRIPTION
Allele searches for tests that cover the branches and conditions of ordinary code, and writes them as a
GoogleTest suite with assertions, and a reproducer for each fault. The code runs in a sandbox.
.PP
.BR allele\-cc " and " allele\-c++
run the usual compiler, and note each command for
.BR "allele gen \-p" .
.SH COMMANDS
{}.SH ENVIRONMENT
.TP
.BR ALLELE_CC ", " ALLELE_CXX
The compilers that the wrappers run. Default: cc and c++.
.TP
.B XDG_CACHE_HOME
Compiled objects are kept in its allele/objects.
.SH FILES
.TP
.I allele.toml
Settings, read from the working directory: the long options of gen, and the lists files and flags.
.SH EXIT STATUS
0 when the work was done, 1 when a gate fails, 2 for bad input or a missing tool, and 3 for a defect of Allele's.
.SH SEE ALSO
The manual, in
.IR share/doc/allele .
)";

constexpr std::string_view kBash = R"(# bash completion for allele
_allele() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} choices=
  case $COMP_CWORD:${{COMP_WORDS[1]}}:${{COMP_WORDS[COMP_CWORD - 1]}}:$word in
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}}
complete -o default -F _allele allele
)";

constexpr std::string_view kZsh = R"(#compdef allele
if ((CURRENT == 2)); then
  local -a names=({})
  _describe command names
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)";

bool isOption(const OptionHelp &option) {
  return option.name.starts_with('-');
}

/// Separated by spaces; empty if any word will do.
std::string choicesOf(const OptionHelp &option) {
  if (const std::size_t brace = option.value.find('{'); brace != std::string::npos)
    return replaceAll(option.value.substr(brace + 1, option.value.find('}') - brace - 1), ",", " ");
  return writer::join(options::choicesOf(option.name), " ");
}

std::string roff(const std::string &text) {
  return "\\&" + replaceAll(replaceAll(replaceAll(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq");
}

std::string zshQuoted(const std::string &text) {
  return "'" + replaceAll(text, "'", "'\\''") + "'";
}

} // namespace

std::string writeManPage(const std::vector<CommandHelp> &commands) {
  std::string text;
  for (const CommandHelp &command : commands) {
    text += fmt::format(".SS allele {}\n{}.\n", command.name, roff(command.text));
    for (const OptionHelp &option : command.options)
      if (option.name != "--help")
        text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n",
                            roff((option.letter.empty() ? "" : option.letter + ", ") + option.name),
                            roff(isOption(option) ? option.value : choicesOf(option)), roff(option.text));
    text += fmt::format(".PP\n.EX\n{}\n.EE\n", roff(command.footer));
  }
  return fmt::format(kManPage, ALLELE_VERSION, text);
}

std::string writeBashCompletion(const std::vector<CommandHelp> &commands) {
  std::string names;
  std::string cases;
  for (const CommandHelp &command : commands) {
    names += command.name + " ";
    std::vector<std::string> options;
    std::string otherwise;
    for (const OptionHelp &option : command.options) {
      const std::string choices = choicesOf(option);
      if (isOption(option))
        options.push_back(option.name);
      if (!choices.empty())
        (isOption(option) ? cases : otherwise) += fmt::format("  *:{}:{}:*) choices='{}' ;;\n", command.name,
                                                              isOption(option) ? option.name : "*", choices);
    }
    cases +=
        fmt::format("  *:{}:*:-*) choices='{}' ;;\n{}", command.name, writer::join(options, " "), otherwise);
  }
  return fmt::format(kBash, fmt::format("  1:*) choices='{}--help --version' ;;\n{}", names, cases));
}

std::string writeZshCompletion(const std::vector<CommandHelp> &commands) {
  std::string names;
  std::string cases;
  for (const CommandHelp &command : commands) {
    names += "\n    " + zshQuoted(command.name + ":" + command.text);
    cases += command.name + ") _arguments -S";
    for (const OptionHelp &option : command.options) {
      const std::string choices = choicesOf(option);
      const bool isPath =
          !isOption(option) || option.value == "DIR" || option.value == "FILE" || option.value == "PATH";
      const std::string value = ": :" + (!choices.empty() ? "(" + choices + ")" : isPath ? "_files" : " ");
      const std::string help =
          "[" + replaceAll(option.text, ":", "\\:") + "]" + (option.value.empty() ? "" : value);
      for (const std::string &name : {option.letter, option.name})
        if (!name.empty())
          cases += " \\\n  " + zshQuoted("*" + (isOption(option) ? name + help : value));
    }
    cases += " ;;\n";
  }
  return fmt::format(kZsh, names, cases);
}

} // namespace allele::cli
