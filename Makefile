# Nothing here asks pkg-config or the compiler anything until a recipe runs, so `make deps TARGET`
# works on a machine that had neither when make started.
BUILD ?= build
CFLAGS ?= -O3 -g
AUDIO ?= $(DEMO)
DEMO := artifacts/demo
MAKEFLAGS += --no-builtin-rules --no-print-directory
VERSION := $(shell sed -n 's/.*define EARSHOT_VERSION "\(.*\)"/\1/p' include/earshot/api.h)

BUILD_PACKAGES := gcc libc6-dev binutils pkg-config libsndfile1-dev libvorbis-dev libogg-dev \
  libmpg123-dev libsoxr-dev libebur128-dev libfftw3-dev libjansson-dev
TEST_PACKAGES := libcriterion-dev
LINT_PACKAGES := clang-format clang-tidy cppcheck shellcheck mandoc eslint node-typescript
BENCH_PACKAGES := ffmpeg
wanted = $(if $(filter $1,$(MAKECMDGOALS)),$2)
PACKAGES := $(BUILD_PACKAGES) $(call wanted,test sanitize lint,$(TEST_PACKAGES)) \
  $(call wanted,lint,$(LINT_PACKAGES)) $(call wanted,bench lint,$(BENCH_PACKAGES))
AFTER_DEPS := $(call wanted,deps,deps)

MODULES := sndfile vorbisfile ogg libmpg123 soxr jansson libebur128 fftw3f
WARNINGS := -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
  -Wformat=2 -Wcast-qual -Wundef -Wvla -Wwrite-strings -Wno-format-truncation
# Without contraction, every instruction set rounds alike.
LANGUAGE := -std=c17 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -Iinclude -Isrc -ffp-contract=off \
  -fno-math-errno -pthread
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) -fPIC -fvisibility=hidden -MMD -MP $(CPPFLAGS) $(CFLAGS) \
  $$(pkg-config --cflags $(MODULES))
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -pthread
LIBRARIES = $$(pkg-config --libs $(MODULES)) -lm

LEVELS := baseline $(if $(filter x86_64,$(shell uname -m)),avx2 avx512)
FLAGS_avx2 := -mavx2
FLAGS_avx512 := -mavx512f -mavx512bw -mavx512dq -mavx512vl

objects = $(patsubst %.c,$(BUILD)/%.o,$(wildcard $(1:%=%/*.c)))
KERNELS := $(foreach level,$(LEVELS),$(patsubst %.o,%.$(level).o,$(call objects,src/dsp/vector)))
LIBRARY := $(call objects,$(addprefix src/,base dsp schema codec analysis master)) $(KERNELS) \
  $(BUILD)/embedded_presets.o
TOOLS := $(call objects,$(addprefix src/,synth cue batch review)) $(BUILD)/embedded_pages.o
CLI := $(call objects,src/cli)
SUPPORT := $(call objects,tests/support)
TESTS := $(call objects,$(filter-out tests/support tests/bench tests/threads,$(wildcard tests/*)))
THREAD_TESTS := $(patsubst %.o,%,$(call objects,tests/threads))
BENCH := $(call objects,tests/bench)

.PHONY: all deps test test-programs thread-test sanitize lint format bench demo audio-preview clean
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/earshot $(BUILD)/libearshot.a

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

# One object whose internal names are local, so that they cannot clash with a game's.
$(BUILD)/libearshot.a: $(LIBRARY)
	@$(LD) -r $^ -o $(@:.a=.o)
	@objcopy --localize-hidden $(@:.a=.o)
	@$(AR) rcsD $@ $(@:.a=.o)

$(BUILD)/earshot: $(CLI) $(TOOLS) $(LIBRARY)
	@echo "  ld $@"
	@$(LINK) $^ $(LIBRARIES) -o $@

$(BUILD)/tests/%.o: WARNINGS := -Wall -Wextra -Wno-format-truncation
$(BUILD)/tests/%.o: LANGUAGE += -Itests -DEARSHOT_PROGRAM='"$(BUILD)/earshot"'

$(BUILD)/run-tests: $(TESTS) $(SUPPORT) $(TOOLS) $(LIBRARY)
	@$(LINK) $^ $(LIBRARIES) $$(pkg-config --libs criterion) -o $@

$(THREAD_TESTS): %: %.o $(SUPPORT) $(TOOLS) $(LIBRARY)
	@$(LINK) $^ $(LIBRARIES) -o $@

$(BUILD)/run-bench: $(BENCH) $(SUPPORT) $(TOOLS) $(LIBRARY)
	@$(LINK) $^ $(LIBRARIES) -o $@

test: all $(BUILD)/run-tests thread-test
	$(BUILD)/run-tests --timeout 600 $(if $(FILTER),--filter '$(FILTER)')

thread-test: $(THREAD_TESTS)
	@for program in $^; do $$program || exit; done

sanitize: | $(AFTER_DEPS)
	ASAN_OPTIONS=abort_on_error=1 UBSAN_OPTIONS=halt_on_error=1:abort_on_error=1:print_stacktrace=1 \
	  $(MAKE) test BUILD=$(BUILD)/asan CFLAGS='-O2 -g -fsanitize=address,undefined,float-cast-overflow'
	TSAN_OPTIONS=halt_on_error=1 setarch -R \
	  $(MAKE) thread-test BUILD=$(BUILD)/tsan CFLAGS='-O2 -g -fsanitize=thread'

lint: | $(AFTER_DEPS)
	$(MAKE) all BUILD=$(BUILD)/strict CFLAGS='-O3 -Werror'
	scripts/lint $(LANGUAGE) -Itests -DEARSHOT_PROGRAM='"earshot"' $$(pkg-config --cflags $(MODULES))

format:
	find src include tests -name '*.[ch]' -exec clang-format -i {} +

bench: $(BUILD)/earshot $(BUILD)/run-bench demo
	$(BUILD)/run-bench $(FILTER)

demo: $(BUILD)/earshot
	$(BUILD)/earshot synth recipes -o $(DEMO)

# Status 1 means that some files failed; the page lists them and shows the rest.
audio-preview: $(BUILD)/earshot $(if $(filter $(DEMO),$(AUDIO)),demo)
	@test -e "$(AUDIO)" || { echo "AUDIO=$(AUDIO) does not exist" >&2; exit 2; }
	$(BUILD)/earshot preview "$(AUDIO)" -o artifacts/audio_preview || [ $$? -eq 1 ]

clean:
	rm -rf $(BUILD) artifacts/*

-include $(patsubst %.o,%.d,$(LIBRARY) $(TOOLS) $(CLI) $(SUPPORT) $(TESTS) $(BENCH) $(THREAD_TESTS:=.o))
