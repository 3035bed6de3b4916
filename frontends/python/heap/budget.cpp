#include "budget.h"

#include <exception>

namespace shapeproof::python {

void Budget::exceed(Limit limit) const {
  refuse_(limit);
  std::terminate();
}

}  // namespace shapeproof::python
