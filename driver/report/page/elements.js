// Builds the page's elements. Strings only ever become text nodes, so no source text is read as markup.

const readData = () => JSON.parse(document.getElementById('data').textContent);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name, value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child !== null && child !== undefined && child !== false) element.append(child);
  }
  return element;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
const link = (href, ...children) => html('a', {href}, children);
const note = (...children) => html('p', {class: 'note'}, children);
const code = text => html('code', {}, text);
const heading = (...children) => html('h2', {}, children);
const counted = (count, noun) => `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

// Rounded down, so that 100% means all.
const percentOf = ({covered, total}) => (total ? `${Math.floor(1000 * covered / total) / 10}%` : '-');
const bar = ({covered, total}) =>
  total > 0 && html('span', {class: 'bar'}, html('span', {style: `width: ${100 * covered / total}%`}));

// A cell is its content, or {content, key} to be sorted by the key.
function shareCell(count) {
  const parts = count.total > 0 && html('span', {class: 'note'}, ` ${count.covered}/${count.total}`);
  return {
    content: html('span', {class: 'share'}, percentOf(count), parts, bar(count)),
    key: count.total ? count.covered / count.total : 2,
  };
}

// A click on a column's title sorts by it.
function table(titles, rows) {
  const contentOf = cell => (cell && cell.key !== undefined ? cell.content : cell);
  const keyOf = cell => (cell && cell.key !== undefined ? cell.key : cell && cell.textContent || cell);
  const entries = rows.map(cells =>
    ({cells, row: html('tr', {}, cells.map(cell => html('td', {}, contentOf(cell))))}));
  const body = html('tbody', {}, entries.map(entry => entry.row));
  const headers = titles.map((title, column) => html('th', {}, html('button', {click() {
    const sign = headers[column].getAttribute('aria-sort') === 'ascending' ? -1 : 1;
    headers.forEach(header => header.removeAttribute('aria-sort'));
    headers[column].setAttribute('aria-sort', sign > 0 ? 'ascending' : 'descending');
    entries.sort((left, right) => {
      const [first, second] = [left, right].map(entry => keyOf(entry.cells[column]));
      return sign * ((first > second) - (first < second));
    });
    fill(body, {}, entries.map(entry => entry.row));
  }}, title)));
  return html('div', {class: 'scrolls'}, html('table', {}, html('thead', {}, html('tr', {}, headers)), body));
}

