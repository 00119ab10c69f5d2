# C5.0's tree and rules at their defaults, on STEM.train and STEM.test for each argument. Appends
# the AUC, the log loss and the size to c50-tree.scores and c50-rules.scores.
library(C50)

area <- function(given, hits) {
  (sum(rank(given)[hits]) - sum(hits) * (sum(hits) + 1) / 2) / sum(hits) / sum(!hits)
}

for (stem in commandArgs(TRUE)) {
  parts <- lapply(paste0(stem, c(".train", ".test")), read.csv, na.strings = c("", " ", "NA"))
  table <- do.call(rbind, parts)
  last <- ncol(table)
  # C5.0's own files cannot hold every name, so each value gets a plain one.
  for (c in which(sapply(table, is.character) | seq_len(last) == last)) {
    table[[c]] <- factor(table[[c]])
    levels(table[[c]]) <- paste0("v", seq_along(levels(table[[c]])))
  }
  learned <- seq_len(nrow(parts[[1]]))
  truths <- as.integer(table[-learned, last])
  for (form in c("tree", "rules")) {
    model <- C5.0(table[learned, -last], table[learned, last], rules = form == "rules")
    given <- predict(model, table[-learned, -last], type = "prob")
    auc <- mean(sapply(unique(truths), function(k) area(given[, k], truths == k)))
    loss <- -mean(log(pmax(given[cbind(seq_along(truths), truths)], 1e-6)))
    cat(auc, loss, model$size, "\n", file = paste0("c50-", form, ".scores"), append = TRUE)
  }
}
