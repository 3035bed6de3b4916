#include "replace_file.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>
#include <system_error>

#include "descriptor.h"

namespace shapeproof {

void replace_file(const std::filesystem::path& path, std::string_view bytes) {
  const std::filesystem::path real = std::filesystem::canonical(path);
  // In the same folder, since a rename cannot cross file systems.
  std::string draft = real.parent_path() / ".shapeproof-XXXXXX";
  struct stat status{};
  // The rename would get round a file that is read-only.
  const bool may_write = stat(real.c_str(), &status) == 0 && access(real.c_str(), W_OK) == 0;
  const Descriptor file(may_write ? mkstemp(draft.data()) : -1);
  if (!file) throw std::system_error(errno, std::generic_category());
  // Only root can give a file away, and only root has to.
  const bool has_owner = fchown(file.get(), status.st_uid, status.st_gid) == 0 || geteuid() != 0;
  if (has_owner && fchmod(file.get(), status.st_mode) == 0 && write_all(file.get(), bytes) && fsync(file.get()) == 0 &&
      rename(draft.c_str(), real.c_str()) == 0)
    return;
  const int error = errno;
  unlink(draft.c_str());
  throw std::system_error(error, std::generic_category());
}

}  // namespace shapeproof
