# modules_peer.R VALUES OUTPUT: ISA with four pairs of thresholds, on a CSV of logarithms.
# Writes its ten most robust modules that share under a tenth of their cells, as gMSR does, and
# prints the seconds that the search alone took.
suppressMessages(library(isa2))
files <- commandArgs(TRUE)
values <- t(scale(t(as.matrix(read.csv(files[1], header = FALSE)))))
values[is.na(values)] <- 0
set.seed(1)
seconds <- system.time(found <- isa(values, thr.row = c(1, 2), thr.col = c(1, 2)))[["elapsed"]]

kept <- list()
for (k in order(-found$seeddata$rob)) {
    rows <- which(found$rows[, k] != 0)
    cols <- which(found$columns[, k] != 0)
    shared <- vapply(kept, function(other) {
        sum(rows %in% other$rows) * sum(cols %in% other$cols) /
            min(length(rows) * length(cols), length(other$rows) * length(other$cols))
    }, 0)
    if (length(kept) < 10 && all(shared < 0.1))
        kept[[length(kept) + 1]] <- list(rows = rows, cols = cols)
}
writeLines(vapply(kept, function(module) {
    paste(paste(module$rows, collapse = ","), paste(module$cols, collapse = ","), sep = ";")
}, ""), files[2])
cat(seconds, "\n")
