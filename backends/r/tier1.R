# `r_tier1`: any method through the matrix interface.

for (file in c("n4m_matrix.R", "observations.R")) sys.source(file.path(adapter_folder, file), environment())

bind <- function(call) {
  method <- n4m_method(call$target, call$params, call$threads)
  arguments <- c(list(method), training_inputs(call))
  observer(
    call, method,
    run = function() do.call(n4m_run, arguments),
    apply_verb = function(run, verb, X) n4m_apply(run$model, verb, X = X)
  )
}
