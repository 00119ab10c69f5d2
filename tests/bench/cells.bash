# shellcheck shell=bash
# bibit-grow on the sparse counts of 20,000 genes in 50,000 cells, with eight planted types.

need_peers numpy
"$PEERS/bin/python" "$BENCH/cells_planted.py" write 20000 50000 30 3 > cells.mtx
entries=$(sed -n '2{s/.* //p;q;}' cells.mtx)
taken=$(seconds 1 'measured bibit-grow -q cells.mtx -o cells.adit')
echo "| modules of 20,000 x 50,000 cells, $entries entries | $taken s, $(megabytes bibit-grow.peak) MB | | |"
echo "| match with each type, by its share of the cells | $(adit-print --index --format jsonl --columns cols cells.adit |
    "$PEERS/bin/python" "$BENCH/cells_planted.py" score 50000) | | |"
rm cells.mtx cells.adit
