// Codecs bring a dozen other libraries with them, and few checks need one, so they are loaded on first use.
// packaging/bundle.py lists them too.
#pragma once

#include <dlfcn.h>

#include <stdexcept>

namespace shapeproof::data {

/// Stays loaded. A failure is one of the installation and not of any input, so it throws std::runtime_error.
class SharedLibrary {
 public:
  explicit SharedLibrary(const char* soname) : handle_(found(dlopen(soname, RTLD_NOW))) {}

 protected:
  template <class Function>
  Function* function(const char* name) const {
    return reinterpret_cast<Function*>(found(dlsym(handle_, name)));
  }

 private:
  static void* found(void* address) { return address ? address : throw std::runtime_error(dlerror()); }

  void* handle_;
};

/// In a class derived from SharedLibrary, a member with the name and the type of one of the library's functions.
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name that is being declared
#define SHAPEPROOF_IMPORT(name) decltype(::name)* const name = function<decltype(::name)>(#name)

}  // namespace shapeproof::data
