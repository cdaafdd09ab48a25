// What the preprocessor lines of the subject's files say. A file that cannot be read has none.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace allele::writer {

std::vector<std::string> macrosDefinedIn(const std::string &path);

/// The identifiers outside those lines. Words in comments count too.
std::vector<std::string> namesInCode(const std::string &path);
bool hasIncludeGuard(const std::string &path);

/// The unconditional includes of `source`, as "<a.h>" or "\"a.h\"", before the one that names `header`.
/// Nothing if none names it.
std::optional<std::vector<std::string>> includesBefore(const std::string &source, const std::string &header);

/// Whether an include, with its delimiters, could stand for the file.
bool mayName(const std::string &include, const std::string &path);

} // namespace allele::writer
