#include "readers.h"

#include <iostream>
#include <ranges>

#include "analyzer/commands/commands.h"
#include "analyzer/diagnostics/file_check.h"
#include "analyzer/init/command_lines.h"
#include "analyzer/lsp/framing.h"
#include "analyzer/lsp/session.h"
#include "analyzer/report/formats.h"
#include "frontends/config/program_imports.h"
#include "frontends/data/formats.h"
#include "frontends/data/pickle.h"
#include "frontends/onnx/session.h"
#include "frontends/python/imports/source_text.h"
#include "frontends/python/syntax/tree.h"
#include "shapeproof/frontends/csv.h"
#include "shapeproof/frontends/data.h"
#include "shapeproof/frontends/onnx.h"
#include "shapeproof/frontends/text.h"

namespace shapeproof::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr size_t kFewCases = 4;

void expect(bool holds, const char* promise) {
  if (holds) return;
  std::cerr << "SUMMARY: broken promise: " << promise << '\n';
  std::abort();
}

/// One input can hold several files, each as `\x1C\x1C` and its name on a line, then its content. They are never
/// written to the disk. The first is the one to read.
struct Bundle {
  explicit Bundle(std::string_view input) {
    for (const auto piece : std::views::split(input, std::string_view("\x1C\x1C"))) {
      const std::string_view file(piece.begin(), piece.end());
      const std::string_view name = file.substr(0, file.find('\n'));
      if (name.empty() || name.size() == file.size() || name.find('\0') != std::string_view::npos) continue;
      if (first.empty()) first = name;
      files = files.with_text(name, std::string(file.substr(name.size() + 1)));
    }
  }

  Files files;
  fs::path first;
};

/// All that `check` does with a file, down to each format of its report.
void check_file(const Files& files, const fs::path& path, Declarations declared = {}) {
  declared.project_root = fs::current_path();
  const std::vector reports{FileCheck(files, path, std::move(declared), true).report(Edits::Skipped)};
  if (reports[0].diagnostics.empty()) return;
  for (const std::string& format : check_formats()) in_format(format, reports, {});
}

ir::DeclaredDims every_dim_of(const onnx::Graph& graph, ir::Range range) {
  ir::DeclaredDims dims{{"a", range}, {"b", range}};
  for (const onnx::ValueInfo& input : graph.inputs) {
    const std::vector<onnx::StatedDim> stated = input.dims.value_or(std::vector<onnx::StatedDim>{});
    for (size_t axis = 0; axis < stated.size(); ++axis) {
      const std::string& name = stated[axis].name;
      if (name.find_first_of(" +*") != std::string::npos) continue;
      dims[name.empty() ? input.name + "_dim" + std::to_string(axis) : name] = range;
    }
  }
  return dims;
}

/// Nearly all the time would go into solving and wording, so the ranges are narrow, and few inputs get a report.
void read_onnx(const std::string& input) {
  constexpr std::array<ir::Range, 3> kRanges{{{0, 2}, {2, 4}, {ir::kLargestSize - 1, ir::kLargestSize}}};
  const Files files = Files().with_text("model.onnx", input);
  const size_t lot = std::hash<std::string>()(input);
  const ir::DeclaredDims dims = every_dim_of(onnx::read_model(files, "model.onnx").graph, kRanges.at(lot % 3));
  if (lot % 16 == 0) return check_file(files, "model.onnx", {.dims = dims});
  ir::Workspace workspace(dims);
  ir::explore(workspace, lot % 5 == 0 ? ir::Fill::Ones : ir::Fill::Any, onnx::load(files, "model.onnx"), kFewCases);
}

/// A graph behind a config.pbtxt also goes through ONNX's own shape inference.
void read_served_onnx(const std::string& input) {
  const onnx::Session session(Files().with_text("model.onnx", input), "model.onnx");
}

void read_json(const std::string& input) {
  const config::NodePtr root = config::load(Files().with_text("a.json", input), "a.json").root;
  pipeline::recognise(root);
  const std::optional<std::string> printed = config::to_json(*root);
  if (!printed) return;
  config::to_text(*root);
  const config::NodePtr again = config::load(Files().with_text("a.json", *printed), "a.json").root;
  expect(config::same_value(*root, *again), "JSON that we print reads back the same");
}

