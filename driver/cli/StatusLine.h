#pragma once

#include <unistd.h>

#include <iostream>
#include <string_view>

namespace allele::cli {

/// Says on a terminal what is going on, for as long as it lives.
class StatusLine {
public:
  explicit StatusLine(std::string_view text) { show(text); }
  ~StatusLine() { show(""); }

private:
  static void show(std::string_view text) {
    if (isatty(STDERR_FILENO) != 0)
      std::cerr << "\r\033[K" << text;
  }
};

} // namespace allele::cli
