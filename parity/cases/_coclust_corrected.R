# R's own CoClust, with the faults that the Fault cases pin put right. It evaluates to a function like CoClust.
local({
  original <- asNamespace("CoClust")
  frank_tau_correction <- FRANK_TAU_CORRECTION

  # The true maximum of R's own likelihood. Rounding lets equal likelihoods tie.
  maximum <- function(u, family, method, with_error) {
    dim <- ncol(u)
    model <- getExportedValue("copula", paste0(family, "Copula"))(if (family == "normal") 0.5 else 2, dim = dim)
    least <- switch(family, normal = 1e-6 - 1 / (dim - 1), gumbel = 1, frank = if (dim == 2) -30 else 0,
                    clayton = if (dim == 2) -0.5 else 0)
    height <- function(at) {
      value <- suppressWarnings(copula::loglikCopula(at, u, model))
      # Outside Clayton's support, a slope leads the search back in.
      if (is.finite(value)) value else -1e6 * (1 + abs(at))
    }
    best <- optimize(height, c(least, if (family == "normal") 1 - 1e-6 else 300), maximum = TRUE, tol = 1e-7)
    at_independence <- family != "normal" && least >= 0 && best$objective < 1e-7
    at <- if (at_independence) least else best$maximum
    variance <- if (!with_error || at_independence) NaN else if (method == "mpl") {
      copula:::var.mpl(copula::setTheta(model, at), u) / nrow(u)
    } else -1 / optimHess(at, height)
    list(Param = at, se = sqrt(c(variance)), zvalue = NA, pvalue = NA,
         LogLik = if (at_independence) 0 else round(best$objective, 7),
         Estimation.Method = if (method == "mpl") "maximum pseudo-likelihood" else "maximum likelihood",
         Optim.Method = method)
  }

  fitter <- function(with_error) function(m, nmarg, copula, method.ma, method.c, dfree) {
    if (all(abs(cor(t(m), method = "spearman")) > 1 - 1e-12)) return(structure("", class = "try-error"))
    highest <- original$fit.margin(m, list(dimc = nmarg))
    if (copula == "t" && method.c != "itau") { method.ma <- "pseudo"; method.c <- "itau" }
    if (method.c %in% c("ml", "mpl")) {
      fit <- maximum(if (method.ma == "pseudo") original$fit.margin2(m) else highest, copula, method.c, with_error)
    } else {
      fit <- if (method.c == "itau" || nmarg == 2 || copula %in% c("gumbel", "normal")) {
        original$stima_cop(m, nmarg, copula, method.ma, method.c, dfree)
      }
      if (!is.list(fit) || fit$Optim.Method != method.c || abs(fit$Param) > 1e12) {
        fit <- maximum(highest, copula, "ml", with_error)
      } else if (with_error && copula == "frank" && method.c == "itau") {
        fit$se <- fit$se * frank_tau_correction(fit$Param)
      }
    }
    fit$LogLik <- round(fit$LogLik, 9)
    fit$pvalue <- 2 * (1 - pnorm(abs(fit$Param) / fit$se))
    fit
  }

  with_fitter <- function(f, ...) `environment<-`(f, list2env(list(...), parent = original))
  source <- deparse(original$CoClust, width.cutoff = 500)
  source <- sub("(G - nselect) >= k", "(G - k * nselect) >= k", source, fixed = TRUE)
  source <- sub("i <- noc + 1", "i <- nrow(mat.indici.start) + 1", source, fixed = TRUE)
  with_fitter(eval(parse(text = source)), stima_cop = fitter(TRUE),
              CoClust_perm = with_fitter(original$CoClust_perm, stima_cop = fitter(FALSE)))
})
