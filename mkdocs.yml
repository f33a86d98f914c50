# What both languages share. `worldatlas build` renders the pages, adds the name, language and navigation,
# and runs one build for each language. No hooks and no third-party plugins: Zensical ignores them.
site_name: worldatlas
use_directory_urls: false

theme:
  name: material
  variant: classic # read by Zensical only
  font: false
  favicon: logo.svg
  features:
    - content.code.copy
    - navigation.indexes
    - navigation.sections
    - navigation.tabs
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle: { icon: material/weather-night }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle: { icon: material/white-balance-sunny }

plugins:
  - search # only for its index, which static/search.js reads

markdown_extensions:
  - admonition
  - attr_list
  - md_in_html
  - tables
  - toc: { permalink: true, toc_depth: 2 }
  - pymdownx.arithmatex: { generic: true }
  - pymdownx.highlight
  - pymdownx.superfences
