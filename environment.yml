# The toolchain and libraries. `./dev` creates this environment under .deps/.
# Z3 is pinned exactly: verdicts rest on its work counts, which change between releases.
channels:
  - conda-forge
dependencies:
  - ccache=4.14
  # For its built-in headers, which clang-tidy needs.
  - clang-22=22.1
  - clang-format=22.1.0
  - clang-tools=22.1.0
  - cli11=2.7.2
  - cmake=4.4
  - doctest=2.5.2
  - fmt=12.2.0
  - giflib=6.1
  - gmp=6.3
  - gxx=14.4
  - libiconv=1.18
  - libjpeg-turbo=3
  - libonnx=1.22.0
  - libpng=1.6
  - libprotobuf=7.35.1
  - libsndfile=1.2.2
  - libtiff=4.7
  - libutf8proc=2.11
  - libwebp-base=1.6
  - libz3=5.1.0
  - mimalloc=3.4
  - miniz=3.1
  - mpg123=1.33
  - ninja=1.13
  - nlohmann_json=3.12.0
  # For the VS Code extension.
  - nodejs=24
  - pcre2=10.47
  # Pinned exactly: its standard library is compiled in, and models/ amends some of that.
  - python=3.12.15
  # An old glibc to link against, so that the wheel runs on old clusters.
  - sysroot_linux-64=2.28
  - tomlplusplus=3.3
  - yaml-cpp=0.8
