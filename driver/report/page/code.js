// The views of one file, one function and one test.

function testList(places) {
  return places.length > 0 && [
    html('p', {}, `Run by ${counted(places.length, 'test')}:`),
    html('ul', {}, places.map(place => html('li', {}, testLink(place)))),
  ];
}

const testCell = goal => (goal.tests.length > 0
  ? html('span', {}, testLink(goal.tests[0]), goal.tests.length > 1 && ` and ${goal.tests.length - 1} more`)
  : html('span', {class: goal.hits || goal.infeasible ? 'note' : 'open'},
    goal.hits ? 'counted by llvm-cov' : goal.infeasible ? 'infeasible' : 'none'));

// The vectors of a decision, and for each condition a pair of them that shows it to decide alone.
function decisionTables(decision) {
  const numbers = pair => pair.map(vector => decision.vectors.indexOf(vector) + 1).join(' and ');
  const pairCell = condition => {
    if (condition.constant) return html('span', {class: 'note'}, 'constant');
    const shown = shownPair(condition);
    const wanted = condition.pairs.slice(0, 4).map(numbers).join(', or ');
    return shown ? html('span', {class: 'covered'}, `vectors ${numbers(shown)}`)
      : html('span', {class: 'open'}, wanted ? `needs ${wanted}` : 'no pair exists');
  };
  return html('div', {class: 'decision'},
    table(['MC/DC', 'Condition', 'Independence pair'],
      decision.conditions.map((condition, index) => [`C${index + 1}`, code(condition.text), pairCell(condition)])),
    table(['Vector', ...decision.conditions.map((_, index) => `C${index + 1}`), 'Result', 'Test'],
      decision.vectors.map((place, index) =>
        [index + 1, ...goals[place].text, goals[place].side ? 'T' : 'F', testCell(goals[place])])));
}

function inspector(file, line) {
  const {branches, functions: owners} = details.files[file];
  const tests = new Set(line.goals.flatMap(goal => goals[goal].tests));
  const why = sources[file].why[line.line];
  const owner = owners.filter(other => other.line <= line.line && line.line <= other.last_line).pop();
  return html('div', {class: 'inspector'},
    owner && html('p', {}, 'In ', functionLink(owner), tests.size === 0 && '. No test runs this line.'),
    branches.has(line.line) && table(['Branch', 'Side', 'Test'],
      branches.get(line.line).map(goal => [code(goal.text), String(goal.side), testCell(goal)])),
    why && html('pre', {}, why),
    owners.flatMap(other => other.decisions).filter(decision => decision.line === line.line).map(decisionTables),
    testList([...tests].sort((left, right) => left - right)));
}

// A click on a line opens what is known of it.
function sourceListing(file, first, last, chosen) {
  if (sources[file].text === null) return note('The file is gone, or has changed since the suite was made.');
  const {lines, branches} = details.files[file];
  const byNumber = new Map(lines.map(line => [line.line, line]));
  const rows = linesOf(file).slice(first - 1, last).map((pieces, index) => {
    const number = first + index;
    const line = byNumber.get(number);
    const sides = countOf(branches.get(number) || []);
    const state = line && (line.hits === 0 ? 'open' : sides.covered < sides.total ? 'partial' : 'covered');
    const row = html('div', {id: `L${number}`, class: `line ${state || ''}${number === chosen ? ' chosen' : ''}`},
      html('span', {}, number),
      html('span', {title: isVerified ? 'Times run' : 'Tests'},
        line && line.hits.toLocaleString('en', {notation: 'compact'})),
      html('span', {title: 'Branch outcomes'}, sides.total > 0 && `${sides.covered}/${sides.total}`),
      html('span', {}, coloured(pieces)));
    if (!line) return row;
    const toggle = () => {
      const next = row.nextElementSibling;
      if (next && next.className === 'inspector') next.remove();
      else row.after(inspector(file, line));
    };
    fill(row, {tabindex: 0, click: toggle, keydown: event => event.key === 'Enter' && toggle()}, []);
    return [row, number === chosen && inspector(file, line)];
  });
  return [
    note('Green has run, yellow lacks a branch, and red has not run. Click a line for its tests.'),
    html('div', {class: 'source'}, html('div', {class: 'lines'}, rows)),
  ];
}

