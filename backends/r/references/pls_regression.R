# PLS regression variants from the R package pls.

describe <- function() list(pls = as.character(utils::packageVersion("pls")))

centred_outputs <- function(data, coefficients) {
  predict_rows <- function(rows) {
    sweep(sweep(rows, 2, colMeans(data$X)) %*% coefficients, 2, colMeans(data$y), "+")
  }
  list(
    predictions = predict_rows(data$X),
    heldout = function() predict_rows(data$X_heldout),
    coefficients = coefficients
  )
}

last_coefficients <- function(fit) {
  size <- dim(fit$coefficients)
  matrix(fit$coefficients[, , size[3]], size[1], size[2])
}

cppls <- function(data, n_components, gamma) {
  fit <- pls::cppls.fit(data$X, data$y, ncomp = n_components, lower = gamma, upper = gamma, stripped = TRUE)
  centred_outputs(data, last_coefficients(fit))
}

mir_pls <- function(data, n_components) {
  fit <- pls::simpls.fit(data$y, data$X, min(n_components, ncol(data$y)), stripped = TRUE)
  centred_outputs(data, MASS::ginv(last_coefficients(fit)))
}
