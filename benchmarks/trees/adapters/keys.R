# From ape's trees to observations keyed by taxon, clade or split, spelled as in keys.py.

loadNamespace("ape")

describe <- function() list(ape = as.character(utils::packageVersion("ape")))

# ape leaves Newick's quotes in a label.
unquoted <- function(labels) sub("^'(.*)'$", "\\1", labels)

# By code point, as Python sorts, whatever the locale.
in_order <- function(texts) sort(enc2utf8(texts), method = "radix")

clade_key <- function(tips) paste(in_order(unquoted(tips)), collapse = "|")

# The labels of the tips below each node, by node number.
tips_below <- function(tree) {
  lapply(c(as.list(seq_along(tree$tip.label)), unclass(ape::prop.part(tree))), function(tips) tree$tip.label[tips])
}

clade_keys <- function(tree) vapply(tips_below(tree), clade_key, "")

internal_keys <- function(tree) clade_keys(tree)[-seq_along(tree$tip.label)]

present <- function(keys) keyed(keys, rep(1, length(keys)))

edge_lengths <- function(tree) if (is.null(tree$edge.length)) rep(NaN, nrow(tree$edge)) else tree$edge.length

from_root <- function(tree) which(tree$edge[, 1] == length(tree$tip.label) + 1)

answer <- function(name, tips, value) stats::setNames(list(function() keyed(clade_key(tips), value)), name)

as_rooted <- function(tree) {
  list(
    clades = function() present(clade_keys(tree)),
    lengths = function() keyed(clade_keys(tree)[tree$edge[, 2]], edge_lengths(tree)),
    stem = function() keyed(clade_key(tree$tip.label), if (is.null(tree$root.edge)) 0 else tree$root.edge),
    labels = function() {
      named <- which(nzchar(tree$node.label))
      present(sprintf("%s = %s", internal_keys(tree)[named], unquoted(tree$node.label[named])))
    }
  )
}

# `join` adds up the two edges of a two-way root, which are one split.
split_lengths <- function(tree, join) {
  split_key <- function(tips) {
    paste(in_order(c(clade_key(tips), clade_key(setdiff(tree$tip.label, tips)))), collapse = " / ")
  }
  keys <- vapply(tips_below(tree)[tree$edge[, 2]], split_key, "")
  lengths <- edge_lengths(tree)
  top <- from_root(tree)
  if (!join || length(top) != 2) return(keyed(keys, lengths))
  keyed(c(keys[-top], keys[top[1]]), c(lengths[-top], sum(lengths[top])))
}

as_unrooted <- function(tree, join = FALSE) {
  list(splits = function() present(split_lengths(tree, join)$keys), lengths = function() split_lengths(tree, join))
}

as_rerooted <- function(tree) {
  c(list(root = function() present(clade_keys(tree)[tree$edge[from_root(tree), 2]])), as_unrooted(tree, join = TRUE))
}

pairwise <- function(distances) {
  list(distances = function() {
    pairs <- t(utils::combn(rownames(distances), 2))
    keyed(apply(pairs, 1, clade_key), distances[pairs])
  })
}

# pic() takes a node's second child from its first; in a key, the clade that sorts first leads.
as_contrasts <- function(tree, found) {
  oriented <- function() {
    keys <- clade_keys(tree)
    sides <- lapply(as.integer(rownames(found)), function(node) keys[tree$edge[tree$edge[, 1] == node, 2]])
    list(
      keys = vapply(sides, function(pair) paste(in_order(pair), collapse = " - "), ""),
      signs = vapply(sides, function(pair) if (in_order(pair)[1] == pair[1]) 1 else -1, 0)
    )
  }
  list(
    contrasts = function() with(oriented(), keyed(keys, signs * found[, "contrasts"])),
    variances = function() keyed(oriented()$keys, found[, "variance"])
  )
}
