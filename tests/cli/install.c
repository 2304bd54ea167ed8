#include "support/expect.h"

// A sanitised build is not one that anyone installs.
#ifndef __SANITIZE_ADDRESS__
TestSuite(install, SANDBOXED);

Test(install, from_the_archive_it_masters_renders_embeds_and_uninstalls) {
  expect_status(shell("unset MAKEFLAGS; make -C '%s' dist BUILD=$PWD/dist && tar xzf dist/*.tar.gz "
                      "&& make -j2 -C earshot-*/ install CFLAGS=-O0 PREFIX=$PWD/usr && "
                      "cp -r earshot-*/recipes earshot-*/examples . && mv earshot-*/ moved && "
                      "usr/bin/earshot synth recipes -o artifacts/demo && "
                      "usr/bin/earshot master artifacts/demo -o shipped --format flac && "
                      "usr/bin/earshot render recipes/scenarios/menu.json -o menu.wav",
                      in_checkout("")),
                0);
  expect_at_least(reference_lufs(read_clip("menu.wav")), -40);
  cr_expect_str_eq(
      shell("for library in usr/lib/*.so; do nm -D --defined-only $library; done | grep -v ' "
            "earshot_'; nm -g --defined-only usr/lib/*.a | grep ' [A-Z] ' | grep -v ' earshot_'")
          .out,
      "");
  expect_status(
      shell("readelf -d usr/lib/libearshot.so | grep -q 'soname.*libearshot.so.0' && ! ldd "
            "usr/lib/*.so | grep SDL && ! ldd usr/lib/libearshot-runtime.so | grep fftw &&"
            "test -f usr/share/man/man1/earshot.1 && [ $(wc -l <examples/game.c) -lt 60 ]"),
      0);
  // In C on the sources with the full library, and in C++ on the mastered ones with the runtime.
  ran run = shell(
      "export PKG_CONFIG_PATH=$PWD/usr/lib/pkgconfig LD_LIBRARY_PATH=$PWD/usr/lib; cc -Wall "
      "-Werror examples/game.c $(pkg-config --cflags --libs earshot) -o full &&"
      "c++ -Wall -Werror -x c++ examples/game.c $(pkg-config --cflags --libs earshot-runtime) -o "
      "runtime && ./full artifacts/demo >a.raw && ./runtime shipped >b.raw &&"
      "cmp a.raw b.raw && ./runtime artifacts/demo >c.raw");
  expect_failure(run, 0, "the runtime library cannot master");
  size_t size;
  const void *bytes = read_bytes("a.raw", &size);
  expect_between(
      reference_lufs(keep(earshot_clip_create(
          &(earshot_clip_info){.rate = 48000, .channels = 2, .frames = size / 8}, bytes, NULL))),
      -40, -15);
  cr_expect_str_eq(
      shell("bash -c '. usr/share/bash-completion/completions/earshot; COMP_WORDS=(earshot master "
            "--format o); COMP_CWORD=3; _earshot earshot; echo ${COMPREPLY[*]}'")
          .out,
      "ogg opus\n");
  cr_expect_str_eq(
      shell("unset MAKEFLAGS; make -s -C moved uninstall PREFIX=$PWD/usr; find usr ! -type d").out,
      "");
}
#endif
