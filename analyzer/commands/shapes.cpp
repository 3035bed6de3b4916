#include "../diagnostics/shape_listing.h"
#include "../inputs/open.h"
#include "commands.h"

namespace shapeproof {

ShapeListing list_shapes(const std::filesystem::path& path, const Declarations& flags) {
  const Input input = open_named(path, flags);
  ir::Workspace workspace(input.dims);
  const std::vector<ir::Program> cases = ir::explore(workspace, ir::Fill::Any, lowering_of(input).run);
  return listing_of(path, workspace, cases);
}

}  // namespace shapeproof
