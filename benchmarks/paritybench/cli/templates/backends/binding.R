# The R row. fit_ridge stands in for your package: load the real one with library() in its place.

fit_ridge <- function(X, y, alpha) {
  centred <- sweep(X, 2, colMeans(X))
  coefficients <- solve(crossprod(centred) + diag(alpha, ncol(X)), crossprod(centred, sweep(y, 2, colMeans(y))))
  intercept <- colMeans(y) - drop(colMeans(X) %*% coefficients)
  function(rows) sweep(rows %*% coefficients, 2, intercept, "+")
}

ridge <- function(data, alpha) {
  model <- fit_ridge(data$X, data$y, alpha)
  list(predictions = model(data$X), heldout = function() model(data$X_heldout))
}
