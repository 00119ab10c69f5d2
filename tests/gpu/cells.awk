# Counts of `genes` in `cells`, in Matrix Market. The first 15 genes mark every fifth cell, and each
# of the others is in a tenth of the cells.
BEGIN {
    srand(1)
    print "%%MatrixMarket matrix coordinate integer general"
    print genes, cells, genes * int(cells / 10) + 15 * int(cells / 10)
    for (gene = 1; gene <= genes; gene++) {
        for (start = 0; start + 10 <= cells; start += 10) {
            if (gene <= 15)
                print gene, start + 1, 9 "\n" gene, start + 6, 7
            else
                print gene, start + 1 + int(10 * rand()), 1 + int(3 * rand())
        }
    }
}
