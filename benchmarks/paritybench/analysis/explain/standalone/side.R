
# Usage, in this folder: Rscript THIS_FILE OUT.json. It needs no package besides those that the adapter calls.
arguments <- commandArgs(trailingOnly = TRUE)
read_table <- function(file) unname(as.matrix(read.csv(file, header = FALSE, colClasses = "numeric")))
data <- c(lapply(tables, read_table), fixtures)

not_available <- function(why = "") stop(why)
keyed <- function(keys, values) structure(list(keys = as.character(keys), values = values), class = "keyed")

quoted <- function(text) {
  escaped <- function(codes) {
    special <- codes < 32 | codes %in% c(34, 92)
    paste(ifelse(special, sprintf("\\u%04x", codes), intToUtf8(codes, multiple = TRUE)), collapse = "")
  }
  sprintf('"%s"', vapply(lapply(enc2utf8(text), utf8ToInt), escaped, ""))
}
joined <- function(items, template = "[%s]") sprintf(template, paste(items, collapse = ","))

as_json <- function(value) {
  keys <- if (inherits(value, "keyed")) sprintf('"keys":%s,', joined(quoted(value$keys))) else ""
  values <- as.matrix(if (nzchar(keys)) value$values else value)
  text <- sub("Inf", "Infinity", sub("^NA$", "NaN", sprintf("%.17g", as.double(values))))
  rows <- apply(matrix(text, nrow(values)), 1, joined)
  sprintf('{%s"values":%s}', keys, joined(rows))
}

adapter <- new.env()
adapter$adapter_folder <- dirname(adapter_file)
tryCatch(
  {
    sys.source(adapter_file, adapter)
    if (!is.null(adapter$describe)) cat("  versions:", deparse1(adapter$describe()), "\n")
  },
  error = function(condition) {
    message("  ", conditionMessage(condition))
    quit(status = 86)
  }
)

call_adapter <- function(request) {
  outputs <- if (is.null(adapter$bind)) {
    do.call(adapter[[request[["function"]]]], c(list(data), request$params))
  } else {
    adapter$bind(c(request, list(data = data)))()
  }
  if (length(wanted)) outputs <- outputs[names(outputs) %in% wanted]
  outputs <- Filter(Negate(is.null), lapply(outputs, function(value) if (is.function(value)) value() else value))
  joined(sprintf("%s:%s", quoted(names(outputs)), vapply(outputs, as_json, "")), "{%s}")
}

if ("--load-only" %in% arguments) requests <- list()
result <- tryCatch(
  sprintf('{"calls":%s}', joined(vapply(requests, call_adapter, ""))),
  error = function(condition) sprintf('{"error":%s}', quoted(conditionMessage(condition)))
)
writeLines(result, arguments[1], useBytes = TRUE)
