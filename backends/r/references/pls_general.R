# PLS and PCR by the R package pls.

suppressPackageStartupMessages(loadNamespace("pls"))

describe <- function() list(pls = as.character(packageVersion("pls")))

# Sample standard deviations if asked for, and 1 for a constant column, where scale = TRUE would divide by 0.
spread <- function(values, wanted) {
  if (!wanted) return(rep(1, ncol(values)))
  deviations <- apply(values, 2, sd)
  replace(deviations, deviations == 0, 1)
}

linear_model <- function(data, n_components, center_x, scale_x, center_y, scale_y, ...) {
  if (center_x != center_y) not_available("pls centres both X and y, or neither")
  x_spread <- spread(data$X, scale_x)
  y_spread <- spread(data$y, scale_y)
  frame <- list(X = data$X, y = sweep(data$y, 2, y_spread, "/"))
  model <- pls::mvr(
    y ~ X, ncomp = n_components, data = frame, center = center_x, scale = if (scale_x) x_spread else FALSE, ...
  )
  in_units <- function(values) sweep(matrix(values, ncol = ncol(data$y)), 2, y_spread, "*")
  list(
    predictions = in_units(model$fitted.values[, , n_components]),
    heldout = function() in_units(predict(model, data$X_heldout, ncomp = n_components)),
    coefficients = function() in_units(coef(model, ncomp = n_components)) / x_spread
  )
}

pls <- function(data, n_components, solver = "nipals",
                center_x = TRUE, scale_x = FALSE, center_y = TRUE, scale_y = FALSE) {
  fit <- function(...) linear_model(data, n_components, center_x, scale_x, center_y, scale_y, ...)
  # Every solver but SIMPLS aims at one model, whose weights kernelpls finds without iterating.
  switch(solver,
    simpls = fit(method = "simpls"),
    # At its default tolerance, several targets stop well short of convergence.
    nipals = ,
    orthogonal_scores = fit(method = "oscorespls", tol = 1e-13, maxit = 20000),
    fit(method = "kernelpls")
  )
}

pcr <- function(data, n_components, center_x = TRUE, scale_x = FALSE, center_y = TRUE, scale_y = FALSE) {
  linear_model(data, n_components, center_x, scale_x, center_y, scale_y, method = "svdpc")
}
