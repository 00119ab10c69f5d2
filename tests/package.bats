#!/usr/bin/env bats
# make install, uninstall, deb and dist. .ci/full also runs all the tests in the unpacked tarball.

load helper

in_checkout() {
    MAKEFLAGS='' make -s -C "$ROOT" BUILD="$ADIT_BUILD" NVCC="$ADIT_NVCC" SANITIZE="$ADIT_SANITIZE" \
        DUCKDB="$ADIT_DUCKDB" "$@"
}

# works_from PREFIX: with no other copy on the PATH, the five jobs run, and man finds every page.
works_from() {
    local bare=(env -u MANPATH PATH="$1/bin:/usr/bin:/bin")

    cp "$ROOT/scripts/demo" .
    "${bare[@]}" ./demo results "$1/share/adit/pipelines" | grep -c '^=> Found' | gives 5
    for page in "$ROOT"/man/*; do
        page=${page##*/}
        [[ $("${bare[@]}" man -w "${page##*.}" "${page%.*}") == "$1/share/man/man${page##*.}/$page"* ]]
    done
    for source in "$ROOT"/tools/*.c; do
        tool=$(basename "$source" .c)
        [ -x "$1/bin/$tool" ]
        bash -c 'source "$0"; complete -p' "$1/share/bash-completion/completions/$tool" |
            gives "complete -F _adit $tool"
    done
    same "$ROOT/CHANGELOG.md" "$1/share/doc/adit/CHANGELOG.md"
    diff -r "$ROOT/pipelines" "$1/share/adit/pipelines"
    run -1 grep -rl 'cuda stand-in' "$1/bin"

    diff <(ls "$ADIT_BUILD/libexec/adit") <(ls "$1/libexec/adit")
    find "$1/libexec" -type l | gives
    ldd "$1/bin/adit-import" | awk '/hdf5|duckdb/' | gives
    printf '\x89HDF\r\n\x1a\n' > cut.h5
    run -1 "${bare[@]}" adit-import cut.h5
    [[ $output == *cut.h5* && $output != *converter* ]]
    if [ -n "$ADIT_DUCKDB" ]; then
        ldd "$1/libexec/adit/adit-parquet" | grep -F "$1/libexec/adit/libduckdb.so"
        printf 'a,b\n1,x\n' | "${bare[@]}" adit-import -o small.parquet
        "${bare[@]}" adit-print small.parquet | gives $'a\tb' $'1\tx'
    fi
}

@test "make install gives working tools, and make uninstall takes away just those files" {
    in_checkout install DESTDIR="$PWD/a stage" PREFIX=/opt/adit
    works_from "$PWD/a stage/opt/adit"

    touch 'a stage/opt/adit/bin/other'
    in_checkout uninstall DESTDIR="$PWD/a stage" PREFIX=/opt/adit
    find 'a stage/opt/adit' -mindepth 1 \( ! -type d -o -name adit \) | gives 'a stage/opt/adit/bin/other'
    in_checkout uninstall DESTDIR="$PWD/a stage" PREFIX=/opt/adit
}

@test "a ~ that the shell left in the prefix is the home folder, or is refused" {
    HOME="$PWD/a home" in_checkout install DUCKDB= 'PREFIX=~/my  tools~'
    [ -x 'a home/my  tools~/bin/topn' ]
    HOME="$PWD/a home" in_checkout uninstall 'DESTDIR=~' 'PREFIX=/my  tools~'
    find 'a home' ! -type d | gives
    run -2 in_checkout install 'PREFIX=~someone/x'
    [[ $output == *'give the full path'* ]]
}

@test "make deb gives working tools, and names the libraries that they need" {
    without_sanitizers 'the plain build is what is packed'
    command -v dpkg-shlibdeps || skip 'this is no Debian system'
    DPKG_DEB_COMPRESSOR_TYPE=none in_checkout deb
    package=$ADIT_BUILD/adit_$(topn --version | cut -d ' ' -f 2)_$(dpkg --print-architecture).deb
    dpkg-deb -x "$package" root
    works_from "$PWD/root/usr"

    dpkg-deb -f "$package" Depends > depends
    for library in libc6 libzstd1 libarchive libisal libstemmer libutf8proc libxxhash; do
        grep "$library" depends
    done
    dpkg-deb -c "$package" | awk '$2 != "root/root"' | gives
    dpkg-deb -I "$package" md5sums | (cd root && md5sum --quiet -c)
}

@test "make dist packs the sources alone, and the same again from its own tarball" {
    in_checkout dist BUILD="$PWD"
    tar -xf adit-*.tar.gz
    cd adit-*/
    find . -name build -o -name .git -o -name '*.o' | gives
    same Makefile "$ROOT/Makefile"
    same CHANGELOG.md "$ROOT/CHANGELOG.md"
    [ -x .ci/run ]
    MAKEFLAGS='' make -s dist BUILD=build
    same build/adit-*.tar.gz ../adit-*.tar.gz
}
