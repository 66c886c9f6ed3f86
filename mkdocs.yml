site_name: nsearch
site_description: State-space search for Python

theme:
  name: material
  font: false  # The site loads nothing from elsewhere.
  features: [content.code.copy, navigation.footer, navigation.sections, toc.follow]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
    - media: "(prefers-color-scheme: dark)"
      scheme: slate

nav:
  - Overview: index.md
  - Tutorials:
      - Solve a puzzle: tutorial.md
      - Write a heuristic: tutorial-heuristics.md
      - More worked puzzles: examples.md
  - How do I…:
      - give it a board?: boards.md
      - choose an algorithm?: algorithms.md
      - find distances and alternatives?: routes.md
      - pause or watch a search?: search.md
      - solve a large board?: large-boards.md
      - limit time and memory?: limits.md
      - make my puzzle fast?: native-speed.md
      - compile my own class?: native-classes.md
      - use a shipped puzzle or a pattern database?: puzzles.md
      - declare a puzzle by its moves?: declared.md
      - test a heuristic?: testing.md
      - write my own algorithm?: extending.md
      - use more cores?: parallel.md
      - draw a solution?: pictures.md
      - manage the cache?: tables.md
  - Reference:
      - Python API: api.md
      - Command line: command.md
      - Benchmarks: benchmarks.md
      - Architecture: architecture.md
      - Contributing: contributing.md

exclude_docs: |
  *.py
  __pycache__/

validation:
  omitted_files: warn
  anchors: warn

markdown_extensions:
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 3

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            docstring_options:
              warn_missing_types: false
              warn_unknown_params: false  # A function may describe each of its **options.
            docstring_section_style: list
            extensions: [docs/fenced_examples.py]
            filters: public
            group_by_category: false
            heading_level: 3
            members_order: __all__
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_root_toc_entry: false
            show_source: false
            show_symbol_type_heading: true