void read_yaml(const std::string& input) {
  const Bundle bundle(input);
  if (bundle.first == Project::kFileName) {
    declarations_for("model.onnx", open_project(bundle.files, "."), {});
    return;
  }
  std::vector<std::string> overrides;
  if (bundle.files.is_file("overrides")) {
    const std::string lines = bundle.files.text("overrides");
    for (const auto line : std::views::split(lines, '\n')) overrides.emplace_back(line.begin(), line.end());
  }
  const config::NodePtr root = config::load(bundle.files, bundle.first, overrides).root;
  pipeline::recognise(root);
  if (config::to_json(*root)) config::to_text(*root);
}

void read_pbtxt(const std::string& input) {
  const Bundle bundle(input);
  if (bundle.first.extension() == ".pbtxt") check_file(bundle.files, bundle.first);
}

void read_python_syntax(const std::string& input) {
  config::imports_that_may_register(input);
  python::parse(python::source_text(input, false));
}

void run_script(const Files& files) {
  constexpr int64_t kSteps = 200'000;
  const Declarations declared;
  const pipeline::Job job{.path = "script.py",
                          .config = config::from_overrides({}).root,
                          .files = files,
                          .reach = {"script.py", fs::current_path()},
                          .scanner = declared.scanner,
                          .measured = std::make_shared<std::vector<data::Measured>>(),
                          .max_steps = kSteps};
  const Analysis analysis({pipeline::Script(files, job.path, {"."}).lowering(job), job.measured}, {}, kFewCases);
}

void read_python(const std::string& input) { run_script(Files().with_text("script.py", input)); }

/// The input is both the pattern and the text to search, read as Latin-1.
void read_regex(const std::string& input) {
  std::string codes;
  for (const char byte : input) codes += std::to_string(static_cast<unsigned char>(byte)) + ",";
  read_python("import re\ntext = bytes([" + codes + "]).decode('latin-1')\nre.split(text, text)\n");
}

void read_shell(const std::string& input) {
  const Files files = Files().with_text("run.sh", input);
  for (const launch::Command& command : launch::commands_of(files, {{"bash"}, {"run.sh"}, {"a b"}})) {
    const launch::Command again{launch::words_of(launch::spelled(command.texts()))};
    expect(again.texts() == command.texts(), "a command is read as it is spelled");
  }
}

/// A file that a checked program loads: a pickle, an array or YAML, by how it starts.
void read_opened(const std::string& input) {
  const char* script = "import yaml\nyaml.safe_load(open('input', 'rb'))\n";
  if (input.starts_with('\x80')) script = "import pickle\npickle.load(open('input', 'rb'))\n";
  if (input.starts_with('\x93')) script = "import _stored\n_stored.array_header('input')\n";
  if (input.starts_with("PK")) script = "import _stored\n_stored.array_header('input', 'x')\n";
  run_script(Files().with_text("script.py", script).with_text("input", input));
}

/// The first byte is the separator.
void read_table(const std::string& input) {
  if (!input.empty()) data::read_csv(std::string_view(input).substr(1), {.separator = input[0], .comment = '#'});
  run_script(Files().with_text("script.py", "import pandas\npandas.read_csv('input')\n").with_text("input", input));
}

void read_requirements(const std::string& input) {
  const Bundle bundle(input);
  static const std::vector<torch_build::Gpu> gpus{{"A100", 80}, {"GH200", 90, true}};
  if (torch_build::may_hold_pins(bundle.first) || torch_build::is_packaging_script(bundle.files, bundle.first))
    check_file(bundle.files, bundle.first, {.gpus = gpus});
}

void read_manifest(const Bundle& bundle) {
  data::Request request{data::Kind::Manifest, {bundle.first}, {}, 22050};
  for (const char* property : {"listed_samples", "duration_us", "stray_lines", "field:text", "sum"})
    request.columns.push_back({.name = property, .property = property, .field = "durations", .is_optional = true});
  data::Scanner({}).find(bundle.files, {"config.yaml", fs::current_path()}, request, false);
}

