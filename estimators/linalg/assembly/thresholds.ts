// A table is stored by rows of `width` doubles, an even number; `rows` lists the 32-bit numbers of those in question.

function cellsOf(table: usize, width: usize, row: usize): v128 {
  return v128.load(table + ((usize(load<i32>(row)) * width) << 3));
}

export function placeThresholds(shares: usize, table: usize, width: usize, rows: usize, count: usize): void {
  for (let pair: usize = 0; pair < width << 3; pair += 16) {
    let least = cellsOf(table + pair, width, rows);
    let most = least;
    for (let row = rows + 4; row < rows + (count << 2); row += 4) {
      const cells = cellsOf(table + pair, width, row);
      least = f64x2.pmin(least, cells);
      most = f64x2.pmax(most, cells);
    }
    v128.store(shares + pair, f64x2.add(least, f64x2.mul(v128.load(shares + pair), f64x2.sub(most, least))));
  }
}

export function sumBelow(
  tallies: usize,
  thresholds: usize,
  table: usize,
  width: usize,
  rows: usize,
  count: usize,
  values: usize,
): void {
  const one = f64x2.splat(1);
  for (let pair: usize = 0; pair < width << 3; pair += 16) {
    const threshold = v128.load(thresholds + pair);
    let counts = f64x2.splat(0);
    let sums = counts;
    for (let index: usize = 0; index < count; index++) {
      const below = f64x2.le(cellsOf(table + pair, width, rows + (index << 2)), threshold);
      counts = f64x2.add(counts, v128.and(below, one));
      sums = f64x2.add(sums, v128.and(below, v128.load64_splat(values + (index << 3))));
    }
    v128.store(tallies + pair, counts);
    v128.store(tallies + (width << 3) + pair, sums);
  }
}
