#!/usr/bin/env bats

load helper

# Park and Miller's generator, so that every awk makes the same numbers.
RANDOM_AWK='
    function uniform() { state = (state ? state : 8) * 48271 % 2147483647; return state / 2147483647 }
    function normal() { return sqrt(-2 * log(uniform())) * cos(6.2831853 * uniform()) }
    function poisson(mean, k, p) { for (p = uniform(); p > exp(-mean); p *= uniform()) k++; return k + 0 }
    function within(top, bottom, left, right) { return i >= top && i <= bottom && j >= left && j <= right }'

# matrix ROWS COLS EXPRESSION: a CSV whose cells are the expression of i and j.
matrix() {
    awk -v rows="$1" -v cols="$2" "$RANDOM_AWK"'
        BEGIN {
            for (i = 0; i <= rows; i++)
                for (j = 0; j <= cols; j++)
                    printf "%s%s", (!j ? "g" i : !i ? "s" j : ('"$3"')), (j < cols ? "," : "\n")
        }'
}

# The modules' members, as ranges such as 1-20.
ranges() {
    adit-print --no-header --index --columns "${1:-rows,cols}" | awk -F '\t' '{
        for (f = 1; f <= NF; f++) {
            n = split($f, at, ","); $f = ""
            for (k = 1; k <= n; k++)
                $f = $f (k == 1 || at[k] != at[k - 1] + 1 ? (k > 1 ? "," : "") at[k] : k == n || at[k + 1] != at[k] + 1 ? "-" at[k] : "")
        }
        print
    }'
}

two_levels() {
    matrix 200 30 '8 + normal() / 2 + 3 * (within(1, 25, 1, 8) - within(26, 40, 1, 8) - within(51, 70, 11, 16))'
}

scale_of() {
    bibit-grow -q --seeds 4 "$@" | adit-print --no-header --table summary --columns values
}

@test "raised and lowered rows are found, the strongest module first" {
    two_levels > in.csv
    bibit-grow in.csv > modules
    ranges rows,cols,down < modules | gives '1-40 1-8 26-40' '51-70 11-16 51-70'
    csv id,n_rows,n_cols,model < modules | gives 1,40,8,level 2,20,6,level
    adit-print modules | sed -n 1p | tr '\t' ' ' | gives 'id n_rows n_cols rows cols down model score'
    adit-print --table summary --format csv --columns values,rows,cols,searched_cols,modules modules |
        gives values,rows,cols,searched_cols,modules x,200,30,30,2
    msr-score modules | adit-filter 'msr < 0.3' | adit-info --count | gives 2
    topn -n 1 modules | csv id | gives 1
    binarize in.csv | bibit-grow | json | same - <(json modules)
    ADIT_SIMD=scalar bibit-grow in.csv | ranges | same - <(ranges < modules)
}

@test "options bound the modules" {
    two_levels > in.csv
    bibit-grow --top 1 in.csv | ranges | gives '1-40 1-8'
    bibit-grow --min-rows 21 in.csv | ranges | gives '1-40 1-8'
    warns 'found only modules of fewer than 41 rows' bibit-grow --min-rows 41 in.csv
    bibit-grow --min-cols 7 in.csv | csv n_cols | gives 8 7
    adit-print --format csv in.csv | bibit-grow --ignore s1 --top 1 | csv n_cols | gives 7
    matrix 30 200 'normal() / 2 + 3 * within(1, 8, 1, 25)' | bibit-grow --transpose | ranges | gives '1-25 1-8'
}

@test "gaps and constant rows do not hide a module" {
    matrix 200 30 'i > 190 ? (i > 195 ? 5 : "NA") : (i + 3 * j) % 11 ? normal() / 2 + 3 * within(1, 25, 1, 9) : "NA"' |
        bibit-grow | ranges | gives '1-25 1-9'
}

@test "a module is found under those that share its rows and columns" {
    matrix 300 60 'normal() / 2 + 3 * (within(1, 50, 1, 12) + within(36, 60, 9, 20) + within(53, 100, 17, 28))' |
        bibit-grow | ranges | sort -n | gives '1-50 1-12' '36-60 9-20' '53-100 17-28'
}

@test "rows that follow one pattern are a profile, and two levels are not" {
    matrix 200 40 'within(1, 30, 1, 14) ? normal() / 20 + (i > 25 ? -1 : 1) * (2 + i % 3) * sin(j) / 2 + i % 5 / 5 : normal()' > in.csv
    bibit-grow in.csv > modules
    ranges rows,cols,down < modules | sed -n 1p | gives '1-30 1-14 26-30'
    csv model < modules | sed -n 1p | gives profile
    bibit-grow --model profile in.csv | ranges | gives '1-30 1-14'
    bibit-grow -q --model level in.csv | adit-filter 'model == "profile"' | adit-info --count | gives 0
    adit-synth matrix --rows 300 --count 3 | bibit-grow | csv n_rows,n_cols,model | gives 30,20,level{,,}
}

@test "a profile is fitted to the cells that are there" {
    matrix 200 50 '(i + 2 * j) % 5 == 0 ? "NA" : within(1, 30, 1, 18) ? normal() / 20 + (2 + i % 3) * sin(j) / 2 + i % 5 / 5 : normal()' |
        bibit-grow --model profile | ranges | gives '1-30 1-18'
    matrix 200 30 'within(1, 60, 1, 10) || uniform() < 0.3 ? "NA" : normal()' | warns 'found no module' bibit-grow
}

