// The Linux hosts on which a requirement applies.
#pragma once

#include <bitset>

#include "specifier.h"

namespace shapeproof::torch_build {

/// Minor versions of Python 3.
constexpr int kPythons = 24;
using Pythons = std::bitset<kPythons>;

/// Those of which some patch release is admitted.
Pythons pythons_in(const Specifier& specifier);

struct Host {
  Machine machine;
  int python;
};

/// A marker, evaluated for every host. It may rest on what a host does not say, such as the kernel's release.
class Marker {
 public:
  /// Holds everywhere.
  Marker() = default;
  /// PEP 508. What is malformed may or may not hold.
  static Marker parse(std::string_view text);
  static Marker for_python(const Specifier& specifier);
  static Marker undecided() { return {Hosts(), ~Hosts()}; }
  static Marker never() { return {Hosts(), Hosts()}; }

  bool holds_on(Host host) const { return sure_[place_of(host)]; }
  bool may_hold_on(Host host) const { return possible_[place_of(host)]; }

  Marker operator&(const Marker& other) const { return {sure_ & other.sure_, possible_ & other.possible_}; }
  Marker operator|(const Marker& other) const { return {sure_ | other.sure_, possible_ | other.possible_}; }

 private:
  using Hosts = std::bitset<size_t{2} * kPythons>;
  class Parser;

  Marker(Hosts sure, Hosts possible) : sure_(sure), possible_(possible) {}
  /// From a test of a host, which gives nothing if it cannot tell.
  template <class Test>
  static Marker where(const Test& test);
  static size_t place_of(Host host) { return (host.machine == Machine::Arm ? kPythons : 0) + host.python; }

  Hosts sure_ = ~Hosts();
  Hosts possible_ = ~Hosts();
};

}  // namespace shapeproof::torch_build
