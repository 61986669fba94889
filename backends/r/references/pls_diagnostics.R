# Leave-one-out validation by the pls package.

describe <- function() list(pls = format(packageVersion("pls")))

approximate_press <- function(data, max_components) {
  fit <- pls::plsr(data$y ~ data$X, ncomp = max_components, method = "simpls", validation = "LOO")
  press <- colSums(fit$validation$PRESS)
  list(
    press_per_component = t(press),
    rmse_per_component = t(sqrt(press / length(data$y))),
    selected_n_components = which.min(press)
  )
}
