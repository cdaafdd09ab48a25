// Input decoder shared by the *_api harnesses. Strings live until the run ends.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <string>
struct Tape {
  const uint8_t *p, *e;
  std::deque<std::string> keep;
  Tape(const uint8_t *d, size_t n) : p(d), e(d + n) {}
  bool more() const { return p < e; }
  int u8() { return p < e ? *p++ : 0; }
  int i8() { return (int8_t)u8(); }
  bool b() { return u8() & 1; }
  template <class T>
  T raw() {
    T v{};
    size_t n = e - p < (long)sizeof v ? e - p : sizeof v;
    memcpy(&v, p, n);
    p += n;
    return v;
  }
  const std::string &str(int end = 0) {
    const uint8_t *s = p;
    while (p < e && *p != end)
      p++;
    keep.emplace_back((const char *)s, p - s);
    if (p < e)
      p++;
    return keep.back();
  }
  const char *s() { return str().c_str(); }
  const char *sn() {
    if (p < e && *p == 0xff) {
      p++;
      return nullptr;
    }
    return s();
  } // may be NULL
};