@test "the bytes are the same at any thread count, and the seed changes only the shuffle" {
    adit-synth matrix --rows 700 --cols 30 --noise 1 --missing 0.02 -o in
    same_at_any_thread_count 'bibit-grow --seeds 100 in'
    not_empty out1
    bibit-grow --seeds 100 --seed 2 in | json | same - <(json out1)
}

@test "noise gives no module, and says so" {
    matrix 300 24 'normal()' > noise.csv
    warns 'found no module that stands out from a shuffled copy' bibit-grow noise.csv
    adit-info --count out | gives 0
    adit-print --no-header --table summary --columns candidates out | gives 0
}

@test "counts are evened out, so that depth is no module" {
    matrix 400 6 'poisson((j % 2 ? 1 : 3) * (i <= 60 ? 40 * (j <= 3 ? 4 : 0.5) : i % 3 ? i % 4 : 100))' > in.csv
    notes 'took the values as counts' bibit-grow in.csv
    ranges cols < out | grep -xE '1-3|4-6'
    adit-info --count out | gives 1
    scale_of in.csv | gives 'log2(1 + x / depth)'
    scale_of --no-counts in.csv | gives 'log2(x + 1)'
    scale_of --no-log in.csv | gives x
}

@test "depth is no module in few rows, or in counts with fractions and no zero" {
    matrix 30 30 'int(20 * i * (1 + j % 4) * exp(normal() / 5))' > few.csv
    warns 'found no module' bibit-grow few.csv
    warns 'module 1 moves most of the rows the same way' bibit-grow --no-counts few.csv
    matrix 200 24 'i * (1 + j % 4) * exp(normal() / 5 + 1.5 * within(1, 20, 1, 7))' |
        bibit-grow -q | ranges cols | gives 1-7
}

@test "a matrix that seems to have its genes in columns is pointed out" {
    matrix 8 1000 'normal()' | warns '1000 columns for samples; --transpose' bibit-grow --seeds 1
}

@test "intensities get their logarithm, which the matrix keeps" {
    matrix 6 6 '2 ^ (i + j)' > in.csv
    notes 'made each log2(x); --no-log' bibit-grow in.csv
    adit-print --no-header --table matrix --columns values out | sed -n 1p | gives 2,3,4,5,6,7
    matrix 6 6 'i + j' | scale_of | gives x
    matrix 6 6 'i + j' | scale_of --log2 | gives 'log2(x)'
    matrix 6 6 'i + j' | scale_of --counts | gives 'log2(1 + x / depth)'
    matrix 6 6 'i * j * 10 - 20' | scale_of | gives x
    matrix 6 6 'i * j * 10 - 20' | warns '3 values are zero or negative' bibit-grow --log2
}

# cells COUNT: cells 1 to 60 have the markers 1 to 25. The last cell is empty.
cells() {
    awk -v cells="$1" "$RANDOM_AWK"'
        BEGIN {
            for (i = 1; i <= 100; i++)
                for (j = 1; j < cells; j++)
                    if (count = poisson(within(1, 25, 1, 60) ? 3 : i > 97 ? 4 : 0.02))
                        lines[++n] = i " " j " " count
            print "%%MatrixMarket matrix coordinate integer general\n100", cells, n
            for (k = 1; k <= n; k++)
                print lines[k]
        }'
}

@test "single cells stay sparse, and a type found in a sample gets all of its cells" {
    cells 6000 > cells.mtx
    warns 'left out 1 column with no counts' bibit-grow --seeds 16 --top 1 cells.mtx
    ranges cols < out | gives 1-60
    ranges rows < out | grep '^1-25'
    adit-print --no-header --table summary --columns cols,searched_cols --format csv out | gives 5999,5000
    msr-score out | adit-filter 'msr > 0' | adit-info --count | gives 1
    adit-import cells.mtx -o cells
    same_at_any_thread_count 'bibit-grow -q --seeds 8 cells'
    fails 2 '--model profile needs a dense matrix of 12 to 5000 columns' bibit-grow -q --model profile cells
}

@test "a matrix that cannot hold a module is refused" {
    matrix 50 4 'normal()' | fails 1 'only 4 samples, and it takes 5' bibit-grow
    matrix 4 9 'normal()' | fails 1 'only 4 rows, and a module has at least 5' bibit-grow
    matrix 50 9 'i / 4' | fails 1 'every row is constant' bibit-grow
    matrix 50 9 'i > 2 ? 1 : j' | fails 1 'only 2 rows are not constant' bibit-grow
    matrix 50 9 'j == 1 ? 1000 + i * i : uniform()' | fails 1 "column 's1' outweighs" bibit-grow
    matrix 50 9 'normal()' > in.csv
    fails 2 '--min-cols can be at most 4' bibit-grow --min-cols 5 in.csv
    fails 2 '--counts excludes --no-counts' bibit-grow --counts --no-counts in.csv
    fails 2 '--no-log excludes' bibit-grow --no-log --log2 in.csv
    fails 1 'which is no count' bibit-grow --counts in.csv
    printf '%s\n' '%%MatrixMarket matrix coordinate real general' '6 6 1' '2 2 -1' |
        fails 1 'holds -1, which has no logarithm' bibit-grow --log2
}
