# Added to environment.yml for tests, docs, benchmarks and live parity.
channels: [conda-forge]
dependencies:
  - pytest
  - pytest-xdist
  - hypothesis
  - ruff
  - mypy
  - python-build
  - mkdocs-material
  - mkdocstrings-python
  - jupytext
  # Extras, and the peers that tests and benchmarks compare with.
  - scikit-learn
  - dask-core
  - distributed
  - polars
  - pyarrow
  - highspy
  - fastcluster
  - kmodes
  # R. rpy2 fails to import with an older sqlite.
  - r-base=4.5
  - rpy2
  - sqlite>=3.45
  # Originals, and packages whose data the cases use.
  - r-cluster
  - r-rpart
  - r-rpart.plot
  - r-factoextra
  - r-factominer
  - r-ca
  - r-mass
  - r-mlbench
  - r-psych
  # Built dependencies of the originals in parity/cran-packages.txt, which spare compiling them.
  - r-ade4
  - r-boot
  - r-colorspace
  - r-e1071
  - r-fnn
  - r-geometry
  - r-gparotation
  - r-gridextra
  - r-gsl
  - r-gtools
  - r-hmisc
  - r-lpsolve
  - r-lpsolveapi
  - r-mvtnorm
  - r-np
  - r-numderiv
  - r-pcapp
  - r-quadprog
  - r-rcpparmadillo
  - r-rcppeigen
  - r-robustbase
  - r-spacetime
  - r-spatialreg
  - r-spdep
  - r-stabledist
  - r-stringr
  - r-ucminf
  - r-wordcloud
