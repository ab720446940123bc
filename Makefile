# make demo                          build a lexicon from two dictionaries, and show some words
# make test                          run the tests: Rust's, and Python's in .venv, which it makes
# make wheel                         build the Python package, as a wheel in dist/
# make tutorial                      run the tutorial notebook
# make install-test                  test both ways to install; INSTALL_FLAGS go to cargo install
# make slurm-test                    run the Slurm tests, on a two-node cluster that it starts on this machine
# make lexicon CORPUS=... OUT=...    build every table; or name one, as in `make thesaurus`
# make sensegram CORPUS=...          likewise for any other pipeline, with its inputs in FLAGS
# make wikipedia [WIKI=de]           fetch a Wikipedia and build its lexicon
# make bench CORPUS=...              print the table of benches/results/performance.md; WITH=--help lists what else it takes
# make eval CORPUS=... GOLD=...      print the table of benches/results/quality.md
# make model EWT=...                 retrain the English model
# make hypernyms-weights ...         refit weights, as models/README.md says; also those of senses, confidence, links and types

OUT ?= out/lexicon
PIPELINE ?= lexicon
WORDNET ?= $(patsubst %/,%,$(dir $(wildcard /usr/share/wordnet/data.noun)))
DICTD ?= /usr/share/dictd
WIKI ?= simple
VENV ?= .venv
# Further options of `sensemill run`, such as FLAGS='--memory 4G --set thesaurus.neighbors=50'.
FLAGS ?=

