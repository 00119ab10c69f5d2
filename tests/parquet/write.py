"""Writes the files in this folder, with pyarrow, pandas and polars. Run it here."""
import datetime as dt
import importlib
import uuid
from decimal import Decimal

pa, pq, pandas, polars = map(
    importlib.import_module, ("pyarrow", "pyarrow.parquet", "pandas", "polars"))


def write(name: str, **columns: object) -> None:
    pq.write_table(pa.table(columns), f"{name}.parquet", store_schema=False,
                   write_statistics=False)


def write_types() -> None:
    write(
        "numbers",
        **{kind: pa.array([100, None, 7 if kind[0] == "u" else -7], kind)
           for kind in ("int8", "int16", "int32", "uint8", "uint16", "uint32", "uint64")},
        huge=pa.array([2**64 - 1, None, 1], "uint64"),
        single=pa.array([0.1, 1e-30, 16777216], "float32"),
        double=[0.1, float("nan"), -9.0],
        price=pa.array([Decimal("1.10"), None, Decimal("-3.33")], pa.decimal128(9, 2)),
        long=pa.array([Decimal("-12345678901234567890.5"), None, Decimal("0.1")],
                      pa.decimal128(38, 18)),
        whole=pa.array([Decimal(7), None, Decimal(-8)], pa.decimal128(38, 0)))
    write(
        "times",
        day=[dt.date(2024, 1, 31), None, dt.date(1900, 2, 1)],
        nanos=pa.array([1706662923456789000, None, -10**9], pa.timestamp("ns")),
        oslo=pa.array([1700000000123, None, 0], pa.timestamp("ms", "Europe/Oslo")),
        clock=[dt.time(1, 2, 3, 5), None, dt.time(0)],
        fine=pa.array([1500000000, None, 0], pa.time64("ns")))
    write(
        "texts",
        word=pa.array(["e\u0301", "NA", None]).dictionary_encode(),
        flag=[True, False, None],
        raw=[b"ab", b"\xff\0", None],
        uuid=pa.array([uuid.UUID(int=2**127 + 5).bytes, None, bytes(16)], pa.uuid()),
        X=["007", "12", "3"],
        x=["1,5", "2,25", ""])
    write(
        "nested",
        user=[{"age": 7, "home": {"town": "Å"}}, None, {"age": None, "home": None}],
        tags=[["b", "a", "b"], [], None],
        v=[[1.5, None], None, [3.0, -9.0]],
        pair=pa.array([[1, 2], [3, 4], [5, 6]], pa.list_(pa.int32(), 2)),
        bought=[[2], [1, 2], None],
        notes=[[{"k": '"x', "ok": True, "at": dt.date(2024, 1, 2)}], None, []],
        counts=pa.array([[("b", 1), ("a", 2)], None, []], pa.map_(pa.string(), pa.int64())))


def write_frames() -> None:
    frame = pandas.DataFrame({
        "row": range(1, 13), "gene": [f"g{i}" for i in range(12)],
        "a": [i % 4 for i in range(12)], "b": [i / 4 for i in range(12)],
        "c": pandas.Categorical(list("xyz") * 4)})
    polars.from_pandas(frame).write_parquet("polars.parquet", row_group_size=5)
    frame.set_index("gene").to_parquet("named.parquet")
    frame.set_index("row").to_parquet("range.parquet")
    frame.iloc[[3, 0, 7]].to_parquet("unnamed.parquet")


def write_spans() -> None:
    days = pandas.to_datetime(["2024-05-15", None, "1969-12-01"])
    spans = pandas.to_timedelta([90, None, -129600], unit="s")
    pandas.DataFrame({
        "day": days, "time": days + spans, "span": spans.as_unit("s"),
        **{unit: days.to_period(unit) for unit in "DWMQYh"},
    }).set_index("day").to_parquet("calendar.parquet")
    polars.DataFrame({
        "midnight": [dt.datetime(2024, 5, 15)],
        **{unit: polars.Series([1500]).cast(polars.Duration(unit)) for unit in ("ms", "us", "ns")},
    }).write_parquet("spans.parquet")


if __name__ == "__main__":
    write_types()
    write_frames()
    write_spans()
