"""Cases against the original R packages. docs/porting.md explains how to write them."""
