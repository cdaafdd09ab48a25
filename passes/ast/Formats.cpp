#include "passes/ast/Formats.h"

#include "passes/ast/FunctionReader.h"

#include <clang/AST/Expr.h>
#include <llvm/ADT/SetVector.h>

namespace allele::ast {
namespace {

using namespace clang;

constexpr std::size_t kMostArguments = 4;
constexpr std::size_t kLettersInBrackets = 3;
constexpr StringRef kOpeners = "([{<";
constexpr StringRef kClosers = ")]}>";

/// The function that the statement hands a va_list to, if it has a body here.
const FunctionDecl *readerCalledBy(const Stmt &statement) {
  const auto *call = dyn_cast<CallExpr>(&statement);
  const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  const bool passesList =
      callee && llvm::any_of(call->arguments(), [](const Expr *argument) {
        return StringRef(argument->getType().getCanonicalType().getAsString()).contains("__va_list_tag");
      });
  return passesList ? callee->getDefinition() : nullptr;
}

struct Letter {
  char spelling;
  std::vector<QualType> reads = {};
  bool nests = false; // it comes back to the switch, after those reads
};

class Interpreter {
public:
  Interpreter(const FunctionDecl &owner, const CompoundStmt &cases) : owner_(owner) {
    std::size_t firstOpen = 0;
    for (const Stmt *statement : cases.body()) {
      for (; isa<SwitchCase>(statement); statement = cast<SwitchCase>(statement)->getSubStmt())
        if (const auto *label = dyn_cast<CaseStmt>(statement))
          if (const auto *letter = dyn_cast<CharacterLiteral>(label->getLHS()->IgnoreParenImpCasts());
              letter && letter->getValue() < 0x80 && llvm::isPrint(static_cast<char>(letter->getValue())) &&
              !StringRef("\"\\$@").contains(static_cast<char>(letter->getValue())))
            letters.push_back({static_cast<char>(letter->getValue())});
      for (Letter &letter : llvm::drop_begin(letters, firstOpen))
        addReads(statement, letter, 0);
      const auto *block = dyn_cast<CompoundStmt>(statement);
      if (isa<BreakStmt, ReturnStmt, ContinueStmt, GotoStmt>(
              block && !block->body_empty() ? block->body_back() : statement))
        firstOpen = letters.size();
    }
  }

  std::vector<Letter> letters;

private:
  void addReads(const Stmt *root, Letter &letter, unsigned depth) const {
    constexpr unsigned kDeepest = 3;
    forEachStatement(root, [&](const Stmt &statement) {
      const FunctionDecl *reader = readerCalledBy(statement);
      letter.nests |= reader == &owner_;
      if (const auto *read = dyn_cast<VAArgExpr>(&statement); read && !letter.nests)
        letter.reads.push_back(read->getType());
      else if (reader && !letter.nests && depth < kDeepest)
        addReads(reader->getBody(), letter, depth + 1);
    });
  }

  const FunctionDecl &owner_;
};

std::vector<Format> formatsOf(const std::vector<Letter> &letters, const std::string &prefix) {
  std::vector<Format> formats;
  for (const Letter &letter : letters)
    if (!letter.nests && letter.reads.size() <= kMostArguments)
      formats.push_back({prefix + letter.spelling, letter.reads});
  std::vector<Format> items;
  for (const Format &format : formats)
    if (!format.arguments.empty() && items.size() < kLettersInBrackets)
      items.push_back(format);

  for (const Letter &opener : letters) {
    const std::size_t kind = kOpeners.find(opener.spelling);
    if (!opener.nests || kind == StringRef::npos || !prefix.empty())
      continue;
    formats.push_back({{opener.spelling, kClosers[kind]}, {}});
    // What it reads before an item is that item's key.
    const bool hasKeys = !opener.reads.empty();
    if (hasKeys && !(opener.reads[0]->isPointerType() && opener.reads[0]->getPointeeType()->isCharType()))
      continue;
    for (Format item : items) {
      item.text = opener.spelling + std::string(hasKeys ? "s" : "") + item.text + kClosers[kind];
      item.arguments.insert(item.arguments.begin(), hasKeys ? 1 : 0, hasKeys ? opener.reads[0] : QualType());
      formats.push_back(std::move(item));
    }
  }
  return formats;
}

} // namespace

std::vector<Format> findFormats(const FunctionDecl &function) {
  llvm::SetVector<const FunctionDecl *> readers;
  readers.insert(&function);
  std::string prefix;
  std::vector<Letter> letters;
  for (std::size_t next = 0; next < readers.size() && letters.empty(); ++next)
    forEachStatement(readers[next]->getBody(), [&](const Stmt &statement) {
      const auto *character = dyn_cast<CharacterLiteral>(&statement);
      const auto *choice = dyn_cast<SwitchStmt>(&statement);
      if (!letters.empty())
        return;
      if (character && character->getValue() == '%')
        prefix = "%";
      if (const FunctionDecl *reader = readerCalledBy(statement))
        readers.insert(reader);
      if (choice && isa<CompoundStmt>(choice->getBody()))
        letters = Interpreter(*readers[next], *cast<CompoundStmt>(choice->getBody())).letters;
      // A switch with fewer than two letters that read may be one of flags.
      if (llvm::count_if(letters, [](const Letter &letter) { return !letter.reads.empty(); }) < 2)
        letters.clear();
    });
  return formatsOf(letters, prefix);
}

} // namespace allele::ast
