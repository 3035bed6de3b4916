#pragma once

// Abseil and protobuf add members to their classes when they see a sanitizer, but the libraries that we link to were
// built without one.
#include <absl/base/config.h>

#undef ABSL_HAVE_ADDRESS_SANITIZER
#undef ABSL_HAVE_THREAD_SANITIZER
