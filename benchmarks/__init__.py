"""Speed beside R and the fastest Python peers. Run ``python -m benchmarks --help``."""
