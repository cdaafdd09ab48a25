#pragma once

namespace allele::project {

/// allele-cc adds to this file in the folder where it runs. Each line is an entry of a compile_commands.json,
/// with no `file`: the command may compile any number, or link.
constexpr const char *kCommandLog = ".allele-commands";

} // namespace allele::project
