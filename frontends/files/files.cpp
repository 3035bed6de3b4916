#include "shapeproof/frontends/files.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "shapeproof/frontends/paths.h"
#include "shapeproof/frontends/text.h"
#include "shapeproof/ir/program.h"

namespace shapeproof {
namespace {

namespace fs = std::filesystem;

// A mapped file that is cut short while it is read raises SIGBUS, so what people edit is copied.
constexpr size_t kLargestCopied = size_t{8} << 20;

ir::InputError failure(const char* action, int error = errno) {
  return ir::InputError{std::string("cannot ") + action + " it: " + std::strerror(error)};
}

std::string copy_of(int descriptor, size_t size) {
  std::string bytes(size, '\0');
  size_t done = 0;
  for (ssize_t count = 1; done < size && count != 0; done += count) {
    count = read(descriptor, bytes.data() + done, size - done);
    if (count < 0) throw failure("read");
  }
  bytes.resize(done);
  return bytes;
}

/// Each link on the way to a file may change, and so may the file.
std::vector<fs::path> places_behind(const fs::path& path) {
  std::vector<fs::path> places = config::links_on(path);
  places.push_back(config::real_path(path));
  return places;
}

/// The entry for a place, or for the nearest folder above it.
template <class Table>
auto find_covering(const Table& table, fs::path place) {
  while (!table.contains(place) && place.has_relative_path()) place = place.parent_path();
  return table.find(place);
}

}  // namespace

Bytes::Bytes(std::string bytes) {
  auto owner = std::make_shared<const std::string>(std::move(bytes));
  view_ = *owner;
  owner_ = std::move(owner);
}

Bytes Bytes::from_disk(const fs::path& path) {
  // Opening a FIFO must not wait for a writer.
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (descriptor < 0) throw failure("open");
  const std::shared_ptr<void> closer(nullptr, [descriptor](void*) { close(descriptor); });
  struct stat status{};
  if (fstat(descriptor, &status) != 0 || !S_ISREG(status.st_mode))
    throw ir::InputError(S_ISDIR(status.st_mode) ? "it is a folder, not a file" : "it is not a regular file");
  const auto size = static_cast<size_t>(status.st_size);
  if (size <= kLargestCopied) return Bytes(copy_of(descriptor, size));
  void* data = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  if (data == MAP_FAILED) throw failure("map");
  return {std::shared_ptr<void>(data, [size](void* start) { munmap(start, size); }),
          {static_cast<const char*>(data), size}};
}

Files Files::with(StandIns stand_ins) const {
  if (stand_ins_) stand_ins.insert(stand_ins_->begin(), stand_ins_->end());
  Files result = *this;
  result.stand_ins_ = std::make_shared<const StandIns>(std::move(stand_ins));
  return result;
}

Files Files::with_text(const fs::path& path, std::string text) const {
  const Loader loader = [bytes = Bytes(std::move(text))] { return bytes; };
  return with({{config::place_of(path), loader}, {config::real_path(path), loader}});
}

Files Files::within(config::Bounds bounds) const {
  Files result = *this;
  result.bounds_ = std::make_shared<const config::Bounds>(std::move(bounds));
  return result;
}

Files Files::for_sizes() const {
  Files result = *this;
  result.needed_ = config::Access::Sizes;
  return result;
}

Files Files::for_program() const {
  config::Bounds bounds = bounds_ ? *bounds_ : config::Bounds{};
  bounds.asker = config::Asker::Program;
  return within(std::move(bounds)).for_sizes();
}

config::Access Files::access(const fs::path& path) const {
  return bounds_ && !stand_in(path) ? bounds_->access(path) : config::Access::Text;
}

std::string Files::refusal(const fs::path& path) const {
  if (!bounds_ || stand_in(path)) return "";
  if (!bounds_->admit(path))
    return config::real_path(path).empty() ? "its links cannot be followed to an end"
                                           : std::string("it leads outside the project") + config::kHowToAllow;
  if (bounds_->access(path) >= needed_) return "";
  const char* route =
      config::links_on(path).empty() ? "it is a hidden or ignored file" : "it leads to an untracked file";
  return std::string(route) + ", which may hold secrets" + config::kHowToAllow;
}

Files Files::watched() const {
  Files result = *this;
  result.logs_.push_back(std::make_shared<Log>());
  return result;
}

bool Files::depends_on(const fs::path& place) const {
  const auto next = consulted().lower_bound(place);
  return find_covering(consulted(), place) != consulted().end() ||
         (next != consulted().end() && config::is_within(*next, place));
}

void Files::note_opened(const fs::path& path) const {
  for (const auto& log : logs_) {
    if (needed_ == config::Access::Text) log->texts.insert(config::real_path(path));
    log->opened.insert(path);
  }
}

const Files::Loader* Files::stand_in(const fs::path& path) const {
  if (!stand_ins_ && logs_.empty()) return nullptr;
  const std::vector<fs::path> places = places_behind(path);
  for (const auto& log : logs_) log->consulted.insert(places.begin(), places.end());
  if (!stand_ins_) return nullptr;
  for (const fs::path& place : places) {
    const auto found = find_covering(*stand_ins_, place);
    if (found != stand_ins_->end() && (found->first == place || !found->second)) return &found->second;
  }
  return nullptr;
}

std::vector<fs::path> Files::stand_ins_under(const fs::path& folder) const {
  std::vector<fs::path> found;
  if (!stand_ins_) return found;
  const fs::path real = config::real_path(folder);
  for (auto at = stand_ins_->upper_bound(real); at != stand_ins_->end() && config::is_within(at->first, real); ++at) {
    if (at->second) found.push_back(at->first.lexically_relative(real));
  }
  return found;
}

bool Files::is_file(const fs::path& path) const {
  std::error_code ignored;
  const Loader* loader = stand_in(path);
  return loader ? static_cast<bool>(*loader) : fs::is_regular_file(path, ignored);
}

bool Files::is_folder(const fs::path& path) const {
  std::error_code ignored;
  return (!stand_in(path) && fs::is_directory(path, ignored)) || !stand_ins_under(path).empty();
}

std::set<fs::path> Files::entries_of(const fs::path& folder) const {
  stand_in(folder);
  std::set<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator at(folder.empty() ? "." : folder, error); !error && at != fs::directory_iterator();
       at.increment(error))
    paths.insert(folder / at->path().filename());
  for (const fs::path& inside : stand_ins_under(folder)) paths.insert(folder / *inside.begin());
  return paths;
}

