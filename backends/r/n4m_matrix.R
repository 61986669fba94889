# The matrix interface to libn4m. Inputs go by libn4m's names: X, y, labels, sample_weight, and so on.

glue <- dyn.load(file.path(Sys.getenv("PARITYBENCH_GLUE"), paste0("n4m_r", .Platform$dynlib.ext)))

entry_point <- function(name) {
  address <- getNativeSymbolInfo(name, glue)$address
  function(...) {
    value <- .Call(address, ...)
    if (is.character(value)) {
      if (inherits(value, "n4m_not_available")) not_available(unclass(value))
      stop(unclass(value), call. = FALSE)
    }
    value
  }
}

native <- sapply(c("open", "run", "fit", "apply"), function(name) entry_point(paste0("r_", name)))

# A method with its parameters set: its `role`, and the verb behind each of its `outputs`, the main one first.
n4m_method <- function(target, params = list(), threads = 1) native$open(target, as.list(params), threads)

# Fit, and compute the main output: list(outputs, model). A procedure gives all its outputs, and no model.
n4m_run <- function(method, ...) native$run(method$pointer, list(...))

n4m_apply <- function(model, verb, ...) native$apply(model, verb, list(...))

# What libn4m recorded during the fit.
n4m_details <- entry_point("r_details")

# R's collector cannot see how large a model is, so a loop of fits should release each one.
n4m_release <- entry_point("r_release")

n4m_describe <- entry_point("r_describe")
