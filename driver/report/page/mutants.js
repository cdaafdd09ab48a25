// mutants.html: the score of each file, and each mutant that was not killed, as a diff.

const isKilled = mutant => mutant.status === 'Killed' || mutant.status === 'Timeout';
const scoreOf = mutants => ({
  total: mutants.filter(mutant => mutant.status !== 'Ignored').length,
  covered: mutants.filter(isKilled).length,
});

function diffOf(lines, {location: {start, end}, replacement}) {
  const before = lines.slice(start.line - 1, end.line).join('\n');
  const head = before.slice(0, start.column - 1);
  const tail = lines[end.line - 1].slice(end.column - 1);
  const side = (tag, sign, middle) => html(tag, {}, sign, head, html('mark', {}, middle), tail);
  return html('pre', {class: 'diff'},
    side('del', '- ', before.slice(head.length, before.length - tail.length)), side('ins', '+ ', replacement));
}

// Its diffs are made when it is opened, since a library has thousands.
function mutantList(title, path, file, status, testNames) {
  const own = file.mutants.filter(mutant => mutant.status === status);
  const reason = mutant => (mutant.coveredBy
    ? `run by ${mutant.coveredBy.slice(0, 3).map(id => testNames.get(id)).join(', ')}${
      mutant.coveredBy.length > 3 ? ` and ${mutant.coveredBy.length - 3} more` : ''}`
    : mutant.statusReason || '');
  return own.length > 0 && html('details', {class: 'finding', open: status === 'Survived' ? '' : undefined, toggle() {
    const lines = file.source.split('\n');
    if (this.children.length > 1) return;
    fill(this, {}, own.map(mutant => [
      note(code(`${path}:${mutant.location.start.line}`), ` ${mutant.mutatorName}  ${reason(mutant)}`),
      diffOf(lines, mutant),
    ]));
  }}, html('summary', {}, `${title}: ${own.length}`));
}

function showMutants({files, testFiles}) {
  const testNames = new Map(Object.values(testFiles).flatMap(({tests}) => tests.map(({id, name}) => [id, name])));
  const entries = Object.entries(files);
  const all = entries.flatMap(([, file]) => file.mutants);
  const titles = {Survived: 'Survived', NoCoverage: 'Not reached', Ignored: 'Proved equivalent'};
  const countsOf = mutants => Object.keys(titles).map(status => mutants.filter(mutant => mutant.status === status).length);
  document.title = 'Mutants - Allele';
  fill(document.querySelector('nav'), {}, [html('strong', {}, 'Allele')]);
  fill(document.querySelector('main'), {}, [
    html('h1', {}, 'Mutants'),
    html('div', {class: 'cards'},
      html('div', {class: 'card'}, 'Killed', html('strong', {}, percentOf(scoreOf(all))), bar(scoreOf(all))),
      countsOf(all).map((count, index) =>
        html('div', {class: 'card'}, Object.values(titles)[index], html('strong', {}, count)))),
    heading('Files'),
    table(['File', 'Killed', ...Object.values(titles)], entries.map(([path, file], index) =>
      [link(`#file${index}`, path), shareCell(scoreOf(file.mutants)), ...countsOf(file.mutants)])),
    entries.map(([path, file], index) => [
      html('h2', {id: `file${index}`}, path),
      Object.entries(titles).map(([status, title]) => mutantList(title, path, file, status, testNames)),
    ]),
  ]);
}

showMutants(readData());
