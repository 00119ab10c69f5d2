# shellcheck shell=bash
# For tests that run a model's SQL in SQLite.

# query TABLE SELECT_LIST: the result, as CSV without a header. Both are files. The table's cells are
# stored as text, and empty ones as NULL.
query() {
    {
        echo ".import --csv $1 t"
        sqlite3 :memory: ".import --csv $1 t" \
            "SELECT printf('UPDATE t SET \"%w\" = NULLIF(\"%w\", '''');', name, name) FROM pragma_table_info('t')"
        echo SELECT
        cat "$2"
        echo 'FROM t;'
    } | sqlite3 -bail -csv :memory: | tr -d '\r'
}

# sql_agrees MODEL TABLE: the SQL of a model of classes gives the probabilities that adit-predict does.
sql_agrees() {
    adit-print --format sql "$1" > model.sql
    query "$2" model.sql > from-sql
    adit-predict -q -p "$1" "$2" | adit-print --no-header --columns probabilities > from-predict
    near from-predict from-sql
}
