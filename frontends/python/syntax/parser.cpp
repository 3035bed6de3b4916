// Runs tree-sitter, within limits that it does not have itself.
#include <array>
#include <cstdlib>

#include "concrete.h"
#include "shapeproof/ir/program.h"

extern "C" const TSLanguage* tree_sitter_python();

namespace shapeproof::python {
namespace {

/// The grammar's scanner overruns a buffer at 384 open blocks. Each is indented further than the last, so it is enough
/// that few lines start beyond column 300.
void require_shallow_blocks(std::string_view text) {
  constexpr size_t kFarColumn = 300;
  constexpr size_t kMaxFarLines = 64;
  size_t far_lines = 0;
  size_t indent = 0;
  bool is_indenting = true;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\n' || c == '\0') {
      // The indentation runs on over a backslash.
      if (at == 0 || text[at - 1] != '\\') indent = 0;
      is_indenting = true;
    } else if (!is_indenting) {
      continue;
    } else if (c == ' ' || c == '\t') {
      indent += c == ' ' ? 1 : 8;
    } else if (c != '\\' && c != '\f' && c != '\r') {
      if (indent > kFarColumn && ++far_lines > kMaxFarLines)
        throw ir::InputError("over 64 of its lines are indented by more than 300 columns");
      is_indenting = false;
    }
  }
}

/// At each comment the scanner looks past all that follow, so lines that start with `#` become spaces. That is harmless
/// inside a string too, whose text is taken from the source, unless the line may end it or hold an f-string's field.
std::string without_comment_lines(std::string text) {
  constexpr auto kSignificant = std::to_array<std::string_view>({R"(""")", "'''", "{", "}"});
  bool is_continued = false;
  for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    const std::string_view line = std::string_view(text).substr(start, end - start);
    const auto is_in_line = [&](std::string_view part) { return line.find(part) != std::string_view::npos; };
    const size_t first = line.find_first_not_of(" \t");
    if (std::exchange(is_continued, line.ends_with('\\')) || first == std::string_view::npos) continue;
    if (line[first] == '#' && std::ranges::none_of(kSignificant, is_in_line))
      text.replace(start, line.size(), line.size(), ' ');
  }
  return text;
}

void* or_throw(void* memory, size_t size) { return memory || size == 0 ? memory : throw std::bad_alloc(); }

/// tree-sitter would abort when memory runs out. Its frames have nothing to clean up, so an exception can pass them.
bool throw_on_lack_of_memory() {
  ts_set_allocator([](size_t size) { return or_throw(std::malloc(size), size); },
                   [](size_t count, size_t size) { return or_throw(std::calloc(count, size), count * size); },
                   [](void* old, size_t size) { return or_throw(std::realloc(old, size), size); }, std::free);
  return true;
}

/// Recovering from errors and looking past comments both take more than linear time, so the work is counted.
struct MeteredParse {
  static constexpr size_t kChunk = 1024;
  // In chunks read. The parser reports each hundred of its steps, which take about as long as four of those.
  static constexpr int64_t kHundredSteps = 4;
  static constexpr int64_t kBudget = 120'000;
  static constexpr int64_t kBudgetAfterError = 2'000;

  std::string_view text;
  int64_t left = kBudget;
  size_t reached = 0;  ///< Before any error.
  bool has_error = false;

  static const char* read(void* payload, uint32_t offset, TSPoint /*place*/, uint32_t* size) {
    auto& self = *static_cast<MeteredParse*>(payload);
    const std::string_view chunk = --self.left < 0 || offset > self.text.size() ? "" : self.text.substr(offset, kChunk);
    *size = static_cast<uint32_t>(chunk.size());
    return chunk.data();  // NOLINT(bugprone-suspicious-stringview-data-usage): its size goes with it.
  }

  static bool should_stop(TSParseState* state) {
    auto& self = *static_cast<MeteredParse*>(state->payload);
    if (!self.has_error) self.reached = state->current_byte_offset;
    if (state->has_error && !std::exchange(self.has_error, true)) self.left = std::min(self.left, kBudgetAfterError);
    self.left -= kHundredSteps;
    return self.left < 0;
  }

  TSTree* run() {
    [[maybe_unused]] static const bool is_set_up = throw_on_lack_of_memory();
    // After an exception it is in no state to be deleted.
    TSParser* parser = ts_parser_new();
    ts_parser_set_language(parser, tree_sitter_python());
    TSTree* tree =
        ts_parser_parse_with_options(parser, nullptr, {this, read, TSInputEncodingUTF8, nullptr}, {this, should_stop});
    ts_parser_delete(parser);
    return tree;
  }
};

/// The innermost place where parsing went wrong.
TSNode first_error(TSNode node) {
  TSTreeCursor cursor = ts_tree_cursor_new(node);
  for (bool more = ts_tree_cursor_goto_first_child(&cursor); more;) {
    const TSNode child = ts_tree_cursor_current_node(&cursor);
    if (ts_node_has_error(child)) node = child;
    more =
        ts_node_has_error(child) ? ts_tree_cursor_goto_first_child(&cursor) : ts_tree_cursor_goto_next_sibling(&cursor);
  }
  ts_tree_cursor_delete(&cursor);
  return node;
}

}  // namespace

Node parse(const std::string& text, Annotations annotations) {
  require_shallow_blocks(text);
  const std::string parsed = without_comment_lines(text);
  MeteredParse meter{parsed};
  const std::unique_ptr<TSTree, decltype(&ts_tree_delete)> tree(meter.run(), ts_tree_delete);
  if (meter.left < 0) {
    const size_t line = std::ranges::count(meter.text.substr(0, meter.reached), '\n') + 1;
    if (meter.has_error) throw SyntaxError(line, "this is not valid Python", "near line ");
    throw ir::InputError("line " + std::to_string(line) + ": it is too long to parse any further");
  }
  const TSNode root = ts_tree_root_node(tree.get());
  if (ts_node_has_error(root)) Concrete(first_error(root), text).refuse("this is not valid Python");
  const Concrete module(root, text);
  require_valid(module);
  const bool skips = annotations == Annotations::Skipped || defers_annotations(module);
  return convert_block(skips ? module.without_annotations() : module);
}

}  // namespace shapeproof::python
