// Whole-API harness: split input, absent or failing callbacks, pause, header limit, lenient mode, the string
// helpers.
#include "http_parser.h"
#include "tape.h"
static int nth, what;
static int cb(http_parser *p) {
  if (!nth || --nth)
    return 0;
  if (what == 3) {
    http_parser_pause(p, 1);
    return 0;
  }
  return what ? what : -1;
}
static int dcb(http_parser *p, const char *, size_t) {
  return cb(p);
}
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *d, size_t n) {
  static const http_parser_settings all = {cb, dcb, dcb, dcb, dcb, cb, dcb, cb, cb, cb};
  Tape t(d, n);
  int m = t.u8(), k = t.u8();
  nth = k >> 2;
  what = k & 3;
  if ((m & 3) == 3) {
    if (m & 8) {
      http_method_str((http_method)(k % 64));
      http_status_str((http_status)(t.raw<uint16_t>() % 512));
      http_errno_name(HPE_OK);
      http_errno_description(HPE_OK);
      http_parser_version();
      return 0;
    }
    http_parser_url u;
    http_parser_url_init(&u);
    http_parser_parse_url((const char *)t.p, t.e - t.p, m & 4, &u);
    return 0;
  }
  http_parser_settings s = all;
  if (m & 4)
    http_parser_settings_init(&s);
  http_parser_set_max_header_size(m & 8 ? k : 80 * 1024);
  http_parser p = {};
  http_parser_init(&p, (http_parser_type)(m & 3));
  p.lenient_http_headers = !!(m & 16);
  while (t.more()) {
    size_t len = m & 32 ? 1 : t.e - t.p, used = http_parser_execute(&p, &s, (const char *)t.p, len);
    t.p += used;
    if (p.http_errno == HPE_PAUSED) {
      http_parser_pause(&p, 0);
      continue;
    }
    if (p.http_errno || !used)
      break;
  }
  http_should_keep_alive(&p);
  http_body_is_final(&p);
  http_parser_execute(&p, &s, nullptr, 0);
  return 0;
}
