# ape. The keys are those of edges.py.

sys.source(file.path(adapter_folder, "..", "..", "trees", "adapters", "keys.R"), environment())

edges <- function(tree, number) {
  labels <- c(tree$tip.label, tree$node.label)
  lower <- tree$edge[, 2]
  tips <- vapply(tips_below(tree)[lower], function(clade) paste(in_order(clade), collapse = " "), "")
  data.frame(tips = paste0(number, ":", tips), label = paste0(number, ":", labels[lower]), length = tree$edge.length)
}

observe <- function(trees) {
  found <- do.call(rbind, Map(edges, trees, seq_along(trees) - 1L))
  list(by_tips = keyed(found$tips, found$length), by_label = keyed(found$label, found$length))
}

controls <- function(data) lapply(readLines(data$controls), function(text) ape::read.tree(text = text))

prune <- function(data) {
  tree <- ape::read.tree(data$tree)
  observe(lapply(strsplit(readLines(data$keep), " "), function(keep) ape::keep.tip(tree, keep)))
}

read <- function(data) observe(controls(data))

# ape itself moves the reference's root to the vertex on which each control is written.
reroot <- function(data, edgelabel) {
  tree <- ape::read.tree(data$tree)
  observe(lapply(controls(data), function(control) {
    node <- ape::Ntip(tree) + match(control$node.label[1], tree$node.label)
    ape::root(tree, node = node, edgelabel = edgelabel)
  }))
}
