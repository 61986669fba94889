# Discriminant analysis by MASS, on the SIMPLS scores that pls gives.

describe <- function() list(MASS = format(packageVersion("MASS")), pls = format(packageVersion("pls")))

# `analysis` fits the classifier; `discriminants(fit, scores)` gives one column a class.
classify_scores <- function(data, n_components, analysis, discriminants) {
  classes <- factor(drop(data$labels))
  latent <- pls::simpls.fit(data$X, model.matrix(~ classes - 1), n_components)
  scores <- function(X) sweep(X, 2, latent$Xmeans) %*% latent$projection
  fit <- analysis(scores(data$X), classes)
  # predict() breaks near ties at random, so the label is read off the posterior.
  posterior <- function(X) predict(fit, scores(X))$posterior
  labels <- function(X) as.numeric(levels(classes))[max.col(posterior(X), "first")]
  list(
    labels = labels(data$X),
    decision = function() discriminants(fit, scores(data$X)),
    probabilities = function() posterior(data$X),
    heldout = function() labels(data$X_heldout),
    heldout_decision = function() discriminants(fit, scores(data$X_heldout)),
    heldout_probabilities = function() posterior(data$X_heldout)
  )
}

pls_lda <- function(data, n_components) {
  # By default lda() drops a direction that separates the classes weakly, which the textbook rule keeps.
  analysis <- function(scores, classes) MASS::lda(scores, classes, tol = 1e-10)
  classify_scores(data, n_components, analysis, function(fit, scores) {
    centres <- fit$means %*% fit$scaling
    sweep(scores %*% fit$scaling %*% t(centres), 2, log(fit$prior) - rowSums(centres^2) / 2, "+")
  })
}

pls_qda <- function(data, n_components) {
  classify_scores(data, n_components, MASS::qda, function(fit, scores) {
    sapply(seq_along(fit$prior), function(class) {
      sphered <- sweep(scores, 2, fit$means[class, ]) %*% fit$scaling[, , class]
      log(fit$prior[[class]]) - (rowSums(sphered^2) + fit$ldet[class]) / 2
    })
  })
}
