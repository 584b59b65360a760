import io

import openpyxl

from regression import read_table


def read_text(text, columns=("dose", "signal"), **options):
    data = text if isinstance(text, bytes) else text.encode()
    return read_table(io.BufferedReader(io.BytesIO(data)), columns, **options)


def create_workbook(formats=(), merged_ranges=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    for cell, number_format in formats:
        sheet[cell].number_format = number_format
    for cell_range in merged_ranges:
        sheet.merge_cells(cell_range)
    book.save(file := io.BytesIO())
    return file.getvalue()
