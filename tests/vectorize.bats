#!/usr/bin/env bats
# Words, terms and weights. The forms of input are in documents.bats.

load helper

# terms TEXT [OPTION]...: the counts of each line that printf makes of TEXT.
terms() {
    printf '%b' "$1" | vectorize -q --lines --weight count "${@:2}" | adit-print --no-header -c terms
}

words() {
    terms "$1" --language none --stop-words none
}

vocabulary() {
    adit-print --table terms --no-header -f csv -c "${1:-name}"
}

# weights: each entry of the documents on standard input, on a line of its own.
weights() {
    adit-print --no-header -c terms | tr , '\n' | cut -d : -f 2
}

# ladder N: that many lines, where all is in each, half in every second, and so on.
ladder() {
    seq "$1" | awk '{ print "all", NR % 2 ? "" : "half", NR <= 2 ? "two" : "", NR == 1 ? "one" : "" }'
}

pruned() {
    ladder "$1" | vectorize -q -l --stop-words none "${@:2}" | vocabulary | paste -sd ' '
}

@test "words are runs of two letters or more, in lower case" {
    words "Tea, TEA; x tea4two o'clock well-known a_b @z[y\`q{\n" | gives clock:1,known:1,tea:3,tea4two:1,two:1,well:1
    words 'abcdefgh abcdefghi abcdefghj abcdefghijklmnopq abcdefghXjklmnopq abcdefgh' |
        gives abcdefgh:2,abcdefghi:1,abcdefghijklmnopq:1,abcdefghj:1,abcdefghxjklmnopq:1
    for blanks in 59 60 61 62 63 64; do
        words "$(printf "%${blanks}s")edge" | gives edge:1
    done
}

@test "other scripts are folded and normalised" {
    words 'CAFÉ café cafe\xcc\x81 é e\xcc\x81' | gives café:3
    words 'Straße STRASSE ﬁne Ｆｉｎｅ fi\xc2\xadne Brand™ İzmir' | gives brand:1,fine:3,izmir:1,strasse:2
    words '«Привет»—ПРИВЕТ\xc2\xa0я ΟΔΟΣ οδος 😀 हिन्दी 한국어' | gives οδοσ:2,привет:2,हिन्दी:1,한국어:1
}

@test "a word that is broken at the end of a line is whole" {
    page() {
        printf '%b' "$1" | vectorize --files -w count --language none --stop-words none |
            adit-print --no-header -c terms
    }
    for break in '-\n' '-\r\n' '-\r' '- \n\t ' '\xc2\xad\n' '\xe2\x80\x90\n' '-\n\f'; do
        page "light${break}house LIGHT${break}HOUSE ма${break}як" | gives lighthouse:2,маяк:1
    done
    page 'in-\ncom\xc2\xad\nplete-\nly so-\n' | gives incompletely:1,so:1
    page 'Anglo-\nSaxon tea -\njam oil--\ngas one-\n\ntwo well-known' |
        gives anglo:1,gas:1,jam:1,known:1,oil:1,one:1,saxon:1,tea:1,two:1,well:1
    words 'light-\nhouse\n' | gives light:1 house:1
}

@test "in Turkish, I is the capital of a dotless i" {
    terms 'IŞIK Işık ışık\nİZ iz I\xcc\x87z\n' --language turkish | gives ışık:3 iz:3
    terms 'ışık iz\n' --language turkish --stop-words <(echo IŞIK) | gives iz:1
    echo ışık | vectorize -w count --language turkish > earlier
    echo IŞIK | vectorize --like earlier | adit-print --no-header -c terms | gives ışık:1
    words 'IRIS iris' | gives iris:2
}

@test "scripts without spaces give pairs of characters" {
    words '東京都。猫、Unix京都\nน้ำดี\n' | gives unix:1,京都:2,東京:1,猫:1 น้ํา:1,าดี:1
}

@test "a stem is named by its most frequent word" {
    terms 'running runs\nRuns ran\nflies\n' | gives runs:2 ran:1,runs:1 flies:1
    echo 'connected connecting' | vectorize -l | vocabulary name,stem,documents,idf | gives connected,connect,1,1
    terms 'chevaux cheval the\n' --language French | gives cheval:2,the:1
    terms 'the cats cat\n' --language none | gives cat:1,cats:1
    fails 2 'french, german' vectorize --language klingon
}

