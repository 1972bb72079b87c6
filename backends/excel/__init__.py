"""Excel workbooks, written with openpyxl or XlsxWriter and recalculated by LibreOffice."""
