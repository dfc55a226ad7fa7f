# mccca::MCCCA, watched so that R itself shows which starts hang on rounding and which it abandoned.
# A start hangs on rounding if a respondent is as near to one centre as to another, or if the last axis
# has the eigenvalue of the next one. Its loss and step count are returned as NA.
watched_MCCCA <- function(..., first_of_equal_losses = FALSE) {
  tied <- frozen <- logical()
  update <- function(data.k, Ggrp, knownvec, class.n.vec, cluster.vec, U0, ...) {
    caller <- parent.frame()
    roots <- c(svd(crossprod(U0, get("Xtil", caller)) / sqrt(colSums(U0)), 0, 0)$d, rep(0, ncol(Ggrp)))
    gap <- roots[ncol(Ggrp)] - roots[ncol(Ggrp) + 1]
    for (class in which(!knownvec)) {
      points <- t(unique(data.k[class.n.vec == class, , drop = FALSE]))
      distances <- rbind(apply(Ggrp[cluster.vec == class, ], 1, function(centre) colSums((points - centre)^2)))
      gap <- min(gap, apply(distances, 1, function(row) diff(sort(row)[1:2])) / max(distances))
    }
    outcome <- mccca:::updateUG.MCCCA(data.k, Ggrp, knownvec, class.n.vec, cluster.vec, U0, ...)
    tied[caller$ti] <<- isTRUE(tied[caller$ti]) || gap < 1e-11
    frozen[caller$ti] <<- outcome$empty.cls
    outcome
  }
  best <- function(losses) which(losses <= min(losses) * (1 - 1e-12))
  shadows <- list(updateUG.MCCCA = update, try = function(code) base::try(code, silent = TRUE))
  # R's centring leaves identical rows unequal in the last bit, which changes the draws of kmeans.
  shadows$kmeans <- function(x, centers, ...) stats::kmeans(if (is.matrix(centers)) x else round(x, 12), centers, ...)
  if (first_of_equal_losses) shadows$which.min <- function(losses) best(losses)[1]
  original <- mccca::MCCCA
  environment(original) <- list2env(shadows, parent = asNamespace("mccca"))
  fit <- original(...)

  winners <- best(fit$optval.vec)
  if (isTRUE(frozen[winners[1]])) stop("the best start was abandoned")
  if (first_of_equal_losses && isTRUE(tied[winners[1]])) stop("the best start hangs on rounding")
  fit$stepconv <- unique(fit$stepconv.vec[winners])
  fit$optval.vec[which(tied)] <- fit$stepconv.vec[which(tied)] <- NA
  fit
}

# mccca::decideK without the noise of an optimised BLAS, which can give identical respondents coordinates that
# differ in the last bit, and so change the draws of kmeans. It stops where a tie leaves the answer open.
watched_decideK <- function(...) {
  mca <- function(answers, nf = 2) {
    found <- MASS::mca(answers, nf)
    keys <- do.call(paste, c(answers, sep = "\r"))
    found$rs <- found$rs[match(keys, keys), ]
    roots <- MASS::mca(answers, nf + 1)$d
    apart <- as.matrix(dist(found$rs[!duplicated(keys), ]))
    # Patterns that coincide, or lie equally far from a third, as in a symmetric table.
    gap <- min(apply(apart, 1, function(row) diff(sort(row)))) / max(apart)
    if (min(gap, roots[nf] - roots[nf + 1]) < 1e-11) stop("the MCA hangs on rounding")
    found
  }
  original <- mccca::decideK
  environment(original) <- list2env(list(mca = mca), parent = asNamespace("mccca"))
  original(...)
}
