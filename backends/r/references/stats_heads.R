# PLS generalized linear regression (Bastien, Esposito Vinzi and Tenenhaus 2005), from glm.fit.

describe <- function() list(stats = format(packageVersion("stats")))

pls_glm <- function(data, n_components, family) {
  model <- switch(family, gaussian = gaussian(), poisson = poisson(), binomial = binomial())
  regress <- function(columns) {
    glm.fit(cbind(1, columns), drop(data$y), family = model, control = list(epsilon = 1e-13, maxit = 100))
  }
  centre <- colMeans(data$X)
  residual <- sweep(data$X, 2, centre)
  weights <- loadings <- scores <- NULL
  for (component in seq_len(n_components)) {
    slope <- function(column) regress(cbind(scores, column))$coefficients[[component + 1]]
    weight <- apply(residual, 2, slope)
    # A column that is constant, or that the scores already span, has no slope.
    weight[is.na(weight)] <- 0
    weight <- weight / sqrt(sum(weight^2))
    score <- residual %*% weight
    loading <- crossprod(residual, score) / sum(score^2)
    residual <- residual - tcrossprod(score, loading)
    weights <- cbind(weights, weight)
    loadings <- cbind(loadings, loading)
    scores <- cbind(scores, score)
  }
  head <- regress(scores)$coefficients
  coefficients <- weights %*% solve(crossprod(loadings, weights), head[-1])
  means <- function(X) model$linkinv(head[[1]] + sweep(X, 2, centre) %*% coefficients)
  list(predictions = means(data$X), heldout = function() means(data$X_heldout), coefficients = coefficients)
}
