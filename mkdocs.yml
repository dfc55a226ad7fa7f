site_name: pyport
theme:
  name: material
  font: false
  features: [content.code.copy]
hooks: [tools/manual_pages.py]
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options: {docstring_style: numpy, show_source: false, show_root_heading: false, docstring_options: {warnings: false}}
markdown_extensions: [tables, pymdownx.highlight, pymdownx.superfences]
nav:
  - Install: index.md
  - coming-from-r.md
  - functions.md
  - Packages: [packages/base.md, packages/stats.md, packages/cluster.md, packages/factoextra.md, packages/rpart.md,
      packages/mccca.md, packages/sca.md, packages/copula.md, packages/coclust.md, packages/compind.md, packages/cclust.md]
  - validation.md
  - parallel.md
  - scikit-learn.md
  - limits.md
  - differences.md
  - parity.md
  - performance.md
  - porting.md
  - credits.md
