# Install the CRAN originals into the running R. Usage: Rscript install_originals.R LIST CACHE [CRAN]
# They are compiled once into a cache folder, keyed by R's version and the list, and copied from there.
arguments <- commandArgs(trailingOnly = TRUE)
wanted <- readLines(arguments[1])
key <- paste0("R-", getRversion(), "-", substr(tools::md5sum(arguments[1]), 1, 12))
cache <- file.path(arguments[2], key)
dir.create(cache, recursive = TRUE, showWarnings = FALSE)
.libPaths(c(cache, .Library), include.site = FALSE)

if (length(arguments) > 2 && arguments[3] != "@CRAN@") {
  options(repos = c(CRAN = arguments[3]))
} else if (identical(unname(getOption("repos")["CRAN"]), "@CRAN@")) {
  chooseCRANmirror(ind = 1, local.only = TRUE)
}

unusable <- function() Filter(function(name) !requireNamespace(name, quietly = TRUE), wanted)
absent <- setdiff(wanted, dir(cache))
if (length(absent)) {
  unlink(Sys.glob(file.path(cache, "00LOCK*")), recursive = TRUE)
  install.packages(absent, lib = cache, Ncpus = parallel::detectCores())
}
if (length(unusable())) {
  stop("These originals do not load: ", toString(unusable()), ". Delete ", cache, " and try again.")
}
invisible(file.copy(dir(cache, full.names = TRUE), .Library, recursive = TRUE))
