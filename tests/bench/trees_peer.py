"""Fits scikit-learn's tree to a CSV with no header and the class last. Prints the fit's seconds."""
import importlib
import sys
import time


def main() -> None:
    pandas = importlib.import_module("pandas")
    tree = importlib.import_module("sklearn.tree").DecisionTreeClassifier
    table = pandas.read_csv(sys.argv[1], header=None)
    for column in table.select_dtypes(exclude="number"):
        table[column] = pandas.factorize(table[column])[0]
    rows, classes = table.iloc[:, :-1].to_numpy("float32"), table.iloc[:, -1].to_numpy()
    start = time.perf_counter()
    tree(criterion="entropy", min_samples_leaf=2, random_state=1).fit(rows, classes)
    print(time.perf_counter() - start)


if __name__ == "__main__":
    main()
