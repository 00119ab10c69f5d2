# shellcheck shell=bash
# The shapes of the paper's two largest sets, generated: 500,000 rules from each.

# report_rules LABEL SECONDS: with the peaks of the tools that ran together.
report_rules() {
    local peak

    agree "$(adit-info --count rules.adit)" 500000
    peak=$(megabytes ./*.peak)
    printf '| %s | %.0f s, %s MB | ending: %s | |\n' "$1" "$2" "$peak" \
        "$(adit-print --no-header --table summary --columns ending rules.adit)"
    rm ./*.peak
}

rm -f ./*.peak
adit-synth baskets --baskets 1690000 --items 526765 --length 177 -n 20 > webdocs.adit
took=$(seconds 1 'measured arm-bso -q --device cpu --top 500000 --significance off webdocs.adit -o rules.adit')
adit-print --no-header --table planted --columns antecedent,consequent webdocs.adit > truth
agree "$(adit-print --columns antecedent,consequent rules.adit | grep -cFxf truth)" 20
report_rules "WebDocs' shape, with its 20 planted rules found" "$took"
rm webdocs.adit

# Nodes live in towns of 1,000. Most of their friends are there, and each town has its own tastes.
awk -v nodes=1630000 -v edges=30000000 -v attributes=269 'BEGIN {
    srand(1)
    print "node\tattribute" > "attributes.tsv"
    for (node = 0; node < nodes; node++)
        for (left = 1 + int(rand() * 9); left > 0; left--)
            print node "\ta" (int(attributes ^ rand()) + (rand() < 0.5) * int(node / 1000)) % attributes > "attributes.tsv"
    for (edge = 0; edge < edges; edge++) {
        node = int(nodes * rand() ^ 1.5)
        print node "\t" (rand() < 0.7 ? node - node % 1000 + int(rand() * 1000) : int(rand() * nodes)) > "edges.tsv"
    }
}'
took=$(seconds 1 "measured itemize --edges edges.tsv --basket node --item attribute attributes.tsv |
    measured arm-bso -q --device cpu --top 500000 --significance off --consequent 'self:*' -o rules.adit")
report_rules "Pokec's shape, from text through itemize --edges" "$took"
rm edges.tsv attributes.tsv
