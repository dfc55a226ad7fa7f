# The R side of the worker. It evaluates to the function that serves one request.
local({
  # Level order decides the order of the draws, so it must not depend on the machine.
  for (locale in c("en_US.UTF-8", "C.UTF-8")) {
    if (nzchar(suppressWarnings(Sys.setlocale("LC_CTYPE", locale)))) break
  }
  suppressWarnings(Sys.setlocale("LC_COLLATE", locale))
  if (capabilities("ICU")) icuSetCollate(locale = "en_US")
  options(width = 80, device = function(...) grDevices::pdf(NULL))

  # Any object as list(values, attribute names, attributes), with only vectors and lists inside.
  plain <- function(x) {
    if (is.null(x)) return(list(NULL, character(), list()))
    if (is.language(x) || is.function(x) || is.environment(x)) x <- paste(deparse(x), collapse = " ")
    if (typeof(x) == "S4") {
      x <- attributes(x)[setdiff(names(attributes(x)), "class")]
      x[vapply(x, identical, NA, as.name("\001NULL\001"))] <- list(NULL)
    }
    if (is.pairlist(x)) x <- as.list(x)
    if (!is.list(x) && !typeof(x) %in% c("logical", "integer", "double", "character")) x <- format(x)
    extras <- attributes(x)
    attributes(x) <- NULL
    values <- if (is.list(x)) lapply(x, plain) else if (is.character(x)) enc2utf8(x) else x
    list(values, as.character(names(extras)), lapply(unname(extras), plain))
  }

  printed <- function(x) structure(utils::capture.output(x), class = "printed")

  function(code, inputs, seed, sample_kind) {
    scope <- list2env(inputs, parent = list2env(list(printed = printed), parent = globalenv()))
    on.exit({
      while (sink.number() > 0) sink()
      grDevices::graphics.off()
    })
    suppressWarnings(set.seed(seed, "Mersenne-Twister", "Inversion", sample_kind))
    warnings <- character()
    outcome <- tryCatch(
      withCallingHandlers(
        {
          program <- parse(text = code, keep.source = FALSE)
          started <- Sys.time()
          value <- eval(program, scope)
          list(seconds = as.numeric(Sys.time()) - as.numeric(started), value = value)
        },
        warning = function(condition) {
          if (length(warnings) < 50) warnings <<- c(warnings, conditionMessage(condition))
          tryInvokeRestart("muffleWarning")
        },
        message = function(condition) tryInvokeRestart("muffleMessage")
      ),
      error = function(condition) list(error = conditionMessage(condition))
    )
    packages <- loadedNamespaces()
    versions <- vapply(packages, function(name) unname(getNamespaceVersion(name)), "")
    plain(c(outcome, list(warnings = warnings, next_draws = stats::runif(2), versions = versions)))
  }
})
