#include <map>
#include <string>

class Tally {
public:
  unsigned add(const std::string &word) {
    if (word.size() > 3)
      ++longWords_;
    ++words_;
    return ++counts_[word];
  }
  // No test can make this true, so the search uses its whole budget.
  int check() const { return longWords_ > words_ ? -1 : 0; }

private:
  std::map<std::string, unsigned> counts_;
  unsigned words_ = 0, longWords_ = 0;
};
