# ape, the oracle. Each operation calls ape first, so that its errors fall in the timed call.

sys.source(file.path(adapter_folder, "keys.R"), environment())

# Node labels would take the place of node numbers in what pic() returns.
unlabelled <- function(path) {
  tree <- ape::read.tree(path)
  tree$node.label <- NULL
  tree
}

trait <- function(path) {
  rows <- utils::read.delim(path)
  stats::setNames(rows$value, rows$taxon)
}

operations <- list(
  read = function(tree) {
    found <- ape::read.tree(tree)
    as_rooted(found)
  },

  write = function(tree) {
    found <- ape::read.tree(text = ape::write.tree(ape::read.tree(tree), digits = 17))
    as_rooted(found)
  },

  root = function(tree, tips) {
    found <- ape::root(ape::read.tree(tree), tips, resolve.root = TRUE)
    as_rerooted(found)
  },

  unroot = function(tree) {
    found <- ape::unroot(ape::read.tree(tree))
    as_unrooted(found)
  },

  drop_tips = function(tree, tips) {
    found <- ape::drop.tip(ape::read.tree(tree), tips)
    as_rooted(found)
  },

  keep_tips = function(tree, tips) {
    found <- ape::keep.tip(ape::read.tree(tree), tips)
    as_rooted(found)
  },

  extract_clade = function(tree, label) {
    found <- ape::extract.clade(ape::read.tree(tree), label)
    as_rooted(found)
  },

  mrca = function(tree, tips) {
    tree <- ape::read.tree(tree)
    node <- ape::getMRCA(tree, tips)
    list(ancestor = function() present(clade_keys(tree)[node]))
  },

  monophyly = function(tree, tips, rooted) {
    found <- ape::is.monophyletic(ape::read.tree(tree), tips, reroot = !rooted)
    answer("monophyletic", tips, found)
  },

  ultrametricity = function(tree) {
    tree <- ape::read.tree(tree)
    found <- ape::is.ultrametric(tree)
    answer("ultrametric", tree$tip.label, found)
  },

  consensus = function(trees, strict, rooted) {
    found <- ape::consensus(ape::read.tree(trees), p = if (strict) 1 else 0.5, rooted = rooted)
    if (rooted) as_rooted(found) else as_unrooted(found, join = TRUE)
  },

  clade_support = function(tree, trees) {
    tree <- ape::read.tree(tree)
    trees <- ape::read.tree(trees)
    counts <- ape::prop.clades(tree, trees, rooted = TRUE)
    list(support = function() keyed(internal_keys(tree)[-1], replace(counts, is.na(counts), 0)[-1] / length(trees)))
  },

  cophenetic = function(tree) {
    found <- ape::cophenetic.phylo(ape::read.tree(tree))
    pairwise(found)
  },

  covariance = function(tree) {
    found <- ape::vcv(ape::read.tree(tree))
    list(covariance = function() keyed(outer(rownames(found), colnames(found), paste, sep = "|"), c(found)))
  },

  topological_distance = function(tree, other) {
    tree <- ape::read.tree(tree)
    found <- ape::dist.topo(ape::unroot(tree), ape::unroot(ape::read.tree(other)))
    answer("distance", tree$tip.label, c(found))
  },

  node_depths = function(tree) {
    tree <- ape::read.tree(tree)
    found <- ape::node.depth.edgelength(tree)
    list(depths = function() keyed(clade_keys(tree), found))
  },

  contrasts = function(tree, traits) {
    tree <- unlabelled(tree)
    found <- ape::pic(trait(traits), tree, var.contrasts = TRUE)
    as_contrasts(tree, found)
  },

  continuous_states = function(tree, traits) {
    tree <- ape::read.tree(tree)
    found <- ape::ace(trait(traits), tree, method = "pic")
    list(states = function() keyed(internal_keys(tree), found$ace))
  },

  discrete_states = function(tree, traits) {
    tree <- ape::read.tree(tree)
    found <- ape::ace(trait(traits), tree, type = "discrete", model = "ER")$lik.anc
    list(probabilities = function() keyed(outer(internal_keys(tree), colnames(found), paste, sep = " = "), c(found)))
  },

  neighbour_joining = function(matrix) {
    found <- ape::nj(as.matrix(utils::read.delim(matrix, row.names = 1)))
    as_unrooted(found, join = TRUE)
  },

  dna_distances = function(alignment, model, deletion, gamma = FALSE) {
    found <- ape::dist.dna(
      ape::read.FASTA(alignment), model,
      gamma = gamma, pairwise.deletion = deletion == "pairwise", as.matrix = TRUE
    )
    pairwise(found)
  },

  coalescent = function(size, seed) {
    set.seed(seed)
    tree <- ape::rcoal(size)
    list(
      height = function() ape::node.depth.edgelength(tree)[1],
      total_length = function() sum(tree$edge.length),
      cherries = function() sum(lengths(tips_below(tree)) == 2)
    )
  }
)

inside_ape <- function() {
  any(vapply(sys.frames(), function(frame) identical(topenv(frame), asNamespace("ape")), NA))
}

# As in calling.py: a malformed case's twin must work, and what the case itself raises must come from ape.
bind <- function(call) {
  given <- c(call$data, call$params)
  control <- startsWith(names(given), "control_")
  arguments <- given[!control]
  operation <- operations[[call[["function"]]]]
  if (any(control)) {
    twin <- stats::setNames(given[control], sub("^control_", "", names(given)[control]))
    do.call(operation, utils::modifyList(arguments, twin))
    withRestarts(
      withCallingHandlers(do.call(operation, arguments), error = function(e) if (inside_ape()) invokeRestart("refused")),
      refused = function() NULL
    )
  }
  function() do.call(operation, arguments)
}
