// The man page and the shells' completions, from the same table as --help.
#pragma once

#include <string>
#include <vector>

namespace allele::cli {

struct OptionHelp {
  std::string name;   // "--build", or "FILE" for what is no option
  std::string letter; // "-p", if it has a short form
  std::string value;  // "DIR"; empty if it takes none
  std::string text;
};

struct CommandHelp {
  std::string name;
  std::string text;
  std::string footer;
  std::vector<OptionHelp> options;
};

std::string writeManPage(const std::vector<CommandHelp> &commands);
std::string writeBashCompletion(const std::vector<CommandHelp> &commands);
std::string writeZshCompletion(const std::vector<CommandHelp> &commands);

} // namespace allele::cli
