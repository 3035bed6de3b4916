#include "image.h"

#include "../words.h"
#include "readers.h"

namespace shapeproof::torch_build {
namespace {

/// The Python of an image: `python:3.8-slim`, or what its release of Ubuntu or Debian has.
Pythons pythons_in_image(std::string_view repository, std::string_view tag) {
  static constexpr auto kReleases = std::to_array<std::pair<std::string_view, int>>({{"18.04", 6},
                                                                                     {"bionic", 6},
                                                                                     {"20.04", 8},
                                                                                     {"focal", 8},
                                                                                     {"22.04", 10},
                                                                                     {"jammy", 10},
                                                                                     {"24.04", 12},
                                                                                     {"noble", 12},
                                                                                     {"buster", 7},
                                                                                     {"bullseye", 9},
                                                                                     {"bookworm", 11},
                                                                                     {"trixie", 13}});
  const std::string_view name = repository.substr(repository.rfind('/') + 1);
  if (name == "python") return tag.starts_with("3.") ? pythons_named(tag) : Pythons();
  for (const std::string_view mark : {"python3.", "py3."}) {
    if (const size_t at = tag.find(mark); at != std::string_view::npos)
      return pythons_named(tag.substr(at + mark.size() - 2));
  }
  for (const auto& [release, python] : kReleases) {
    if (is_among(name, {"ubuntu", "debian", "cuda"}) && contains(tag, release)) return Pythons().set(python);
  }
  return {};
}

/// What an image has of torch. PyTorch's own are tagged `2.1.0-cuda11.8-cudnn8-runtime`.
std::vector<Requirement> torch_in_image(std::string_view repository, std::string_view tag) {
  constexpr Version kFirstFromWheels{2, 6, 0};
  const std::vector<std::string_view> parts = split(tag, '-');
  if (repository.ends_with("pytorch/pytorch") && parts.size() > 1 && parts[1].starts_with("cuda")) {
    std::string variant(parts[1].substr(4));
    std::erase(variant, '.');
    Requirement torch;
    torch.specify("==" + std::string(parts[0]) + "+cu" + variant);
    torch.is_from_conda = torch.specifier.exact() < kFirstFromWheels;
    return {torch, {Package::Vision}, {Package::Audio}};
  }
  const bool has_torch = contains(repository, "torch") || contains(tag, "torch") || contains(repository, "vllm") ||
                         repository.ends_with("nvidia/nemo");
  return has_torch ? std::vector<Requirement>{{.doubt = "the image's build of torch is not in the tables"}}
                   : std::vector<Requirement>{};
}

}  // namespace

Image image_named(std::string_view name) {
  const std::string_view reference = halves_of(name, '@').first;
  const std::string_view tag = halves_of(reference.substr(reference.rfind('/') + 1), ':').second;
  const std::string_view repository = trimmed(reference.substr(0, reference.size() - tag.size()), ":");
  return {pythons_in_image(repository, tag), torch_in_image(repository, tag)};
}

}  // namespace shapeproof::torch_build
