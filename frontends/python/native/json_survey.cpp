// What the records of a JSON or JSON Lines file have in common, for a file that is too long to follow row by row.
#include <nlohmann/json.hpp>
#include <ranges>
#include <set>

#include "../eval/containers.h"
#include "disk.h"
#include "host.h"

namespace shapeproof::python {
namespace {

/// All the values at one place in the records.
struct Survey {
  enum Kind : uint8_t { kNull = 1, kBool = 2, kInt = 4, kFloat = 8, kText = 16, kList = 32, kObject = 64 };
  static constexpr size_t kMaxDistinct = 4096;

  int64_t count = 0;
  uint8_t kinds = 0;
  std::set<int64_t> numbers;  ///< Its integers, or the lengths of its lists. Of many, only the outer ones stay.
  bool has_all_numbers = true;
  std::vector<std::pair<std::string, std::unique_ptr<Survey>>> parts;  ///< Its fields, or its items without a name.

  void add_number(int64_t number) {
    numbers.insert(number);
    if (numbers.size() <= kMaxDistinct) return;
    numbers.erase(std::next(numbers.begin()));
    has_all_numbers = false;
  }

  Survey& part(const std::string& name) {
    constexpr size_t kMaxFields = 256;
    const auto found =
        std::ranges::find(parts, name, [](const auto& entry) -> const std::string& { return entry.first; });
    if (found != parts.end()) return *found->second;
    if (parts.size() == kMaxFields) throw ir::InputError("its records have over 256 fields");
    return *parts.emplace_back(name, std::make_unique<Survey>()).second;
  }
};

class Surveyor final : public nlohmann::json::json_sax_t {
 public:
  const Survey& documents() const { return documents_; }

  bool null() override { return add(Survey::kNull) != nullptr; }
  bool boolean(bool /*value*/) override { return add(Survey::kBool) != nullptr; }
  bool number_integer(int64_t value) override {
    add(Survey::kInt)->add_number(value);
    return value != INT64_MIN;
  }
  bool number_unsigned(uint64_t value) override {
    return std::in_range<int64_t>(value) && number_integer(static_cast<int64_t>(value));
  }
  bool number_float(double /*value*/, const std::string& /*written*/) override {
    return add(Survey::kFloat) != nullptr;
  }
  bool string(std::string& /*text*/) override { return add(Survey::kText) != nullptr; }
  bool key(std::string& text) override {
    key_ = text;
    return true;
  }
  bool start_object(size_t /*size*/) override { return enter(Survey::kObject); }
  bool start_array(size_t /*size*/) override { return enter(Survey::kList); }
  bool end_object() override {
    open_.pop_back();
    return true;
  }
  bool end_array() override {
    open_.back().survey->add_number(open_.back().length);
    return end_object();
  }
  bool binary(binary_t& /*bytes*/) override { return false; }
  bool parse_error(size_t /*at*/, const std::string& /*token*/, const nlohmann::json::exception& /*error*/) override {
    return false;
  }

 private:
  static constexpr size_t kMaxDepth = 16;
  static constexpr size_t kMaxPlaces = 4096;

  Survey* add(Survey::Kind kind) {
    Survey* survey = &documents_;
    if (!open_.empty()) {
      ++open_.back().length;
      survey = &open_.back().survey->part(open_.back().is_list ? "" : key_);
    }
    if (survey->count++ == 0 && ++places_ > kMaxPlaces) throw ir::InputError("its records have over 4,096 fields");
    survey->kinds |= kind;
    return survey;
  }

  bool enter(Survey::Kind kind) {
    open_.push_back({add(kind), kind == Survey::kList});
    return open_.size() < kMaxDepth;
  }

  struct Open {
    Survey* survey;
    bool is_list;
    int64_t length = 0;
  };
  Survey documents_;
  std::vector<Open> open_;
  std::string key_;
  size_t places_ = 0;
};

Value described(In in, const Survey& survey) {
  const auto* parts = in.heap.make<Dict>(in.types().dict);
  for (const auto& [name, part] : survey.parts) insert(in, *parts, in.heap.make_str(name), described(in, *part));
  const int64_t least = survey.numbers.empty() ? 0 : *survey.numbers.begin();
  const int64_t greatest = survey.numbers.empty() ? 0 : *survey.numbers.rbegin();
  const bool is_dense = survey.has_all_numbers && Wide{greatest} - least + 1 == std::ssize(survey.numbers);
  return in.heap.make_sequence(
      in.types().tuple, {Expr(survey.count), Expr(survey.kinds), Expr(least), Expr(greatest), Cond(is_dense), parts});
}

/// Each line is a document, unless the whole file is one.
Value survey_json(In in, Args args) try {
  constexpr size_t kMostBytes = size_t{1} << 30;
  const shapeproof::Bytes bytes = in.host.disk.content(bytes_of(in, args[0]), in.builder);
  const std::string_view text = bytes.view();
  if (text.size() > kMostBytes) throw ir::InputError("it has over 1 GiB");
  in.budget.pay_for_text(std::min(text.size(), size_t{8} << 20), Pass::Read);
  if (Surveyor whole; nlohmann::json::sax_parse(text.begin(), text.end(), &whole))
    return described(in, whole.documents());
  Surveyor lines;
  for (const auto part : std::views::split(text, '\n')) {
    const std::string_view line(part.begin(), part.end());
    const bool is_blank = line.find_first_not_of(" \t\r") == std::string_view::npos;
    if (!is_blank && !nlohmann::json::sax_parse(line.begin(), line.end(), &lines))
      throw ir::InputError("it is neither plain JSON nor JSON Lines");
  }
  return described(in, lines.documents());
} catch (const ir::InputError& error) {
  in.gaps.give_up(shown_path(bytes_of(in, args[0])) + " is not read: " + error.what());
}

constexpr auto kJsonSurveyPrimitives = std::to_array<Primitive>({{"survey_json", 1, survey_json}});

}  // namespace

std::span<const Primitive> json_survey_primitives() { return kJsonSurveyPrimitives; }

}  // namespace shapeproof::python
