// BMP and Netpbm: a few numbers, and then the rows. What matters is how Pillow reads those, which no library follows.
#include <algorithm>
#include <array>

#include "codecs.h"

namespace shapeproof::data {
namespace {

enum BmpCompression : uint8_t { Uncompressed, Rle8, Rle4, BitFields };

/// Pillow takes only these layouts of red, green, blue and alpha.
int64_t channels_of_bit_fields(Reader& file, uint64_t bits, bool has_alpha_mask) {
  using Masks = std::array<uint64_t, 4>;
  const auto mask = [&](uint64_t index) { return file.little_endian(54 + 4 * index, 4); };
  const Masks masks{mask(0), mask(1), mask(2), bits == 32 && has_alpha_mask ? mask(3) : 0};
  const auto is_among = [&](std::initializer_list<Masks> all) { return std::ranges::count(all, masks) > 0; };
  if (bits == 16 && is_among({{0xF800, 0x7E0, 0x1F}, {0x7C00, 0x3E0, 0x1F}})) return 3;
  if (bits >= 24 && is_among({{0xFF0000, 0xFF00, 0xFF}})) return 3;
  if (bits == 32 && is_among({{0xFF000000, 0xFF0000, 0xFF00}, {0xFF000000, 0xFF00, 0xFF}})) return 3;
  if (bits == 32 && is_among({{0xFF000000, 0xFF0000, 0xFF00, 0xFF},
                              {0xFF, 0xFF00, 0xFF0000, 0xFF000000},
                              {0xFF0000, 0xFF00, 0xFF, 0xFF000000},
                              {0xFF000000, 0xFF00, 0xFF, 0xFF0000},
                              {}}))
    return 4;
  throw ir::InputError("its BMP bit fields are not ones that are read");
}

/// Pillow drops one of black and white, or in which each index is its own shade of grey.
std::string_view mode_of_palette(std::string_view palette, size_t entry_bytes) {
  const size_t colours = palette.size() / entry_bytes;
  for (size_t index = 0; index < colours; ++index) {
    const auto shade = static_cast<char>(colours == 2 ? 255 * index : index);
    if (std::ranges::count(palette.substr(index * entry_bytes, 3), shade) != 3) return "P";
  }
  return colours == 2 ? "1" : "L";
}

/// Counts the pixels of run-length encoded rows.
void require_runs(Reader& file, uint64_t at, const ImageHeader& image, bool is_4_bits) {
  enum Escape : uint8_t { EndOfRow, EndOfImage, Jump };
  const auto next = [&] { return static_cast<int64_t>(file.little_endian(at++, 1)); };
  for (int64_t pixels = 0, column = 0; pixels < image.height * image.width;) {
    const int64_t run = next();
    const int64_t code = next();
    if (run > 0) {
      const int64_t count = std::clamp<int64_t>(image.width - column, 0, run);
      pixels += count;
      column += count;
    } else if (code == EndOfRow) {
      pixels += (image.width - pixels % image.width) % image.width;
      column = 0;
    } else if (code == EndOfImage) {
      throw Refused("its rows end early");
    } else if (code == Jump) {
      pixels += next();
      pixels += next() * image.width;
      column = pixels % image.width;
    } else {
      const int64_t bytes = is_4_bits ? code / 2 : code;
      file.exactly(at, bytes);
      pixels += is_4_bits ? 2 * bytes : bytes;
      column += code;
      at += bytes + (at + bytes) % 2;
    }
  }
}

/// The next number of a Netpbm header. `at` moves past the blank that ends it.
int64_t netpbm_number(Reader& file, uint64_t& at) {
  constexpr size_t kMostDigits = 10;
  const auto next = [&] { return static_cast<unsigned char>(file.exactly(at++, 1)[0]); };
  int64_t number = 0;
  for (size_t digits = 0;;) {
    unsigned char c = next();
    if (c == '#') {
      while (c != '\n' && c != '\r') c = next();
    } else if (std::isdigit(c) && ++digits <= kMostDigits) {
      number = 10 * number + (c - '0');
    } else if (!std::isspace(c)) {
      throw ir::InputError("its Netpbm header is damaged");
    } else if (digits > 0) {
      return number;
    }
  }
}

}  // namespace

ImageHeader read_bmp(Reader& file) {
  const uint64_t header_size = file.little_endian(14, 4);
  if (std::ranges::count(std::array<uint64_t, 7>{12, 40, 52, 56, 64, 108, 124}, header_size) == 0)
    throw Refused("its BMP header is damaged");
  // The oldest header has sides of two bytes, and ends with the depth.
  const bool is_oldest = header_size == 12;
  const size_t side_bytes = is_oldest ? 2 : 4;
  const uint64_t bits = file.little_endian(20 + 2 * side_bytes, 2);
  const uint64_t compression = is_oldest ? 0 : file.little_endian(30, 4);
  const bool is_encoded = (compression == Rle8 && bits == 8) || (compression == Rle4 && bits == 4);
  if (std::ranges::count(std::array<uint64_t, 6>{1, 4, 8, 16, 24, 32}, bits) == 0 ||
      (compression != Uncompressed && compression != BitFields && !is_encoded))
    throw ir::InputError("its BMP depth or compression is not one that is read");

  // A negative height says that the top row comes first.
  const int64_t height = static_cast<int32_t>(file.little_endian(18 + side_bytes, side_bytes));
  ImageHeader image{std::abs(height), static_cast<int64_t>(file.little_endian(18, side_bytes)), "RGB"};
  if (compression == BitFields) image.mode = plain_mode(channels_of_bit_fields(file, bits, header_size >= 56));
  require_openable(image);

  uint64_t start = file.little_endian(10, 4);
  if (start == 0) throw ir::InputError("its BMP header does not say where its rows are");
  if (bits <= 8) {
    const uint64_t stated = is_oldest ? 0 : file.little_endian(46, 4);
    if (stated > 256) throw ir::InputError("its BMP palette has over 256 colours");
    const uint64_t colours = stated > 0 ? stated : uint64_t{1} << bits;
    const size_t entry_bytes = is_oldest ? 3 : 4;
    image.mode = mode_of_palette(file.up_to(14 + header_size, colours * entry_bytes), entry_bytes);
    if (start == 14 + header_size) start += colours * entry_bytes;
  }
  // Rows are padded to four bytes, and the last one's padding may be missing.
  const uint64_t row = (image.width * bits + 7) / 8;
  if (is_encoded) {
    require_runs(file, start, image, compression == Rle4);
  } else if (start + (image.height - 1) * ((row + 3) / 4 * 4) + row > file.size()) {
    throw cut_short();
  }
  return image;
}

ImageHeader read_netpbm(Reader& file) {
  const char form = file.exactly(1, 1)[0];
  const bool is_black_and_white = form == '4';
  uint64_t at = 2;
  const int64_t width = netpbm_number(file, at);
  const int64_t height = netpbm_number(file, at);
  const int64_t white = is_black_and_white ? 1 : netpbm_number(file, at);
  if (white == 0 || white > 65535) throw Refused("its Netpbm header is damaged");
  const std::string_view grey = white < 256 ? "L" : "I";
  const std::string_view mode = form == '6' ? "RGB" : grey;
  const ImageHeader image{height, width, is_black_and_white ? "1" : mode, form == '6' && white > 255};
  require_openable(image);
  const int64_t row = is_black_and_white ? (width + 7) / 8 : width * image.channels() * (white < 256 ? 1 : 2);
  if (at + row * height > file.size()) throw cut_short();
  return image;
}

}  // namespace shapeproof::data
