#include "passes/analysis/SourceText.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Regex.h>

using namespace llvm;

namespace allele::analysis {
namespace {

constexpr std::size_t kMaxTextSize = 100;

std::string onOneLine(StringRef source) {
  std::string text;
  for (std::size_t at = 0; at < source.size() && text.size() <= kMaxTextSize; ++at) {
    const StringRef rest = source.substr(at);
    if (!isSpace(rest.front()) && !rest.starts_with("\\\n") && !rest.starts_with("\\\r"))
      text += rest.front();
    else if (!text.empty() && text.back() != ' ')
      text += ' ';
  }
  if (text.size() > kMaxTextSize) {
    std::size_t size = kMaxTextSize;
    while (size > 0 && (text[size] & 0xC0) == 0x80) // inside a character
      --size;
    text = text.substr(0, size) + "...";
  }
  return json::isUTF8(text) ? text : json::fixUTF8(text);
}

bool isInName(char c) {
  return isAlnum(c) || c == '_';
}

/// The name, number, literal or single character that `text` starts with.
StringRef firstToken(StringRef text) {
  if (isInName(text.front()))
    return text.take_while(isInName);
  std::size_t size = 1;
  if (text.front() == '"' || text.front() == '\'') {
    while (size < text.size() && text[size] != text.front())
      size += text[size] == '\\' ? 2 : 1;
    ++size;
  }
  return text.take_front(size);
}

/// The items of the list in parentheses that `text` starts with; none if it does not.
std::vector<StringRef> listAt(StringRef text) {
  std::vector<StringRef> items;
  std::size_t start = 1;
  int depth = 0;
  for (std::size_t at = 0; at < text.size() && text.front() == '(';
       at += firstToken(text.substr(at)).size()) {
    depth += (text[at] == '(') - (text[at] == ')');
    if (depth == 0 || (depth == 1 && text[at] == ','))
      items.push_back(text.slice(std::exchange(start, at + 1), at).trim(" \t\r\n\\"));
    if (depth == 0)
      break;
  }
  return items;
}

/// Those of the last macro that `before` starts to define.
std::vector<StringRef> parametersOf(StringRef before) {
  const std::size_t directive = before.rfind("define");
  return listAt(before.substr(directive).drop_while(isInName).ltrim().drop_while(isInName));
}

std::string substitute(StringRef text, ArrayRef<StringRef> parameters, ArrayRef<StringRef> arguments) {
  std::string result;
  while (!text.empty() && result.size() <= 4 * kMaxTextSize) {
    const StringRef token = firstToken(text);
    const std::size_t index = find(parameters, token) - parameters.begin();
    result += index < std::min(parameters.size(), arguments.size()) ? arguments[index] : token;
    text = text.drop_front(token.size());
  }
  return result;
}

/// A hint to the optimiser is no part of a condition.
std::string withoutHint(const std::string &text) {
  SmallVector<StringRef, 2> parts;
  return Regex(R"(^__builtin_expect *\( *!! *\((.*)\) *, *[01] *\)$)").match(text, &parts) ? parts[1].str()
                                                                                           : text;
}

} // namespace

const SourceText::File &SourceText::load(const std::string &path) {
  auto [entry, isNew] = files_.try_emplace(path);
  File &file = entry->second;
  if (!isNew)
    return file;
  if (const auto buffer = MemoryBuffer::getFile(path))
    file.bytes = (*buffer)->getBuffer();
  file.lineStarts.push_back(0);
  for (std::size_t at = 0; at < file.bytes.size(); ++at)
    if (file.bytes[at] == '\n' || (file.bytes[at] == '\r' && file.bytes[at + 1] != '\n'))
      file.lineStarts.push_back(at + 1);
  return file;
}

std::array<StringRef, 3> SourceText::around(const Mapping &mapping, const Region &region) {
  const File &file = load(mapping.files[region.FileID]);
  if (region.LineStart == 0 || region.LineEnd > file.lineStarts.size())
    return {};
  // Columns count bytes, those of a byte order mark included.
  const std::size_t start = file.lineStarts[region.LineStart - 1] + region.ColumnStart - 1;
  const std::size_t end = file.lineStarts[region.LineEnd - 1] + region.ColumnEnd - 1;
  const StringRef bytes = file.bytes;
  return {bytes.take_front(start), bytes.slice(start, end), bytes.substr(end)};
}

bool SourceText::hasWord(const std::string &path, StringRef word) {
  const auto [entry, isNew] = words_.try_emplace(path);
  for (StringRef rest = isNew ? StringRef(load(path).bytes) : ""; !rest.empty();
       rest = rest.drop_while(isInName)) {
    rest = rest.drop_until(isInName);
    entry->second.insert(rest.take_while(isInName));
  }
  return !word.empty() && entry->second.contains(word);
}

std::string SourceText::of(const Mapping &mapping, const Region &region) {
  const std::vector<const Region *> chain = mapping.expansionsOf(region);
  const auto [before, own, after] = around(mapping, region);
  std::string text = own.str();
  // A condition that is one use of a macro spans only the macro's name.
  if (const std::vector<StringRef> arguments = listAt(after); !arguments.empty() && all_of(own, isInName))
    text += "(" + join(arguments, ", ") + ")";
  for (std::size_t inner = 0; inner + 1 < chain.size(); ++inner)
    text = substitute(text, parametersOf(around(mapping, *chain[inner])[0]),
                      listAt(around(mapping, *chain[inner + 1])[2].ltrim()));
  return onOneLine(withoutHint(text));
}

} // namespace allele::analysis
