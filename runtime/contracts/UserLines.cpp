#include "runtime/contracts/UserLines.h"

#include <sstream>
#include <stdexcept>

namespace allele::contracts {

void readUserLines(std::string_view text, const std::string &fileName, std::string_view versionLine,
                   const std::function<void(const std::string &line, const std::string &place)> &read) {
  std::istringstream stream{std::string(text)};
  std::size_t number = 0;
  for (std::string line; std::getline(stream, line);) {
    const std::string place = fileName + ':' + std::to_string(++number) + ": ";
    line.erase(line.find_last_not_of(" \t") + 1);
    if (line.starts_with(versionLine.substr(0, versionLine.size() - 1)) && line != versionLine)
      throw std::runtime_error(place + "a later version of Allele wrote this file");
    try {
      read(line, place);
    } catch (const std::invalid_argument &error) {
      throw std::runtime_error(place + error.what());
    }
  }
}

} // namespace allele::contracts
