# formulas_peer.R earth|Cubist STEM...: fits STEM.train and predicts STEM.test. Prints the stem, the
# seconds of the fit, the RMSE, and the terms or rules. Gaps become medians, as earth takes none.
arguments <- commandArgs(TRUE)
suppressMessages(library(arguments[1], character.only = TRUE))

for (stem in arguments[-1]) {
  parts <- lapply(paste0(stem, c(".train", ".test")), read.csv)
  table <- do.call(rbind, parts)
  learned <- seq_len(nrow(parts[[1]]))
  last <- ncol(table)
  for (c in seq_len(last)) {
    if (is.character(table[[c]])) {
      # Cubist's own files cannot hold every name, so each value gets a plain one.
      table[[c]] <- factor(table[[c]])
      levels(table[[c]]) <- paste0("v", seq_along(levels(table[[c]])))
    } else {
      table[is.na(table[[c]]), c] <- median(table[learned, c], na.rm = TRUE)
    }
  }
  x <- table[learned, -last]
  y <- table[learned, last]
  took <- system.time(model <- if (arguments[1] == "earth") earth(x, y, degree = 2) else cubist(x, y))
  size <- if (arguments[1] == "earth") length(model$selected.terms) - 1 else nrow(model$coefficients)
  errors <- predict(model, table[-learned, -last]) - table[-learned, last]
  cat(stem, took[["elapsed"]], sqrt(mean(errors^2)), paste0(size, "\n"))
}
