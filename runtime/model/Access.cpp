// Decides what belongs to the subject's API, and which file a test includes to get at it.
#include "runtime/model/Linker.h"

#include <algorithm>
#include <fstream>
#include <map>
#include <set>
#include <stdexcept>

namespace allele::model {
namespace {

namespace fs = std::filesystem;

bool haveSameBytes(const fs::path &first, const fs::path &second) {
  using Bytes = std::istreambuf_iterator<char>;
  std::ifstream one(first, std::ios::binary);
  std::ifstream other(second, std::ios::binary);
  return one && other && std::equal(Bytes(one), Bytes(), Bytes(other), Bytes());
}

std::multimap<fs::path, fs::path> filesByName(const fs::path &fileOrFolder) {
  std::multimap<fs::path, fs::path> files = {{fileOrFolder.filename(), fileOrFolder}};
  if (fs::is_directory(fileOrFolder))
    for (const auto &entry :
         fs::recursive_directory_iterator(fileOrFolder, fs::directory_options::skip_permission_denied))
      files.emplace(entry.path().filename(), entry.path());
  return files;
}

std::set<std::string> findPublicHeaders(const Program &program, const std::vector<fs::path> &api) {
  std::set<std::string> all;
  for (const Unit &unit : program.units)
    for (const Header &header : unit.headers)
      all.insert(header.path);
  if (api.empty())
    return all;

  std::set<std::string> chosen;
  for (const fs::path &given : api) {
    const fs::path wanted = fs::canonical(given);
    // A build often copies its public headers to a folder of their own.
    const std::multimap<fs::path, fs::path> files = filesByName(wanted);
    const auto hasCopy = [&](const fs::path &header) {
      const auto [first, end] = files.equal_range(header.filename());
      return std::any_of(first, end, [&](const auto &file) {
        return fs::is_regular_file(file.second) && haveSameBytes(file.second, header);
      });
    };
    bool isFound = false;
    for (const std::string &header : all)
      if (liesIn(fs::weakly_canonical(header), wanted) || hasCopy(header)) {
        chosen.insert(header);
        isFound = true;
      }
    if (!isFound)
      throw std::runtime_error("--api " + given.string() +
                               ": no source of the subject includes a header there");
  }
  return chosen;
}

class AccessRules {
public:
  AccessRules(const Program &program, const LinkSettings &settings)
      : program_(program), publicHeaders_(findPublicHeaders(program, settings.api)),
        otherAccess_(settings.apiOnly ? Access::None : Access::Internal), isApiGiven_(!settings.api.empty()) {
    for (const Edge &edge : program.graph.edges)
      if (const Vertex &field = program.graph.vertices[edge.to];
          edge.writes && field.kind == VertexKind::Field)
        writtenFields_.emplace(field.file, bareNameOf(field.name));
    for (const Unit &unit : program.units)
      if (!isApiGiven_)
        publicSources_.insert(unit.source);
    for (const LinkedCallable &callable : program.callables)
      if (isSubjects(callable.kind) && callable.isExternal && publicDeclaration(callable))
        publicSources_.erase(callable.file);
  }

  void apply(LinkedCallable &callable) const {
    const std::string *header = publicDeclaration(callable);
    if (callable.kind == CallableKind::Internal || isStubOfDefinedFunction(callable)) {
      callable.access = Access::None;
    } else if (callable.kind == CallableKind::Main) {
      callable.access = isApiGiven_ ? otherAccess_ : Access::Source;
    } else if (makesImplementationDetail(callable) || setsOwnState(callable)) {
      callable.access = otherAccess_;
    } else if (callable.declaredIn.empty()) {
      callable.access = Access::Header;
    } else if (callable.isExternal && header) {
      callable.access = Access::Header;
      // An inline function may be defined in another header than the one that declares it.
      callable.header =
          outermost(publicHeaders_.contains(callable.file) ? callable.file : *header, callable.unit);
    } else {
      const bool isPublic = callable.isExternal && publicSources_.contains(callable.declaredIn.back());
      callable.access = isPublic ? Access::Source : otherAccess_;
    }
  }

  void apply(LinkedType &type) const {
    if (publicHeaders_.contains(type.definedIn)) {
      for (const UnitId unit : program_.units.ids())
        if (type.header.empty() && program_.sees(unit, type.definedIn))
          type.header = outermost(type.definedIn, unit);
    } else if (!type.definedIn.empty()) {
      type.access = publicSources_.contains(type.definedIn) ? Access::Source : otherAccess_;
    }
  }

private:
  const std::string *publicDeclaration(const Callable &callable) const {
    for (const std::string &file : callable.declaredIn)
      if (publicHeaders_.contains(file))
        return &file;
    return nullptr;
  }

  /// The methods of such a class stay public, since the API may hand out its objects, as iterators often are.
  bool makesImplementationDetail(const Callable &callable) const {
    if (callable.kind == CallableKind::Maker && !callable.declaredIn.empty())
      return isImplementationDetail(callable.pattern) ||
             isImplementationDetail(program_.types[callable.result.type].declarator);
    return (callable.kind == CallableKind::Function || callable.kind == CallableKind::Constructor) &&
           isImplementationDetail(callable.name) && callable.name.find("operator") == std::string::npos;
  }

  /// C has no private fields. A number that the subject itself keeps in a struct is taken for one.
  bool setsOwnState(const Callable &callable) const {
    if (callable.kind != CallableKind::FieldSetter || callable.parameters.size() != 2)
      return false;
    const Type &owner = program_.types[callable.parameters[0].type];
    return owner.kind == TypeKind::Struct && isScalar(program_.types[callable.parameters[1].type].kind) &&
           writtenFields_.contains({owner.definedIn, callable.name});
  }

  bool isStubOfDefinedFunction(const Callable &callable) const {
    return callable.kind == CallableKind::Script && !callable.symbol.empty() &&
           std::ranges::count(program_.undefined, callable.symbol, &Import::symbol) == 0;
  }

  /// A header that only another includes may not compile on its own, so tests include that other.
  std::string outermost(std::string path, UnitId unit) const {
    const std::vector<Header> &headers = program_.units[unit].headers;
    for (std::size_t depth = 0; depth < headers.size(); ++depth) {
      const auto header = std::ranges::find(headers, path, &Header::path);
      if (header == headers.end() || !publicHeaders_.contains(header->includedBy))
        break;
      path = header->includedBy;
    }
    return path;
  }

  const Program &program_;
  std::set<std::string> publicHeaders_;
  std::set<std::string> publicSources_;
  std::set<std::pair<std::string, std::string>> writtenFields_; // by file and name
  Access otherAccess_;
  bool isApiGiven_;
};

} // namespace

bool liesIn(const fs::path &file, const fs::path &fileOrFolder) {
  return std::ranges::mismatch(fileOrFolder, file).in1 == fileOrFolder.end();
}

void assignAccess(const LinkSettings &settings, Program &program) {
  const AccessRules rules(program, settings);
  for (LinkedCallable &callable : program.callables) {
    rules.apply(callable);
    if (!callable.isUnderTest && callable.access != Access::Header)
      callable.access = Access::None;
  }
  for (LinkedType &type : program.types)
    rules.apply(type);
}

} // namespace allele::model
