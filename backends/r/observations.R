# What both tiers' adapters share: turning a fit into the row's observations.

describe <- function() n4m_describe()

training_inputs <- function(call) call$data[names(call$data) != "X_heldout"]

# The method's other outputs, then libn4m's record of the fit, each as a function of the latest run.
deferred_outputs <- function(call, method, latest, apply_verb) {
  if (is.null(latest()$model)) return(list())
  outputs <- Filter(function(output) !output$heldout || !is.null(call$data[["X_heldout"]]), method$outputs[-1])
  verbs <- lapply(outputs, function(output) {
    rows <- call$data[[if (output$heldout) "X_heldout" else "X"]]
    function() apply_verb(latest(), output$verb, rows)
  })
  recorded <- setdiff(names(n4m_details(latest()$model)), c(names(latest()$outputs), names(verbs)))
  c(verbs, sapply(recorded, function(name) function() n4m_details(latest()$model)[[name]], simplify = FALSE))
}

# Which of the outputs `found` to give, and under what names. A renamed one displaces one that had its new name.
renaming <- function(found, rename) {
  renamed <- found %in% names(rename)
  found[renamed] <- unlist(rename[found[renamed]])
  given <- renamed | !found %in% found[renamed]
  list(given = given, names = found[given])
}

# The function to time. `run()` gives a list with `outputs` and `model`, which `apply_verb(run, verb, X)` gets back.
observer <- function(call, method, run, apply_verb) {
  latest <- deferred <- layout <- NULL
  function() {
    previous <- latest$model
    latest <<- run()
    if (!is.null(previous)) n4m_release(previous)
    # Only a fit tells what libn4m records. The warm-up finds out, and the samples are spared the work.
    if (is.null(layout)) {
      deferred <<- deferred_outputs(call, method, function() latest, apply_verb)
      layout <<- renaming(names(c(latest$outputs, deferred)), call$options$rename)
    }
    `names<-`(c(latest$outputs, deferred)[layout$given], layout$names)
  }
}
