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

@test "quarters are dates, and Jan-24 is a month once the order is stated" {
    printf 'when,n\n2023Q4,1\n2024-Q1,2\nQ2 2024,3\n' | csv when | gives 2023-10-01 2024-01-01 2024-04-01
    printf 'when,n\nDec-23,1\nJan-24,2\nFeb-24,4\n' > in.csv
    fails 1 "'Dec-23' in column 'when' is ambiguous; if it ends in the year" c45-train in.csv
    adit-import --date-order mdy in.csv | csv when | gives 2023-12-01 2024-01-01 2024-02-01
    gria-fit -q --all-terms --date-order mdy <(head -n 3 in.csv) > model.adit
    printf 'when\nJan-24\n' > new.csv
    adit-predict model.adit new.csv | csv predicted | near - <(echo 2)
}

@test "itemize cuts dates into periods" {
    { arff yyyy-MM-dd; days %F; days %F; } | itemize --wide --bins 2 --ignore sales --ignore level | csv items |
        sort -u | gives when=2023-01-01..2023-02-14 when=2023-02-15..2023-03-31
}

# table FORMAT: those days as CSV.
table() {
    echo when,sales,level
    days "$1"
}

moments() {
    printf '%s\n' day,local,zoned,at 1999-12-31,'2024-02-29 18:00:00.25',2024-01-01T00:30:00+01:00,36:00:00 \
        ,,, 2024-03-01,'1969-12-31 23:59:59.000001',2024-06-01T12:00:00Z,-00:00:01.5
}

@test "every format writes ISO 8601, which reads back the same" {
    moments | grep -v ^, | adit-import > moments.adit
    csv < moments.adit | gives 1999-12-31,2024-02-29T18:00:00.250,2023-12-31T23:30:00Z,36:00:00 \
        2024-03-01,1969-12-31T23:59:59.000001,2024-06-01T12:00:00Z,-00:00:01.500
    adit-info moments.adit | awk '/^  / && $2 == "data" { print $1 }' | gives date timestamp utc time
    for format in tsv csv jsonl; do
        adit-print --format "$format" moments.adit > text
        json text | same - <(json moments.adit)
        adit-info --count moments.adit <(adit-import text) | gives 4
    done
    script -qec 'stty cols 100; adit-import moments.adit' /dev/null | grep -F '1999-12-31     2024-02-29T18:00:00.250'
}

@test "streams of different units are not joined, but those of different orders are" {
    table %F | adit-import > dates.adit
    fails 1 "column 'when' is timestamp, not date" adit-info dates.adit <(table '%F 06:00' | adit-import)
    adit-info --count dates.adit <(table %d/%m/%Y | adit-import) | gives 180
}

@test "a unit that is unknown, or not a float's, is refused" {
    printf 'n,when\n1,2024-01-31\n' | adit-import | zstd -dc > plain
    end=$((16 + $(od -An -tu4 -j4 -N4 plain)))
    od -An -tu1 -j $((end - 4)) -N4 plain | xargs | gives '1 1 1 0'
    for change in 4:3 3:0 3:2 2:0 2:5 1:4; do
        cp plain changed
        printf '%b' "\\0${change#*:}" | dd of=changed bs=1 seek=$((end - ${change%:*})) conv=notrunc status=none
        fails 1 'a schema is malformed' adit-info changed
    done
}

@test "stored models still read new dates in the order that they learned" {
    printf '%s\n' when 03/02/2023 > new.csv
    adit-predict "$ROOT/tests/streams/1.1-dated-formula.adit" new.csv | csv predicted | gives 66
    adit-predict "$ROOT/tests/streams/1.1-dated-tree.adit" new.csv | csv predicted | gives high
}

@test "adit-filter compares dates and times, and subtracts them" {
    table %d/%m/%Y > sales.csv
    adit-filter "when >= '2023-03-30'" sales.csv | csv when | gives 2023-03-30 2023-03-31
    adit-filter "'02/01/2023' > when" sales.csv | csv when | gives 2023-01-01
    adit-filter "days(when - '2023-01-01') == 31" sales.csv | csv when | gives 2023-02-01
    adit-filter "when + '36:00:00' == '2023-01-03 12:00'" sales.csv | csv when | gives 2023-01-02
    moments | adit-filter "abs(at) < '0:01' and zoned > local" | csv day | gives 2024-03-01
    moments | adit-filter 'hours(at) == 36 and seconds(at) == 129600' | csv day | gives 1999-12-31
}

@test "adit-filter mixes no date with a number, a time or other text" {
    table %F > sales.csv
    fails 2 'cannot take a date and a number' adit-filter 'when > 2023-03-01' sales.csv
    fails 2 'cannot take a date and a time' adit-filter "when > '18:00'" sales.csv
    fails 2 'cannot take a date and text' adit-filter "when has '03'" sales.csv
    fails 2 "'03/04/2023' is not plainly a date" adit-filter "when > '03/04/2023'" sales.csv
    fails 2 "days needs a time, and column 'when' is a date" adit-filter 'days(when) > 1' sales.csv
}

@test "topn ranks dates by time, not by their spelling" {
    table '%-d %b %Y' | topn -n 2 --by when | csv when | gives 2023-03-31 2023-03-30
}

@test "a tree splits at a date" {
    table %m/%d/%y | c45-train --ignore sales > tree.adit
    adit-print -f text --no-header tree.adit | cut -d: -f1 | gives 'when <= 2023-02-10 ' 'when > 2023-02-10 '
    adit-print -f rules tree.adit | grep -F 'if when > 2023-02-10 then high'
    adit-plot tree.adit | grep -F '≤ 2023-02-10'
    printf '%s\n' when,level 02/03/23,low 03/02/23,high > test.csv
    table %m/%d/%y | c45-train --ignore sales --test test.csv | adit-print --table summary |
        csv test_errors,test_rows | gives 0,2
}

