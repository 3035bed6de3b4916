// The primitive behind `PIL.Image.open` and `cv2.imread`.
#include "shapeproof/frontends/images.h"

#include "../context/decisions.h"
#include "../eval/operators.h"
#include "disk.h"
#include "host.h"

namespace shapeproof::python {
namespace {

data::ImageReading image_in(In in, const std::string& place, bool with_orientation) {
  try {
    const shapeproof::Bytes bytes = in.host.disk.for_sizes(place);
    in.budget.pay_for_text(bytes.view().size() / 16, Pass::Read);
    return data::read_image(bytes, with_orientation);
  } catch (const ir::InputError& error) {
    return {.fault = error.what()};
  }
}

Value image_header(In in, Args args) {
  const data::ImageReading reading = image_in(in, bytes_of(in, args[0]), is_true(in, args[1]));
  if (!reading.header && !reading.is_damaged) in.gaps.give_up("an image is not read, since " + reading.fault);
  if (!reading.header) return in.heap.make_str(reading.fault);
  const data::ImageHeader& image = *reading.header;
  return in.heap.make_sequence(in.types().tuple, {in.heap.make_str(std::string(image.mode)), Expr(image.width),
                                                  Expr(image.height), Cond(image.has_more), Cond(image.is_sideways)});
}

constexpr auto kImagePrimitives = std::to_array<Primitive>({{"image_header", 2, image_header}});

}  // namespace

std::span<const Primitive> image_primitives() { return kImagePrimitives; }

}  // namespace shapeproof::python
