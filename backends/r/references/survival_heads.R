# Cox regression on the PLS scores of deviance residuals (Bastien 2008), from survival and pls.

describe <- function() {
  list(survival = format(packageVersion("survival")), pls = format(packageVersion("pls")))
}

pls_cox <- function(data, n_components) {
  outcome <- survival::Surv(data$y[, 1], data$y[, 2])
  deviance <- residuals(survival::coxph(outcome ~ 1, ties = "breslow"), type = "deviance")
  spread <- apply(data$X, 2, sd)
  spread[spread == 0] <- 1
  latent <- pls::oscorespls.fit(sweep(data$X, 2, spread, "/"), as.matrix(deviance), n_components)
  scores <- unclass(latent$scores)
  converged <- survival::coxph.control(eps = 1e-13, toler.chol = 1e-14, iter.max = 100)
  fit <- survival::coxph(outcome ~ scores, ties = "breslow", control = converged)
  coefficients <- latent$projection %*% coef(fit) / spread
  risk <- function(X) sweep(X, 2, colMeans(data$X)) %*% coefficients
  list(predictions = risk(data$X), heldout = function() risk(data$X_heldout), coefficients = coefficients)
}