@test "a formula counts dates and times in a unit that suits them, from near its data" {
    table %F | awk -F , '{ print $1 "," (NR > 1 ? (NR - 45) ^ 2 + 7 : "y") }' |
        gria-fit --degree 2 | csv > terms
    near terms <(printf '%s\n' 1,7 'days(when since 2023-02-13)^2,1')
    { echo at,y; for hour in {0..23}; do echo "$hour:30,$((4 * hour + 5))"; done; } | gria-fit | csv > terms
    near terms <(printf '%s\n' 1,3 'hours(at),4')
    { echo ts,y; for second in {10..59}; do echo "2024-03-01 09:00:$second,$((2 * second))"; done; } |
        gria-fit | csv > terms
    near terms <(printf '%s\n' 1,66 'seconds(ts since 2024-03-01T09:00:33),2')
}

@test "a model reads new rows in the order of its training data" {
    printf '%s\n' when,n 03/02/2023,1 NA,2 > new.csv
    table %d/%m/%Y | gria-fit --target sales --ignore level > day-first.adit
    table %m/%d/%Y | gria-fit --target sales --ignore level > month-first.adit
    table %F | gria-fit --target sales --ignore level > iso.adit
    adit-predict -q day-first.adit new.csv | csv n,predicted | gives 1,66 2,86
    adit-import new.csv | adit-predict -q month-first.adit | csv n,predicted | gives 1,120 2,86
    fails 1 'say which with --date-order' adit-predict iso.adit new.csv
    adit-predict -q --date-order mdy iso.adit new.csv | csv n,predicted | gives 1,120 2,86
    printf '%s\n' when '2023-01-02 12:00' | adit-predict iso.adit | csv predicted | gives 3
}

@test "a model takes no number or time for a date, and no date for a number" {
    table %F | gria-fit --target sales --ignore level > by-date.adit
    table %F | c45-train --ignore when > by-sales.adit
    fails 1 'holds numbers, but the model learned from dates' adit-predict by-date.adit <(printf 'when\n45000\n')
    fails 1 'holds times, but the model learned from dates' adit-predict by-date.adit <(printf 'when\n18:00\n')
    fails 1 "'soon' in column 'when' is not a date" adit-predict by-date.adit <(printf 'when\nsoon\n')
    fails 1 'holds dates, but the model learned from numbers' adit-predict by-sales.adit <(printf 'sales\n2023-01-01\n')
}

@test "a model that took dates for categories still finds them" {
    table %Y-%m-05 | c45-train --type when=nominal --ignore sales > tree.adit
    printf '%s\n' when 2023-01-05 '5 Mar 2023' | adit-predict tree.adit | csv predicted | gives low high
}

@test "a date is the target only by name, and then a timestamp is predicted" {
    table %F | adit-print -f csv --columns sales,when > last.csv
    fails 2 "'when', has the type date" gria-fit last.csv
    fails 2 "'when', has the type date" c45-train last.csv
    gria-fit --target when last.csv > model.adit
    adit-print -f text model.adit | grep -F 'seconds(when since 1970-01-01) = '
    printf '%s\n' sales 3 | adit-predict model.adit | csv predicted | gives 2023-01-02T12:00:00
}

@test "moga-cluster measures dates unless it compares directions" {
    printf '%s\n' when,size 2020-01-0{1,2,3},{1,2,3} 2024-01-0{1,2,3},{1,2,3} > in.csv
    moga-cluster -k 2 in.csv | csv when,cluster | sed 's/-.*,/,/' | sort -u > found
    cut -d, -f 1 found | gives 2020 2024
    cut -d, -f 2 found | sort | gives 1 2
    printf '%s\n' when,a,b 2020-01-01,{1,9},{2,7} > in.csv
    warns "'when' out of the clustering; dates and times need --standardize" moga-cluster -k 2 --no-standardize in.csv
}

@test "a date is no sample of a matrix, and may name its rows" {
    printf '%s\n' day,a,b,checked 2024-01-30,1.5,4,2024-02-01 2024-01-31,6,2.5,2024-02-02 > days.csv
    warns "left out column 'checked', which holds dates" binarize days.csv
    csv name,bits < out | gives 2024-01-30,b 2024-01-31,a
    { echo a,b,day; days %F | awk -F , '{ print (NR % 2 ? "9,1." : "1,9.") NR "," $1 }'; } > groups.csv
    moga-cluster -k 2 groups.csv | csv a,cluster | sort -u | wc -l | gives 2
}

# ticks: the dates and times along the axes of a picture of a table.
ticks() {
    adit-plot | grep -oE '>(2[0-9]{3}|[0-9]{2}:)[-0-9T:]*<' | tr -d '<>'
}

@test "an axis of dates follows the calendar and the clock" {
    table %F | ticks | gives 2023-01 2023-02 2023-03 2023-04
    printf '%s\n' when 2001-07-01 2019-01-01 | ticks | gives 2000 2005 2010 2015 2020
    printf '%s\n' when 2024-02-28 2024-03-01 | ticks | gives 2024-02-28 2024-02-29 2024-03-01 2024-03-02
    printf '%s\n' at 08:10 17:45 | ticks | gives 08:00:00 10:00:00 12:00:00 14:00:00 16:00:00 18:00:00
    printf '%s\n' when 0001-01-01 9999-12-31 | adit-plot | grep -F 'from 0001-01-01 to 9999-12-31'
}
