#include "tests/unit/driver/solve/RandomCode.h"

#include "runtime/abi/Abi.h"

#include <fmt/format.h>

namespace allele::solve {
namespace {

constexpr unsigned kDepth = 2;
constexpr const char *kPrelude = R"(
#include <stdint.h>
#include <string.h>
#ifdef NATIVE
static void count(char *counter) { *counter = 1; }
#else
void count(char *counter) __asm__(")" ALLELE_COUNT_MARKER R"(");
#endif
struct state { uint8_t small; int16_t half; int whole; uint8_t bytes[4]; };
static const int16_t table[8] = {3, -1, 64, 7, 7, 200, 0, -128};
int shared;
static int clamp(int value, int most) { return value > most ? most : value; }
static void bump(uint8_t *byte) { *byte += 3; shared ^= *byte; }
static int depth(unsigned n) { return n == 0 ? 0 : 1 + depth(n / 2); }
static int truncated(double x) { return x > -1e9 && x < 1e9 ? (int)x : 0; }
static int highWord(float x) { union { float real; uint16_t halves[2]; } u = {x}; return x == x ? u.halves[1] : 0; }
)";

} // namespace

RandomCode::RandomCode(std::uint64_t seed, std::size_t functions) : random_(seed), text_(kPrelude) {
  std::string arrays;
  std::string thunks;
  for (std::size_t index = 0; index < functions; ++index) {
    text_ += function(index);
    arrays += fmt::format("counters{}, 0, 0, 0, ", index);
    thunks += fmt::format("thunk{}, ", index);
  }
  text_ += fmt::format(R"(
char *const arrays[] __asm__("{}") = {{{}}};
void (*const thunks[])(void **, void *) __asm__("{}") = {{{}}};
#ifdef NATIVE
char *run(int index, uint8_t a, int8_t b) {{ thunks[index]((void *[]){{&a, &b}}, 0); return arrays[4 * index]; }}
#endif
)",
                       ALLELE_FUNCTIONS_SYMBOL, arrays, ALLELE_THUNKS_SYMBOL, thunks);
}

std::string RandomCode::function(std::size_t index) {
  counterCounts_.push_back(0);
  const std::string entry = count();
  const std::string body = block(kDepth);
  return fmt::format(R"(
char counters{0}[{1}];
void function{0}(uint8_t a, int8_t b, struct state *p, uint8_t *q) {{
  int x = a, y = b;
  uint8_t z = a ^ b, array[4] = {{1, a, 0, 9}};
  {2}{3}
}}
void thunk{0}(void **arguments, void *result) {{
  uint8_t a = *(uint8_t *)arguments[0], own = 5;
  int8_t b = *(int8_t *)arguments[1];
  struct state state = {{b, a * 3, a - b, {{a, 1, 2, b}}}};
  shared = b;
  function{0}(a, b, &state, a & 1 ? &own : a & 2 ? &state.small : (uint8_t *)&state.whole + 1);
}}
)",
                     index, counterCounts_.back(), entry, body);
}

std::string RandomCode::count() {
  return fmt::format("count(counters{} + {}); ", counterCounts_.size() - 1, counterCounts_.back()++);
}

std::string RandomCode::block(unsigned depth) {
  std::string text;
  for (std::size_t left = depth == kDepth ? 4 : 1 + below(2); left > 0; --left)
    text += statement(depth) + "\n";
  return text;
}

// The operands of fmt::format and of an initialiser list are drawn in Clang's order, which is left to right.
std::string RandomCode::statement(unsigned depth) {
  const auto side = [&] { return "{ " + count().append(block(depth - 1)) + "}"; };
  const std::string name = "n" + std::to_string(names_++);
  switch (below(depth == 0 ? 4 : 12)) {
  case 0:
  case 1:
  case 2:
    return fmt::format("{} {} {};", place(), pick({"=", "=", "+=", "&="}), number(2));
  case 3:
    return pick({"bump(q);", "bump(&z);", "bump(&array[1]);", "memcpy(array, p->bytes, a & 3);",
                 "*p = (struct state){z};", "memset(p->bytes, b, 3);", "if (x == y) return;"});
  case 4:
    return fmt::format("for (int {0} = 0; {0} < {1}; {0}++) {{ y += {0}; {2} if ({3}) break; }}", name,
                       pick({"3", "(a & 3)", "(z & 7)", "a / 20"}), side(), condition());
  case 5:
    return fmt::format("switch ({} & {}) {{ case 0: {} break; case 1: {} case 5: {} break; default: {} }}",
                       number(1), pick({"1", "3", "7"}), side(), side(), side(), side());
  case 6:
    // A loop with two entries.
    return fmt::format(
        "{{ int {0} = 0; if ({1}) goto {0}b; {0}a: {2} {0}b: {3} if (++{0} < 3 && {4}) goto {0}a; }}", name,
        condition(), side(), side(), condition());
  default:
    return fmt::format("if ({}) {} else {}", condition(), side(), side());
  }
}

std::string RandomCode::condition() {
  const std::string relation = pick({"<", "<=", ">", "==", "!="});
  switch (below(16)) {
  case 0:
  case 2:
    return fmt::format("({} {} {})", condition(), pick({"&&", "||"}), condition());
  case 1:
    return fmt::format("{} {} {}", real(1), relation, real(0));
  default:
    return fmt::format("{} {} {}", number(2), relation, number(0));
  }
}

std::string RandomCode::place() {
  return pick({"x", "x", "y", "z", "*q", "shared", "p->small", "p->half", "p->whole", "array[x & 3]",
               "array[2]", "p->bytes[y & 3]"});
}

std::string RandomCode::number(unsigned depth) {
  switch (below(depth == 0 ? 3 : 12)) {
  case 0:
    return pick({"a", "b"});
  case 1:
    return pick({"0", "1", "7", "(-1)", "128", "255", "256", "300"});
  case 2:
    return place();
  case 3:
    return fmt::format("(({}){})", pick({"uint8_t", "int8_t", "unsigned", "int16_t"}), number(depth - 1));
  case 4:
    return fmt::format("({} {} ({} & 7))", number(depth - 1), pick({"<<", ">>"}), number(0));
  case 5:
    return fmt::format("((int8_t){} {} (({} & 15) + 1))", number(depth - 1), pick({"/", "%", "*"}),
                       number(0));
  case 6:
    return fmt::format(fmt::runtime(pick({"table[{} & 7]", "clamp({}, 9)", "depth({} & 15)",
                                          "__builtin_popcount({})", "__builtin_clz({} | 1)",
                                          "__builtin_bswap16({})", "__builtin_rotateleft8({}, a)"})),
                       number(depth - 1));
  case 7:
    // Floating point takes most of the solver's time, so there is little of it.
    return below(4) == 0 ? fmt::format("{}({})", pick({"truncated", "highWord"}), real(depth - 1)) : place();
  default:
    return fmt::format("({} {} {})", number(depth - 1), pick({"+", "-", "&", "&", "|", "^"}),
                       number(depth - 1));
  }
}

std::string RandomCode::real(unsigned depth) {
  switch (below(depth == 0 ? 2 : 5)) {
  case 0:
    return pick({"(float)a", "(float)b", "(float)(unsigned)b"});
  case 1:
    return pick({"0.0f", "0.5f", "(-3.25f)", "255.0f", "1e38f"});
  case 2:
    return fmt::format("__builtin_{}f({})", pick({"fabs", "floor", "ceil", "trunc"}), real(depth - 1));
  default:
    return fmt::format("({} {} {})", real(depth - 1), pick({"+", "-", "*", "/"}), real(depth - 1));
  }
}

} // namespace allele::solve
