// The views of the criteria beyond branches, MC/DC and lines.

const furtherCriteria = ['conditions', 'path', 'defuse', 'state', 'object'].filter(name => name in report.criteria);

function goalTable(further) {
  const textOf = goal => (goal.kind === 'vector' ? code(goal.text) : goal.text || 'one more independent path');
  return table(['Criterion', 'Place', 'Goal', 'Test'], further.map(goal =>
    [goal.criterion, lineLink(functions[goal.function].file, goal.line), textOf(goal), testCell(goal)]));
}

function goalsView() {
  const rows = functions.filter(owner => owner.further.length > 0).map(owner => [
    functionLink(owner),
    ...furtherCriteria.map(name => shareCell(countOf(owner.further.filter(goal => goal.criterion === name)))),
  ]);
  return [
    html('h1', {}, 'Goals'),
    note('Click a function for each of its goals.'),
    table(['Function', ...furtherCriteria.map(name => CRITERIA[name])], rows),
  ];
}

function machineGraph(machine) {
  const states = [...new Set(['', ...machine.transitions.flatMap(({from, to}) => [from, to])])];
  const bundles = new Map();
  for (const {from, call, to, covered, extra} of machine.transitions) {
    const state = covered && !extra ? 'covered' : 'open';
    const key = [from, to, state].join('\n');
    if (bundles.has(key)) bundles.get(key).label += `, ${call}`;
    else bundles.set(key, {from: states.indexOf(from), to: states.indexOf(to), label: call, state});
  }
  return drawGraph(states.map(state => ({label: state || 'new'})), [...bundles.values()], false);
}

function machinesView() {
  const verdictOf = ({covered, extra}) => html('span', {class: covered && !extra ? 'covered' : 'open'},
    extra ? 'not intended' : covered ? 'tested' : 'no test');
  return [
    html('h1', {}, 'State machines'),
    report.machines.map(machine => [
      heading(`${machine.name}, `, placeLink(machine)),
      machine.cut_short && note('It has more transitions than Allele follows.'),
      machine.unused_values.length > 0 && note(`No test comes to ${machine.unused_values.join(', ')}.`),
      machineGraph(machine),
      table(['From', 'Call', 'To', 'Result'],
        machine.transitions.map(step => [step.from || 'new', code(step.call), step.to, verdictOf(step)])),
    ]),
  ];
}
