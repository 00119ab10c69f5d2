# shellcheck shell=bash
# How soon absurd input is handled or refused, within 1 GB: the slowest of the tools that read text.

# shellcheck source=tests/excess.bash
source "$BENCH/../excess.bash"

# time_slowest LABEL COMMAND...: each is a line of shell, and must end with a status of its own.
time_slowest() {
    local took

    for command in "${@:2}"; do
        took=$(seconds 1 "capped bash -c '$command' 2> /dev/null || [ \$? -le 2 ]")
        echo "$took ${command%% *}"
    done | sort -g | awk -v label="$1" 'END {
        printf "| %s: %s | %.2f s | | |\n", label, $2, $1
    }'
}

readers=(adit-import adit-print 'topn --by c1' binarize 'itemize --wide' arm-bso 'vectorize --lines'
    'moga-cluster -k 2' gria-fit c45-train)

for packer in gzip zstd; do
    bomb $packer 'c1,c2,c3\n' '1,0,1\n' > excess
    time_slowest "10 GB of rows from $packer" "${readers[@]/%/ excess}"
done
bomb zstd 'c1,c2\n1,2\n' '\n' > excess
time_slowest '10 GB of blank lines' "${readers[@]/%/ excess}"
time_slowest 'a line of 2 GB' "${readers[@]/%/ <(head -c 2G /dev/zero | tr \"\\0\" x)}"
wide_table 1000000 10 > excess
time_slowest 'ten rows of a million columns' "${readers[@]/%/ excess}"
sed -i '2,$s/,/.5,/g' excess
time_slowest 'the same of fractions' "${readers[@]/%/ excess}"
deep_expression '(' > expression
time_slowest 'an expression nested 100,000 deep' "adit-filter \"\$(< expression)\" <(echo c1; echo 1)"
rm excess expression
