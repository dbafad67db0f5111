'use strict';
// Draws the heat map with one pixel for each cell, which the style sheet enlarges.
const byId = id => document.getElementById(id);
const map = byId('map');
const size = Number(map.dataset.size);
const block = Number(map.dataset.block);
const rows = Math.ceil(size / block);
// A cell is its row, its column, then messages and bytes of the program, and of collectives.
const cells = JSON.parse(map.dataset.cells);
const COLOURS = [[250, 215, 90], [110, 200, 100], [33, 145, 140], [59, 82, 139], [68, 1, 84]];
const MESSAGES = 0;
const BYTES = 1;

function amount(cell, measure) {
  return byId('kind').value.split(',').reduce((sum, kind) => sum + cell[2 + +kind + measure], 0);
}

function describe(value, measure) {
  if (measure === MESSAGES) {
    return value.toLocaleString('en') + (value === 1 ? ' message' : ' messages');
  }
  const unit = Math.floor(Math.log2(Math.max(value, 1)) / 10);
  return +(value / 1024 ** unit).toFixed(1) + ' ' + ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB'][unit];
}

function colour(share) {
  const at = share * (COLOURS.length - 1);
  const below = Math.min(Math.floor(at), COLOURS.length - 2);
  return `rgb(${COLOURS[below].map((low, i) => low + (COLOURS[below + 1][i] - low) * (at - below))})`;
}

function draw() {
  const measure = Number(byId('measure').value);
  const used = cells.filter(cell => amount(cell, measure) > 0);
  const least = used.reduce((low, cell) => Math.min(low, amount(cell, measure)), Infinity);
  const most = used.reduce((high, cell) => Math.max(high, amount(cell, measure)), 0);
  // At least a factor of ten, so that a small difference does not look like a large one.
  const lowest = Math.max(1, Math.min(least, Math.floor(most / 10)));
  map.width = map.height = rows;
  const pen = map.getContext('2d');
  for (const cell of used) {
    const above = Math.log(amount(cell, measure) / lowest);
    pen.fillStyle = colour(most === lowest ? 1 : above / Math.log(most / lowest));
    pen.fillRect(cell[1], cell[0], 1, 1);
  }
  byId('legend').style.visibility = used.length ? 'visible' : 'hidden';
  byId('least').textContent = describe(lowest, measure);
  byId('most').textContent = describe(most, measure);
}

function ranksOf(row) {
  const last = Math.min(size, (row + 1) * block) - 1;
  return last === row * block ? `rank ${last}` : `ranks ${row * block}-${last}`;
}

function point(event) {
  const box = map.getBoundingClientRect();
  const index = share => Math.max(0, Math.min(rows - 1, Math.floor(share * rows)));
  const row = index((event.clientY - box.top) / box.height);
  const column = index((event.clientX - box.left) / box.width);
  const cell = cells.find(each => each[0] === row && each[1] === column) ?? [row, column, 0, 0, 0, 0];
  byId('readout').textContent = `From ${ranksOf(row)} to ${ranksOf(column)}: `
      + `${describe(amount(cell, BYTES), BYTES)} in ${describe(amount(cell, MESSAGES), MESSAGES)}`;
}

const labelEvery = 2 ** Math.ceil(Math.log2(Math.ceil(rows / 16)));
for (let row = 0; row < rows; row += labelEvery) {
  for (const [axis, side] of [['columns', 'left'], ['rows', 'top']]) {
    const label = byId(axis).appendChild(document.createElement('span'));
    label.textContent = row * block;
    label.style[side] = `${100 * (row + 0.5) / rows}%`;
  }
}
document.querySelector('#legend i').style.background =
    `linear-gradient(to right, ${COLOURS.map(rgb => `rgb(${rgb})`)})`;
byId('measure').onchange = byId('kind').onchange = draw;
map.onpointermove = map.onpointerdown = point;
draw();