std::vector<fs::path> Files::list(const fs::path& folder) const {
  std::vector<fs::path> files;
  std::ranges::copy_if(entries_of(folder), std::back_inserter(files),
                       [&](const fs::path& path) { return is_file(path); });
  return files;
}

std::vector<fs::path> Files::list_folders(const fs::path& folder) const {
  std::vector<fs::path> folders;
  const auto has_files = [](const Files& files, const fs::path& path) {
    return std::ranges::any_of(files.entries_of(path), [&](const fs::path& entry) { return files.is_file(entry); });
  };
  std::ranges::copy_if(entries_of(folder), std::back_inserter(folders), [&](const fs::path& path) {
    // An earlier revision lacks a new folder's files, but the folder itself is still on the disk.
    return is_folder(path) && (has_files(*this, path) || !has_files(Files(), path));
  });
  return folders;
}

config::Bounds Files::bounds_for(const fs::path& file) const {
  return (bounds_ ? *bounds_ : config::Bounds{}).around(file, {});
}

bool Files::is_on_disk(const fs::path& path) const {
  note_opened(path);
  return !stand_in(path) && is_file(path) && refusal(path).empty();
}

Bytes Files::bytes(const fs::path& path) const {
  note_opened(path);
  const Loader* loader = stand_in(path);
  if (loader && !*loader) throw failure("open", ENOENT);
  if (loader) return (*loader)();
  if (const std::string cause = refusal(path); !cause.empty()) throw ir::InputError(cause);
  return Bytes::from_disk(path);
}

std::string Files::text(const fs::path& path) const { return config::decode_text(bytes(path).view()); }

}  // namespace shapeproof
