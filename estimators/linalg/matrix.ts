/** One row an observation and one column a feature, stored row after row. */
export interface Matrix {
  readonly rows: number;
  readonly columns: number;
  readonly data: Float64Array;
}

export function matrixFromRows(rows: readonly ArrayLike<number>[]): Matrix {
  const columns = rows[0]?.length ?? 0;
  const data = new Float64Array(rows.length * columns);
  rows.forEach((row, index) => data.set(row, index * columns));
  return { rows: rows.length, columns, data };
}

export function matrixFromColumns(columns: readonly ArrayLike<number>[]): Matrix {
  const rows = columns[0]?.length ?? 0;
  const data = new Float64Array(rows * columns.length);
  columns.forEach((column, index) => {
    for (let row = 0; row < rows; row++) data[row * columns.length + index] = column[row]!;
  });
  return { rows, columns: columns.length, data };
}

export function columnOf({ rows, columns, data }: Matrix, column: number): Float64Array {
  const values = new Float64Array(rows);
  for (let row = 0; row < rows; row++) values[row] = data[row * columns + column]!;
  return values;
}

export const columnsOf = (matrix: Matrix): Float64Array[] =>
  Array.from({ length: matrix.columns }, (_, column) => columnOf(matrix, column));

export function selectRows({ columns, data }: Matrix, rows: ArrayLike<number>): Matrix {
  const selected = new Float64Array(rows.length * columns);
  for (let index = 0, to = 0; index < rows.length; index++)
    for (let from = rows[index]! * columns, end = from + columns; from < end; from++) selected[to++] = data[from]!;
  return { rows: rows.length, columns, data: selected };
}

export const selectValues = (values: Float64Array, rows: ArrayLike<number>): Float64Array =>
  selectRows({ rows: values.length, columns: 1, data: values }, rows).data;

export function rowNumbers(count: number): Int32Array {
  const rows = new Int32Array(count);
  for (let row = 0; row < count; row++) rows[row] = row;
  return rows;
}
