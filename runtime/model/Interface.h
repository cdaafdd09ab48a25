// What a test may call, and with which types: the front end's view of one translation unit.
// Paths are absolute and normalised. In a *declarator*, `$` stands for the declared name: "int (*$)[3]".
// Every spelling is fully qualified, and valid for GCC and Clang wherever its declaration is visible.
#pragma once

#include "runtime/model/Table.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace allele::model {

enum class TypeId : std::uint32_t {};
enum class CallableId : std::uint32_t {};
enum class UnitId : std::uint32_t {};

enum class Language : std::uint8_t { C, Cxx };

enum class TypeKind : std::uint8_t {
  Void,
  Bool,
  Integer,
  Floating,
  Enum,
  Pointer,  // to `element`
  Array,    // of `count` elements; a flexible array member has none
  Struct,   // a trivial struct or union with only public fields: bytes that the runtime may fill and read
  Object,   // any other class, or an incomplete type: made and read through callables only
  Text,     // a standard string or string view of `element`
  Sequence, // a standard container of `element`; a map's element is std::pair<Key, Value>
  Function, // only ever pointed at
};

struct Enumerator {
  std::string spelling;
  std::int64_t value = 0;
};

/// Members of anonymous structs and unions are listed as the parent's own. Unnamed bit-fields are left out.
/// Fields overlap exactly when they are alternatives of a union.
struct Field {
  std::string name;
  TypeId type = kNo<TypeId>;
  std::uint64_t bitOffset = 0;
  std::uint32_t bitWidth = 0; // 0 unless it is a bit-field
  bool isConst = false;
};

/// A public, unambiguous, non-virtual base, direct or not. Virtual ones are reached by an Accessor.
struct Base {
  TypeId type = kNo<TypeId>;
  std::uint64_t offset = 0;
};

/// A type without its top-level qualifiers.
struct Type {
  TypeKind kind = TypeKind::Void;
  /// Equal in two units exactly when they mean the same type, whether complete or not, in C or C++.
  std::string key;
  /// As a person would write it: "std::string $", and a C struct or enum by its typedef if it has one.
  std::string declarator;
  /// The bare name of a record or an enum, for naming variables and tests.
  std::string name;
  std::uint64_t size = 0; // 0 if incomplete
  std::uint32_t alignment = 1;
  bool isSigned = false;
  bool isCharacter = false; // char, wchar_t and charN_t, but not signed or unsigned char
  bool isCopyable = true;
  /// For an enum: any value of the underlying type is valid, as in C or with a fixed underlying type.
  bool isOpenEnum = false;

  TypeId element = kNo<TypeId>;
  bool isElementConst = false;
  std::uint64_t count = 0;
  std::vector<Enumerator> enumerators;
  std::vector<Field> fields;
  std::vector<Base> bases;

  /// The subject's file that defines a record or an enum; empty if incomplete or from a system header.
  std::string definedIn;
  std::uint32_t line = 0; // of its definition
  /// Standard headers that spelling the type needs: "<vector>".
  std::vector<std::string> includes;

  /// Unset if trivial. An Object without one that has a size is trivially destructible or not the test's.
  CallableId destructor = kNo<CallableId>;
  /// Text takes (const element *data, size_t size). Sequence takes (element **items, size_t count), and
  /// moves from the items.
  CallableId builder = kNo<CallableId>;
  /// Text only: takes the text, and stores {const element *data, size_t size} as its result.
  CallableId viewer = kNo<CallableId>;
};

enum class Reference : std::uint8_t { None, Lvalue, Rvalue };

/// A parameter or a result.
struct Slot {
  std::string name;
  TypeId type = kNo<TypeId>; // references removed, arrays and functions decayed
  Reference reference = Reference::None;
  bool isConst = false; // of what a reference refers to
  /// The type as written, typedefs kept, without the reference and top-level const: "size_t $".
  std::string declarator;
  /// For a pointer, the same for what it points at, without const.
  std::string pointeeDeclarator;

  // What the declaration promises.
  bool isNonNull = false;
  std::uint64_t minimumElements = 0;     // from `int a[3]` or `int a[static 3]`
  bool isArray = false;                  // written with brackets
  std::optional<std::uint32_t> lengthOf; // the parameter whose elements this one counts: `int n, int a[n]`
  /// A default argument that is an integer, an enumerator, a bool or a null pointer.
  std::optional<std::int64_t> defaultValue;
};

