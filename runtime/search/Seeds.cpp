#include "runtime/search/Seeds.h"

#include <algorithm>
#include <cmath>

namespace allele::search {
namespace {

constexpr std::size_t kMostNearFunctions = 48;
constexpr std::size_t kMostAimedFunctions = 4;
constexpr std::size_t kMostSamples = 1 << 14;
constexpr std::size_t kLongestSample = 1 << 14;

template <class T>
void sortAndDeduplicate(std::vector<T> &items) {
  std::ranges::sort(items);
  items.erase(std::ranges::unique(items).begin(), items.end());
}

/// A format for printf nearly always has a precision, a line break or some words of its own.
bool couldBeScanned(std::string_view text) {
  const auto conversions = static_cast<std::size_t>(std::ranges::count(text, '%'));
  return text.size() > 1 && text.size() <= 5 * conversions + 2 &&
         text.find_first_of(".\n") == std::string_view::npos;
}

/// More than the one of each kind that all have.
bool hasOwn(const Constants &constants) {
  return constants.integers.size() + constants.reals.size() + constants.tokens.size() > 3;
}

} // namespace

Seeds::Seeds(const model::Program &program, const model::CallGraph &calls)
    : program_(program), calls_(calls) {
  const auto ids = program.functions.ids();
  all_ = collect(std::vector(ids.begin(), ids.end()));
  near_.rows.resize(program.callables.size());
  own_.rows.resize(program.functions.size());
  samplesOf_.rows.resize(program.callables.size());
}

Constants Seeds::collect(std::span<const model::FunctionId> functions) const {
  Constants constants{.integers = {0}, .reals = {1}, .tokens = {"a"}};
  for (const model::FunctionId id : functions) {
    const model::Function &function = program_.functions[id];
    constants.integers.insert(constants.integers.end(), function.integers.begin(), function.integers.end());
    std::ranges::copy_if(function.reals, std::back_inserter(constants.reals),
                         [](double real) { return !std::isnan(real); });
    std::ranges::copy_if(function.strings, std::back_inserter(constants.tokens),
                         [](const std::string &text) { return !text.empty(); });
  }
  sortAndDeduplicate(constants.integers);
  for (const std::int64_t integer : constants.integers)
    if (integer >= '\t' && integer <= UINT8_MAX)
      constants.tokens.emplace_back(1, static_cast<char>(integer));
  sortAndDeduplicate(constants.reals);
  sortAndDeduplicate(constants.tokens);
  std::ranges::copy_if(constants.tokens, std::back_inserter(constants.formats), couldBeScanned);
  std::ranges::copy_if(
      constants.tokens, std::back_inserter(constants.keywords),
      [](const std::string &token) { return token.size() > 1 && std::ranges::all_of(token, isInWord); });
  return constants;
}

std::string_view Seeds::pickKeyword(model::CallableId callable, Random &random) {
  const Constants &constants =
      aimed_ && !aimed_->keywords.empty() && !random.oneIn(3) ? *aimed_ : constantsNear(callable, random);
  return constants.keywords.empty() ? std::string_view() : random.pick(constants.keywords);
}

const Constants &Seeds::constantsNear(model::CallableId callable, Random &random) {
  if (hinted_ && random.oneIn(4))
    return *hinted_;
  if (aimed_ && random.oneIn(4))
    return *aimed_;
  if (!model::isSet(callable) || !model::isSet(program_.callables[callable].function) || random.oneIn(4))
    return all_;
  std::optional<Constants> &near = near_[callable];
  if (!near)
    near = collect(calls_.calleesOf(program_.callables[callable].function, kMostNearFunctions));
  // A setter has no constants of its own: what matters is what its field is compared with elsewhere.
  return hasOwn(*near) ? *near : all_;
}

void Seeds::addHint(long double number) {
  hinted_ = hinted_.value_or(collect({}));
  hinted_->reals.push_back(static_cast<double>(number));
  if (std::abs(number) <= UINT64_MAX)
    hinted_->integers.push_back(static_cast<std::int64_t>(static_cast<__int128>(number)));
  // Both lists are kept sorted.
  std::erase_if(hinted_->reals, [](double real) { return std::isnan(real); });
  sortAndDeduplicate(hinted_->integers);
  sortAndDeduplicate(hinted_->reals);
}

void Seeds::addHint(const std::string &text) {
  hinted_ = hinted_.value_or(collect({}));
  if (!text.empty())
    hinted_->tokens.push_back(text);
}

void Seeds::addToken(std::string_view token) {
  if (!token.empty() && known_.size() < kMostSamples && known_.emplace(token).second)
    all_.tokens.emplace_back(token);
}

void Seeds::addSample(std::string_view sample, model::CallableId callable) {
  if (sample.size() < 2 || sample.size() > kLongestSample || samples_.size() >= kMostSamples ||
      !known_.emplace(sample).second)
    return;
  if (model::isSet(callable))
    samplesOf_[callable].push_back(samples_.size());
  samples_.emplace_back(sample);
}

void Seeds::addOutput(std::string_view output) {
  const std::size_t index = samples_.size();
  addSample(output);
  if (samples_.size() > index)
    outputs_.push_back(index);
}

std::string_view Seeds::pickSample(model::CallableId callable, Random &random) const {
  if (!outputs_.empty() && random.oneIn(5))
    return samples_[random.pick(outputs_)];
  if (model::isSet(callable) && !samplesOf_[callable].empty() && !random.oneIn(4))
    return samples_[random.pick(samplesOf_[callable])];
  return samples_.empty() ? std::string_view() : random.pick(samples_);
}

void Seeds::setRecentWords(std::span<const sequence::Comparison> comparisons) {
  recentWords_.clear();
  for (const sequence::Comparison &comparison : comparisons)
    if (comparison.kind == sequence::ComparisonKind::Bytes && comparison.rhsSize != 0 &&
        comparison.lhsBytes() == comparison.rhsBytes())
      recentWords_.push_back(comparison.rhsBytes());
}

void Seeds::setAim(model::FunctionId function) {
  aimed_ = nullptr;
  if (!model::isSet(function))
    return;
  if (!own_[function])
    own_[function] = collect(calls_.calleesOf(function, kMostAimedFunctions));
  if (hasOwn(*own_[function]))
    aimed_ = &*own_[function];
}

} // namespace allele::search
