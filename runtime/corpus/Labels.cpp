#include "runtime/corpus/Labels.h"

#include <charconv>
#include <map>
#include <stdexcept>

namespace allele::corpus {
namespace {

/// The subject's files, each by as little of the end of its path as tells it from the others.
class FileNames {
public:
  explicit FileNames(const model::Program &program) {
    for (const model::Unit &unit : program.units) {
      names_[unit.source];
      for (const model::Header &header : unit.headers)
        names_[header.path];
    }
    std::unordered_map<std::string_view, std::size_t> endings;
    for (const std::string_view path : names_ | std::views::keys)
      for (std::size_t at = path.find('/'); at != std::string::npos; at = path.find('/', at + 1))
        ++endings[path.substr(at + 1)];
    for (auto &[path, name] : names_)
      for (std::size_t at = path.find('/'); at != std::string::npos; at = path.find('/', at + 1))
        if (name.empty() || endings[std::string_view(path).substr(at + 1)] == 1)
          name = path.substr(at + 1);
  }

  /// A line and a column after a path are left out too.
  std::string shortenIn(std::string key) const {
    for (std::size_t at = key.find('/'); at != std::string::npos; at = key.find('/', at + 1)) {
      const auto after = names_.upper_bound(key.substr(at));
      if (after == names_.begin() || !std::string_view(key).substr(at).starts_with(std::prev(after)->first))
        continue;
      const auto &[path, name] = *std::prev(after);
      key.replace(at, key.find_first_not_of(":0123456789", at + path.size()) - at, name);
      at += name.size() - 1;
    }
    return escape(key);
  }

private:
  std::map<std::string, std::string> names_;
};

std::string describe(const model::Outcome &outcome) {
  switch (outcome.kind) {
  case model::OutcomeKind::Entry:
    return "";
  case model::OutcomeKind::Branch:
    return ": " + outcome.text + (outcome.side ? " is true" : " is false");
  case model::OutcomeKind::Vector:
    return ": vector " + outcome.text;
  case model::OutcomeKind::Flag:
  case model::OutcomeKind::Block:
    return ": block " + outcome.text;
  case model::OutcomeKind::Path:
    return ": a path";
  default:
    return ": " + outcome.text;
  }
}

} // namespace

Labels::Labels(const model::Program &program) {
  const FileNames files(program);
  for (const model::Unit &unit : program.units)
    units.add(files.shortenIn(unit.source));
  for (const model::Type &type : program.types)
    types.add(files.shortenIn(type.key));
  for (const model::Callable &callable : program.callables)
    callables.add(files.shortenIn(callable.key));
  for (const model::GoalId goal : program.goals.ids())
    goals.add(
        escape(program.functions[program.goals[goal].function].name + describe(program.outcomeOf(goal))));
}

std::string escape(std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string text;
  for (const unsigned char byte : bytes)
    if (byte >= ' ' && byte <= '~' && byte != '%')
      text += static_cast<char>(byte);
    else
      text += {'%', kDigits[byte >> 4], kDigits[byte & 15]};
  return text;
}

std::string unescape(std::string_view text) {
  std::string bytes;
  for (std::size_t at = 0; at < text.size(); ++at) {
    auto byte = static_cast<unsigned char>(text[at]);
    if (byte == '%') {
      const std::string_view digits = text.substr(at + 1, 2);
      if (digits.size() != 2 || std::from_chars(digits.begin(), digits.end(), byte, 16).ptr != digits.end())
        throw std::invalid_argument("a % lacks its two digits");
      at += 2;
    }
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

} // namespace allele::corpus