enum class CallableKind : std::uint8_t {
  // The subject's own.
  Function, // free, static member, or a macro that wraps a call
  Method,   // parameter 0 is the receiver, as a reference
  Constructor,
  Main,
  // Made up by the plugin.
  Maker,       // an expression with no effect but its value: std::optional<int>($0), a function's address
  Accessor,    // reads from parameter 0: "$0.next", "$0.has_value()", "$0.get()", a cast to a virtual base
  FieldSetter, // "$0.size = $1"; a pointer field and its length are set together: "$0.data = $1; $0.size =
               // $2"
  GlobalSetter,
  GlobalGetter,
  Script,      // takes (const R *results, size_t count): what a callback, stub or override returns next
  Environment, // one of the allele_* functions of Abi.h; `name` is that function's
  Deleter,     // "free($0)" or "delete $0"
  Internal,    // a Type's destructor, builder or viewer: never spelled in a test
};

struct Callable {
  CallableKind kind = CallableKind::Function;
  /// Equal in two units exactly when they mean the same thing; differs between variants of one function.
  std::string key;
  /// For people and rules: "ns::Stack::push". Overloads share it. A field's or a global's is its own name.
  std::string name;
  /// The linker's name for the function that runs, or that a stub's Script stands in for; else empty.
  std::string symbol;
  /// The call, with $0, $1... for the arguments: "$0.push($1)", "$0 + $1". A Constructor's holds only what
  /// goes between the parentheses. See Spelling.h.
  std::string pattern;
  std::vector<Slot> parameters;
  Slot result;

  /// The subject's files that declare it, headers first; a test must see one of them. A made-up callable
  /// lists those of the declaration that it serves, or none if it needs only standard headers.
  std::vector<std::string> declaredIn;
  std::string file; // of its definition
  std::uint32_t line = 0;
  bool isExternal = true; // false for static functions and anonymous namespaces, unless inline in a header
  /// Arguments must have exactly the parameters' types, or the call may pick another overload or template.
  bool needsExactTypes = false;
  bool hasGuessedTypes = false; // a template that may not be meant for the arguments that it was given
  /// Indices into Interface::helpers, in the order in which they must be defined before the call.
  std::vector<std::uint32_t> helpers;
  std::vector<std::string> includes; // standard headers that the pattern needs
  UnitId unit = kNo<UnitId>;         // set when units are linked
};

/// Readable source text that thunks and tests share: a scripted callback, a generated subclass.
/// It keeps its state in static variables, and is valid in C and in C++ if its unit is C.
struct Helper {
  std::string key; // one name in two units has one text
  std::string text;
  std::vector<std::string> includes;
  /// For a stub: `text` defines the undefined function `symbol` and its script, both with external linkage,
  /// for a source file of their own that includes `declaredIn`, or holds `text` alone if that is empty.
  /// Tests get `declaration` instead.
  std::string symbol;
  std::string declaration;
  std::string declaredIn;
};

struct Skipped {
  std::string name;
  std::string file;
  std::uint32_t line = 0;
  std::string reason;
};

struct Header {
  std::string path;
  /// It, or a header that it includes, mentions __cplusplus: its authors meant C++ to include it.
  bool supportsCxx = false;
  /// The subject's header that first included it; empty if the source did.
  std::string includedBy;
};

struct Unit {
  std::string source;
  Language language = Language::C;
  /// The flags that decide what the source means, as GCC and Clang both take them, with absolute paths:
  /// -I, -isystem, -iquote, -D, -U, -include, -std, -fwrapv, -funsigned-char, -fno-builtin and the like.
  std::vector<std::string> flags;
  std::vector<Header> headers; // those that are not system headers, in order of inclusion
};

struct Interface {
  Unit unit;
  Table<TypeId, Type> types;
  Table<CallableId, Callable> callables;
  std::vector<Helper> helpers;
  std::vector<Skipped> skipped;
};

std::string encode(const Interface &interface);
Interface decodeInterface(std::string_view bytes);

} // namespace allele::model
