# All that the build needs, for a Linux that is not Debian 12. docs/installing.md has the commands.
name: muster
channels:
  - conda-forge
dependencies:
  - cmake>=3.25
  - ninja
  - c-compiler
  - cxx-compiler
  - antlr=4.13.1
  - antlr-cpp-runtime=4.13.1
  - llvmdev=19
  - zlib
  - cli11
  - cmark-gfm
  - fast_float
  - fmt
  - gmp
  - libiconv
  - libutf8proc
  - nlohmann_json
  - xxhash
  - python>=3.10
  - numpy
  - pip
  - setuptools
  - wheel
