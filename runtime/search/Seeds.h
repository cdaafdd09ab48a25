// Values worth trying: the subject's own constants, and inputs and outputs that proved useful.
#pragma once

#include "runtime/model/CallGraph.h"
#include "runtime/search/Random.h"
#include "runtime/sequence/Runner.h"

#include <cctype>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

namespace allele::search {

struct Constants {
  std::vector<std::int64_t> integers;
  std::vector<double> reals;
  /// Literals, and each character that the code compares with.
  std::vector<std::string> tokens;
  /// The tokens that could be formats for scanf.
  std::vector<std::string> formats;
  std::vector<std::string> keywords; // the tokens that are one word
};

inline bool isInWord(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
}

class Seeds {
public:
  Seeds(const model::Program &program, const model::CallGraph &calls);

  /// Mostly those of the code that `callable` runs, sometimes the aim's or the whole subject's. It may be
  /// unset.
  const Constants &constantsNear(model::CallableId callable, Random &random);

  /// Whether the bytes that it takes become standard input or a file. It may be unset.
  bool isStream(model::CallableId callable) const {
    return model::isSet(callable) && program_.callables[callable].kind == model::CallableKind::Environment;
  }

  /// The user's own values are drawn far more often than any other.
  void addHint(long double number);
  void addHint(const std::string &text);
  void addToken(std::string_view token);
  /// `callable` is the one that took it, if any.
  void addSample(std::string_view sample, model::CallableId callable = model::kNo<model::CallableId>);
  /// What one call wrote is often what another reads, as with an encoder and its decoder.
  void addOutput(std::string_view output);
  /// Mostly one of the function that is aimed at. May be empty.
  std::string_view pickKeyword(model::CallableId callable, Random &random);
  /// Empty if there is none yet.
  std::string_view pickSample(model::CallableId callable, Random &random) const;

  /// Takes the strings that the current parent compared: among them are the keys that its objects know.
  /// The comparisons must outlive their use here.
  void setRecentWords(std::span<const sequence::Comparison> comparisons);
  const std::vector<std::string_view> &recentWords() const { return recentWords_; }

  /// The function that has the goal; it may be unset.
  void setAim(model::FunctionId function);
  /// Words that bear on the goal. One that is listed twice is drawn twice as often.
  void setAimedWords(std::span<const std::string_view> words) { aimedWords_ = words; }
  std::span<const std::string_view> aimedWords() const { return aimedWords_; }

  /// The files that the current parent tried to open.
  void setFileNames(const std::vector<std::string> &names) { fileNames_ = names; }
  const std::vector<std::string> &fileNames() const { return fileNames_; }

private:
  Constants collect(std::span<const model::FunctionId> functions) const;

  const model::Program &program_;
  const model::CallGraph &calls_;
  Constants all_;
  std::optional<Constants> hinted_;
  model::Table<model::CallableId, std::optional<Constants>> near_;
  std::unordered_set<std::string> known_;
  std::vector<std::string> samples_;
  model::Table<model::CallableId, std::vector<std::uint32_t>> samplesOf_;
  std::vector<std::uint32_t> outputs_;
  std::vector<std::string_view> recentWords_;
  model::Table<model::FunctionId, std::optional<Constants>> own_;
  const Constants *aimed_ = nullptr;
  std::span<const std::string_view> aimedWords_;
  std::vector<std::string> fileNames_;
};

} // namespace allele::search
