#include "../diagnostics/shape_listing.h"
#include "../inputs/open.h"
#include "commands.h"

namespace shapeproof {

ShapeListing list_shapes(const std::filesystem::path& path, const Declarations& flags) {
  const Input input = open_named(path, flags);
  ir::Workspace workspace(input.dims);
  const std::vector<ir::Program> cases = ir::explore(workspace, ir::Fill::Any, lowering_of(input).run);
  return input.command() ? listing_of_job(input, workspace, cases) : listing_of(path, workspace, cases);
}

}  // namespace shapeproof
