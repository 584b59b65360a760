"""Text tables and workbooks, read in one pass. ``reader`` runs the stages.

text, workbook    split the file into records
header, block     1. find where the table starts and ends
columns, cells    2. give each column one type
totals            3. leave out totals and averages
"""
