"""TF-IDF of a tar archive's files by scikit-learn. Prints the seconds taken, and the rows made."""
import importlib
import sys
import tarfile
import time


def read_texts(path: str) -> list[str]:
    with tarfile.open(path) as archive:
        files = (archive.extractfile(member) for member in archive)
        return [file.read().decode("utf-8", "replace") for file in files if file]


def main() -> None:
    extraction = importlib.import_module("sklearn.feature_extraction.text")
    vectorizer = extraction.TfidfVectorizer(stop_words="english", min_df=2, max_df=0.5)
    texts = read_texts(sys.argv[1])
    start = time.perf_counter()
    vectors = vectorizer.fit_transform(texts)
    print(time.perf_counter() - start, vectors.shape[0])


if __name__ == "__main__":
    main()