CARGO_TARGET_DIR ?= target
SENSEMILL ?= $(CARGO_TARGET_DIR)/release/sensemill
PIPELINES := $(filter-out lexicon,$(basename $(notdir $(wildcard pipelines/*.toml))))
TABLES := $(filter-out $(PIPELINES),$(basename $(notdir $(wildcard schemas/*.toml))))
WITHOUT_WORDNET := $(basename $(notdir $(shell grep -L wordnet_synsets pipelines/*.toml)))
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)

# `+` lends a command make's job slots, but would also run it under `make -n`, `-q` and `-t`.
share := $(if $(strip $(foreach letter,n q t,$(findstring $(letter),$(firstword -$(MAKEFLAGS))))),,+)
# A value as one word of the shell, whatever it holds.
quote = '$(subst ','\'',$(1))'
# Without CORPUS, a run takes the inputs that OUT was built from.
inputs = $(if $(CORPUS),--corpus $(call quote,$(CORPUS)) $(if $(filter $(WITHOUT_WORDNET),$(PIPELINE)),,$(wordnet)))
wordnet = $(if $(WORDNET),--input wordnet=$(call quote,$(WORDNET)))
run = $(SENSEMILL) run $(call quote,$(PIPELINE)) $(1) --out $(call quote,$(OUT)) $(inputs) --wait $(FLAGS)

.PHONY: senses-weights confidence-weights hypernyms-weights links-weights types-weights
.PHONY: test rust-test python-test install-test slurm-test python-package wheel tutorial
.PHONY: demo dictionaries binary lexicon $(PIPELINES) $(TABLES) wikipedia bench eval model

demo: binary out/demo.txt
	$(share)$(SENSEMILL) run lexicon --corpus out/demo.txt --input wordnet=/usr/share/wordnet --out out/demo \
		--set sentences.shard_bytes=3000000
	@for word in $(DEMO_WORDS); do echo; $(SENSEMILL) show $$word --out out/demo; done

DEMO_WORDS = mouse crane seal

dictionaries:
	@test -r $(DICTD)/gcide.dict.dz -a -r $(DICTD)/foldoc.dict.dz -a -r /usr/share/wordnet/data.noun || \
		{ $(SUDO) apt-get update && $(SUDO) apt-get install -y --no-install-recommends dict-gcide dict-foldoc wordnet-base; }

out/demo.txt: demo/dictionary-text.sh | dictionaries
	mkdir -p out
	sh demo/dictionary-text.sh $(DICTD) > $@.part
	mv $@.part $@

test: rust-test python-test

rust-test:
	cargo test --locked $(TEST_FLAGS)

python-test: python-package
	$(VENV)/bin/pytest

$(VENV)/.installed: tests/requirements.txt
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --requirement $<
	touch $@

# Compiled as the Rust tests are, and installed in place.
python-package: $(VENV)/.installed
	VIRTUAL_ENV=$(call quote,$(abspath $(VENV))) $(VENV)/bin/maturin develop

wheel: $(VENV)/.installed
	$(VENV)/bin/maturin build --release --out dist

tutorial: python-package dictionaries
	$(VENV)/bin/jupyter execute docs/tutorial.ipynb

install-test:
	$(share)tests/install.sh $(INSTALL_FLAGS)

slurm-test:
	tests/slurm/cluster.sh cargo test --locked --test e2e -- --ignored slurm

# A binary that the user names is used as it is.
binary:
ifeq ($(origin SENSEMILL),file)
	$(share)cargo build --release --locked --no-default-features --features cli $(FEATURES)
endif

lexicon: binary
	$(share)$(call run)

$(PIPELINES): PIPELINE = $@
$(PIPELINES): OUT = out/$@
eds-membed path2vec: inputs = $(if $(findstring graph=,$(FLAGS)),,$(wordnet))
substitution: FEATURES = --features transformers
$(PIPELINES): binary
	$(share)$(call run)

$(TABLES): binary
	$(share)$(call run,$@)

data/wikipedia-$(WIKI)/.fetched: | binary
	$(SENSEMILL) fetch wikipedia --language $(WIKI)
	touch $@

wikipedia: data/wikipedia-$(WIKI)/.fetched
	$(MAKE) lexicon CORPUS='data/wikipedia-$(WIKI)/*.bz2' OUT=out/wikipedia-$(WIKI) \
		$(if $(filter simple en,$(WIKI)),,WORDNET= FLAGS=$(call quote,--set sentences.language=$(WIKI) $(FLAGS)))

given = $(if $(2),$(1)=$(call quote,$(2)))
bench eval: OUT = out/bench
bench eval: FEATURES = --features sql,transformers
bench eval: binary
	@python3 benches/$(if $(filter bench,$@),performance,quality).py $(call given,--out,$(OUT)) \
		$(call given,sensemill,$(SENSEMILL)) $(call given,corpus,$(CORPUS)) $(call given,gold,$(GOLD)) \
		$(call given,wordnet,$(WORDNET)) $(call given,flags,$(FLAGS)) $(call given,--only,$(ONLY)) $(WITH)

.PHONY: term-weights synonym-weights general-frequencies
term-weights: binary
	python3 models/fit/terms.py $(SENSEMILL) $(call quote,$(ACTER)) $(call quote,$(CORPUS)) $(call quote,$(ONTOLOGIES)) $(MODELS)

synonym-weights:
	python3 models/fit/synonyms.py $(BUILDS)

general-frequencies:
	python3 models/general/make.py $(call quote,$(OUT)) > models/general/en.txt.part
	mv models/general/en.txt.part models/general/en.txt

model: binary
	$(if $(EWT),,$(error name EWT's training set, as in: make model EWT=data/ud-en-ewt/en_ewt-ud-train.conllu))
	$(SENSEMILL) train $(call quote,$(EWT)) --wordnet $(call quote,$(WORDNET)) --out models/en.model

# The file is replaced only once the script has written all of it.
refit = python3 models/fit/$(1) --semcor $(call quote,$(SEMCOR)) --wordnet $(call quote,$(WORDNET)) \
	--sensemill $(SENSEMILL) > $(2).part && mv $(2).part $(2)

senses-weights: binary
	$(call refit,senses.py $(BUILDS) --field $(FIELD) --twsi $(TWSI),models/weights/senses.toml)

confidence-weights: binary
	python3 models/fit/confidence.py $(OUT) --semcor $(call quote,$(SEMCOR)) --twsi $(TWSI) --wordnet $(call quote,$(WORDNET)) \
		--sensemill $(SENSEMILL)

hypernyms-weights: binary
	$(call refit,hypernyms.py $(OUT) $(SMALL) --fields $(FIELDS) --ontologies $(ONTOLOGIES),models/weights/hypernyms.toml)
	python3 models/fit/doubts.py $(OUT) --fields $(FIELDS) --sensemill $(SENSEMILL) > models/weights/hypernym_doubts.toml.part
	mv models/weights/hypernym_doubts.toml.part models/weights/hypernym_doubts.toml

links-weights types-weights: %-weights: binary
	$(call refit,links.py $* $(OUT) $(call given,--fields,$(FIELDS)),models/weights/$*.toml)