@test "stop words come from the list, a file or nowhere" {
    terms "They wouldn't have had three teas\n" | gives teas:1
    terms 'the tea\n' --stop-words none | gives tea:1,the:1
    printf 'TEA | the rest is a remark\r\n# milk\r\ncafé, jam\r\n' > stop
    terms 'the tea teas milk jam café\n' --stop-words stop | gives milk:1,teas:1,the:1
    fails 1 ':1: this is not UTF-8' vectorize -l --stop-words <(printf 'caf\351\n') stop
    fails 1 'absent: cannot open' vectorize -l --stop-words absent stop
}

@test "the weights are those of the formulas" {
    printf 'tea tea jam\ntea\nmilk milk\n' > d
    expect() {
        awk -v k1="$1" -v b="$2" 'function f(tf) { return k1 < 0 ? tf : tf / (tf + k1 * (1 - b + b * 3 / 2)) }
            BEGIN {
                jam = f(1) * (log(4 / 2) + 1); tea = f(2) * (log(4 / 3) + 1); norm = sqrt(jam ^ 2 + tea ^ 2)
                printf "%.15g\n%.15g\n1\n1\n", jam / norm, tea / norm
            }' > wanted
        vectorize -l "${@:3}" d | weights > found
        near wanted found
    }
    expect 8 0.75
    expect 1.2 0.3 --k1 1.2 --b 0.3
    expect 0 0.75 --k1 0
    expect -1 0 --weight tfidf
    fails 2 'only to --weight bm25' vectorize --weight tfidf --k1 2 d
}

@test "rare and common terms go, unless there are few documents" {
    pruned 20 | gives 'half two'
    pruned 19 | gives 'all half one two'
    pruned 19 --min-df 2 | gives 'all half two'
    pruned 20 --min-df 1 --max-df 9 | gives 'one two'
    pruned 20 --min-df 10% --max-df 1.0 | gives 'all half two'
    pruned 20 --min-df 0.11 | gives half
    for bad in 1.5 -1 101% x ''; do
        fails 2 'such as 0.5 or 50%' vectorize --max-df "$bad"
    done
}

@test "an empty vocabulary is an error that names the option" {
    fails 1 '; raise --max-df' vectorize -l <(printf 'tea\n%.0s' {1..30})
    fails 1 '; lower --min-df' vectorize -l --min-df 2 <(printf 'tea\njam\n')
    fails 1 '--stop-words' vectorize -l <(echo the 42)
    mkdir none
    fails 1 'no documents' vectorize none
}

@test "documents without terms keep their records" {
    warns "2 of 3 documents have no terms, and an empty vector; the first is '2'" \
        vectorize -l <(printf 'tea\n\nof the\n')
    json -c terms out | gives '{"terms":{"tea":1}}' '{"terms":{}}' '{"terms":{}}'
}

@test "--like gives old documents their old vectors, over the same table" {
    adit-synth corpus --documents 60 > texts.adit
    vectorize --k1 2 --b 1 --min-df 3 texts.adit > old.adit
    adit-filter 'row > 55' texts.adit | vectorize --like old.adit > new.adit
    adit-filter 'row > 55' old.adit | json | same - <(json new.adit)
    adit-info --count old.adit new.adit | gives 65
    vectorize --like new.adit texts.adit | json | same - <(json old.adit)
    adit-filter 'row < 0' texts.adit | vectorize -q --like old.adit | adit-info --count | gives 0
}

@test "--like keeps the stemmer and the stop words, and takes no others" {
    echo chevaux > stop
    echo 'cheval chats' | vectorize -l -w count --language french --stop-words stop > old.adit
    echo 'chevaux chat chien' | vectorize -l --like old.adit | csv terms | gives chats:1
    fails 2 '--like takes --min-df' vectorize --like old.adit --min-df 1 stop
    fails 1 'what vectorize wrote' vectorize -l --like stop stop
    fails 1 'no vocabulary' vectorize -l --like <(adit-synth corpus --documents 1) stop
    echo the teas | vectorize -l --like "$ROOT/tests/streams/1.0-documents.adit" | csv terms | gives tea:1
}

@test "counts can be weighted later, and weights cannot" {
    adit-synth corpus --documents 60 > texts.adit
    vectorize texts.adit > direct.adit
    vectorize -w count --min-df 1 --max-df 100% texts.adit | vectorize > later.adit
    json later.adit | same - <(json direct.adit)
    vectorize --like later.adit texts.adit | json | same - <(json direct.adit)
    fails 1 'weighted already' vectorize direct.adit
}

@test "the output is the same at any thread count" {
    adit-synth corpus --documents 6000 --words 30000 | csv text | sed 's/a /as /g; s/o /ö /' > d
    same_at_any_thread_count 'vectorize -q --lines d'
}