/// The input's first bytes pick the format, as they do for the readers themselves.
void read_data(const std::string& input) {
  data::Reader file{Bytes(input)};
  const auto starts_with_any = [&](std::initializer_list<std::string_view> signatures) {
    return std::ranges::any_of(signatures, [&](std::string_view signature) { return input.starts_with(signature); });
  };
  if (input.starts_with("\x1C\x1C")) {
    read_manifest(Bundle(input));
  } else if (input.starts_with('{')) {
    data::read_shard_index(file);
  } else if (starts_with_any({"\xFF\xD8", "\x89PNG", "GIF", "BM", "II", "MM", "P4", "P5", "P6"}) ||
             file.up_to(8, 4) == "WEBP") {
    const data::ImageHeader image = data::read_image_header(file, true);
    expect(image.height > 0 && image.width > 0 && image.channels() > 0, "an image has pixels");
  } else if (starts_with_any({"RIFF", "FORM", "fLaC", "OggS", "ID3", "\xFF"})) {
    const data::AudioHeader audio = data::read_audio_header(file);
    expect(audio.samples >= 0 && audio.channels > 0 && audio.rate > 0, "audio has a length, channels and a rate");
  } else if (input.starts_with('\x80')) {
    for (const data::StoredTensor& tensor : data::read_torch_weights(Bytes(input)).tensors)
      expect(data::count_elements(tensor.shape) >= 0, "sizes are not negative");
  } else {
    for (const data::TensorHeader& tensor :
         data::read_tensor_file(Bytes(input)) | std::views::values | std::views::join)
      expect(data::count_elements(tensor.shape) >= 0 && (!tensor.sum || tensor.sum() >= 0), "sizes are not negative");
  }
}

void read_pickle(const std::string& input) {
  for (const data::PickledTensor& tensor : data::unpickle_tensors(input))
    expect(data::count_elements(tensor.shape) >= 0 && tensor.offset >= 0, "sizes are not negative");
}

void read_readme(const std::string& input) {
  for (const auto& commands : {commands_in_readme(input), commands_in_makefile(input)}) {
    for (const CommandLine& command : commands)
      expect(!command.text.empty() && command.text.find('\n') == std::string::npos, "a command is one line");
  }
}

std::vector<std::string> messages_in(std::string_view stream, size_t bytes_per_read) {
  std::vector<std::string> messages;
  std::string received;
  for (size_t at = 0; at < stream.size(); at += bytes_per_read) {
    received += stream.substr(at, bytes_per_read);
    while (std::optional<std::string> message = lsp::take_message(received)) messages.push_back(std::move(*message));
  }
  return messages;
}

/// The notifications that edit buffers. They queue checks, but no worker is started.
void notify(lsp::Session& session, const lsp::Json& message) {
  const std::string method = message.at("method");
  if (method == "textDocument/didOpen") session.did_open(message.at("params"));
  if (method == "textDocument/didChange") session.did_change(message.at("params"));
  if (method == "textDocument/didClose") session.did_close(message.at("params"));
}

void read_lsp(const std::string& input) {
  const std::vector<std::string> messages = messages_in(input, input.size());
  expect(messages == messages_in(input, 7), "messages do not depend on how the stream is cut up");
  lsp::Outbox outbox;
  lsp::Session session({static_cast<lsp::Encoding>(input.size() % 3)}, outbox);
  // Without framing too, since most edits to a message spoil its length.
  for (const auto text : std::views::split(input, '\n')) {
    const lsp::Json message =
        lsp::Json::parse(lsp::without_lone_surrogates({text.begin(), text.end()}), nullptr, false);
    try {
      if (message.is_object()) notify(session, message);
    } catch (const lsp::Json::exception&) {
      continue;
    }
  }
}

}  // namespace

std::span<const Target> targets() {
  static constexpr auto kTargets = std::to_array<Target>({
      {"onnx", read_onnx, mutate_onnx},
      {"served-onnx", read_served_onnx, mutate_onnx},
      {"json", read_json, mutate_text},
      {"yaml", read_yaml, mutate_text},
      {"pbtxt", read_pbtxt, mutate_text},
      {"python-syntax", read_python_syntax, mutate_text},
      {"python", read_python, mutate_text},
      {"torch", read_python, mutate_text},
      {"regex", read_regex, mutate_text},
      {"opened", read_opened, mutate_text},
      {"shell", read_shell, mutate_text},
      {"csv", read_table, mutate_text},
      {"requirements", read_requirements, mutate_text},
      {"readme", read_readme, mutate_text},
      {"data", read_data},
      {"pickle", read_pickle},
      {"lsp", read_lsp, mutate_text},
  });
  return kTargets;
}

}  // namespace shapeproof::fuzz
