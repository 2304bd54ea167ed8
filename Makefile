# Nothing here asks pkg-config or the compiler anything until a recipe runs, so `make deps TARGET`
# works on a machine that had neither when make started.
BUILD ?= build
PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
CFLAGS ?= -O3 -g
AUDIO ?= $(DEMO)
DEMO := artifacts/demo
MAKEFLAGS += --no-builtin-rules --no-print-directory
VERSION := $(shell sed -n 's/.*define EARSHOT_VERSION "\(.*\)"/\1/p' include/earshot/api.h)

BUILD_PACKAGES := gcc libc6-dev binutils pkg-config libsndfile1-dev libvorbis-dev libogg-dev \
  libmpg123-dev libsoxr-dev libebur128-dev libfftw3-dev libjansson-dev libflac-dev libopus-dev \
  libxxhash-dev libsdl2-dev
TEST_PACKAGES := libcriterion-dev g++ git tmux pulseaudio pulseaudio-utils ffmpeg chromium
LINT_PACKAGES := clang-format clang-tidy cppcheck shellcheck mandoc eslint node-typescript
BENCH_PACKAGES := ffmpeg loudgain pulseaudio pulseaudio-utils libopenal-dev
wanted = $(if $(filter $1,$(MAKECMDGOALS)),$2)
PACKAGES := $(BUILD_PACKAGES) $(call wanted,test sanitize lint,$(TEST_PACKAGES)) \
  $(call wanted,lint,$(LINT_PACKAGES)) $(call wanted,bench lint,$(BENCH_PACKAGES)) \
  $(call wanted,fuzz,clang libclang-rt-dev)
AFTER_DEPS := $(call wanted,deps,deps)

RUNTIME_MODULES := sndfile vorbis vorbisfile vorbisenc ogg opus flac libmpg123 soxr jansson
MODULES := $(RUNTIME_MODULES) libebur128 fftw3f
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
  -Wformat=2 -Wcast-qual -Wundef -Wvla -Wwrite-strings -Wno-format-truncation \
  -Wno-unknown-warning-option
# Without contraction, every instruction set rounds alike.
LANGUAGE := -std=c17 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -Iinclude -Isrc -ffp-contract=off \
  -fno-math-errno -pthread
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) -fPIC -fvisibility=hidden -MMD -MP $(CPPFLAGS) $(CFLAGS) \
  $$(pkg-config --cflags $(MODULES) sdl2)
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -pthread
LIBRARIES = $$(pkg-config --libs $(MODULES)) -lm

LEVELS := baseline $(if $(filter x86_64,$(shell uname -m)),avx2 avx512)
FLAGS_avx2 := -mavx2
FLAGS_avx512 := -mavx512f -mavx512bw -mavx512dq -mavx512vl