function functionTable(owners) {
  return table(['Function', 'Line', 'Branches', 'MC/DC', 'Lines', 'Comments', 'McCabe'], owners.map(owner => [
    html('span', {}, functionLink(owner), goals[owner.entry].hits === 0 && html('span', {class: 'open'}, ' uncalled')),
    {content: link(`#/file/${owner.file}/${owner.line}`, owner.line), key: owner.line},
    shareCell(countOf(owner.branches)),
    shareCell(countOf(conditionsOf(owner))),
    ...sizeCells(linesOf(owner.file).slice(owner.line - 1, owner.last_line)),
    owner.complexity,
  ]));
}

function fileView(file, line) {
  const owners = details.files[file].functions.sort((left, right) => left.line - right.line);
  return [
    html('h1', {}, sources[file].name),
    html('details', {}, html('summary', {}, counted(owners.length, 'function')), functionTable(owners)),
    sourceListing(file, 1, Infinity, line),
  ];
}

function flowGraph(owner) {
  const isLabel = goal => /^(case |default$|any case$|catch$)/.test(goal.text);
  const nodes = [{label: 'entry'}, {label: 'exit'}];
  const bundles = new Map();
  for (const arc of owner.arcs) {
    const goal = goals[arc.goal];
    if (arc.from > 1 && !nodes[arc.from]) {
      nodes[arc.from] = {
        label: isLabel(goal) ? 'switch' : `${goal.line}: ${goal.text}`,
        href: `#/file/${owner.file}/${goal.line}`,
        state: stateOf(countOf(owner.arcs.filter(other => other.from === arc.from).map(other => goals[other.goal]))),
      };
    }
    const label = goal.text === 'any case' ? 'no case' : isLabel(goal) ? goal.text : arc.from ? `${goal.side}` : '';
    const state = goal.hits ? 'covered' : 'open';
    const key = [arc.from, arc.to, state].join();
    if (bundles.has(key)) bundles.get(key).label += `, ${label.replace('case ', '')}`;
    else bundles.set(key, {from: arc.from, to: arc.to, label, state});
  }
  return drawGraph(nodes, [...bundles.values()], false);
}

// Of these functions, with the calls that `isShown` accepts.
function callGraph(places, isShown) {
  const nodeAt = new Map(places.map((place, node) => [place, node]));
  return drawGraph(
    places.map(place =>
      ({label: functions[place].name, href: `#/function/${place}`, state: stateOfFunction(functions[place])})),
    places.flatMap(caller => functions[caller].calls.filter(callee => nodeAt.has(callee) && isShown(caller, callee))
      .map(callee => ({from: nodeAt.get(caller), to: nodeAt.get(callee)}))),
    true);
}

function functionView(place) {
  const owner = functions[place];
  const near = [...new Set([...owner.callers, place, ...owner.calls])];
  return [
    html('h1', {}, owner.name),
    html('p', {}, lineLink(owner.file, owner.line)),
    functionTable([owner]),
    sourceListing(owner.file, owner.line, owner.last_line),
    owner.arcs.length > 0 && [heading('Control flow'), flowGraph(owner)],
    near.length > 1 && [heading('Calls'), callGraph(near, (caller, callee) => caller === place || callee === place)],
    owner.further.length > 0 && [heading('Goals beyond branches'), goalTable(owner.further)],
    owner.decisions.map(decision =>
      [heading('Decision at ', lineLink(owner.file, decision.line)), decisionTables(decision)]),
  ];
}

function testView(place) {
  const test = report.tests[place];
  const text = suite[test.file];
  const reached = goals.filter(goal => goal.kind === 'entry' && goal.tests.includes(place));
  const alone = goals.filter(goal => goal.kind === 'branch' && goal.tests.length === 1 && goal.tests[0] === place);
  return [
    html('h1', {}, test.name),
    note(`${test.file}:${test.first_line}`),
    text !== null && listing(text.split('\n').slice(test.first_line - 1, test.last_line).join('\n')),
    alone.length > 0 && [heading('Branches that no other test takes'), table(['Place', 'Condition', 'Side'],
      alone.map(goal => [lineLink(functions[goal.function].file, goal.line), code(goal.text), `${goal.side}`]))],
    heading('Functions that it runs'),
    html('ul', {}, reached.map(goal => html('li', {}, functionLink(functions[goal.function])))),
  ];
}

