# `r_tier2`: any estimator through the formula interface and the verbs of its S3 object.

for (file in c("n4m_matrix.R", "n4m_formula.R", "observations.R")) {
  sys.source(file.path(adapter_folder, file), environment())
}

use_verb <- function(fit, verb, newdata) {
  switch(verb,
    predict = ,
    classify = stats::predict(fit, newdata),
    decision = stats::predict(fit, newdata, type = "decision"),
    probabilities = stats::predict(fit, newdata, type = "prob"),
    transform = transform(fit, newdata),
    selected = selected_features(fit),
    kept = kept_samples(fit, newdata)
  )
}

bind <- function(call) {
  method <- n4m_method(call$target, call$params, call$threads)
  if (method$role == "procedure") not_available("a procedure leaves no fitted object for a formula interface")
  inputs <- training_inputs(call)
  response <- intersect(if (method$role == "classifier") "labels" else "y", names(inputs))
  formula <- stats::reformulate("X", if (length(response)) response, env = baseenv())
  in_formula <- names(inputs) %in% c("X", response)
  data <- inputs[in_formula]
  arguments <- c(list(formula, data, method), inputs[!in_formula])
  main <- method$outputs[1]
  observer(
    call, method,
    run = function() {
      fit <- do.call(n4m, arguments)
      list(outputs = lapply(main, function(output) use_verb(fit, output$verb, data)), model = fit$model, fit = fit)
    },
    apply_verb = function(run, verb, X) use_verb(run$fit, verb, list(X = X))
  )
}
