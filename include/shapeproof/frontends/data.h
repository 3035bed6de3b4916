// Sizes from the files that a config goes with. Only their headers are read.
#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "shapeproof/frontends/files.h"
#include "shapeproof/ir/program.h"

namespace shapeproof::data {

/// Tensors that differ only in their layer, or in their expert. A large model has tens of thousands, in a few groups.
struct WeightGroup {
  /// The name, with `*` for its first number, which is the layer's, and for a number that follows `experts`.
  std::string pattern;
  std::string dtype;
  std::vector<int64_t> shape;
  int64_t experts = 0;  ///< In each of the layers. 0 if the name has none.
  /// For each layer, a file that holds it. A tensor outside the layers counts as of layer 0.
  std::map<int64_t, std::string> files{};
};

/// A file of a checkpoint that is not as it should be.
struct Fault {
  enum class Kind : uint8_t {
    Unavailable,  ///< Not read, and nothing suggests that it is broken.
    Damaged,      ///< Not readable.
    CutShort,     ///< Its header was read all the same.
    Unsupported,  ///< We cannot read it, though transformers may.
  };

  Kind kind;
  std::string file;
  std::string reason;
};

struct Checkpoint {
  std::string name;  ///< Of the single file, or of the index.
  std::vector<WeightGroup> groups{};
  std::vector<Fault> faults{};
};

/// The weights that transformers would load with a `config.json`. Nothing if there are none.
std::optional<Checkpoint> checkpoint_beside(const Files& files, const std::filesystem::path& config);

struct ArrayHeader {
  std::string type;  ///< As NumPy describes it, such as `<f4`.
  std::vector<int64_t> shape;
  bool is_column_major;
};

/// Of the numbers in a `.npy` file, or in a member of a `.npz` file. Nothing for the latter if `member` is empty.
/// Throws ir::InputError.
std::optional<ArrayHeader> read_array_header(const Bytes& bytes, const std::string& member);

/// A value in a pickle. It may hold itself, and its text is a view of the pickle.
struct Pickled {
  enum class Type : uint8_t {
    Other,
    None,
    Bool,
    Integer,
    Float,
    Text,
    Bytes,
    Sequence,
    Dict,
    Name,
    Storage,
    Tensor,
    NumpyType,
  };

  Type type = Type::Other;
  int64_t integer = 0;      ///< Also the truth of a Bool, and the bits of a Float.
  std::string_view text{};  ///< For a Sequence or a Dict, the name of its class.
  /// A dict's keys and values take turns. A storage and a tensor have the arguments that they were made from.
  std::vector<Pickled*> items{};
};

struct Pickle {
  std::deque<Pickled> values;
  Pickled* root;
  size_t size;  ///< In bytes. Another pickle may follow.
};

/// A pickle names a class or a function that is no part of plain data or of a tensor.
struct ForeignName : ir::InputError {
  explicit ForeignName(const std::string& qualified)
      : InputError("its pickle names " + qualified + ", and only tensors in dicts and lists are read"),
        name(qualified) {}

  std::string name;
};

/// Nothing is imported or called. The few names that plain data and tensors need are recognised, and any other is
/// refused. Throws ir::InputError.
Pickle unpickle(std::string_view bytes);

struct SavedTensor {
  std::string key;   ///< Empty in a pickle.
  std::string type;  ///< As safetensors spells it, or else the name of its storage, such as `LongStorage`.
  std::vector<int64_t> shape;
  std::string device = "cpu";
};

// These throw ir::InputError.
/// The pickle in a file that `torch.save` wrote.
std::string torch_pickle_in(const Bytes& bytes);
SavedTensor saved_tensor(const Pickled& tensor);
std::vector<SavedTensor> read_safetensors(const Bytes& bytes);

}  // namespace shapeproof::data
