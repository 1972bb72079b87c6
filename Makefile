# Each target installs what it needs into .venv, and says so before it installs system packages.

DOMAIN ?= blender
SOURCES ?= examples/$(DOMAIN)
BIN := .venv/bin

.PHONY: help setup distill test lint

help:
	@echo 'make distill DOMAIN=blender [SOURCES="..."] [WIKI=folder]   turn sources into skills'
	@echo 'make setup                                                  install everything'
	@echo 'make test                                                   run the tests'
	@echo 'make lint                                                   run ruff and pyright'

setup:
	@sh scripts/install.sh all dev

distill:
	@sh scripts/install.sh "$(DOMAIN)" video
	$(BIN)/stillroom distill --domain "$(DOMAIN)" $(if $(WIKI),--wiki "$(WIKI)") $(SOURCES)

test: setup
	$(BIN)/pytest -n 2 --dist loadfile

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/basedpyright
