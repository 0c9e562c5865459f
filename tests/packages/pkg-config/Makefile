# A host that finds Scoria with pkg-config. The tests copy samples/c/minimal.c here.
FLAGS = -Wall -Wextra -Wpedantic -Werror $(shell pkg-config --cflags scoria)
CFLAGS = -std=c99 $(FLAGS)

all: minimal-shared minimal-static minimal-with-rust
	pkg-config --exact-version=$(VERSION) scoria
	test -f $(shell pkg-config --variable=shaderdir scoria)/scoria.glsl
	echo '#include <scoria.hpp>' | $(CXX) -std=c++17 $(FLAGS) -fsyntax-only -xc++ -

minimal-shared: minimal.c
	$(CC) $(CFLAGS) -o $@ $^ $(shell pkg-config --libs scoria) -Wl,-rpath,$(shell pkg-config --variable=libdir scoria)

minimal-static: minimal.c
	$(CC) $(CFLAGS) -o $@ $^ $(shell pkg-config --libs scoria-static)

minimal-with-rust: minimal.c other.c libother.a
	$(CC) $(CFLAGS) -o $@ $^ $(shell pkg-config --libs scoria-static)

libother.a: other.rs
	rustc --edition=2024 --crate-type=staticlib -Clto -Dwarnings $<
