# shellcheck shell=bash
# vectorize beside scikit-learn. Our time includes unpacking, stemming and writing; the peer's does not.

need_peers scikit-learn
need_data corpora/20ng.tar.zst
zstd -qdc "$ADIT_DATA/corpora/20ng.tar.zst" > 20ng.tar

mine="vectorize -q '$ADIT_DATA/corpora/20ng.tar.zst'"
read -r theirs count < <(for _ in 1 2 3; do "$PEERS/bin/python" "$BENCH/vectorize_peer.py" 20ng.tar; done | median)
agree "$(eval "$mine" | adit-info --count)" "$count"
compare "vectors of 20 Newsgroups, against TfidfVectorizer" "$(seconds 5 "$mine")" "$theirs"
