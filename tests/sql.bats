#!/usr/bin/env bats
# Trees as SQL, run by SQLite.

load helper
load sql

@test "a tree's SQL divides gaps and unseen values among the branches, however deep it is" {
    seq 1500 | awk 'BEGIN { print "a,b,c,y" }
        { a = $1 * 37 % 101; b = $1 * 53 % 89 / 8 - 4; c = $1 * 7 % 40
          print ($1 % 11 ? a : "") "," ($1 % 13 ? b : "") "," ($1 % 17 ? "v" c : "") ",k" (int(a / 26) + (b > 1) + (c > 20)) % 3 }' > t.csv
    { head -n 200 t.csv; printf '%s\n' 5,1,unseen,k0 ,,,k0; } > new.csv
    for options in --min-cases=3 --unpruned --subsets; do
        c45-train "$options" t.csv > tree.adit
        [ "$(adit-info --count tree.adit)" -gt 40 ]
        sql_agrees tree.adit new.csv
    done
}

@test "a chain of two hundred tests stays within SQLite's limits" {
    awk 'BEGIN {
        for (row = -1; row < 1200; row++) {
            for (c = 0; c < 200; c++)
                printf "%s,", row < 0 ? "x" c : row < 600 && row % 200 == c ? "on" : "off"
            print row < 0 ? "y" : row < 600 ? "some" : "none"
        }
    }' > t.csv
    c45-train --unpruned t.csv > tree.adit
    adit-info --count tree.adit | gives 401
    sed -n '1,2p; 100p; 201p; 700p; 701s/off,/,/gp' t.csv > new.csv
    sql_agrees tree.adit new.csv
}

@test "names and values stay text" {
    {
        echo '"the ""order""",from; --,y'
        for _ in 1 2 3 4 5; do
            printf '%s\n' "1,O'Neil,it's" "9,O'Neil,\"a \"\"b\"\"\"" "1,') OR 1 --,\"a \"\"b\"\"\"" "9,') OR 1 --,c" '1,\,c' '9,\,c'
        done
    } > t.csv
    c45-train t.csv > tree.adit
    sql_agrees tree.adit t.csv
    grep -F "AS \"a \"\"b\"\"\"," model.sql
    grep -F "\"from; --\" IN (''') OR 1 --')" model.sql
}

@test "dates, timestamps and times are compared as time" {
    while read -r -a values; do
        { echo when,y; for _ in 1 2 3 4 5; do printf '%s,a\n%s,b\n' "${values[@]}" | tr _ ' '; done; } > t.csv
        c45-train t.csv > tree.adit
        [ "$(adit-info --count tree.adit)" -eq 7 ]
        echo ,a >> t.csv
        sql_agrees tree.adit t.csv
    done <<'END'
1899-12-31 2000-02-29 2000-03-01 2100-03-01
1900-02-28T23:59:59 1900-03-01_00:00 2024-02-29T18:00:00.25 2024-02-29_18:00:00.5
2024-01-01T00:30:00+01:00 2023-12-31T23:45:00Z 2023-12-31T18:20:00-05:30 2024-01-01_00:00:00+00
9:05:00 09:05:30.5 18:00 136:00:00
END
}

@test "a lone leaf is a list of constants, and other records have no SQL" {
    printf '%s\n' x,y 1,a 1,a 1,b | c45-train -q | adit-print -f sql | gives '0.625e0 AS "a",' '0.375e0 AS "b"'
    fails 1 "kind 'table'" adit-print -f sql <(printf '%s\n' x,y 1,a)
}
