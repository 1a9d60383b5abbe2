"""Tables as people and spreadsheets save them."""

from spana.formats.tables.reader import read_table, stream_table
from spana.formats.tables.table import DATE, LAT_LON, TIME, Columns, Table
from spana.formats.tables.writer import write_csv

__all__ = ["DATE", "LAT_LON", "TIME", "Columns", "Table", "read_table", "stream_table", "write_csv"]