@test "addresses are skipped, unless this run or the one that it is like keeps them" {
    echo 'hello,ann.lee@mail.example (see https://web.example/page) @handle fish@ 4://' > in.txt
    vectorize -q --weight count in.txt | csv terms | gives '"fish:1,handle:1,hello:1,see:1"'
    vectorize -q --weight count --keep-addresses in.txt > kept.adit
    csv terms < kept.adit | grep -F 'ann:1,example:2,'
    vectorize -q --like kept.adit in.txt | csv terms | same - <(csv terms < kept.adit)
}

@test "addresses may go beyond ASCII, but leave unspaced text alone" {
    words 'tea josé@example.com jose\xcc\x81@éx.fr «иван@почта.рф»—jam' | gives jam:1,tea:1
    words '東京ann@mail.example京都\nดีann@mail.example\n東京@京都\n' | gives 京都:1,東京:1 ดี:1 京都:1,東京:1
}

@test "counts keep the way that their words were made, and take no other" {
    echo ann@mail.example > in.txt
    vectorize -l -w count --keep-addresses in.txt > counts.adit
    vectorize counts.adit | adit-print --table recipe --no-header -c keep_addresses | gives 1
    for option in --language=french --stop-words=none --keep-addresses; do
        fails 2 "${option%=*} applies only to text" vectorize "$option" counts.adit
    done
}

@test "a code is a word, beside its runs of letters" {
    words 'H5N1 mp3, 4k 007 a1@b.org Köln1 Ту154 iPhone6手机\n' |
        gives h5n1:1,iphone:1,iphone6:1,köln:1,köln1:1,mp:1,mp3:1,ту:1,ту154:1,手机:1
    words "$(printf '%070d' 0) x9\n" | gives x9:1
}

@test "markup goes, and what only looks like it stays" {
    words '<!DOCTYPE html><P class="wide">Caf&eacute; &amp;lt;b&amp;gt;t&#101;&#x61;</P><br/>pot\n' | gives café:1,pot:1,tea:1
    words 'more quot;useful quot; amp; quota;\n' | gives amp:1,more:1,quota:1,useful:1
    words 'one<!-- no --><script src=x>var</script><STYLE>red</STYLE>two <!-- open <script>last\n' |
        gives last:1,one:1,open:1,two:1
    words 'List<Object> aa<b and cc>dd <verb> &unknown; &#xd800; at&t <p\n' |
        gives aa:1,and:1,at:1,cc:1,dd:1,list:1,object:1,unknown:1,verb:1,xd:1,xd800:1
    terms '<p class="wide">&nbsp;\n' --keep-markup | gives class:1,nbsp:1,wide:1
}

@test "the language is told from its stop words, and a mix is reported" {
    seq 30 | awk '{ print "Wir haben das Haus und die Häuser nicht mit", NR % 2 ? "Katzen" : "Hunden" }' > german
    seq 25 | awk '{ print "They have the houses but not with any cats" }' > english
    notes 'took the language to be german' vectorize -l --max-df 1.0 german
    vocabulary stem < out | gives haus hund katz
    vectorize -l --max-df 1.0 --language german german 2>&1 > named | gives
    csv < named | same - <(csv < out)
    head -n 3 german | vectorize -l | adit-print --no-header -t recipe -c language | gives porter
    warns 'mix german and english' vectorize -l german english
    vocabulary < out | gives cats haus houses hunden katzen
    vectorize -l --max-df 1.0 english 2>&1 > out | gives
    vocabulary stem < out | gives cat hous
}

@test "with stop words gone, a term may be in nine documents of ten" {
    seq 20 | awk '{ print (NR > 2 ? "refund" : "tea"), (NR > 1 ? "order" : "") }' > in
    vectorize -l in | vocabulary | gives refund tea
    vectorize -ql --stop-words none in | vocabulary | gives tea
}

@test "--keep passes columns on as annotations" {
    printf '%s\n' queue,text,due,name a,tea,2024-01-31,x b,oil,,y > in.csv
    vectorize --type queue=nominal --keep due --keep queue --keep name --keep text in.csv | moga-cluster -k 2 |
        adit-print -f csv | gives name,label,terms,queue,text,due,cluster,similarity \
        x,,tea:1,a,tea,2024-01-31,1,1 y,,oil:1,b,oil,,2,1
    fails 2 "the nearest is 'queue'" vectorize --keep queu in.csv
    fails 2 'a column of its own by that name' vectorize --name queue --keep name in.csv
}

@test "--like follows a recipe that has neither markup nor codes" {
    old=$ROOT/tests/streams/1.0-documents.adit
    word=$(vocabulary < "$old" | head -n 1)
    echo "<p class=$word>" | vectorize -l --like "$old" | csv terms | cut -d : -f 1 | gives "$word"
}
