# shellcheck shell=bash
# gria-fit --degree 2 where most terms are products of indicators, on one thread.

awk 'function normal() { return sqrt(-2 * log(1 - rand())) * cos(6.283185 * rand()) }
    BEGIN {
        for (v = 0; v < 60; v++) { of_a[v] = normal(); of_b[v] = normal() / 2 }
        print "x0,x1,x2,x3,x4,x5,x6,x7,x8,x9,a,b,y"
        for (row = 0; row < 20000; row++) {
            for (c = 0; c < 10; c++) printf "%.4f,", x[c] = normal()
            a = int(60 * rand()); b = int(60 * rand())
            printf "v%d,v%d,%.4f\n", a, b, x[0] + of_a[a] + of_b[b] + normal() / 2
        }
    }' > categories.csv
need_data tables/ames.csv.zst
for job in '20,000 rows with two columns of 60 values:categories.csv' "ames:$ADIT_DATA/tables/ames.csv.zst"; do
    printf '| degree 2 on %s | %.2f s, %s MB | | |\n' "${job%%:*}" \
        "$(seconds 1 "measured gria-fit -q -j 1 --degree 2 '${job#*:}'")" "$(megabytes gria-fit.peak)"
done