objects = $(patsubst %.c,$(BUILD)/%.o,$(wildcard $(1:%=%/*.c)))
KERNELS := $(foreach level,$(LEVELS),$(patsubst %.o,%.$(level).o,$(call objects,src/dsp/vector)))
RUNTIME := $(call objects,$(addprefix src/,base dsp schema codec mix cue bank engine director probe)) \
  $(BUILD)/src/master/profile.o $(BUILD)/embedded_presets.o $(KERNELS)
RUNTIME_LIBRARY := $(RUNTIME) $(call objects,src/bank/runtime)
LIBRARY := $(sort $(RUNTIME) $(call objects,src/analysis src/master src/bank/full))
TOOLS := $(call objects,$(addprefix src/,synth scenario batch check review device)) $(BUILD)/embedded_pages.o
CLI := $(call objects,src/cli src/cli/play)
SUPPORT := $(call objects,tests/support)
TESTS := $(call objects,$(filter-out tests/support tests/bench tests/fuzz tests/threads,$(wildcard tests/*)))
THREAD_TESTS := $(patsubst %.o,%,$(call objects,tests/threads))
BENCH := $(call objects,tests/bench)

.PHONY: all deps test thread-test sanitize lint fuzz format bench demo audio-preview audio-check \
  install uninstall dist clean
.DELETE_ON_ERROR:
.SECONDARY:

NAMES := earshot earshot-runtime
SO := so.$(firstword $(subst ., ,$(VERSION)))

all: $(BUILD)/earshot $(NAMES:%=$(BUILD)/lib%.a) $(NAMES:%=$(BUILD)/lib%.so)

deps:
	@scripts/deps $(PACKAGES)

$(BUILD)/%.o: %.c | $(AFTER_DEPS)
	@mkdir -p $(@D)
	@echo "  cc $<"
	@$(COMPILE) -c $< -o $@

define kernel_rule
$(BUILD)/%.$1.o: %.c | $(AFTER_DEPS)
	@mkdir -p $$(@D)
	@echo "  cc $$< ($1)"
	@$$(COMPILE) $$(FLAGS_$1) -DLEVEL=$1 -c $$< -o $$@
endef
$(foreach level,$(LEVELS),$(eval $(call kernel_rule,$(level))))

$(BUILD)/embedded_presets.o: $(wildcard presets/*.json)
$(BUILD)/embedded_pages.o: $(wildcard src/review/web/*)
$(BUILD)/embedded_%.o: | $(AFTER_DEPS)
	@mkdir -p $(@D)
	@scripts/embed embedded_$* $(filter presets/% src/review/web/%,$^) >$(@:.o=.c)
	@$(COMPILE) -c $(@:.o=.c) -o $@

$(BUILD)/libearshot.a $(BUILD)/libearshot.so: $(LIBRARY)
$(BUILD)/libearshot-runtime.a $(BUILD)/libearshot-runtime.so: $(RUNTIME_LIBRARY)
$(BUILD)/libearshot-runtime.so: LIBRARIES = $$(pkg-config --libs $(RUNTIME_MODULES)) -lm

$(BUILD)/lib%.so:
	@$(LINK) -shared -Wl,-z,defs,-soname,lib$*.$(SO),--version-script,src/exports.map $^ $(LIBRARIES) -o $(@D)/lib$*.$(SO)
	@ln -sf lib$*.$(SO) $@

# One object whose internal names are local, so that they cannot clash with a game's.
$(BUILD)/lib%.a:
	@$(LD) -r $^ -o $(@:.a=.o)
	@objcopy --localize-hidden $(@:.a=.o)
	@$(AR) rcsD $@ $(@:.a=.o)

$(BUILD)/earshot $(BUILD)/run-tests $(BUILD)/run-bench $(THREAD_TESTS): LIBRARIES += -lxxhash -ldl

$(BUILD)/earshot: $(CLI) $(TOOLS) $(LIBRARY)
	@echo "  ld $@"
	@$(LINK) $^ $(LIBRARIES) -o $@

$(BUILD)/tests/%.o: WARNINGS := -Wall -Wextra -Wno-format-truncation -Wno-unknown-warning-option
$(BUILD)/tests/%.o: LANGUAGE += -Itests -DEARSHOT_PROGRAM='"$(BUILD)/earshot"'

$(BUILD)/run-tests: $(TESTS) $(SUPPORT) $(TOOLS) $(LIBRARY)
	@$(LINK) $^ $(LIBRARIES) $$(pkg-config --libs criterion) \
	  -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=rename -o $@

$(THREAD_TESTS): %: %.o $(SUPPORT) $(TOOLS) $(LIBRARY)
	@$(LINK) $^ $(LIBRARIES) -o $@

$(BUILD)/run-bench: $(BENCH) $(SUPPORT) $(TOOLS) $(LIBRARY)
	@$(LINK) $^ $(LIBRARIES) $$(pkg-config --libs openal) -o $@

test: all $(BUILD)/run-tests thread-test
	$(BUILD)/run-tests --timeout 600 $(if $(FILTER),--filter '$(FILTER)')

thread-test: $(THREAD_TESTS)
	@for program in $^; do $$program || exit; done

sanitize: | $(AFTER_DEPS)
	ASAN_OPTIONS=abort_on_error=1 LSAN_OPTIONS=suppressions=$(CURDIR)/tests/leaks.supp:print_suppressions=0 \
	  UBSAN_OPTIONS=halt_on_error=1:abort_on_error=1:print_stacktrace=1 \
	  $(MAKE) test BUILD=$(BUILD)/asan CFLAGS='-O2 -g -fsanitize=address,undefined,float-cast-overflow'
	TSAN_OPTIONS=halt_on_error=1 setarch -R \
	  $(MAKE) thread-test BUILD=$(BUILD)/tsan CFLAGS='-O2 -g -fsanitize=thread'

lint: | $(AFTER_DEPS)
	$(MAKE) all BUILD=$(BUILD)/strict CFLAGS='-O3 -Werror'
	scripts/lint $(LANGUAGE) -Itests -DEARSHOT_PROGRAM='"earshot"' $$(pkg-config --cflags $(MODULES) sdl2)

fuzz: | $(AFTER_DEPS)
	scripts/fuzz

format:
	find src include tests examples -name '*.[ch]' -exec clang-format -i {} +

bench: $(BUILD)/earshot $(BUILD)/run-bench demo
	$(BUILD)/run-bench $(FILTER)

demo: $(BUILD)/earshot
	$(BUILD)/earshot synth recipes -o $(DEMO)

# Status 1 means that some files failed; the page lists them and shows the rest.
audio-preview: demo
	@test -e "$(AUDIO)" || { echo "AUDIO=$(AUDIO) does not exist" >&2; exit 2; }
	$(BUILD)/earshot preview "$(AUDIO)" --scenarios recipes/scenarios -o artifacts/audio_preview || [ $$? -eq 1 ]

audio-check: $(BUILD)/earshot $(if $(filter $(DEMO),$(AUDIO)),demo)
	$(BUILD)/earshot check "$(AUDIO)" $(if $(filter $(DEMO),$(AUDIO)),--recipes recipes)

# Each is SOURCE:FOLDER, and uninstall removes the same list.
INSTALLED := $(BUILD)/earshot:bin $(addsuffix :include/earshot,$(wildcard include/earshot/*.h)) \
  $(addsuffix :share/man/man1,$(wildcard man/*.1)) $(addsuffix :share/man/man5,$(wildcard man/*.5)) \
  $(addsuffix :share/earshot/presets,$(wildcard presets/*.json)) \
  completion/earshot:share/bash-completion/completions
pkg_config_file = printf '%s\n' "prefix=$$(realpath -ms "$(PREFIX)")" "libdir=$$(realpath -ms "$(LIBDIR)")" '' 'Name: $1' \
  'Description: $2' 'Version: $(VERSION)' 'Requires.private: $3' 'Cflags: -I"$${prefix}/include"' \
  'Libs: -L"$${libdir}" -l$1' 'Libs.private: -lm -pthread' >"$(DESTDIR)$(LIBDIR)/pkgconfig/$1.pc"

install: all
	@for item in $(INSTALLED); do \
	  install -D -m $$([ $${item#*:} = bin ] && echo 755 || echo 644) \
	    -t "$(DESTDIR)$(PREFIX)/$${item#*:}" $${item%:*} || exit; done
	@install -d "$(DESTDIR)$(LIBDIR)/pkgconfig"
	@for name in $(NAMES); do \
	  install -m 644 $(BUILD)/lib$$name.a $(BUILD)/lib$$name.$(SO) "$(DESTDIR)$(LIBDIR)" && \
	  ln -sf lib$$name.$(SO) "$(DESTDIR)$(LIBDIR)/lib$$name.so" || exit; done
	@$(call pkg_config_file,earshot,Game audio: mastering and mixing,$(MODULES))
	@$(call pkg_config_file,earshot-runtime,Game audio: mixing a mastered library,$(RUNTIME_MODULES))
	@echo "Installed under $(DESTDIR)$(PREFIX)"

uninstall:
	@for item in $(INSTALLED); do rm -f "$(DESTDIR)$(PREFIX)/$${item#*:}/$$(basename $${item%:*})"; done
	@for name in $(NAMES); do for file in lib$$name.a lib$$name.so lib$$name.$(SO) pkgconfig/$$name.pc; do \
	  rm -f "$(DESTDIR)$(LIBDIR)/$$file"; done; done
	@for folder in include/earshot share/earshot/presets share/earshot; do \
	  rmdir "$(DESTDIR)$(PREFIX)/$$folder" 2>/dev/null || true; done

dist:
	@mkdir -p $(BUILD)
	tar czf $(BUILD)/earshot-$(VERSION).tar.gz --sort=name --owner=0 --group=0 \
	  --transform 's,^,earshot-$(VERSION)/,' Makefile LICENSE *.md .ci .clang-* .eslintrc.json \
	  completion docs examples include man presets recipes scripts src tests

clean:
	rm -rf $(BUILD) artifacts/*

-include $(patsubst %.o,%.d,$(RUNTIME_LIBRARY) $(LIBRARY) $(TOOLS) $(CLI) $(SUPPORT) $(TESTS) $(BENCH) $(THREAD_TESTS:=.o))
