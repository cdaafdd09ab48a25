// The part of FunctionReader that reads macros which only wrap a call.
#include "passes/ast/FunctionReader.h"

#include "passes/ast/Declarator.h"

#include <clang/Lex/Preprocessor.h>

namespace allele::ast {
namespace {

using namespace clang;

using Tokens = ArrayRef<Token>;

/// The index of the bracket that closes the first token.
std::size_t closingOfFirst(Tokens tokens) {
  int depth = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    depth += static_cast<int>(tokens[at].is(tok::l_paren)) - static_cast<int>(tokens[at].is(tok::r_paren));
    if (depth == 0)
      return at;
  }
  return tokens.size();
}

Tokens withoutParentheses(Tokens tokens) {
  while (tokens.size() >= 2 && tokens.front().is(tok::l_paren) && closingOfFirst(tokens) == tokens.size() - 1)
    tokens = tokens.drop_front().drop_back();
  return tokens;
}

std::vector<Tokens> splitAtCommas(Tokens tokens) {
  std::vector<Tokens> parts;
  while (!tokens.empty()) {
    std::size_t end = 0;
    while (end < tokens.size() && tokens[end].isNot(tok::comma))
      end += closingOfFirst(tokens.drop_front(end)) + 1;
    parts.push_back(tokens.take_front(end));
    tokens = tokens.drop_front(std::min(end + 1, tokens.size()));
  }
  return parts;
}

} // namespace

std::vector<Function> FunctionReader::readMacros(const std::vector<Function> &functions) const {
  const Preprocessor &preprocessor = compiler_.preprocessor();
  const SourceManager &sources = preprocessor.getSourceManager();
  std::vector<Function> found;
  for (const auto &[name, state] : preprocessor.macros()) {
    const MacroInfo *macro = compiler_.preprocessor().getMacroInfo(name);
    if (!macro || !macro->isFunctionLike() || macro->isVariadic() ||
        sources.isInSystemHeader(macro->getDefinitionLoc()) ||
        sources.isWrittenInMainFile(macro->getDefinitionLoc()) ||
        compiler_.pathOf(macro->getDefinitionLoc()).empty())
      continue;
    if (std::optional<Function> wrapper = readMacro(name->getName().str(), *macro, functions))
      found.push_back(std::move(*wrapper));
  }
  std::ranges::sort(found, {}, &Function::macro);
  return found;
}

std::optional<Function> FunctionReader::readMacro(const std::string &name, const MacroInfo &macro,
                                                  const std::vector<Function> &functions) const {
  const Tokens body = withoutParentheses(macro.tokens());
  if (body.size() < 3 || body[0].isNot(tok::identifier) || body[0].getIdentifierInfo()->getName() == name ||
      body[1].isNot(tok::l_paren) || closingOfFirst(body.drop_front()) != body.size() - 2)
    return std::nullopt;
  const std::vector<Tokens> arguments = splitAtCommas(body.drop_front(2).drop_back());
  const auto wrapped = llvm::find_if(functions, [&](const Function &function) {
    return function.address == body[0].getIdentifierInfo()->getName() && !function.isVariadic &&
           function.callable.parameters.size() == arguments.size();
  });
  if (wrapped == functions.end())
    return std::nullopt;

  Function wrapper{.callable = wrapped->callable, .macro = name};
  model::Callable &callable = wrapper.callable;
  callable.parameters.clear();
  std::vector<std::string> operands;
  for (const IdentifierInfo *parameter : macro.params()) {
    const auto isParameter = [&](const Token &token) { return token.getIdentifierInfo() == parameter; };
    const auto argument = llvm::find_if(arguments, [&](Tokens tokens) {
      tokens = withoutParentheses(tokens);
      return tokens.size() == 1 && isParameter(tokens[0]);
    });
    if (argument == arguments.end() || llvm::count_if(body, isParameter) != 1)
      return std::nullopt;
    model::Slot &slot =
        callable.parameters.emplace_back(wrapped->callable.parameters[argument - arguments.begin()]);
    slot.lengthOf.reset();
    slot.defaultValue.reset();
    operands.push_back(placeholder(operands.size(), slot, types_[slot.type]));
  }
  callable.key = "macro " + name + " " + callable.key;
  callable.name = name;
  callable.pattern = name + "(" + join(operands) + ")";
  callable.declaredIn = {compiler_.homeOf(macro.getDefinitionLoc())};
  return wrapper;
}

} // namespace allele::ast
