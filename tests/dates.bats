#!/usr/bin/env bats
# Dates and times as a type, from a file that has been read to each tool that uses them.

load helper

# The days from 1 January to 31 March 2023. Sales rise by 2 a day, and are high after 10 February.
# days FORMAT: those, spelt as date(1) does with that format.
days() {
    for day in {0..89}; do
        echo "@$((1672531200 + 86400 * day))"
    done | date -u -f - "+$1" | awk '{ print $0 "," 2 * (NR - 1) "," (NR > 41 ? "high" : "low") }'
}

# arff PATTERN: the header of a file of such days.
arff() {
    printf '%s\n' '@relation sales' "@attribute when date $1" '@attribute sales numeric' \
        '@attribute level {low,high}' '@data'
}

@test "ARFF's dates are read as their format says" {
    { arff '"MM/dd/yyyy"'; echo 03/04/2023,1,low; } | adit-import | csv when | gives 2023-03-04
    { arff 'dd.MM.yy'; echo 03.04.23,1,low; } | adit-import | csv when | gives 2023-04-03
    { arff ''; echo 2023-04-03T18:00:00,1,low; } | adit-info | grep -E '^ +timestamp +data +when'
    { arff "\"d MMM yyyy h:mm a Z\""; echo '"3 Apr 2023 6:30 PM +0200",1,low'; } | adit-import |
        csv when | gives 2023-04-03T16:30:00Z
    { arff '"yyyy-dd-MM"'; echo 2023-03-04,1,low; } | adit-info | grep -E '^ +string +data +when'
    { arff 'yyyy-MM-dd'; echo '{1 5}'; } | adit-import | csv | gives ,5,low
    { arff 'yyyy-MM-dd'; echo 2023-02-30,1,low; } > wrong.arff
    fails 1 "wrong.arff:6: '2023-02-30' in attribute 'when' is not a date" adit-info wrong.arff
}

@test "itemize cuts dates into periods" {
    { arff yyyy-MM-dd; days %F; days %F; } | itemize --wide --bins 2 --ignore sales --ignore level | csv items |
        sort -u | gives when=2023-01-01..2023-02-14 when=2023-02-15..2023-03-31
}
