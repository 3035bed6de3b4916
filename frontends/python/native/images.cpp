// The primitives behind `PIL.Image.open`, `cv2.imread` and `ImageFolder`.
#include "shapeproof/frontends/images.h"

#include "../context/decisions.h"
#include "../eval/iteration.h"
#include "../eval/numbers.h"
#include "../eval/operators.h"
#include "disk.h"
#include "host.h"
#include "shapeproof/solver/lookup.h"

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

std::vector<std::string> names_among(In in, Value texts) {
  std::vector<std::string> names;
  for (const Value text : collect(in, texts)) names.push_back(bytes_of(in, text));
  return names;
}

Value list_classes(In in, Args args) {
  const std::optional<size_t> number =
      in.host.disk.list_classes(bytes_of(in, args[0]), names_among(in, args[1]), names_among(in, args[2]));
  if (!number) return {};
  std::vector<Value> counts;
  for (const int64_t count : in.host.disk.listing(*number).counts()) counts.emplace_back(Expr(count));
  return in.heap.make_sequence(in.types().tuple, {Expr(static_cast<int64_t>(*number)),
                                                  in.heap.make_sequence(in.types().list, std::move(counts))});
}

data::Listing& listing_in(In in, Value number) { return in.host.disk.listing(fix(in, index_of(in, number))); }

Expr entry_in(In in, const std::vector<int64_t>& column, Expr index) {
  if (index.is_constant()) return column.at(index.offset());
  in.budget.spend(std::ssize(column) / 256);
  return lookup(column, index);
}

Value listed_label(In in, Args args) { return entry_in(in, listing_in(in, args[0]).labels(), index_of(in, args[1])); }

Value listed_path(In in, Args args) {
  return in.heap.make_str(listing_in(in, args[0]).path(fix(in, index_of(in, args[1]))));
}

Value listed_image(In in, Args args) {
  data::Listing& listing = listing_in(in, args[0]);
  const data::ImageColumns& images = listing.images();
  const Expr index = index_of(in, args[1]);
  const std::vector<std::string> known = names_among(in, args[2]);
  std::vector<int64_t> modes = images.modes;
  std::vector<int64_t> numbers;
  numbers.reserve(images.mode_names.size());
  for (const std::string_view name : images.mode_names)
    numbers.push_back(std::ranges::find(known, name) - known.begin());
  for (int64_t& mode : modes) mode = numbers[mode];
  if (images.read < modes.size())
    in.gaps.give_up("only " + std::to_string(images.read) + " images in " + shown_path(listing.root()) + " are read");
  return in.heap.make_sequence(in.types().tuple,
                               {entry_in(in, modes, index), entry_in(in, images.widths, index),
                                entry_in(in, images.heights, index), entry_in(in, images.statuses, index),
                                in.heap.make_str(listing.root() + '/' + listing.path(images.first_fault))});
}

constexpr auto kImagePrimitives = std::to_array<Primitive>({
    {"image_header", 2, image_header},
    {"list_classes", 3, list_classes},
    {"listed_image", 3, listed_image},
    {"listed_label", 2, listed_label},
    {"listed_path", 2, listed_path},
});

}  // namespace

std::span<const Primitive> image_primitives() { return kImagePrimitives; }

}  // namespace shapeproof::python
