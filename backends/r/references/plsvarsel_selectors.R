# Variable selectors from plsVarSel. Scores and error paths are one row, as libn4m lays them out.

describe <- function() {
  list(plsVarSel = getNamespaceVersion("plsVarSel"), pls = getNamespaceVersion("pls"))
}

target <- function(data) {
  if (ncol(data$y) > 1) not_available("this selector is published for one target")
  data$y[, 1]
}

one_row <- function(values) matrix(values, nrow = 1)

largest <- function(scores, count) rank(-scores, ties.method = "first") <= count

# The columns that pass, or the `fewest` of highest score if too few do.
at_least <- function(passing, scores, fewest) if (sum(passing) >= fewest) passing else largest(scores, fewest)

# The error, pooled over the shared folds, of `fit(X, y)`, which gives one vector of coefficients.
cv_rmse <- function(data, X, fit) {
  y <- target(data)
  errors <- lapply(split(seq_along(y), data$fold_ids[, 1]), function(test) {
    train <- X[-test, , drop = FALSE]
    sweep(X[test, , drop = FALSE], 2, colMeans(train)) %*% fit(train, y[-test]) + mean(y[-test]) - y[test]
  })
  sqrt(mean(unlist(errors)^2))
}

variable_select <- function(data, n_components, top_k, rank_method) {
  model <- pls::oscorespls.fit(data$X, target(data), n_components)
  scores <- switch(rank_method,
    vip = plsVarSel::VIP(model, n_components, ncol(data$X)),
    coefficient = abs(plsVarSel::RC(model, n_components)),
    selectivity_ratio = plsVarSel::SR(model, n_components, scale(data$X, scale = FALSE))
  )
  list(mask = largest(scores, top_k), scores = one_row(scores))
}

wvc_scores <- function(data, n_components, normalize) {
  if (any(apply(data$X, 2, stats::sd) == 0)) not_available("WVC_pls cannot standardise a constant column")
  # y stays uncentred and so magnifies what rounding leaves of the means. Centring twice removes that.
  X <- sweep(data$X, 2, colMeans(data$X))
  plsVarSel::WVC_pls(target(data), X, n_components, normalize)$WVC[, n_components]
}

wvc_select <- function(data, n_components, top_k, normalize) {
  scores <- wvc_scores(data, n_components, normalize)
  list(mask = largest(scores, top_k), final_scores = one_row(scores))
}

wvc_threshold_select <- function(data, n_components, normalize, score_threshold, threshold_factor,
                                 min_selected) {
  scores <- wvc_scores(data, n_components, normalize)
  passing <- scores >= max(score_threshold, threshold_factor * mean(scores))
  list(mask = at_least(passing, scores, min_selected), final_scores = one_row(scores))
}

# The chart behind T2_pls, which itself draws its own folds and picks its own number of components.
t2_chart <- function(weights, alpha) {
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  utils::capture.output(chart <- plsVarSel:::t2_calc(unclass(weights), "t2", alpha, ""))
  chart
}

t2_select <- function(data, n_components, alpha_thresholds, min_selected) {
  weights <- pls::oscorespls.fit(data$X, target(data), n_components)$loading.weights
  charts <- lapply(alpha_thresholds, t2_chart, weights = weights)
  scores <- drop(charts[[1]]$t2)
  limits <- vapply(charts, function(chart) chart$ucl, 0)
  masks <- lapply(limits, function(limit) at_least(scores > limit, scores, min_selected))
  fit <- function(X, y) pls::oscorespls.fit(X, y, n_components)$coefficients[, 1, n_components]
  errors <- vapply(masks, function(mask) cv_rmse(data, data$X[, mask, drop = FALSE], fit), 0)
  list(
    mask = masks[[which.min(errors)]], t2_scores = one_row(scores), ucl_by_alpha = one_row(limits),
    rmse_by_alpha = one_row(errors), best_rmse = min(errors)
  )
}

st_select <- function(data, n_components, thresholds, min_selected) {
  fits <- lapply(thresholds, function(shrink) {
    function(X, y) plsVarSel:::stpls.fit(X, y, n_components, shrink)$coefficients[, 1, n_components, 1]
  })
  errors <- vapply(fits, function(fit) cv_rmse(data, data$X, fit), 0)
  sizes <- abs(fits[[which.min(errors)]](data$X, target(data)))
  list(mask = at_least(sizes > 0, sizes, min_selected), rmse_by_threshold = one_row(errors))
}
