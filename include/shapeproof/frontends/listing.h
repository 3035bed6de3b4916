// The files of a dataset with a folder for each class, in the order in which torchvision numbers them.
#pragma once

#include "shapeproof/frontends/images.h"

namespace shapeproof::data {

/// A column has an entry for each file.
struct ImageColumns {
  enum Status : uint8_t { Sound, FirstFault, LaterFault };

  std::vector<int64_t> modes;  ///< Places in `mode_names`.
  std::vector<int64_t> widths;
  std::vector<int64_t> heights;
  std::vector<int64_t> statuses;  ///< A faulty file has the sizes of a sound one.
  std::vector<std::string_view> mode_names;
  size_t first_fault = 0;
  size_t read = 0;  ///< Of a larger dataset, files at even distances are read, and each stands for those after it.
};

class Listing {
 public:
  static constexpr size_t kMostRead = 200'000;

  /// Nothing if a folder cannot be listed, is too large, or has a link that `may_follow` refuses.
  static std::optional<Listing> of(const std::string& root, const std::vector<std::string>& classes,
                                   const std::vector<std::string>& endings,
                                   const std::function<bool(const std::string&)>& may_follow);

  const std::vector<int64_t>& counts() const { return counts_; }
  /// For each file, the place of its class.
  std::vector<int64_t> labels() const;
  /// From the root.
  std::string path(size_t index) const;
  const std::string& root() const { return root_; }
  /// Reads the headers when it is first asked.
  const ImageColumns& images();

 private:
  class Walk;
  struct Folder {
    std::string path;
    size_t first;  ///< The index of its first file.
  };

  std::string root_;
  std::vector<int64_t> counts_;
  std::vector<Folder> folders_;
  std::vector<std::string> names_;
  std::optional<ImageColumns> images_;
};

}  // namespace shapeproof::data
