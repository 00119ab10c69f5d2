#!/usr/bin/env bats
# What a table's cells are read as: numbers, dates, missing values or text.

load helper

@test "names and cells are composed" {
    printf 'cafe\314\201,n\n"Zu\314\210rich ""Z""",1\n\341\204\222\341\205\241,2\n\320\270\314\206,3\n' | json |
        gives '{"café":"Zürich \"Z\"","n":1}' '{"café":"하","n":2}' '{"café":"й","n":3}'
}
