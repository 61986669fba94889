# The formula interface to libn4m, on top of n4m_matrix.R. Spectra go in one matrix term, as in `y ~ X`:
# a term for each of thousands of columns is more than R's `terms` can expand quickly.

# Missing values reach libn4m, since some of its methods exist to handle them.
numeric_frame <- function(terms, data) {
  frame <- stats::model.frame(terms, data, na.action = stats::na.pass)
  if (!all(vapply(frame, is.numeric, TRUE))) stop("the formula's variables must all be numeric")
  frame
}

frame_inputs <- function(frame, response = "y") {
  terms <- attr(frame, "terms")
  attr(terms, "intercept") <- 0L
  inputs <- list(X = stats::model.matrix(terms, frame))
  if (attr(terms, "response")) inputs[[response]] <- frame[[1]]
  inputs
}

# `...` holds further inputs, such as sample_weight.
n4m <- function(formula, data, method, ...) {
  frame <- numeric_frame(formula, data)
  inputs <- frame_inputs(frame, if (method$role == "classifier") "labels" else "y")
  model <- native$fit(method$pointer, c(inputs, list(...)))
  structure(list(model = model, terms = attr(frame, "terms")), class = c(paste0("n4m_", method$role), "n4m"))
}

apply_to_predictors <- function(object, verb, newdata) {
  frame <- numeric_frame(stats::delete.response(object$terms), newdata)
  native$apply(object$model, verb, frame_inputs(frame))
}

.S3method("predict", "n4m_regressor", function(object, newdata, ...) {
  apply_to_predictors(object, "predict", newdata)
})

.S3method("predict", "n4m_classifier", function(object, newdata, type = c("class", "decision", "prob"), ...) {
  verb <- switch(match.arg(type), class = "classify", decision = "decision", prob = "probabilities")
  apply_to_predictors(object, verb, newdata)
})

# Regressors with latent scores transform too; libn4m refuses for the others.
.S3method("transform", "n4m", function(`_data`, newdata, ...) {
  apply_to_predictors(`_data`, "transform", newdata)
})

selected_features <- function(object) n4m_apply(object$model, "selected") == 1

# Unlike the other verbs, a filter may read the response.
kept_samples <- function(object, newdata) {
  inputs <- frame_inputs(numeric_frame(object$terms, newdata))
  native$apply(object$model, "kept", inputs) == 1
}
