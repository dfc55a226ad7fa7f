# What pyport needs to run. `make test` adds environment-test.yml to it.
channels: [conda-forge]
dependencies:
  - python=3.12
  - numpy
  - scipy
  - pandas
  - matplotlib-base
  - numba
  - joblib
  - tqdm
  - biopython
  - pip
  - hatchling
  - editables
