// The commands of `allele` and their options. See docs/commands.md.
#pragma once

#include "driver/cli/Request.h"

#include <variant>

namespace allele::cli {

/// Takes allele.toml first, then what a suite recorded if the command goes on from one, and last the words.
/// Gives a status if it has printed help or an error. Throws project::InputError if those files are at fault.
std::variant<Request, options::ExitStatus> readRequest(const std::vector<std::string> &words);

/// "man", "bash" or "zsh".
std::string writeManual(const std::string &form);

} // namespace allele::cli
