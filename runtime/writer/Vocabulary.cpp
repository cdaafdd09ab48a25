#include "runtime/writer/Vocabulary.h"

#include "runtime/writer/Directives.h"
#include "runtime/writer/Words.h"

#include <algorithm>

namespace allele::writer {
namespace {

/// The keywords of C and C++, and the lower-case macros and names of their libraries that tests rely on.
constexpr std::string_view kLanguageWords =
    "alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char char8_t char16_t "
    "char32_t class co_await co_return co_yield compl complex concept const const_cast consteval constexpr "
    "constinit continue decltype default delete do double dynamic_cast else enum errno explicit export "
    "extern "
    "false float for free friend goto h_errno i386 if imaginary inline int linux long main math_errhandling "
    "mutable namespace new noexcept noreturn not not_eq nullptr operator or or_eq private protected public "
    "register reinterpret_cast requires restrict return sa_handler sched_priority short si_addr si_pid "
    "si_status si_value signed size_t sizeof st_atime st_ctime st_mtime static static_assert static_cast std "
    "stderr stdin stdout struct switch template testing this thread_local throw true try typedef typeid "
    "typename typeof union unix unsigned using virtual void volatile wchar_t while xor xor_eq";

std::string memberKey(std::string_view qualifiedName) {
  const Words scopes = scopesOf(qualifiedName);
  return scopes.size() < 2 ? "" : scopes[scopes.size() - 2] + "::" + scopes.back();
}

std::string commonPrefix(const model::Program &program) {
  std::set<std::string> names;
  for (const model::LinkedCallable &callable : program.callables)
    if (callable.kind == model::CallableKind::Function && callable.access == model::Access::Header)
      names.insert(scopesOf(callable.name).back());
  std::map<std::string, std::size_t> counts;
  for (const std::string &name : names)
    if (const std::size_t end = name.find('_', 1); end != std::string::npos)
      ++counts[name.substr(0, end + 1)];
  for (const auto &[prefix, count] : counts)
    if (count >= 3 && 3 * count >= 2 * names.size())
      return prefix;
  return "";
}

} // namespace

Vocabulary::Vocabulary(const model::Program &program) : program_(program), prefix_(commonPrefix(program)) {
  const auto reserve = [&](std::string_view code) {
    for (std::string &identifier : unqualifiedIdentifiers(code))
      reserved_.insert(std::move(identifier));
  };
  const auto readMacros = [&](const std::string &path) {
    if (const auto [entry, isNew] = macrosOfFile_.try_emplace(path); isNew) {
      entry->second = macrosDefinedIn(path);
      macros_.insert(entry->second.begin(), entry->second.end());
    }
  };

  reserve(kLanguageWords);
  for (const model::Unit &unit : program.units) {
    readMacros(unit.source);
    for (const model::Header &header : unit.headers)
      readMacros(header.path);
    for (const std::string &flag : unit.flags)
      if (flag.starts_with("-D"))
        macros_.insert(flag.substr(2, flag.find_first_of("=(") - 2));
  }
  for (const model::Type &type : program.types) {
    reserve(type.declarator);
    for (const model::Enumerator &enumerator : type.enumerators)
      reserve(enumerator.spelling);
  }
  for (const model::Callable &callable : program.callables) {
    reserve(callable.pattern);
    reserve(callable.result.declarator);
    for (const model::Slot &parameter : callable.parameters) {
      reserve(parameter.declarator);
      reserve(parameter.pointeeDeclarator);
    }
    callablesByName_[callable.name].push_back(&callable);
    if (callable.name.ends_with("operator&") && callable.parameters.size() == 1)
      addressOverloaders_.push_back(callable.parameters.front().type);
    members_.insert(memberKey(callable.name));
  }
  for (const model::Function &function : program.functions)
    members_.insert(memberKey(function.name));
  for (const model::Skipped &skipped : program.skipped)
    members_.insert(memberKey(skipped.name));
}

std::set<std::string> Vocabulary::intrusiveMacros(model::UnitId unit) const {
  std::set<std::string> macros;
  const auto add = [&](const std::string &path) {
    for (const std::string &name : macrosOfFile_.at(path)) {
      const bool isShouted = name.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos;
      const bool isGoogleTests =
          name == "TEST" || name == "FAIL" || name.starts_with("EXPECT_") || name.starts_with("ASSERT_");
      const bool isOrdinary = name.size() <= 2 || (!isShouted && !name.starts_with('_'));
      const bool isPrefixed = name.find('_') != std::string::npos && name != snakeCase(wordsOf(name));
      if ((isGoogleTests || (isOrdinary && !isPrefixed)) && !callablesByName_.contains(name))
        macros.insert(name);
    }
  };
  add(program_.units[unit].source);
  for (const model::Header &header : program_.units[unit].headers)
    add(header.path);
  return macros;
}

std::vector<const model::Slot *> Vocabulary::rivalsOf(const model::Callable &callable,
                                                      std::size_t parameter) const {
  std::vector<const model::Slot *> rivals;
  for (const model::Callable *other : callablesByName_.at(callable.name))
    if (other != &callable && parameter < other->parameters.size())
      rivals.push_back(&other->parameters[parameter]);
  return rivals;
}

bool Vocabulary::isHiddenIn(const model::Callable &method, model::TypeId derived) const {
  const model::TypeId owner = method.parameters.front().type;
  const std::string member = scopesOf(method.name).back();
  const auto declaresIt = [&](model::TypeId type) {
    // A base of the owner is hidden by it.
    return !program_.baseOffset(owner, type) &&
           members_.contains(scopesOf(program_.types[type].name).back() + "::" + member);
  };
  // Every class has its own assignment, written or not.
  return member == "operator=" || declaresIt(derived) ||
         std::ranges::any_of(program_.types[derived].bases, declaresIt, &model::Base::type);
}

bool Vocabulary::overloadsAddress(model::TypeId type) const {
  return std::ranges::any_of(addressOverloaders_,
                             [&](model::TypeId base) { return program_.baseOffset(type, base).has_value(); });
}

std::string Vocabulary::withoutPrefix(std::string code) const {
  if (prefix_.empty())
    return code;
  for (std::size_t at = code.find(prefix_); at != std::string::npos; at = code.find(prefix_, at + 1)) {
    const char next = code[at + prefix_.size()];
    if ((at == 0 || !isIdentifierCharacter(code[at - 1])) && isIdentifierCharacter(next) && !isDigit(next))
      code.erase(at, prefix_.size());
  }
  return code;
}

} // namespace allele::writer
