// What objects and libraries define, and what they need.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace allele::project {

struct Symbols {
  std::vector<std::string> strong;
  std::vector<std::string> weak;
  /// Not those of the C and C++ libraries or of Allele's runtime, nor what a shared library needs.
  std::vector<std::string> undefined;
  bool hasMain = false;
};

/// Of an object, an archive or a shared library. Nothing if the file is missing, or is anything else.
std::optional<Symbols> readSymbols(const std::filesystem::path &path);

/// The symbols of a program that is being put together.
class SymbolTable {
public:
  void add(const Symbols &symbols, const std::string &origin);
  bool isComplete() const { return undefined_.empty(); }
  /// Whether they define one that is undefined.
  bool needs(const Symbols &symbols) const;
  /// Says which of them is defined already, and where; empty if none is.
  std::string findClash(const Symbols &symbols) const;

private:
  std::map<std::string, std::string> strong_;
  std::set<std::string> weak_;
  std::set<std::string> undefined_;
};

} // namespace allele::project
