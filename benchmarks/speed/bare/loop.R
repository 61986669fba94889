# usage: loop.R CSV CALLS BINDING_FOLDER. Prints the median milliseconds of fitting and predicting PLS.
arguments <- commandArgs(TRUE)
source(file.path(arguments[3], "n4m_matrix.R"))
table <- as.matrix(data.table::fread(arguments[1]))
X <- table[, -ncol(table)]
y <- table[, ncol(table), drop = FALSE]
params <- list(n_components = 4, solver = "svd", scale_x = FALSE, scale_y = FALSE)
method <- n4m_method("models.pls.pls_regression", params)
times <- sapply(0:as.integer(arguments[2]), function(call) {
  start <- Sys.time()
  n4m_release(n4m_run(method, X = X, y = y)$model)
  as.double(Sys.time() - start, units = "secs")
})
cat(1e3 * median(times[-1]))
