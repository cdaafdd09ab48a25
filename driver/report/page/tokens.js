// Splits C and C++ into lines of coloured pieces, and counts its comments.

const KEYWORDS = new Set(`alignas auto bool break case catch char class const constexpr continue default delete
  do double else enum explicit extern false final float for friend goto if inline int long namespace new
  noexcept nullptr operator override private protected public return short signed sizeof static struct switch
  template this throw true try typedef typename union unsigned using virtual void volatile while`
  .split(/\s+/));
const TOKEN = new RegExp([
  /(?<comment>\/\/(?:\\\n|[^\n])*|\/\*[^]*?(?:\*\/|$))/,
  /(?<raw>(?:u8|[uUL])?R"(?<mark>[^\s()\\]*)\([^]*?\)\k<mark>")/,
  /(?<quoted>"(?:\\[^]|[^"\\\n])*"|'(?:\\[^]|[^'\\\n])*'|\.?\d[\w.']*)/,
  /(?<word>#?[A-Za-z_]\w*)|[^]/,
].map(part => part.source).join('|'), 'g');

function kindOf({comment, raw, quoted, word}) {
  if (comment) return 'comment';
  if (raw || quoted) return 'literal';
  return word && (KEYWORDS.has(word) || word[0] === '#') ? 'keyword' : '';
}

// Each line is a list of {kind, text}.
function splitSource(text) {
  const lines = [[]];
  for (const match of text.replace(/\n$/, '').matchAll(TOKEN)) {
    const kind = kindOf(match.groups);
    match[0].split('\n').forEach((part, index) => {
      if (index > 0) lines.push([]);
      const pieces = lines[lines.length - 1];
      const last = pieces[pieces.length - 1];
      if (last && last.kind === kind) last.text += part;
      else pieces.push({kind, text: part});
    });
  }
  return lines;
}

const coloured = pieces => pieces.map(({kind, text}) => (kind ? html('span', {class: kind}, text) : text));
const listing = text => html('pre', {}, splitSource(text).map(pieces => [coloured(pieces), '\n']));

function linesOf(file) {
  const source = sources[file];
  source.lines = source.lines || (source.text === null ? [] : splitSource(source.text));
  return source.lines;
}

// Cells for the number of lines, and the share of those not blank that have a comment.
function sizeCells(lines) {
  const filled = lines.filter(pieces => pieces.some(piece => piece.text.trim()));
  const comments = filled.filter(pieces => pieces.some(piece => piece.kind === 'comment')).length;
  const ratio = filled.length ? comments / filled.length : 0;
  return [lines.length, {content: filled.length ? `${Math.round(100 * ratio)}%` : '-', key: ratio}];
}

