# R's half of the stock worker; r_host.py calls `answer`. It is sourced above the base environment, so that no
# package that an adapter attaches can mask what it calls.

# Left on, R compiles a function during its second call, which is the first one that counts as a sample.
invisible(compiler::enableJIT(0))

now <- microbenchmark::get_nanotime

adapters <- new.env()
tables <- new.env()
slots <- new.env()
results <- new.env()

# What an adapter may call without defining it.
helpers <- new.env(parent = globalenv())
helpers$not_available <- function(why = "") stop(errorCondition(why, class = "paritybench_not_available"))
helpers$keyed <- function(keys, values) {
  if (length(keys) != length(values)) stop("keyed() needs one value for each key")
  structure(list(keys = as.character(keys), values = values), class = "paritybench_keyed")
}

load_adapter <- function(path) {
  if (is.null(adapters[[path]])) {
    adapter <- new.env(parent = helpers)
    adapter$adapter_folder <- dirname(path)
    eval(parse(path, keep.source = FALSE, encoding = "UTF-8"), adapter)
    adapters[[path]] <- adapter
  }
  adapters[[path]]
}

own_function <- function(adapter, name) get0(name, adapter, mode = "function", inherits = FALSE)

input <- function(source) {
  if (is.null(source$columns)) return(source$path)
  first <- source$columns[1]
  tables[[source$path]][, first + seq_len(source$columns[2] - first), drop = FALSE]
}

# A factor's codes or a string's digits would pass for numbers, so only numbers and booleans are taken.
as_doubles <- function(value, name) {
  if (is.data.frame(value)) value <- as.matrix(value)
  if (!is.numeric(value) && !is.logical(value)) {
    stop("observation ", name, " is of class ", class(value)[1], " (", typeof(value), "), not real numbers")
  }
  list(values = as.double(value), shape = as.double(if (is.null(dim(value))) length(value) else dim(value)))
}

as_observation <- function(value, name) {
  if (!inherits(value, "paritybench_keyed")) return(as_doubles(value, name))
  c(as_doubles(value$values, name), list(keys = value$keys))
}

operations <- list(
  hello = function() as.character(getRversion()),

  describe = function(path) {
    describe <- own_function(load_adapter(path), "describe")
    facts <- if (is.null(describe)) list() else Filter(length, describe())
    lapply(facts, function(fact) paste(as.character(fact), collapse = " "))
  },

  load = function(path) {
    columns <- data.table::fread(
      file = path, sep = ",", dec = ".", header = TRUE, colClasses = "double", showProgress = FALSE
    )
    tables[[path]] <- matrix(unlist(columns, use.names = FALSE), nrow(columns), ncol(columns))
    as_doubles(tables[[path]], path)
  },

  unload = function() {
    for (store in list(tables, slots, results)) rm(list = names(store), envir = store)
  },

  bind = function(call) {
    slots[[call$slot]] <- results[[call$slot]] <- NULL
    adapter <- load_adapter(call$adapter)
    call$data <- lapply(call$inputs, input)
    bind <- own_function(adapter, "bind")
    method <- own_function(adapter, call[["function"]])
    slots[[call$slot]] <- if (!is.null(bind)) {
      bind(call)
    } else if (!is.null(method)) {
      # The arguments are laid out once, here, to keep do.call out of the clock.
      as.function(list(as.call(c(quote(method), quote(call$data), call$params))))
    } else {
      helpers$not_available(paste(basename(call$adapter), "has no", call[["function"]]))
    }
    if (!is.function(slots[[call$slot]])) stop("bind() must return the function to time")
  },

  call = function(slot, batch) {
    timed <- slots[[slot]]
    rounds <- seq_len(batch)
    start <- now()
    for (round in rounds) result <- timed()
    seconds <- (now() - start) / 1e9
    results[[slot]] <- result
    seconds
  },

  observe = function(slot, wanted) {
    result <- results[[slot]]
    if (!is.list(result) || sum(nzchar(unique(names(result)))) != length(result)) {
      stop("the adapter returned ", class(result)[1], ", not a list of observations with a name for each")
    }
    if (length(wanted)) result <- result[names(result) %in% wanted]
    values <- lapply(result, function(value) if (is.function(value)) value() else value)
    values <- Filter(Negate(is.null), values)
    Map(as_observation, values, names(values))
  }
)

# Conditions are caught here, where their class still tells a skip from a failure.
answer <- function(operation, ...) {
  tryCatch(
    list("value", operations[[operation]](...)),
    paritybench_not_available = function(condition) list("not_available", conditionMessage(condition)),
    error = function(condition) list("error", paste(conditionMessage(condition), collapse = " "))
  )
}
