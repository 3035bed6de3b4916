#include "requirement.h"

#include "words.h"

namespace shapeproof::torch_build {
namespace {

constexpr std::string_view kNameCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-";

std::optional<Package> package_named(std::string_view name, bool is_capped) {
  if (name == "torch") return Package::Torch;
  if (name == "torchvision") return Package::Vision;
  if (name == "torchaudio") return Package::Audio;
  if (name == "torchtext") return Package::Text;
  // Of the second kind, the newest release takes any recent torch.
  const bool is_dependent = is_among(name, {"vllm", "sglang"}) ||
                            (is_capped && is_among(name, {"xformers", "torchdata", "functorch", "fastai"}));
  if (is_dependent) return Package::Dependent;
  const bool is_user = name.starts_with("pytorch-") ||
                       is_among(name, {"accelerate", "deepspeed", "fastai", "kornia", "lightning", "peft",
                                       "sentence-transformers", "timm", "torchmetrics", "ultralytics", "xformers"});
  return is_user ? std::optional(Package::User) : std::nullopt;
}

bool has_upper_bound(std::string_view specifier) {
  return contains(specifier, "<") || !(contains(specifier, ">") || trimmed(specifier, " *").empty());
}

std::string_view file_name_in(std::string_view url) {
  const std::string_view path = halves_of(url, '#').first;
  return path.substr(path.rfind('/') + 1);
}

/// The package that a bare link is for: by its `#egg=`, or by the name of the wheel or the repository.
std::string_view name_in_link(std::string_view url) {
  if (const size_t egg = url.find("egg="); egg != std::string_view::npos) {
    url.remove_prefix(egg + 4);
    return take(url, kNameCharacters);
  }
  if (contains(url, "/pytorch/vision")) return "torchvision";
  if (contains(url, "/pytorch/audio")) return "torchaudio";
  const std::string_view file = file_name_in(url);
  if (file.ends_with(".whl")) return halves_of(file, '-').first;
  return file.substr(0, file.find_first_of(".@")) == "pytorch" && url.starts_with("git+") ? "torch" : "";
}

}  // namespace

void Requirement::specify(std::string_view text) {
  const std::optional<Specifier> parsed = Specifier::parse(text);
  specifier = parsed.value_or(Specifier());
  if (!parsed)
    doubt = text.find_first_of("${") != std::string_view::npos ? "its version is computed"
                                                               : "it does not name a final release";
}

// A wheel's name holds its version and its host: `torch-1.11.0%2Bcu113-cp39-cp39-linux_x86_64.whl`.
void Requirement::link_to(std::string_view url) {
  const std::string file = lowered(file_name_in(url));
  const std::vector<std::string_view> fields = split(file, '-');
  const bool is_arm = file.ends_with("aarch64.whl");
  doubt = "it is installed from a link, not from an official Linux wheel";
  if (fields.size() < 5 || !contains(fields.back(), "linux") || !(is_arm || file.ends_with("x86_64.whl"))) return;
  std::string version(fields[1]);
  if (const size_t plus = version.find("%2b"); plus != std::string::npos) version.replace(plus, 3, "+");
  const Index folder = Index::at(url.substr(0, url.rfind('/', url.find('#'))), Index::Role::Links);
  if (folder.holds == Index::Holds::Variant) {
    source = folder;
  } else if (contains(version, "+") || contains(fields.back(), "manylinux")) {
    source.emplace();
  } else {
    return;
  }
  doubt.clear();
  specify("==" + version);
  machine = is_arm ? Machine::Arm : Machine::X86;
}

std::string normal_name(std::string_view name) {
  std::string normal = lowered(trimmed(name));
  std::ranges::replace_if(normal, [](char c) { return c == '_' || c == '.'; }, '-');
  return normal;
}

std::optional<Requirement> make_requirement(std::string_view name, std::string_view specifier, std::string_view link) {
  const bool is_capped = !link.empty() || has_upper_bound(specifier);
  const std::optional<Package> package = package_named(normal_name(name), is_capped);
  if (!package) return std::nullopt;
  Requirement requirement{*package, {std::string(trimmed(std::string(name).append(" ").append(specifier)))}};
  link.empty() ? requirement.specify(specifier) : requirement.link_to(link);
  return requirement;
}

std::optional<Requirement> parse_requirement(std::string_view text) {
  const auto [wanted, marker] = halves_of(trimmed(text), ';');
  std::string_view rest = trimmed(wanted);
  std::string_view name = take(rest, kNameCharacters);
  take(rest, " \t");
  if (rest.starts_with('[')) rest = trimmed(halves_of(rest, ']').second);
  std::string_view link;
  if (rest.starts_with('@')) {
    link = trimmed(rest.substr(1));
  } else if (contains(rest, "/") || trimmed(wanted).ends_with(".whl")) {
    link = trimmed(wanted);
    name = name_in_link(link);
  }
  std::optional<Requirement> requirement = make_requirement(name, rest, link);
  if (!requirement) return requirement;
  requirement->pin.text = trimmed(text);
  requirement->marker = Marker::parse(marker);
  return requirement;
}

Requirement unread(std::string text, std::string doubt) {
  return {.package = Package::Unread, .pin = {std::move(text)}, .doubt = std::move(doubt)};
}

}  // namespace shapeproof::torch_build
