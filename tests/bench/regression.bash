# shellcheck shell=bash
# gria-fit beside scikit-learn's OrthogonalMatchingPursuitCV and LassoCV, and abess.

need_peers abess python=3.10 # the build for 3.11 dies of an illegal instruction on some CPUs
abess_python=$PEERS/bin/python
need_peers scikit-learn

# regression_peer METHOD TABLE DEGREE RUNS: its seconds, holdout error and number of terms.
regression_peer() {
    local python=$PEERS/bin/python

    [ "$1" != abess ] || python=$abess_python
    adit-print --format csv --no-header "$2" > peer.csv
    "$python" "$BENCH/regression_peer.py" "$1" peer.csv "$3" "$4"
}

# compare_fits LABEL TABLE DEGREE RUNS
compare_fits() {
    local ours rmse terms peer method name result theirs their_rmse their_terms

    ours=$(seconds 9 "gria-fit -q --degree $3 --freedom 400 --iterations 50 $2 -o model.adit")
    read -r rmse terms < <(adit-print -t summary -c holdout_rmse,terms --no-header model.adit)
    for peer in omp:OMPCV lasso:LassoCV abess:abess; do
        IFS=: read -r method name <<< "$peer"
        result=$(regression_peer "$method" "$2" "$3" "$4")
        read -r theirs their_rmse their_terms _ <<< "$result"
        compare "$1: holdout RMSE $(printf %.4g "$rmse") with $terms terms, against $name's $their_rmse with $their_terms" \
            "$ours" "$theirs"
    done
}

# stage_seconds STAGE LOG: the median of what -v reported.
stage_seconds() {
    grep -oP "$1 took \K[0-9.]+" "$2" | median
}

adit-synth regression > paper.adit
compare_fits "the paper's experiment" paper.adit 1 5
adit-synth regression --noise 1 > noisy.adit
compare_fits 'the same, with noise of 1' noisy.adit 1 5

adit-print --format csv noisy.adit > noisy.csv
compare_threads 'the same from CSV, against abess with its reading' 'gria-fit -q noisy.csv' \
    "regression_peer abess noisy.adit 1 3 | cut -d ' ' -f 4"

rm -f stages1 stages2
for _ in $(seq 15); do
    for threads in 1 2; do
        gria-fit -v -j $threads --paper paper.adit -o model$threads.adit 2>> stages$threads
    done
done
cmp model1.adit model2.adit
for stage in 'normal matrices' iterations errors; do
    ours=$(stage_seconds "$stage" stages2)
    theirs=$(stage_seconds "$stage" stages1)
    compare "--paper, $stage: two threads, against one" "$ours" "$theirs"
done

adit-synth regression --rows 5000000 --cols 100 --noise 1 > tall.adit
for way in 'file:measured gria-fit -q tall.adit' 'pipe:cat tall.adit | measured gria-fit -q'; do
    ours=$(seconds 1 "${way#*:} -o ${way%%:*}.adit")
    printf '| 5,000,000 x 100, from a %s | %.1f s, %s MB | | |\n' "${way%%:*}" "$ours" \
        "$(megabytes gria-fit.peak)"
done
cmp file.adit pipe.adit
rm tall.adit

for file in concrete.csv airfoil_self_noise.dat Folds5x2_pp.csv winequality-red.csv; do
    need_data regression/$file
    adit-import -q "$ADIT_DATA/regression/$file" > real.adit
    compare_fits "${file%.*}, degree 3" real.adit 3 3
done
